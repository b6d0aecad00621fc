"""What the sandbox cannot allow: recognised in grading, and refused in the same way at home."""

import contextlib
import errno
import os
import re
import shutil
import socket
import sys
import tempfile
import traceback
from collections.abc import Iterator, Sequence
from enum import StrEnum
from functools import cache, cached_property
from pathlib import Path, PureWindowsPath
from types import FrameType
from typing import Any

from gradelab.model.feedback import Fault, Feedback
from gradelab.runner.ownership import LIBRARY_FOLDERS, is_students


class Refusal(StrEnum):
    NETWORK = "network"
    OUTSIDE_FILE = "outside_file"
    SHARED_MEMORY = "shared_memory"

    @property
    def feedback(self) -> Feedback:
        return Fault[self.name].filled()


class Refused(PermissionError):
    def __init__(self, refusal: Refusal) -> None:
        super().__init__(errno.EACCES, "not allowed in grading")
        self.refusal = refusal


def refusal_behind(error: BaseException) -> Refusal | None:
    """Libraries wrap the system's error in their own, so the whole chain is searched."""
    seen: set[int] = set()
    link: BaseException | None = error
    while link and id(link) not in seen:
        seen.add(id(link))
        if isinstance(link, OSError) and (refusal := _refusal_of(link)):
            return refusal
        link = link.__cause__ or link.__context__
    return None


def _refusal_of(error: OSError) -> Refusal | None:
    if isinstance(error, Refused):
        return error.refusal
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    module = frames[-1].f_globals.get("__name__") if frames else None
    if isinstance(error, socket.gaierror | socket.herror):
        return Refusal.NETWORK
    if not isinstance(error, PermissionError | FileNotFoundError):
        return None
    if module == "socket":
        return Refusal.NETWORK
    if module == "multiprocessing.shared_memory":
        return Refusal.SHARED_MEMORY
    # NumPy looks for a file itself, and puts the name only in its message.
    name = error.filename or (error.args[0] if len(error.args) == 1 else None)
    return Refusal.OUTSIDE_FILE if isinstance(name, str) and _leads_outside(name) else None


def _leads_outside(name: str) -> bool:
    if os.name != "nt" and PureWindowsPath(name).drive:
        return True
    with contextlib.suppress(OSError, ValueError):
        return not Path(os.path.abspath(name)).is_relative_to(os.getcwd())
    return False


_NETWORK_EVENTS = {
    *("socket.connect", "socket.bind", "socket.sendto"),
    *("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"),
}
_FILE_EVENTS = {"open", "os.listdir", "os.scandir", "os.mkdir", "sqlite3.connect"}
_SYSTEM = (
    *("/usr", "/bin", "/lib", "/lib64", "/etc", "/dev", "/proc", "/sys", "/var/cache"),
    *("/System", "/Library", "/Network", "/opt/X11", "/opt/local", "/opt/homebrew"),
)
# Libraries keep their settings, caches and fonts here. In grading they do without.
_SETTINGS_IN_HOME = (".", "Library", "AppData")
# Imports, tracebacks and pools work in grading, whatever they need here.
_PYTHONS_OWN = ("importlib._bootstrap", "linecache", "multiprocessing.forkserver")
# Lines such as `%cd`, which grading does without.
_GETTING_THERE = re.compile(r"(?m)^\s*(get_ipython\(\)|os\.chdir|sys\.path|drive\.mount)[.(].*")


class _Watcher:
    """It is there to warn, not to confine: child programs and C libraries go unseen."""

    def __init__(self, namespace: dict[str, Any], readable: Sequence[str], temporary: str) -> None:
        self._namespace, self._folder = namespace, Path.cwd()
        # The cell that asks for a check is not what is being checked.
        self._callers = {frame for frame, _ in traceback.walk_stack(sys._getframe(1))}
        self._given = [temporary, *readable]

    @cached_property
    def _open(self) -> list[Path]:
        libraries = [sys.prefix, sys.base_prefix, os.path.dirname(os.path.dirname(__file__))]
        libraries += LIBRARY_FOLDERS
        system = [*_SYSTEM, os.environ.get("SYSTEMROOT", "/usr")]
        return [Path(path).resolve() for path in (*self._given, *libraries, *system)]

    def refusal(self, event: str, arguments: tuple[Any, ...]) -> Refusal | None:
        if event in _NETWORK_EVENTS:
            refusal = Refusal.NETWORK
        elif isinstance(arguments[0], str | bytes | os.PathLike) and self._is_closed(arguments[0]):
            refusal = Refusal.OUTSIDE_FILE
        else:
            return None
        return refusal if self._is_the_notebooks_doing(sys._getframe()) else None

    def _is_closed(self, name: Any) -> bool:
        given = Path(os.fsdecode(name))
        path = Path(os.path.realpath(given))
        if any(path.is_relative_to(folder) for folder in self._open):
            return False
        if path.is_relative_to(self._folder):
            # The folder lies elsewhere in grading, so its full path must not be typed in.
            spellings = {str(self._folder), self._folder.as_posix(), repr(str(self._folder))[1:-1]}
            cells = self._namespace.get("In", ()) if given.is_absolute() else ()
            typed = (_GETTING_THERE.sub("", cell) for cell in cells)
            return any(spelling in cell for cell in typed for spelling in spellings)
        home = Path(os.path.realpath(os.path.expanduser("~")))
        return not (
            path.is_relative_to(home) and str(path.relative_to(home)).startswith(_SETTINGS_IN_HOME)
        )

    def _is_in_a_module(self, frame: FrameType) -> bool:
        """One beside the notebook, which checks call directly. Their own files lie there too."""
        file = Path(frame.f_code.co_filename)
        is_check = file.name in ("conftest.py", "test_public.py")
        return file.is_relative_to(self._folder) and is_students(frame.f_globals) and not is_check

    def _is_the_notebooks_doing(self, innermost: FrameType) -> bool:
        for frame, _ in traceback.walk_stack(innermost):
            if frame.f_globals is self._namespace or self._is_in_a_module(frame):
                return frame not in self._callers
            module = frame.f_globals.get("__name__")
            # Windows makes a pair of sockets by connecting to itself.
            if module in _PYTHONS_OWN or "socketpair" in frame.f_code.co_name:
                return False
        return False


_watchers: list[_Watcher] = []


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    is_watched = _watchers and (event in _FILE_EVENTS or event in _NETWORK_EVENTS)
    if is_watched and (refusal := _watchers[-1].refusal(event, arguments)):
        raise Refused(refusal)


@cache
def _start_auditing() -> None:
    sys.addaudithook(_audit)  # There is no way to remove it.


@contextlib.contextmanager
def refusing_as_in_grading(
    namespace: dict[str, Any], readable: Sequence[str] | None
) -> Iterator[None]:
    """Make the notebook's code fail where the sandbox would, so that its author learns in time.

    `readable` is what grading can read besides the working folder; None if it is not confined.
    """
    if readable is None:
        yield
        return
    _start_auditing()
    usual = tempfile.gettempdir()
    # A folder of its own tells `tempfile`, which works in grading, from a typed "/tmp".
    own = tempfile.tempdir = tempfile.mkdtemp(prefix="gradelab-")
    _watchers.append(_Watcher(namespace, readable, own))
    try:
        yield
    finally:
        _watchers.pop()
        tempfile.tempdir = usual
        shutil.rmtree(own, ignore_errors=True)
