"""When an assignment was last collected: work that could still come then is not yet missing."""

from datetime import datetime

from gradelab.course.stored import read_cache, write_stored
from gradelab.gradebook.attempts import now
from gradelab.gradebook.history import History

_FILE = ".collected.json"


def note_collected(history: History) -> None:
    write_stored(history.folder / _FILE, now())


def last_collected(history: History) -> datetime | None:
    return read_cache(history.folder / _FILE, datetime)
