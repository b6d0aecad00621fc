"""Where things lie in a course."""

import contextlib
import os
import re
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self
from urllib.parse import unquote

from traitlets.config.loader import Config

from gradelab.course.config_files import CONFIG_FILE, load_config
from gradelab.course.roster import People, parse_people, people_text
from gradelab.course.settings import Settings
from gradelab.errors import GradelabError, WrongCall, did_you_mean
from gradelab.folders import may_be_a_folder
from gradelab.model.limits import Limits

_SECONDS_TO_WAIT_FOR_SQLITE = 30


@dataclass
class Course:
    root: Path
    config: Config
    """All of the configuration, for nbgrader's classes. gradelab itself reads `settings`."""
    settings: Settings = field(init=False)

    def __post_init__(self) -> None:
        self.settings = Settings.from_config(self.config)

    @classmethod
    def open(cls, folder: Path) -> Self:
        if not (folder / CONFIG_FILE).is_file() and not (folder / "source").is_dir():
            above = next((p for p in folder.parents if (p / CONFIG_FILE).is_file()), None)
            step = f"Go to {above}" if above else "Go to the course's folder"
            raise WrongCall(f"There is no course here. {step}, or start one: gradelab init DIR")
        course = cls(*load_config(folder))
        course._refuse_a_second_gradebook()
        return course

    def _refuse_a_second_gradebook(self) -> None:
        """nbgrader's default URL leads out of the course if its path holds %xx or ?."""
        stray = sqlite_path(f"sqlite:///{self.root}/gradebook.db")
        if not self.settings.db_url and stray and stray != self.db_file and stray.is_file():
            raise GradelabError(
                f"nbgrader misreads this course's path, and keeps its gradebook in {stray}. "
                f"Move that file to {self.db_file}, and add to {CONFIG_FILE}: "
                f"c.CourseDirectory.db_url = {self.db_url!r}"
            )

    def without_sandbox(self) -> "Course":
        config = deepcopy(self.config)
        config.Gradelab.sandbox = False
        return Course(self.root, config)

    @contextlib.contextmanager
    def shared_with_group(self) -> Iterator[None]:
        """The course's other instructors must be able to replace what is written meanwhile."""
        with contextlib.ExitStack() as stack:
            if self.settings.groupshared:
                stack.callback(os.umask, os.umask(0o007))
            yield

    def path(self, step: str, assignment: str, student: str = ".") -> Path:
        folder = self.settings.step_folders[step]
        names = {"nbgrader_step": folder, "student_id": student, "assignment_id": assignment}
        return self.root / self.settings.directory_structure.format_map(names)

    def _find(self, pattern: Path) -> list[str]:
        """The names that can stand for the NUL in a path, each giving a folder that exists."""
        before, after = str(pattern).split("\0")
        (folder, prefix), suffix = os.path.split(before), after.partition(os.sep)[0]
        try:
            # Several times as quick as `glob`, and a class is listed often.
            names = {name.removeprefix(prefix).removesuffix(suffix) for name in os.listdir(folder)}
        except (FileNotFoundError, NotADirectoryError):
            return []
        visible = (name for name in names if name and not name.startswith("."))
        return sorted(name for name in visible if may_be_a_folder(f"{before}{name}{after}"))

    def assignment_folders(self) -> list[str]:
        """With those that have no notebook yet, as "Add new assignment" leaves them."""
        return self._find(self.path("source", "\0"))

    def assignments(self) -> list[str]:
        return [name for name in self.assignment_folders() if self.notebooks(name)]

    def assignment(self, typed: str) -> str:
        """The assignment that the user means; the shell may have completed it as a path."""
        known, name = self.assignments(), re.split(r"[/\\]", typed.rstrip("/\\"))[-1]
        if name not in known:
            step = (
                did_you_mean(name, known) or f" The course has: {', '.join(known) or 'none yet'}."
            )
            raise WrongCall(f"There is no assignment {name}.{step}")
        return name

    def chosen(self, typed: Sequence[str] | None) -> list[str]:
        """These assignments, or else all."""
        return [self.assignment(name) for name in typed] if typed else self.assignments()

    def notebooks(self, assignment: str) -> list[Path]:
        return sorted(self.path("source", assignment).glob("[!.]*.ipynb"))

    def students(self, assignment: str) -> list[str]:
        """Those who have handed something in."""
        found = self._find(self.path("submitted", assignment, "\0"))
        excluded = self.excluded
        return [student for student in found if student not in excluded]

    @property
    def excluded(self) -> set[str]:
        """Every id of those whom the configuration leaves out, by whichever id it names them."""
        named = {student for student in self.settings.excluded_students if student}
        if not named:
            return named
        people = self.people
        return {each for student in named for each in people.ids(people.resolve(student))} | named

    @property
    def people(self) -> People:
        """As the file is now. Ask once, and not for each student of a class."""
        return parse_people(people_text(self.root))

    def has_line_hints(self, assignment: str) -> bool:
        if isinstance(hints := self.settings.line_hints, bool):
            return hints
        # A misspelt name would leave the hints on in an exam.
        if unknown := hints.keys() - (known := self.assignment_folders()):
            raise GradelabError(
                f"c.Gradelab.line_hints in {CONFIG_FILE} names {min(unknown)}, which is no "
                f"assignment.{did_you_mean(min(unknown), known)}"
            )
        return hints.get(assignment, True)

    def checks(self, assignment: str) -> Path:
        return self.root / "tests" / "assignments" / assignment

    def state(self, assignment: str) -> Path:
        """Where gradelab keeps results and what it has worked out."""
        return self.root / ".gradelab" / assignment

    @property
    def ignored(self) -> list[str]:
        return list(self.settings.ignore)

    @property
    def db_url(self) -> str:
        return self.settings.db_url or sqlite_url(self.root / "gradebook.db")

    @property
    def patient_db_url(self) -> str:
        """With which SQLite waits for a lock that another program holds."""
        if self.db_file and "?" not in self.db_url:
            return f"{sqlite_url(self.db_file)}?timeout={_SECONDS_TO_WAIT_FOR_SQLITE}"
        return self.db_url

    @property
    def db_file(self) -> Path | None:
        path = sqlite_path(self.db_url)
        return self.root / path if path else None

    @property
    def exchange(self) -> Path:
        return self.root / self.settings.exchange_root

    def make_own_exchange(self) -> None:
        """Formgrader offers Release and Collect only once the exchange's folder exists."""
        if self.exchange.resolve().is_relative_to(self.root):
            self.exchange.mkdir(parents=True, exist_ok=True)

    @property
    def private(self) -> tuple[str, ...]:
        steps = [self.root / folder for folder in self.settings.step_folders.values()]
        return tuple(str(p) for p in (self.root, self.exchange, self.db_file, *steps) if p)

    def limits(self, has_checks: bool = True) -> Limits:
        limits = Limits()
        if not has_checks:
            # Assert cells keep the time that nbgrader gave them.
            seconds = self.settings.cell_seconds
            seconds = seconds if seconds and seconds > 0 else limits.notebook_seconds
            total = max(limits.notebook_seconds, 20 * seconds)
            limits = Limits(cpu_seconds=seconds, wall_seconds=seconds, notebook_seconds=total)
        return replace(limits, **self.settings.limits)


def sqlite_url(path: Path) -> str:
    """SQLAlchemy decodes %xx in a URL, and ends the path at a question mark."""
    return "sqlite:///" + str(path).replace("%", "%25").replace("?", "%3F")


def sqlite_path(url: str) -> Path | None:
    match = re.match(r"sqlite:///([^?]+)", url)
    return Path(unquote(match[1])) if match else None
