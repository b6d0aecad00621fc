"""System calls that Python has no function for."""

import contextlib
import ctypes
import os
import struct
from collections.abc import Iterator

_SET_DUMPABLE, _SET_CHILD_SUBREAPER, _SET_NO_NEW_PRIVILEGES = 4, 36, 38
_SET_MODE_FILTER = 1
_CAPABILITIES_VERSION = 0x20080522
_libc = ctypes.CDLL(None, use_errno=True)


def call(name: str, *arguments: object) -> int:
    """Raises OSError, which names the function."""
    words = [ctypes.c_long(each) if isinstance(each, int) else each for each in arguments]
    result: int = getattr(_libc, name)(*words)
    if result == -1:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()), name)
    return result


def load_filter(number: int, flags: int, program: bytes) -> int:
    """`number` is that of the system call seccomp."""
    try:
        return call("syscall", number, _SET_MODE_FILTER, flags, program)
    except OSError as error:
        raise OSError(f"seccomp cannot be used ({error.strerror})") from error


def adopt_orphans() -> None:
    call("prctl", _SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def gain_no_privileges() -> None:
    call("prctl", _SET_NO_NEW_PRIVILEGES, 1, 0, 0, 0)


def capabilities() -> int:
    sets = (ctypes.c_uint32 * 6)()
    call("capget", struct.pack("Ii", _CAPABILITIES_VERSION, 0), sets)
    return int(sets[0])


def give_up_capabilities() -> None:
    call("capset", struct.pack("Ii", _CAPABILITIES_VERSION, 0), bytes(24))


def become(user: int) -> None:
    os.setgroups([])
    os.setresgid(user, user, user)
    os.setresuid(user, user, user)
    call("prctl", _SET_DUMPABLE, 1, 0, 0, 0)  # Or its memory could not be measured.


@contextlib.contextmanager
def opening_files_as(user: int) -> Iterator[None]:
    """In this thread alone."""
    group, before = call("setfsgid", user), call("setfsuid", user)
    try:
        yield
    finally:
        call("setfsuid", before)
        call("setfsgid", group)
