"""Up to when each route's work is collected: what could still come then is not yet missing."""

import contextlib
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from gradelab.course.stored import read_record, records_folder, write_stored
from gradelab.gradebook.attempts import Origin
from gradelab.gradebook.history import History

EXCHANGE = "the exchange"
"""The other routes are the platforms."""


@contextlib.contextmanager
def collecting(history: History, route: str, until: datetime) -> Iterator[None]:
    """For the lock's holder. A collect that is cut short vouches for nothing."""
    known = {route: datetime.min} | collected_until(history)
    write_stored(_path(history), known)
    yield
    write_stored(_path(history), known | {route: max(until, known[route])})


def collected_until(history: History) -> dict[str, datetime]:
    """By route. Earlier versions kept no such record, but each attempt says when it came in."""
    if known := read_record(_path(history), dict[str, datetime], "delete it and collect again"):
        return known
    counting = history.counting_for(history.students()).values()
    kept = [a for a in counting if a and a.number and a.origin is not Origin.FOUND]
    return {a.platform or EXCHANGE: a.collected for a in sorted(kept, key=lambda a: a.collected)}


def _path(history: History) -> Path:
    return records_folder(history.course) / "collected" / f"{history.assignment}.json"
