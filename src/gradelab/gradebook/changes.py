"""Who changed which mark or rubric, and when: a table in the gradebook, written with the change."""

import uuid
from collections.abc import Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import StrEnum, auto
from typing import Any, Generic, TypeVar

import msgspec
from sqlalchemy import (
    Boolean,
    Column,
    DateTime,
    Integer,
    MetaData,
    String,
    Table,
    Text,
    delete,
    insert,
    inspect,
    select,
    update,
)

from gradelab.gradebook.entries import Entry
from gradelab.model.grades import CellKey
from gradelab.model.rubrics import Rubric

_TABLE = Table(
    "gradelab_change",
    MetaData(),
    Column("number", Integer, primary_key=True),
    Column("action", String(32), nullable=False, index=True),
    Column("assignment", String(128), nullable=False),
    Column("student", String(128), nullable=False, index=True),  # Empty for a rubric.
    Column("notebook", String(128), nullable=False),
    Column("cell", String(128), nullable=False),
    Column("kind", String(32), nullable=False),
    Column("marker", Text, nullable=False),
    Column("browser", Text, nullable=False),
    Column("reason", Text, nullable=False),
    Column("time", DateTime, nullable=False),
    Column("can_be_undone", Boolean, nullable=False),
    Column("old", Text, nullable=False),
    Column("new", Text, nullable=False),
)
_State = TypeVar("_State", Entry, Rubric)


class ActionKind(StrEnum):
    MARK = auto()
    COMMENT = auto()
    OVERRIDE = auto()
    SHEET = auto()
    RUBRIC = auto()
    UNDO = auto()
    FOLLOWED = auto()
    """By gradelab, after the source or an automatic score changed."""
    OUTSIDE = auto()
    """In formgrader, say. It is not stored, but seen from a gap between two changes."""


@dataclass(frozen=True)
class Marker:
    name: str
    browser: str = ""
    """Tells apart two people who gave one name. Empty for a login, and for a command."""


@dataclass(frozen=True)
class Action:
    kind: ActionKind
    marker: Marker = Marker("")
    reason: str = ""
    time: datetime = field(default_factory=lambda: datetime.now(UTC))
    id: str = field(default_factory=lambda: uuid.uuid4().hex)


@dataclass(frozen=True)
class Changed(Generic[_State]):
    action: Action
    key: CellKey
    student: str
    old: _State
    new: _State


class Changes:
    def __init__(self, db: Any, assignment: str) -> None:
        self._db, self._assignment = db, assignment

    def add(self, action: Action, key: CellKey, pairs: Mapping[str, tuple[_State, _State]]) -> None:
        """The old and the new state, by student."""
        if not pairs:
            return
        _TABLE.create(self._db.connection(), checkfirst=True)
        common = insert(_TABLE).values(
            action=action.id,
            assignment=self._assignment,
            notebook=key[0],
            cell=key[1],
            kind=action.kind.value,
            marker=action.marker.name,
            browser=action.marker.browser,
            reason=action.reason,
            time=action.time.replace(tzinfo=None),
            can_be_undone=action.kind not in (ActionKind.UNDO, ActionKind.FOLLOWED),
        )
        rows = [{"student": s, "old": _json(a), "new": _json(b)} for s, (a, b) in pairs.items()]
        self._db.execute(common, rows)

    def of_student(self, student: str) -> list[Changed[Entry]]:
        return self._read(Entry, _TABLE.c.student == student)

    def of_rubrics(self, action: Action | None = None) -> list[Changed[Rubric]]:
        of_action = [_TABLE.c.action == action.id] if action else []
        return self._read(Rubric, _TABLE.c.student == "", *of_action)

    def of_marks(self, action: Action) -> list[Changed[Entry]]:
        return self._read(Entry, _TABLE.c.student != "", _TABLE.c.action == action.id)

    def last_to_undo(self, marker: Marker) -> Action | None:
        if not _exists(self._db):
            return None
        own = {"assignment": self._assignment, "marker": marker.name, "can_be_undone": True}
        query = select(_TABLE).filter_by(**own).where(_TABLE.c.browser.in_([marker.browser, ""]))
        row = self._db.execute(query.order_by(_TABLE.c.number.desc()).limit(1)).first()
        return _action(row) if row else None

    def pass_over(self, action: Action) -> None:
        """The next undo goes to the action before it."""
        self._db.execute(update(_TABLE).filter_by(action=action.id).values(can_be_undone=False))

    def forget(self, action: Action) -> None:
        self._db.execute(delete(_TABLE).filter_by(action=action.id))

    def rename(self, old: str, new: str) -> None:
        """When two ids turn out to be one student."""
        if _exists(self._db):
            own = update(_TABLE).filter_by(assignment=self._assignment, student=old)
            self._db.execute(own.values(student=new))

    def all_or_nothing(self) -> AbstractContextManager[object]:
        """For a part of the transaction."""
        savepoint: AbstractContextManager[object] = self._db.begin_nested()
        return savepoint

    def _read(self, kind: type[_State], *conditions: Any) -> list[Changed[_State]]:
        if not _exists(self._db):
            return []
        query = select(_TABLE).filter_by(assignment=self._assignment).where(*conditions)
        decode = msgspec.json.Decoder(kind).decode
        return [
            Changed(_action(r), (r.notebook, r.cell), r.student, decode(r.old), decode(r.new))
            for r in self._db.execute(query.order_by(_TABLE.c.number))
        ]


def _exists(db: Any) -> bool:
    return bool(inspect(db.connection()).has_table(_TABLE.name))


def _json(state: object) -> str:
    return msgspec.json.encode(state).decode()


def _action(row: Any) -> Action:
    time = row.time.replace(tzinfo=UTC)
    return Action(
        ActionKind(row.kind), Marker(row.marker, row.browser), row.reason, time, row.action
    )
