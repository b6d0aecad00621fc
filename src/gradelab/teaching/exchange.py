"""Run the actions of the course's nbgrader exchange."""

from collections.abc import Mapping
from typing import Any

from nbgrader.auth import Authenticator
from nbgrader.exchange import ExchangeError, ExchangeFactory
from nbgrader.exchange.default import ExchangeCollect

from gradelab.course.layout import Course
from gradelab.course.nbgrader.exchange import Collect
from gradelab.course.nbgrader_app import application
from gradelab.errors import GradelabError
from gradelab.gradebook.database import open_gradebook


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
