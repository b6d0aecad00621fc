"""What a function prints during one call: all of it, or its beginning and its end."""

import sys
from types import TracebackType
from typing import Self

from gradelab.runner.outputs import Stream

_KEPT_AT_EACH_END = 1000
MOST_CHARACTERS = 2 * _KEPT_AT_EACH_END + 100


class Printed:
    """Takes the place of both standard streams while it is entered."""

    def __init__(self) -> None:
        self._head = self._tail = ""
        self._is_cut = False

    def __enter__(self) -> Self:
        self._streams = sys.stdout, sys.stderr
        sys.stdout = sys.stderr = Stream(self._write)
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        sys.stdout, sys.stderr = self._streams

    def _write(self, text: str) -> None:
        room = _KEPT_AT_EACH_END - len(self._head)
        self._head += text[:room]
        tail = self._tail + text[room:]
        self._is_cut |= len(tail) > _KEPT_AT_EACH_END
        self._tail = tail[-_KEPT_AT_EACH_END:]

    @property
    def text(self) -> str:
        if not self._is_cut:
            return self._head + self._tail
        # Half a line is shown only where there is no whole one.
        head = self._head.rpartition("\n")[0] or self._head
        tail = self._tail.partition("\n")[2] or self._tail
        return f"{head}\n…\n{tail}"


def shortened(text: str, at_each_end: int) -> str:
    """The first and last lines of a text."""
    lines = text.rstrip().splitlines()
    if len(lines) > 2 * at_each_end + 1:
        lines[at_each_end:-at_each_end] = ["…"]
    return "\n".join(lines)
