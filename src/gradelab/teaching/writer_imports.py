"""Import what writes the gradebook while the workers grade, so that no core waits for it."""

import importlib
import sys
import threading

from gradelab.course.layout import Course

_WRITER = ("gradelab.gradebook.scores",)
_MAKER = ("nbgrader.api", "alembic.runtime.migration", "alembic.script")


class WriterImports:
    def __init__(self, course: Course) -> None:
        self._course = course
        self._thread: threading.Thread | None = None

    def start(self) -> None:
        is_new = self._course.db_file and not self._course.db_file.exists()
        wanted = (*_WRITER, *_MAKER) if is_new else _WRITER
        if missing := [name for name in wanted if name not in sys.modules]:
            self._thread = threading.Thread(target=_import_all, args=[missing])
            self._thread.start()

    def wait(self) -> None:
        """Two threads in one cycle of imports could each be handed a module that is half made."""
        if self._thread:
            self._thread.join()


def _import_all(names: list[str]) -> None:
    # An import holds the interpreter's lock; short turns let other threads feed the workers.
    usual = sys.getswitchinterval()
    sys.setswitchinterval(0.0002)
    try:
        for name in names:
            importlib.import_module(name)
    finally:
        sys.setswitchinterval(usual)
