"""Where things lie in a course, and its settings, read from nbgrader_config.py."""

import glob
import os
import re
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any, Self

from jupyter_core.paths import jupyter_config_path
from traitlets.config.loader import Config, PyFileConfigLoader

from gradelab.errors import GradelabError, WrongCall, did_you_mean
from gradelab.model.limits import Limits

CONFIG_FILE = "nbgrader_config.py"
_LIMITS = [field.name for field in fields(Limits)]
_SETTINGS = [*_LIMITS, "sandbox", "readable"]
_STEPS = ("source", "release", "submitted", "autograded", "feedback", "solution")
_NBGRADER_EXCHANGE = "/usr/local/share/nbgrader/exchange"
_NBGRADER_IGNORE = [".ipynb_checkpoints", "*.pyc", "__pycache__", "feedback"]
_NBGRADER_TIMEOUT = 30


@dataclass(frozen=True)
class Course:
    root: Path
    config: Config

    @classmethod
    def open(cls, folder: Path) -> Self:
        if not (folder / CONFIG_FILE).is_file() and not (folder / "source").is_dir():
            above = next((p for p in folder.parents if (p / CONFIG_FILE).is_file()), None)
            step = f"Go to {above}" if above else "Go to the course's folder"
            raise WrongCall(f"There is no course here. {step}, or start one: gradelab init DIR")
        config = Config()
        for place in [*map(Path, reversed(jupyter_config_path())), folder]:
            config.merge(_read_config(place / CONFIG_FILE))
        root = (folder / config.CourseDirectory.get("root", ".")).resolve()
        if root != folder.resolve():
            config.merge(_read_config(root / CONFIG_FILE))
        return cls(root, config)

    def __post_init__(self) -> None:
        for name, value in self.config.Gradelab.items():
            where = f"c.Gradelab.{name} in {CONFIG_FILE}"
            if name not in _SETTINGS:
                raise GradelabError(f"{where} is not a setting.{did_you_mean(name, _SETTINGS)}")
            if name in _LIMITS and not (isinstance(value, int | float) and 0 < value < 1e9):
                raise GradelabError(f"{where} must be a number above 0.")
            if name == "readable" and not isinstance(value, list | tuple):
                raise GradelabError(f"{where} must be a list of folders.")

    def setting(self, section: str, name: str, default: Any) -> Any:
        value = self.config[section].get(name, default)
        # `c.Section.name.append(...)` leaves a recipe in place of a value.
        return value.get_value(default) if hasattr(value, "get_value") else value

    def path(self, step: str, assignment: str, student: str = ".") -> Path:
        structure = self.setting(
            "CourseDirectory", "directory_structure", "{nbgrader_step}/{student_id}/{assignment_id}"
        )
        folder = self.setting("CourseDirectory", f"{step}_directory", step)
        names = {"nbgrader_step": folder, "student_id": student, "assignment_id": assignment}
        return self.root / str(structure).format(**names)

    def _find(self, pattern: Path) -> list[str]:
        """The names that can stand for the NUL in a path, each giving a folder that exists."""
        before, after = str(pattern).split("\0")
        found = glob.glob(f"{glob.escape(before)}*{glob.escape(after)}{os.sep}")
        return sorted(path[len(before) : -len(after) - 1] for path in found)

    def assignments(self) -> list[str]:
        names = self._find(self.path("source", "\0"))
        return [name for name in names if self.notebooks(name)]

    def assignment(self, typed: str) -> str:
        """The assignment that the user means; the shell may have completed it as a path."""
        known, name = self.assignments(), re.split(r"[/\\]", typed.rstrip("/\\"))[-1]
        if name not in known:
            step = (
                did_you_mean(name, known) or f" The course has: {', '.join(known) or 'none yet'}."
            )
            raise WrongCall(f"There is no assignment {name}.{step}")
        return name

    def notebooks(self, assignment: str) -> list[Path]:
        return sorted(self.path("source", assignment).glob("[!.]*.ipynb"))

    def students(self, assignment: str) -> list[str]:
        """Those who have handed something in."""
        excluded = self.setting("CourseDirectory", "student_id_exclude", "").split(",")
        found = self._find(self.path("submitted", assignment, "\0"))
        return [student for student in found if student not in excluded]

    def checks(self, assignment: str) -> Path:
        return self.root / "tests" / "assignments" / assignment

    def state(self, assignment: str) -> Path:
        """Where gradelab keeps results and what it has worked out."""
        return self.root / ".gradelab" / assignment

    @property
    def ignored(self) -> list[str]:
        return list(self.setting("CourseDirectory", "ignore", _NBGRADER_IGNORE))

    @property
    def db_url(self) -> str:
        return str(self.setting("CourseDirectory", "db_url", f"sqlite:///{self.root}/gradebook.db"))

    @property
    def db_file(self) -> Path | None:
        match = re.fullmatch(r"sqlite:///([^?]+).*", self.db_url)
        return self.root / match[1] if match else None

    @property
    def exchange(self) -> Path:
        return self.root / str(self.setting("Exchange", "root", _NBGRADER_EXCHANGE))

    @property
    def private(self) -> tuple[str, ...]:
        steps = [self.root / self.setting("CourseDirectory", f"{s}_directory", s) for s in _STEPS]
        return tuple(str(p) for p in (self.root, self.exchange, self.db_file, *steps) if p)

    def limits(self, has_checks: bool = True) -> Limits:
        limits = Limits()
        if not has_checks:
            # Assert cells keep the time that nbgrader gave them.
            seconds = self.setting("ExecutePreprocessor", "timeout", _NBGRADER_TIMEOUT)
            seconds = self.setting("Execute", "timeout", seconds)
            seconds = seconds if seconds and seconds > 0 else limits.notebook_seconds
            total = max(limits.notebook_seconds, 20 * seconds)
            limits = Limits(cpu_seconds=seconds, wall_seconds=seconds, notebook_seconds=total)
        return replace(limits, **{k: v for k, v in self.config.Gradelab.items() if k in _LIMITS})


def _read_config(path: Path) -> Config:
    try:
        return (
            PyFileConfigLoader(path.name, str(path.parent)).load_config()
            if path.is_file()
            else Config()
        )
    except Exception as error:
        raise GradelabError(f"{path} does not load: {type(error).__name__}: {error}") from error
