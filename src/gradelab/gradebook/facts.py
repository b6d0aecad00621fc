"""What gradelab must remember about the gradebook, kept in a table of its own inside it.

There it changes in the same transaction as the marks, and is part of every backup.
"""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, ClassVar, Protocol, TypeVar

import msgspec

from gradelab.errors import GradelabError
from gradelab.model.rubrics import Given, Rubric, RubricItem

FACT_TABLE = "gradelab_fact"

Columns = dict[str, Any]
"""Those of a grade or a comment that a person filled in."""
BY_HAND = ("manual_score", "extra_credit", "manual_comment")


class Fact(Protocol):
    kind: ClassVar[str]


AnyFact = TypeVar("AnyFact", bound=Fact)


@dataclass
class AppliedDeadline:
    """What deadlines.toml said when it was last entered. It is about the class, not a student."""

    kind: ClassVar[str] = "applied_deadline"
    due: datetime | None = None
    extended: list[str] = field(default_factory=list)


@dataclass
class Marking:
    """Which attempt a student's marks were given to."""

    kind: ClassVar[str] = "marked_attempt"
    digest: str
    """Of the work that the gradebook's rows are about."""
    to_recheck: bool = False
    earlier: dict[str, dict[str, Columns]] = field(default_factory=dict)
    """By the digest of other work, and then by `row_name`."""
    has_record: bool = False


@dataclass
class GivenMarks:
    """How one student's marks came about, by notebook and then by cell."""

    kind: ClassVar[str] = "given_marks"
    given: dict[str, dict[str, Given]] = field(default_factory=dict)
    earlier: dict[str, dict[str, dict[str, Given]]] = field(default_factory=dict)
    """By the digest of other work."""
    comments: dict[str, dict[str, str]] = field(default_factory=dict)
    """On cells for which nbgrader keeps none, such as the check of a module's function."""


@dataclass
class StoredRubric:
    rubric: Rubric = field(default_factory=Rubric)
    from_source: tuple[RubricItem, ...] = ()
    """The mark scheme's items when it was last followed."""
    last_id: int = 0


@dataclass
class Rubrics:
    """By notebook and then by cell. It is about the class, not a student."""

    kind: ClassVar[str] = "rubrics"
    stored: dict[str, dict[str, StoredRubric]] = field(default_factory=dict)

    def of(self, notebook: str, cell: str) -> StoredRubric:
        return self.stored.setdefault(notebook, {}).setdefault(cell, StoredRubric())


@dataclass
class Share:
    """Says that a student's rows are a copy of those of their group's work."""

    kind: ClassVar[str] = "share"
    owner: str
    copied: dict[str, Columns]
    """What was entered by hand, by `row_name`. It tells whether someone has marked the copy."""


@dataclass
class RemovedNotebook:
    flagged: bool | None
    grades: dict[str, Columns]
    comments: dict[str, Columns]


@dataclass
class RemovedSubmission:
    """What people had entered for work that is no longer in submitted/."""

    kind: ClassVar[str] = "removed_submission"
    timestamp: datetime | None
    extension: float | None
    """In seconds."""
    notebooks: dict[str, RemovedNotebook]


def row_name(table: str, notebook: str, cell: str) -> str:
    return f"{table} {notebook} {cell}"


def filled_in(rows: Iterable[tuple[str, Mapping[str, Any]]]) -> dict[str, Columns]:
    """Of these grades and comments, each after its `row_name`: what a person has entered."""
    found = {}
    for name, row in rows:
        columns = {c: row[c] for c in BY_HAND if row.get(c) not in (None, "")}
        if "manual_score" in columns:
            columns["needs_manual_grade"] = bool(row["needs_manual_grade"])
        if columns:
            found[name] = columns
    return found


def parse_fact(text: str, kind: type[AnyFact]) -> AnyFact:
    try:
        return msgspec.convert(json.loads(text), kind)
    except (ValueError, msgspec.ValidationError) as error:
        raise GradelabError(
            f"The gradebook's table {FACT_TABLE} is damaged, or was written by a newer gradelab. "
            "Upgrade, or restore the gradebook from a backup."
        ) from error
