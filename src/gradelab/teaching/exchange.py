"""Run the actions of the course's nbgrader exchange."""

import contextlib
from collections.abc import Iterator, Mapping
from typing import Any

from nbgrader.auth import Authenticator
from nbgrader.exchange import ExchangeError, ExchangeFactory
from nbgrader.exchange.default import ExchangeCollect

from gradelab.course.layout import Course
from gradelab.course.nbgrader_app import Messages, application
from gradelab.errors import GradelabError
from gradelab.gradebook.attempts import now
from gradelab.gradebook.collected import EXCHANGE, collecting
from gradelab.gradebook.database import open_gradebook
from gradelab.gradebook.store import Store
from gradelab.teaching.collect_exchange import collect_staged
from gradelab.teaching.intake import Event, Intake
from gradelab.teaching.nbgrader_collect import KeepingCollect

# These warn that they are making the exchange's folder, which is no fault.
_ROUTINE = ("ensure_root",)


def run_exchange(
    course: Course,
    action: str,
    assignment: str,
    directory: Mapping[str, str] | None = None,
    **traits: Any,
) -> list[str]:
    """Run one of the exchange's actions, such as `submit`. Returns what went wrong on the way."""
    step, messages = _step(course, action, assignment, directory or {}, **traits)
    with _refusals():
        step.start()
    told = (record for record in messages.records if record.funcName not in _ROUTINE)
    return [" ".join(record.getMessage().split()) for record in told]


def collect(course: Course, assignment: str) -> Intake:
    step, _ = _step(course, "collect", assignment, {}, update=True)
    if not isinstance(step, KeepingCollect):
        return _collect_from_another_exchange(course, assignment)
    if not any(course.exchange.glob("*/inbound")):
        raise GradelabError(f"Nothing has been released. Run: gradelab release {assignment}")
    with _refusals():
        step.init_src()
    return step.collect(course)


def _collect_from_another_exchange(course: Course, assignment: str) -> Intake:
    """It would delete what is in submitted/, so it is given an empty folder in its place."""
    with open_gradebook(course):
        pass  # It may open this too, and nbgrader makes a new one only with `alembic` on PATH.
    store = Store(course, assignment)
    intake = Intake(store.history)
    with store.locked(), store.scratch() as staged, collecting(store.history, EXCHANGE, now()):
        directory = {
            "submitted_directory": str(staged),
            "directory_structure": "{nbgrader_step}/{student_id}/{assignment_id}",
        }
        for message in run_exchange(course, "collect", assignment, directory, update=True):
            intake.tell(Event.EXCHANGE_SAID, "", message)
        collect_staged(intake, staged)
    return intake


def _step(
    course: Course, action: str, assignment: str, directory: Mapping[str, str], **traits: Any
) -> tuple[Any, Messages]:
    app, messages = application(course, assignment)
    for name, value in directory.items():
        setattr(app.coursedir, name, value)
    kind = getattr(ExchangeFactory(parent=app), action)
    kind = KeepingCollect if kind is ExchangeCollect else kind
    authenticator = Authenticator(parent=app)
    step = kind(coursedir=app.coursedir, authenticator=authenticator, parent=app, **traits)
    return step, messages


@contextlib.contextmanager
def _refusals() -> Iterator[None]:
    try:
        yield
    except ExchangeError as error:
        cause = str(error).replace(" Re-run with --course flag.", "").rstrip(".")
        raise GradelabError(f"The exchange refused: {cause}. See `gradelab doctor`.") from error
