"""Open the course that lessons are taken from."""

import contextlib
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

from gradelab.authoring.adopting.git import clone
from gradelab.course.config_files import CONFIG_FILE, load_config
from gradelab.course.layout import Course
from gradelab.errors import GradelabError, WrongCall
from gradelab.folders import walk
from gradelab.notices import notices

_URL = re.compile(r"\w[\w+.-]*://.+|[\w.-]+@[\w.-]+:.+|[\w.-]{2,}:[^\\]+")
_LOGIN = re.compile(r"(?<=://)[^/]*@")


def lasting_address(typed: str) -> str:
    """As it may be stored and shown: valid from any folder, and with no password or token."""
    if Path(typed).exists():
        return str(Path(typed).resolve())
    return _LOGIN.sub("", typed) if typed.startswith("http") else typed


@contextlib.contextmanager
def opened(typed: str) -> Iterator[Course]:
    """A folder as it is now, or the default branch of a repository."""
    path, shown = Path(typed), lasting_address(typed)
    is_bare_repository = (path / "HEAD").is_file() and (path / "objects").is_dir()
    if path.is_dir() and not is_bare_repository:
        yield _with_lessons(Course(*load_config(_course_folder(path.resolve(), shown))), shown)
        return
    if not is_bare_repository and not _URL.fullmatch(typed):
        raise WrongCall(f"{shown} is neither a folder nor a git URL. Name the course with --from.")
    with tempfile.TemporaryDirectory(prefix="gradelab-") as scratch:
        folder = Path(scratch).resolve() / "course"
        if not clone(typed, folder):
            raise GradelabError(f"git could not fetch {shown}. Check the address and your access.")
        _drop_links_that_lead_out(folder)
        root, config = load_config(_course_folder(folder, shown))
        # Its configuration may name the place where it lies on its author's machine.
        yield _with_lessons(Course(root if root.is_relative_to(folder) else folder, config), shown)


def _course_folder(folder: Path, shown: str) -> Path:
    if not (folder / CONFIG_FILE).is_file() and not (folder / "source").is_dir():
        raise WrongCall(f"{shown} is not a course: it has neither {CONFIG_FILE} nor source/.")
    return folder


def _with_lessons(course: Course, shown: str) -> Course:
    if not course.assignments():
        raise WrongCall(f"{shown} has no assignments. Name another course with --from.")
    return course


def _drop_links_that_lead_out(folder: Path) -> None:
    """They would copy this machine's files into a lesson, and from there to students."""
    for name, entry in walk(folder, lambda name, _: name != ".git", follow_links=False):
        if entry.is_symlink() and not Path(entry.path).resolve().is_relative_to(folder):
            Path(entry.path).unlink()
            notices.warning(f"Left out {name}, a link that leads out of the repository.")
