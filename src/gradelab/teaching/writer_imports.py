"""Import what writes the gradebook while the workers grade, so that no core waits for it."""

import importlib
import sys
import threading

_WRITER = "gradelab.gradebook.scores"


class WriterImports:
    def __init__(self) -> None:
        self._thread: threading.Thread | None = None

    def start(self) -> None:
        if _WRITER not in sys.modules:
            self._thread = threading.Thread(target=_import_in_short_turns)
            self._thread.start()

    def wait(self) -> None:
        """Two threads in one cycle of imports could each be handed a module that is half made."""
        if self._thread:
            self._thread.join()


def _import_in_short_turns() -> None:
    """An import holds the interpreter's lock, and other threads must feed the workers."""
    usual = sys.getswitchinterval()
    sys.setswitchinterval(0.0002)
    try:
        importlib.import_module(_WRITER)
    finally:
        sys.setswitchinterval(usual)
