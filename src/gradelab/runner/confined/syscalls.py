"""Which system calls student code may make, enforced by seccomp.

Landlock leaves open chmod, UDP, Unix sockets and, on older kernels, truncation and signals.
Listing what is allowed closes those, and whatever a later kernel adds.
"""

import contextlib
import ctypes
import errno
import fcntl
import os
import socket
import struct
import tempfile
import termios
from dataclasses import dataclass

import pyseccomp
from pyseccomp import ALLOW, EQ, ERRNO, MASKED_EQ, NOTIFY, Arg

_ALLOWED = """
    read readv pread64 preadv preadv2 write writev pwrite64 pwritev pwritev2 lseek sendfile
    copy_file_range close close_range dup dup2 dup3 pipe pipe2 fsync fdatasync ftruncate fadvise64
    stat fstat lstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat
    getdents getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat umask creat
    rename renameat renameat2 symlink symlinkat link linkat
    brk mmap munmap mremap mprotect madvise msync mincore membarrier mbind get_mempolicy
    futex set_robust_list set_tid_address rseq arch_prctl sched_yield sched_getaffinity getcpu
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigtimedwait rt_sigpending sigaltstack
    alarm setitimer getitimer pause restart_syscall nanosleep clock_nanosleep
    clock_gettime clock_getres gettimeofday time times getrusage getrlimit sysinfo uname getrandom
    poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2
    sendto recvfrom sendmsg recvmsg shutdown getsockname getsockopt
    getpid getppid gettid getpgrp getuid geteuid getgid getegid getgroups getresuid getresgid
    execve wait4 waitid exit exit_group
"""
# Copying a file sets its mode and times, so these report success and do nothing.
_IGNORED = "chmod fchmod fchmodat utime utimes utimensat futimesat flock listxattr flistxattr"
_REFUSED = "socket connect bind ptrace setsid setpgid truncate chown fchown lchown fchownat"
_HELD = "fork vfork kill tkill tgkill"
_SIGNAL_ARGUMENT = {
    pyseccomp.resolve_syscall(pyseccomp.Arch.NATIVE, name): place
    for name, place in (("kill", 1), ("tkill", 1), ("tgkill", 2))
}
_FILE_CONTROLS = (
    *(fcntl.F_DUPFD, fcntl.F_DUPFD_CLOEXEC, fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL),
    *(fcntl.F_SETFL, fcntl.F_GETLK, fcntl.F_SETLK, fcntl.F_SETLKW),
)
_DEVICE_CONTROLS = (termios.TCGETS, termios.FIOCLEX, termios.FIONCLEX, termios.FIONBIO)
_NEW_NAMESPACES_OR_PARENT = 0x7E028000

_AS_A_TREE = 2  # Quicker to load than a list.
_SET_MODE_FILTER, _NEW_LISTENER = 1, 8
_RECEIVE, _RESPOND, _CONTINUE = 0xC0502100, 0xC0182101, 1
_CAPABILITIES_VERSION = 0x20080522
_libc = ctypes.CDLL(None, use_errno=True)


class Filter:
    """Compiled once in the warm server, and loaded by each of its children."""

    def __init__(self) -> None:
        rules = pyseccomp.SyscallFilter(ERRNO(errno.ENOSYS))
        rules.set_attr(pyseccomp.Attr.CTL_OPTIMIZE, _AS_A_TREE)
        groups = [(ALLOW, _ALLOWED), (ERRNO(0), _IGNORED), (ERRNO(errno.EPERM), _REFUSED)]
        for action, names in [*groups, (NOTIFY, _HELD)]:
            for name in names.split():
                rules.add_rule(action, name)
        rules.add_rule(NOTIFY, "clone", Arg(0, MASKED_EQ, _NEW_NAMESPACES_OR_PARENT, 0))
        for name, flags in (("open", 1), ("openat", 2)):
            rules.add_rule(ALLOW, name, Arg(flags, MASKED_EQ, os.O_TRUNC, 0))
            for mode in (os.O_WRONLY, os.O_RDWR):
                rules.add_rule(ALLOW, name, Arg(flags, MASKED_EQ, os.O_ACCMODE, mode))
        for name, commands in (("fcntl", _FILE_CONTROLS), ("ioctl", _DEVICE_CONTROLS)):
            for command in commands:
                rules.add_rule(ALLOW, name, Arg(1, EQ, command))
        rules.add_rule(ALLOW, "prlimit64", Arg(0, EQ, 0), Arg(2, EQ, 0))
        # A stream pair, which asyncio needs, can reach nothing but its other end.
        stream = Arg(1, MASKED_EQ, 0xF, socket.SOCK_STREAM)
        rules.add_rule(ALLOW, "socketpair", Arg(0, EQ, socket.AF_UNIX), stream)
        with tempfile.TemporaryFile() as compiled:
            rules.export_bpf(compiled)
            compiled.seek(0)
            code = compiled.read()
        self._code = ctypes.create_string_buffer(code)
        self._program = struct.pack("HP", len(code) // 8, ctypes.addressof(self._code))
        self._seccomp = pyseccomp.resolve_syscall(pyseccomp.Arch.NATIVE, "seccomp")

    def load(self) -> int:
        """Give up root's powers and apply the filter. Returns the descriptor for `held_call`."""
        _checked(_libc.capset(struct.pack("Ii", _CAPABILITIES_VERSION, 0), bytes(24)))
        return _checked(
            _libc.syscall(self._seccomp, _SET_MODE_FILTER, _NEW_LISTENER, self._program)
        )


@dataclass(frozen=True)
class HeldCall:
    """A call that the kernel holds back: for a new process or thread, or to send a signal."""

    id: int
    target: int
    signal: int | None


def held_call(listener: int) -> HeldCall | None:
    notification = bytearray(80)
    try:
        fcntl.ioctl(listener, _RECEIVE, notification)
    except FileNotFoundError:  # The caller died meanwhile.
        return None
    # The kernel reads only the low half of each of these arguments.
    call, number, *arguments = struct.unpack_from("Q8xi12xQQQ", notification)
    target, *others = (ctypes.c_int(argument).value for argument in arguments)
    place = _SIGNAL_ARGUMENT.get(number)
    return HeldCall(call, target, None if place is None else others[place - 1])


def permit(listener: int, call: HeldCall) -> None:
    _respond(listener, call, 0, _CONTINUE)


def refuse(listener: int, call: HeldCall) -> None:
    is_gone = call.target > 0 and not os.path.exists(f"/proc/{call.target}")
    _respond(listener, call, -(errno.ESRCH if is_gone else errno.EPERM), 0)


def _respond(listener: int, call: HeldCall, error: int, flags: int) -> None:
    with contextlib.suppress(FileNotFoundError):
        fcntl.ioctl(listener, _RESPOND, struct.pack("QqiI", call.id, 0, error, flags))


def _checked(result: int) -> int:
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result
