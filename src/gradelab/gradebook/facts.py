"""What gradelab must remember about the gradebook, kept in a table of its own inside it.

There it changes in the same transaction as the marks, and is part of every backup.
"""

import json
from collections.abc import Mapping
from enum import StrEnum
from typing import Any

from sqlalchemy import (
    Column,
    MetaData,
    String,
    Table,
    Text,
    bindparam,
    delete,
    insert,
    inspect,
    select,
)

_TABLE = Table(
    "gradelab_fact",
    MetaData(),
    Column("assignment", String(128), primary_key=True),
    Column("kind", String(32), primary_key=True),
    Column("student", String(128), primary_key=True),
    Column("data", Text, nullable=False),
)


class FactKind(StrEnum):
    APPLIED_DEADLINE = "applied_deadline"
    MARKED_ATTEMPT = "marked_attempt"
    REMOVED_SUBMISSION = "removed_submission"


class Facts:
    """One assignment's facts of one kind, by student. One about the whole class has no student."""

    def __init__(self, db: Any, assignment: str, kind: FactKind) -> None:
        self._db, self._key = db, {"assignment": assignment, "kind": kind.value}

    def read(self) -> dict[str, Any]:
        if not inspect(self._db.connection()).has_table(_TABLE.name):
            return {}
        rows = self._db.execute(select(_TABLE).filter_by(**self._key))
        return {row.student: json.loads(row.data) for row in rows}

    def write(self, data: Any, student: str = "") -> None:
        self.write_all({student: data})

    def write_all(self, by_student: Mapping[str, Any]) -> None:
        if not by_student:
            return
        _TABLE.create(self._db.connection(), checkfirst=True)
        old = delete(_TABLE).filter_by(**self._key, student=bindparam("who"))
        self._db.execute(old, [{"who": student} for student in by_student])
        rows = [{"student": student, "data": json.dumps(d)} for student, d in by_student.items()]
        self._db.execute(insert(_TABLE).values(**self._key), rows)

    def forget(self, student: str) -> None:
        self._db.execute(delete(_TABLE).filter_by(**self._key, student=student))
