"""Talk to one confined process, and tell its own failures from the machine's."""

import contextlib
import os
import select
import signal
import socket
import time
from collections.abc import Mapping
from typing import NoReturn, Protocol

from gradelab.model.limits import Limits, crashed
from gradelab.runner.confined import rlimits
from gradelab.runner.confined.held_calls import HeldCalls, Overseer
from gradelab.runner.confined.watchdog import INTERVAL, Watchdog
from gradelab.runner.faults import MachineFault

# What an administrator, a scheduler or the kernel's OOM killer sends. No bug in code raises these.
_FROM_OUTSIDE = {signal.SIGKILL, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT, signal.SIGXCPU}
_SECONDS_TO_DIE = 0.002


class Parent(Protocol):
    shortfalls: Mapping[str, int]

    def require_alive(self) -> None: ...

    def fatal_signal(self) -> int:
        """The signal that ended its child, or 0."""


class ConfinedProcess:
    def __init__(
        self, pid: int, channel: socket.socket, watchdog: Watchdog, parent: Parent
    ) -> None:
        self._pid, self._channel = pid, channel
        self._watchdog, self._parent = watchdog, parent
        self._received = bytearray()
        self.held_calls = HeldCalls(pid, watchdog)
        self._overseer: Overseer | None = None
        self._poll = select.poll()

    def oversee_with(self, overseer: Overseer) -> None:
        self._overseer = overseer
        self._poll.register(overseer.descriptor, select.POLLIN)

    @property
    def seconds_used(self) -> float:
        return self._watchdog.seconds_used

    def start_clock(self, limits: Limits) -> None:
        self._watchdog.start(limits)

    def confirm_limit(self, name: str) -> None:
        """The process's word that a disk was full is not taken: the folder is tried from here."""
        if name == "disk_mb":
            self._watchdog.require_allowance()
        if name in self._parent.shortfalls:
            raise MachineFault(rlimits.advice(name, self._parent.shortfalls[name]))

    def write(self, data: bytes) -> None:
        unsent = memoryview(data)
        while unsent:
            try:
                unsent = unsent[self._channel.send(unsent, socket.MSG_DONTWAIT) :]
            except BlockingIOError:
                self._wait(select.POLLOUT)
            except ConnectionError:
                return  # The next read reports the death.

    def read(self, size: int) -> bytes:
        while len(self._received) < size:
            self._wait(select.POLLIN)
            chunk = b""
            with contextlib.suppress(ConnectionError):
                chunk = self._channel.recv(1 << 16)
            if not chunk:
                self._await_death()
            self._received += chunk
            self._watchdog.require_space()
        data = bytes(self._received[:size])
        del self._received[:size]
        return data

    def _wait(self, event: int) -> None:
        self._poll.register(self._channel, event)
        while True:
            ready = dict(self._poll.poll(INTERVAL * 1000))
            if self._overseer and ready.get(self._overseer.descriptor, 0) & select.POLLIN:
                self._overseer.attend()
            self._parent.require_alive()
            self._watchdog.look(silent=not ready)
            if self._channel.fileno() in ready:
                return
            # Its children may hold the channel open.
            if self._watchdog.has_ended():
                self._await_death()

    def _await_death(self) -> NoReturn:
        """The channel closes a moment before the process ends, or was closed by its code."""
        deadline = time.monotonic() + self._watchdog.limits.wall_seconds
        while not self._watchdog.has_ended():
            if time.monotonic() > deadline:
                raise crashed()
            time.sleep(_SECONDS_TO_DIE)
            self._watchdog.look(silent=False)
        number = self._parent.fatal_signal()
        if number in _FROM_OUTSIDE - self.held_calls.sent_to_itself:
            raise MachineFault(
                f"the student's process was ended from outside, by {signal.Signals(number).name}, "
                "perhaps because the machine ran out of memory."
            )
        raise crashed()

    def close(self) -> None:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self._pid, signal.SIGKILL)
        self._channel.close()
        if self._overseer:
            self._overseer.close()
