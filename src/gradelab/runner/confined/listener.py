"""Answer held calls through seccomp's listener."""

import contextlib
import fcntl
import os
import struct

from gradelab.runner.confined.held_calls import HeldCalls

_RECEIVE, _RESPOND, _CONTINUE = 0xC0502100, 0xC0182101, 1


class Listener:
    def __init__(self, descriptor: int, calls: HeldCalls) -> None:
        self.descriptor, self._calls = descriptor, calls

    def attend(self) -> None:
        notification = bytearray(80)
        try:
            fcntl.ioctl(self.descriptor, _RECEIVE, notification)
        except FileNotFoundError:  # The caller died meanwhile.
            return
        call, number, *arguments = struct.unpack_from("Q8xi12xQQQ", notification)
        _respond(self.descriptor, call, self._calls.error_for(number, arguments))

    def close(self) -> None:
        os.close(self.descriptor)


def require_permits(descriptor: int) -> None:
    """Raises OSError on a kernel whose listener can refuse a call, but not let it go on."""
    _respond(descriptor, call=0, error=0)


def _respond(descriptor: int, call: int, error: int) -> None:
    response = struct.pack("QqiI", call, 0, -error, 0 if error else _CONTINUE)
    with contextlib.suppress(FileNotFoundError):
        fcntl.ioctl(descriptor, _RESPOND, response)
