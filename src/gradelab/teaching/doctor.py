"""What this machine can enforce, and whether the course's parts are in order."""

import contextlib
import os
import sys
from collections.abc import Callable, Iterator
from enum import StrEnum
from functools import partial

from jupyter_client.kernelspec import KernelSpecManager

from gradelab.course.config_files import CONFIG_FILE
from gradelab.course.layout import Course
from gradelab.errors import GradelabError
from gradelab.gradebook.copies import Copies
from gradelab.gradebook.database import open_gradebook
from gradelab.gradebook.deadlines import Deadline
from gradelab.gradebook.reading import Reading
from gradelab.model.limits import Limits
from gradelab.runner.confined.means import cannot_confine


class Health(StrEnum):
    OK = "ok"
    WARNING = "warning"
    PROBLEM = "PROBLEM"


class _Doubt(Exception):
    """Something that may be a slip, or may be meant."""


def examine(course: Course | None) -> Iterator[tuple[str, Health, str]]:
    """For each part: its name, how it stands, and the details."""
    parts: dict[str, Callable[[], str]] = {
        "sandbox": lambda: _sandbox(course.limits() if course else Limits()),
        "kernel": _kernel,
    }
    if course:
        own = {
            "exchange": _exchange,
            "gradebook": _gradebook,
            "deadlines": _deadlines,
            "limits": _limits,
        }
        parts |= {name: partial(check, course) for name, check in own.items()}
    for name, check in parts.items():
        try:
            yield name, Health.OK, check()
        except _Doubt as doubt:
            yield name, Health.WARNING, str(doubt)
        except GradelabError as error:
            yield name, Health.PROBLEM, str(error)


def _sandbox(limits: Limits) -> str:
    """Tries each forbidden thing in a real confined process."""
    if sys.platform != "linux":
        raise cannot_confine("this is not Linux")
    from gradelab.runner.confined import rlimits, trial
    from gradelab.runner.confined.client import WarmServer

    with contextlib.closing(WarmServer(limits, confined=True, private=[], readable=[])) as server:
        trial.require_confinement(server)
    said = [f"By {server.means}, student code is kept from {', '.join(trial.FORBIDDEN)}."]
    said += [f"But {rlimits.advice(*short)}" for short in server.shortfalls.items()]
    return " ".join(said)


def _kernel() -> str:
    folder = KernelSpecManager().find_kernel_specs().get("python3")
    if not folder:
        raise GradelabError(
            "Jupyter has no python3 kernel. Run: python -m ipykernel install --user"
        )
    return f"python3, for Validate and worked notebooks: {folder}"


def _exchange(course: Course) -> str:
    if not course.settings.course_id:
        raise GradelabError(f"Set c.CourseDirectory.course_id in {CONFIG_FILE}.")
    nearest = next(path for path in (course.exchange, *course.exchange.parents) if path.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK | os.X_OK):
        raise GradelabError(
            f"{nearest} is not a folder that you can write. Change c.Exchange.root."
        )
    if nearest != course.exchange:
        return f"{course.exchange}, to be made at the first release"
    return str(course.exchange)


def _gradebook(course: Course) -> str:
    copies = Copies(course, course.db_file) if course.db_file else None
    if course.db_file and not course.db_file.exists() and not (copies and copies.all()):
        return f"{course.db_file}, to be made at the first build"
    with open_gradebook(course) as gradebook:
        size = f"assignments: {len(gradebook.assignments)}, students: {len(gradebook.students)}"
    return f"{size}; copies in {copies.folder}" if copies else size


def restore_gradebook(course: Course) -> str:
    if not course.db_file:
        raise GradelabError("gradelab keeps copies only of a gradebook that is an SQLite file.")
    return Copies(course, course.db_file).restore()


def _deadlines(course: Course) -> str:
    deadlines = {name: Deadline.load(course, name) for name in course.assignments()}
    if any(deadline.unknown_students([]) for deadline in deadlines.values()):
        students = _students(course)
        notices = [line for each in deadlines.values() for line in each.unknown_students(students)]
        if notices:
            raise _Doubt(" ".join(dict.fromkeys(notices)))
    dated = [name for name, deadline in deadlines.items() if deadline.due]
    return f"set for {', '.join(dated)}" if dated else "none set"


def _students(course: Course) -> list[str]:
    names, people = course.assignments(), course.people
    at_work = [(student, name) for name in names for student in course.students(name)]
    known = {*people.students, *(m for each in at_work for m in people.group_of(*each))}
    with contextlib.suppress(GradelabError):  # The gradebook has a line of its own.
        known.update(Reading.of_term(course, keep_copy=False).snapshot(names[0]).roster)
    return sorted(known)


def _limits(course: Course) -> str:
    return ", ".join(f"{name}={value:g}" for name, value in vars(course.limits()).items())
