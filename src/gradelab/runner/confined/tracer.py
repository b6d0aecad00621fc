"""Answer held calls through ptrace, where the kernel has no listener or another program holds it.

Only held calls and signals stop the code, so the rest runs at full speed.
"""

import contextlib
import ctypes
import os
import platform
import signal
import threading
from concurrent.futures import Future

from gradelab.runner.confined import libc
from gradelab.runner.confined.held_calls import HeldCalls
from gradelab.runner.confined.means import Unconfined

_CONTINUE, _GET_REGISTERS, _SET_REGISTERS, _SEIZE, _LISTEN = 7, 12, 13, 0x4206, 0x4208
# Follow forks and threads, stop at held calls, and kill them all if we die.
_OPTIONS = 0x2 | 0x4 | 0x8 | 0x80 | 0x100000
_HELD_CALL, _JOB_CONTROL = 7, 128
_ALL_OF_THIS_THREAD = 0x40000000 | 0x20000000
# Places in x86-64's user_regs_struct.
_REGISTERS, _RESULT, _NUMBER, _ARGUMENTS = 27, 10, 15, (14, 13, 12)


class Tracer:
    """A thread of its own, since only the one that attached may wait and answer."""

    def __init__(self, pid: int, calls: HeldCalls) -> None:
        if platform.machine() != "x86_64":
            raise Unconfined(
                "seccomp's listener cannot be used, and ptrace replaces it only on x86-64"
            )
        self._calls = calls
        self._stop: BaseException | None = None
        attached: Future[int] = Future()
        self._thread = threading.Thread(target=self._trace, args=(pid, attached), daemon=True)
        self._thread.start()
        if error := attached.exception():
            raise Unconfined(f"neither seccomp's listener nor ptrace can be used ({error})")
        self.descriptor = os.eventfd(0)

    def attend(self) -> None:
        assert self._stop
        raise self._stop

    def close(self) -> None:
        """Once the processes have been killed."""
        self._thread.join()
        os.close(self.descriptor)

    def _trace(self, pid: int, attached: Future[int]) -> None:
        try:
            attached.set_result(libc.call("ptrace", _SEIZE, pid, 0, _OPTIONS))
        except OSError as error:
            attached.set_exception(error)
        with contextlib.suppress(ChildProcessError):
            while True:
                thread, status = os.waitpid(-1, _ALL_OF_THIS_THREAD)
                try:
                    if os.WIFSTOPPED(status):
                        self._resume(thread, event=status >> 16, number=os.WSTOPSIG(status))
                except ProcessLookupError:  # It was killed meanwhile.
                    continue
                except BaseException as stop:  # The call stays held until its process is killed.
                    self._stop = stop
                    os.eventfd_write(self.descriptor, 1)

    def _resume(self, thread: int, event: int, number: int) -> None:
        if event == _HELD_CALL:
            self._answer(thread)
        if event == _JOB_CONTROL and number != signal.SIGTRAP:
            libc.call("ptrace", _LISTEN, thread, 0, 0)
        else:
            libc.call("ptrace", _CONTINUE, thread, 0, 0 if event else number)

    def _answer(self, thread: int) -> None:
        registers = (ctypes.c_long * _REGISTERS)()
        libc.call("ptrace", _GET_REGISTERS, thread, 0, registers)
        arguments = [registers[place] for place in _ARGUMENTS]
        if error := self._calls.error_for(ctypes.c_int(registers[_NUMBER]).value, arguments):
            registers[_NUMBER], registers[_RESULT] = -1, -error
            libc.call("ptrace", _SET_REGISTERS, thread, 0, registers)
