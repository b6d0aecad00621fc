"""Read and write the facts, in a gradebook that is open for writing."""

import json
from collections.abc import Collection, Mapping
from typing import Any, Generic

import msgspec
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

from gradelab.gradebook.facts import FACT_TABLE, AnyFact, parse_fact

_TABLE = Table(
    FACT_TABLE,
    MetaData(),
    Column("assignment", String(128), primary_key=True),
    Column("kind", String(32), primary_key=True),
    Column("student", String(128), primary_key=True),
    Column("data", Text, nullable=False),
)


class Facts(Generic[AnyFact]):
    """One assignment's facts of one kind, by student. One about the whole class has no student."""

    def __init__(self, db: Any, assignment: str, kind: type[AnyFact]) -> None:
        self._db, self._key = db, {"assignment": assignment, "kind": kind.kind}
        self._kind = kind

    def read(self, students: Collection[str] | None = None) -> dict[str, AnyFact]:
        if not inspect(self._db.connection()).has_table(_TABLE.name):
            return {}
        query = select(_TABLE).filter_by(**self._key)
        if students is not None:
            query = query.where(_TABLE.c.student.in_(students))
        rows = self._db.execute(query)
        return {row.student: parse_fact(row.data, self._kind) for row in rows}

    def exist(self) -> bool:
        if not inspect(self._db.connection()).has_table(_TABLE.name):
            return False
        return bool(self._db.execute(select(_TABLE).filter_by(**self._key).limit(1)).first())

    def write(self, fact: AnyFact, student: str = "") -> None:
        self.write_all({student: fact})

    def write_all(self, by_student: Mapping[str, AnyFact]) -> None:
        if not by_student:
            return
        _TABLE.create(self._db.connection(), checkfirst=True)
        old = delete(_TABLE).filter_by(**self._key, student=bindparam("who"))
        self._db.execute(old, [{"who": student} for student in by_student])
        rows = [
            {"student": student, "data": json.dumps(msgspec.to_builtins(fact))}
            for student, fact in by_student.items()
        ]
        self._db.execute(insert(_TABLE).values(**self._key), rows)

    def forget(self, student: str) -> None:
        self._db.execute(delete(_TABLE).filter_by(**self._key, student=student))
