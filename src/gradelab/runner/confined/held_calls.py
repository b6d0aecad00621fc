"""Decide on the calls that seccomp holds back: for a new process or thread, or to send a signal."""

import ctypes
import errno
import os
from collections.abc import Sequence
from typing import Protocol

from gradelab.runner.confined.watchdog import Watchdog

_PLACE_OF_SIGNAL = {"kill": 1, "tkill": 1, "tgkill": 2}


class Overseer(Protocol):
    descriptor: int
    """Becomes readable when there is something to attend to."""

    def attend(self) -> None:
        """Raises Stopped if a call would pass a limit."""

    def close(self) -> None: ...


class HeldCalls:
    def __init__(self, pid: int, watchdog: Watchdog) -> None:
        self._pid, self._watchdog = pid, watchdog
        self.sent_to_itself: set[int] = set()

    def error_for(self, number: int, arguments: Sequence[int]) -> int:
        """The errno with which the call must fail, or 0 if it may go on."""
        from gradelab.runner.confined.syscalls import name_of  # Most code makes no such call.

        if (place := _PLACE_OF_SIGNAL.get(name_of(number))) is None:
            self._watchdog.count_start()
            return 0
        # The kernel reads only the low half of each.
        target, signal = (ctypes.c_int(arguments[each]).value for each in (0, place))
        if target in (0, -self._pid) or self._watchdog.is_own_thread(target):
            self.sent_to_itself.add(signal)
        elif not self._watchdog.is_descendant(target):
            is_gone = target > 0 and not os.path.exists(f"/proc/{target}")
            return errno.ESRCH if is_gone else errno.EPERM
        return 0
