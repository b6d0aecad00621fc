"""What people have entered in the gradebook for one assignment, read without nbgrader."""

import contextlib
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import partial
from typing import Any, TypeVar

from gradelab.course.layout import Course
from gradelab.course.stored import can_keep_records
from gradelab.errors import GradelabError
from gradelab.gradebook.connections import connected, unusable
from gradelab.gradebook.copies import Copies
from gradelab.gradebook.facts import (
    FACT_TABLE,
    AnyFact,
    AppliedDeadline,
    Columns,
    GivenMarks,
    Marking,
    RemovedSubmission,
    Share,
    filled_in,
    parse_fact,
    row_name,
)
from gradelab.model.grades import CellKey
from gradelab.model.rubrics import Given
from gradelab.notices import notices

_SUBMISSIONS = """
    SELECT s.student_id, s.timestamp, s.extension FROM submitted_assignment s
    JOIN assignment a ON s.assignment_id = a.id WHERE a.name = :name
"""
_CELLS = """
    SELECT s.student_id, n.name, c.name, {columns} FROM {table} t
    JOIN base_cell c ON t.cell_id = c.id
    JOIN submitted_notebook w ON t.notebook_id = w.id
    JOIN notebook n ON w.notebook_id = n.id
    JOIN submitted_assignment s ON w.assignment_id = s.id
    JOIN assignment a ON s.assignment_id = a.id
    WHERE a.name = :name AND ({condition})
"""
_GRADES = _CELLS.format(
    table="grade",
    columns="auto_score, manual_score, extra_credit, needs_manual_grade",
    condition="""
        manual_score IS NOT NULL OR extra_credit IS NOT NULL
        OR (auto_score IS NULL) != needs_manual_grade
    """,
)
_COMMENTS = _CELLS.format(
    table="comment", columns="manual_comment", condition="manual_comment != ''"
)
_FACTS = f"SELECT kind, student, data FROM {FACT_TABLE} WHERE assignment = :name"
_EPOCH = datetime(1970, 1, 1)

_Value = TypeVar("_Value")
_Query = Callable[[str], list[Any]]
_Opened = tuple[Callable[..., list[Any]], list[str]]
"""A query that takes `parameters` too, and the names of the tables."""


@dataclass(frozen=True)
class Mark:
    """A row of the gradebook's grades that a person has touched, under its columns' names."""

    auto_score: float | None = None
    manual_score: float | None = None
    extra_credit: float | None = None
    needs_manual_grade: bool = False


@dataclass
class Entered:
    """For one student."""

    submitted: datetime | None = None
    extension: timedelta | None = None
    marks: dict[CellKey, Mark] = field(default_factory=dict)
    comments: dict[CellKey, str] = field(default_factory=dict)
    given: dict[CellKey, Given] = field(default_factory=dict)
    """As it was when gradelab last wrote each mark."""


@dataclass
class Snapshot:
    due: datetime | None
    names: dict[str, str]
    roster: list[str]
    entered: dict[str, Entered]
    applied: AppliedDeadline
    markings: dict[str, Marking]
    removed: dict[str, RemovedSubmission]
    marked_copies: set[str] = field(default_factory=set)
    """Members of groups whose copy of the group's rows someone has marked since it was made."""


def roster_of(course: Course, students: Iterable[tuple[str, str | None]]) -> list[str]:
    """Those from whom work is expected, given each one's id here and on a platform."""
    excluded = course.excluded
    # Moodle numbers its students anew for each assignment, so they are missing from no other.
    known = [s for s, known_as in students if not (known_as or "").lower().startswith("moodle:")]
    return [student for student in course.people.expected(known) if student not in excluded]


def read_snapshot(course: Course, assignment: str) -> Snapshot:
    return read_snapshots(course, [assignment])[assignment]


def read_snapshots(
    course: Course, assignments: Sequence[str], *, keep_copy: bool = True
) -> dict[str, Snapshot]:
    """All as they were at one moment."""
    opened = _file(course, assignments[0], keep_copy) if course.db_file else _server(course)
    with opened as (query, tables):
        return {
            name: _snapshot(course, partial(query, parameters={"name": name}), tables)
            for name in assignments
        }


def _snapshot(course: Course, query: _Query, tables: list[str]) -> Snapshot:
    due = query("SELECT duedate FROM assignment WHERE name = :name")
    students = query("SELECT id, lms_user_id, first_name, last_name FROM student")
    facts = query(_FACTS) if FACT_TABLE in tables else []
    entered = _entered(query)

    def of_kind(kind: type[AnyFact]) -> dict[str, AnyFact]:
        return {who: parse_fact(data, kind) for name, who, data in facts if name == kind.kind}

    marked_copies = {
        member
        for member, share in of_kind(Share).items()
        if member in entered and _by_hand(entered[member]) != share.copied
    }
    for student, kept in of_kind(GivenMarks).items():
        if own := entered.get(student):
            own.given = _by_key(kept.given)
            own.comments |= _by_key(kept.comments)
    names = {student: " ".join(filter(None, parts)) for student, _, *parts in students}
    listed = {student: known.name for student, known in course.people.students.items()}
    return Snapshot(
        due=_time(due[0][0]) if due else None,
        names=names | {student: name for student, name in listed.items() if name},
        roster=roster_of(course, (row[:2] for row in students)),
        entered=entered,
        applied=of_kind(AppliedDeadline).get("", AppliedDeadline()),
        markings=of_kind(Marking),
        removed=of_kind(RemovedSubmission),
        marked_copies=marked_copies,
    )


def _by_hand(entered: Entered) -> dict[str, Columns]:
    marks = [(row_name("grade", *key), vars(mark)) for key, mark in entered.marks.items()]
    texts = [(row_name("comment", *k), {"manual_comment": t}) for k, t in entered.comments.items()]
    return filled_in(marks + texts)


def _by_key(nested: dict[str, dict[str, _Value]]) -> dict[CellKey, _Value]:
    return {
        (notebook, c): value for notebook, cells in nested.items() for c, value in cells.items()
    }


def _entered(query: _Query) -> dict[str, Entered]:
    entered = defaultdict(Entered)
    for student, submitted, extension in query(_SUBMISSIONS):
        entered[student] = Entered(_time(submitted), _interval(extension))
    for student, notebook, cell, automatic, by_hand, extra, flagged in query(_GRADES):
        entered[student].marks[notebook, cell] = Mark(automatic, by_hand, extra, bool(flagged))
    for student, notebook, cell, comment in query(_COMMENTS):
        entered[student].comments[notebook, cell] = comment
    return dict(entered)


@contextlib.contextmanager
def _file(course: Course, assignment: str, keep_copy: bool) -> Iterator[_Opened]:
    assert course.db_file
    copies = Copies(course, course.db_file)
    try:
        copies.check()
        if not course.db_file.exists():
            raise GradelabError(
                f"{course.db_file} is missing, and with it the marks given by hand. Restore a "
                f"backup, or start an empty one: gradelab grade {assignment}"
            )
        with connected(course.db_file) as database:
            database.execute("BEGIN")
            tables = [name for (name,) in database.execute("SELECT name FROM sqlite_master")]
            yield lambda sql, parameters: database.execute(sql, parameters).fetchall(), tables
    except sqlite3.Error as error:
        raise unusable(error) from error
    try:
        if keep_copy and can_keep_records(course):
            copies.copy()  # Marking in formgrader is often followed by nothing but an export.
    except (OSError, sqlite3.Error) as error:
        notices.warning(f"No copy of the gradebook could be kept in {copies.folder}: {error}")


@contextlib.contextmanager
def _server(course: Course) -> Iterator[_Opened]:
    from sqlalchemy import NullPool, create_engine, inspect, text
    from sqlalchemy.exc import DBAPIError

    try:
        with create_engine(course.db_url, poolclass=NullPool).connect() as database:
            tables = inspect(database).get_table_names()
            yield lambda sql, parameters: list(database.execute(text(sql), parameters)), tables
    except DBAPIError as error:
        raise unusable(error) from error


def _time(value: str | datetime | None) -> datetime | None:
    return datetime.fromisoformat(value) if isinstance(value, str) else value


def _interval(value: str | datetime | timedelta | None) -> timedelta | None:
    """In a database that has no intervals, SQLAlchemy stores the time that long after 1970."""
    if isinstance(value, timedelta):
        return value
    time = _time(value)
    return time - _EPOCH if time else None
