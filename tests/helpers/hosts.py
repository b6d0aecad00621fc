"""Run a command as on another host: `python hosts.py HOST COMMAND...`. For x86-64.

Each is imitated from outside, by what the kernel answers to the command and its descendants.
"""

import contextlib
import ctypes
import errno
import fcntl
import os
import platform
import resource
import signal
import struct
import sys
import threading
from functools import partial

import pyseccomp
import pytest
from pyseccomp import ALLOW, EQ, ERRNO, MASKED_EQ, NOTIFY, TRACE, Arg

MEGABYTE = 1 << 20
_CREATE_RULESET, _LANDLOCK = 444, range(444, 447)
_AFTER_4_14 = [333, 334, *range(424, 500)]
# CHOWN, DAC_OVERRIDE, FOWNER, FSETID, KILL, SETGID, SETUID, SETPCAP, and six more.
_DOCKERS_CAPABILITIES = 0xA80425FB
_libc = ctypes.CDLL(None, use_errno=True)


def _filter(*rules):
    program = pyseccomp.SyscallFilter(ALLOW)
    for rule in rules:
        program.add_rule(*rule)
    program.load()


def _without(*calls):
    _filter(*((ERRNO(errno.ENOSYS), call) for call in calls))


def _keep_capabilities(kept):
    for number in range(64):
        if not kept >> number & 1:
            _libc.prctl(24, number, 0, 0, 0)  # From the bounding set, so for the next program.


def _old_container():
    _keep_capabilities(_DOCKERS_CAPABILITIES)
    _without(*_AFTER_4_14)
    unknown = ERRNO(errno.EINVAL)
    flags = [Arg(1, MASKED_EQ, 1 << bit, 1 << bit) for bit in range(2, 6)]
    _filter(
        *((unknown, "seccomp", Arg(0, EQ, 1), flag) for flag in flags),
        (unknown, "seccomp", Arg(0, EQ, 3)),
    )


def _without_rights():
    _keep_capabilities(0)
    _without(*_LANDLOCK)


def _no_oversight():
    _without("ptrace")
    _filter((ERRNO(errno.EBUSY), "seccomp", Arg(0, EQ, 1), Arg(1, MASKED_EQ, 8, 8)))


def _limits(memory_mb, file_mb):
    resource.setrlimit(resource.RLIMIT_AS, (memory_mb * MEGABYTE,) * 2)
    resource.setrlimit(resource.RLIMIT_FSIZE, (file_mb * MEGABYTE,) * 2)
    resource.setrlimit(resource.RLIMIT_NOFILE, (200, 200))


def _older_landlock(version, known, pid, address, size, flags):
    """What landlock_create_ruleset would return there, or None for what it returns here."""
    if flags & 0xFFFFFFFF:
        return version if flags & 0xFFFFFFFF == 1 else -errno.EINVAL
    with open(f"/proc/{pid}/mem", "rb", buffering=0) as memory:
        asked = struct.unpack("QQQ", os.pread(memory.fileno(), size, address).ljust(24, b"\0"))
    is_unknown = any(rights & ~mask for rights, mask in zip(asked, known, strict=True))
    return -errno.EINVAL if is_unknown else None


def _traced(answer):
    """Returns in a child, whose Landlock calls this process answers. The listener stays free."""
    reading, writing = os.pipe()
    if (child := os.fork()) == 0:
        os.read(reading, 1)
        _filter((TRACE(0), _CREATE_RULESET))
        return
    assert _libc.ptrace(0x4206, child, None, ctypes.c_long(0x10008E)) == 0
    os.write(writing, b"!")
    while True:
        pid, status = os.waitpid(-1, 0x40000000)
        if not os.WIFSTOPPED(status):
            if pid == child:
                os._exit(os.waitstatus_to_exitcode(status))
            continue
        event, number = status >> 16, os.WSTOPSIG(status)
        registers = (ctypes.c_long * 27)()
        if event == 7 and _libc.ptrace(12, pid, None, registers) == 0:
            result = answer(pid, registers[14], registers[13], registers[12])
            if result is not None:
                registers[15], registers[10] = -1, result
                _libc.ptrace(13, pid, None, registers)
        is_paused = event == 128 and number != signal.SIGTRAP
        _libc.ptrace(0x4208 if is_paused else 7, pid, None, ctypes.c_long(0 if event else number))


def _listened_to(answer):
    """Returns in a child, whose one listener this process holds."""
    os.close(listener := os.dup(0))  # The next descriptor to be given out.
    _filter((NOTIFY, _CREATE_RULESET))
    if (child := os.fork()) == 0:
        return

    def serve():
        while True:
            with contextlib.suppress(FileNotFoundError):
                fcntl.ioctl(listener, 0xC0502100, call := bytearray(80))
                number, *asked = struct.unpack_from("QI20xQQQ", call)
                result = answer(*asked)
                reply = (0, 0, 1) if result is None else (max(result, 0), min(result, 0), 0)
                fcntl.ioctl(listener, 0xC0182101, struct.pack("QqiI", number, *reply))

    threading.Thread(target=serve, daemon=True).start()
    os._exit(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))


USABLE = {
    "no_landlock": partial(_without, *_LANDLOCK),
    "old_container": _old_container,
    "landlock_1": partial(_traced, partial(_older_landlock, 1, (0x1FFF, 0, 0))),
    "no_signal_scope": partial(_traced, partial(_older_landlock, 6, (0xFFFF, 3, 1))),
    "listener_taken": partial(_listened_to, partial(_older_landlock, 3, (0x7FFF, 0, 0))),
    "low_limits": partial(_limits, 1800, 64),
}
UNUSABLE = {
    "no_landlock_or_root": _without_rights,
    "no_seccomp": partial(_without, "seccomp"),
    "no_listener_or_ptrace": _no_oversight,
}
_NEED_ROOT = ("no_landlock", "old_container")


def on(host):
    """The words to put before a command."""
    if platform.machine() != "x86_64":
        pytest.skip("hosts are imitated by x86-64's system calls")
    if host in _NEED_ROOT and os.geteuid():
        pytest.skip("this host is root's")
    return [sys.executable, "-P", __file__, host]


if __name__ == "__main__":
    (USABLE | UNUSABLE)[sys.argv[1]]()
    os.execvp(sys.argv[2], sys.argv[2:])
