"""Release, collect and return work through the course's nbgrader exchange."""

import os
import shutil
import tempfile
from collections.abc import Iterable, Mapping
from datetime import datetime
from pathlib import Path
from typing import Any

from nbgrader.auth import Authenticator
from nbgrader.exchange import ExchangeError, ExchangeFactory
from nbgrader.exchange.default import ExchangeCollect
from nbgrader.utils import ignore_patterns

from gradelab.course.layout import Course
from gradelab.course.nbgrader.setup import application, open_gradebook
from gradelab.course.timestamps import instant
from gradelab.errors import GradelabError
from gradelab.folders import write_files


class Collect(ExchangeCollect):  # type: ignore[misc]
    """nbgrader's own would follow a student's link to the solutions, with the instructor's rights,
    and would stop at the first submission that it cannot copy."""

    src_records: list[dict[str, Any]]

    def _path_to_record(self, path: str) -> dict[str, Any]:
        name = os.path.basename(path)
        student, _, rest = name.partition(f"+{self.coursedir.assignment_id}+")
        try:
            time = instant(rest.rpartition("+")[0] or rest, [self.timezone])
        except ValueError:
            time = datetime.min
        return {"username": student, "filename": name, "timestamp": time}

    def copy_files(self) -> None:
        for record in self.src_records:
            self.src_records = [record]
            try:
                super().copy_files()
            except Exception as error:
                self.log.error(f"The work of {record['username']} was not collected: {error}")

    def do_copy(self, src: str, dest: str, log: object = None) -> None:
        unwanted = ignore_patterns(self.coursedir.ignore, self.coursedir.include)

        def ignored(folder: str, names: list[str]) -> list[str]:
            return [*unwanted(folder, names), *(n for n in names if not _is_plain(Path(folder, n)))]

        if not _is_plain(Path(src)):
            raise OSError("it is a link")
        with tempfile.TemporaryDirectory(dir=Path(dest).parent, prefix=".") as draft:
            Path(shutil.copytree(src, Path(draft, "copy"), symlinks=True, ignore=ignored)).rename(
                dest
            )


def _is_plain(path: Path) -> bool:
    return not path.is_symlink() and (path.is_file() or path.is_dir())


def run_exchange(
    course: Course,
    action: str,
    assignment: str,
    directory: Mapping[str, str] | None = None,
    **traits: Any,
) -> list[str]:
    """Run one of the exchange's actions, such as `submit`. Returns what went wrong on the way."""
    app, messages = application(course, assignment)
    for name, value in (directory or {}).items():
        setattr(app.coursedir, name, value)
    kind = getattr(ExchangeFactory(parent=app), action)
    kind = Collect if kind is ExchangeCollect else kind
    step = kind(
        coursedir=app.coursedir, authenticator=Authenticator(parent=app), parent=app, **traits
    )
    try:
        step.start()
    except ExchangeError as error:
        cause = str(error).replace(" Re-run with --course flag.", "").rstrip(".")
        raise GradelabError(f"The exchange refused: {cause}. See `gradelab doctor`.") from error
    routine = ("Creating exchange directory", "Permissions for exchange directory")
    logged = (" ".join(record.getMessage().split()) for record in messages.records)
    return [
        message.partition("; cheating")[0] for message in logged if not message.startswith(routine)
    ]


def collect(course: Course, assignment: str) -> list[str]:
    with open_gradebook(course):
        pass  # Collecting opens it too, and could not make a new one without `alembic` on PATH.
    try:
        return run_exchange(course, "collect", assignment, update=True)
    except GradelabError as error:
        if course.path("source", assignment).exists() and not any(
            course.exchange.glob("*/inbound")
        ):
            raise GradelabError(
                f"Nothing has been released. Run: gradelab release {assignment}"
            ) from error
        raise


def release_feedback(
    course: Course, assignment: str, folders: Iterable[tuple[str, Mapping[str, bytes]]]
) -> int:
    """nbgrader stops at a page with no secret beside it, so it is shown only these."""
    released = 0
    with tempfile.TemporaryDirectory() as staging:
        for student, files in folders:
            folder = Path(staging, "feedback", student, assignment)
            folder.mkdir(parents=True)
            write_files(folder, files)
            released += 1
        if released:
            structure = os.path.join("{nbgrader_step}", "{student_id}", "{assignment_id}")
            directory = {
                "root": staging,
                "feedback_directory": "feedback",
                "directory_structure": structure,
            }
            run_exchange(course, "release_feedback", assignment, directory)
    return released
