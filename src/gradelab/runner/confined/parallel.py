"""Let multiprocessing work without /dev/shm, which all users of the machine share."""

import _multiprocessing  # type: ignore[import-not-found]
import ctypes
import mmap
import multiprocessing.heap
import os
from typing import Any

from gradelab.runner.refusals import Refusal, Refused

# A pool takes a process for each processor, which on a large machine would pass the limit.
_MOST_PROCESSORS = 4
_SYSTEM_LOCK = _multiprocessing.SemLock
_libc = ctypes.CDLL(None)


class _UnnamedLock(_SYSTEM_LOCK):  # type: ignore[misc,valid-type]
    """A semaphore in a page that only this process and its forks share."""

    def __new__(cls, kind: int, value: int, maximum: int, name: str, unlink: bool) -> Any:
        if not unlink:  # A spawned process would have to find it by its name.
            raise Refused(Refusal.SHARED_MEMORY)
        page = mmap.mmap(-1, mmap.PAGESIZE)
        address = ctypes.addressof(ctypes.c_char.from_buffer(page))
        if _libc.sem_init(ctypes.c_void_p(address), 1, value):
            raise ValueError("the semaphore's value is out of range")
        lock = cls._rebuild(address, kind, maximum, None)
        lock.page = page
        return lock


def use_private_memory() -> None:
    processors = min(os.cpu_count() or 1, _MOST_PROCESSORS)
    os.cpu_count = lambda: processors
    if hasattr(os, "process_cpu_count"):
        os.process_cpu_count = os.cpu_count
    _multiprocessing.SemLock = _UnnamedLock
    multiprocessing.heap.Arena._dir_candidates = []  # type: ignore[attr-defined]
    # From Python 3.14 the default is a server behind a socket.
    default = multiprocessing.context._default_context
    default._default_context = multiprocessing.get_context("fork")  # type: ignore[attr-defined]
