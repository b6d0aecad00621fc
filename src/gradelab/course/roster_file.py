"""Rewrite people.toml, keeping the instructor's comments and order."""

from collections.abc import Mapping, MutableMapping
from typing import Any

import msgspec
import tomlkit

from gradelab.course.roster import People, Student

_NEW_FILE = """\
# Who is in the class. `gradelab roster` keeps this up to date, and you may edit it.
# Each line starts with the id under which a student's work and grades are kept.
"""


def rewritten(text: str, before: People, after: People) -> str:
    document = tomlkit.parse(text or _NEW_FILE)
    if before.students != after.students:
        table = document.setdefault("students", tomlkit.table())
        for student in before.students.keys() - after.students.keys():
            del table[student]
        for student, known in after.students.items():
            if student not in before.students:
                line = tomlkit.inline_table()
                line.update(_fields(known))
                table[student] = line
            elif known != before.students[student]:
                _update(table[student], _fields(before.students[student]), _fields(known))
    for assignment, groups in after.group_tables.items():
        if (old := before.group_tables.get(assignment)) != groups:
            tables = document.setdefault("groups", tomlkit.table(is_super_table=True))
            _update(tables.setdefault(assignment, tomlkit.table()), old or {}, groups)
    return tomlkit.dumps(document)


def _fields(student: Student) -> dict[str, Any]:
    return dict(msgspec.to_builtins(student))


def _update(
    table: MutableMapping[str, Any], old: Mapping[str, Any], new: Mapping[str, Any]
) -> None:
    for key in old.keys() - new.keys():
        del table[key]
    table.update({key: value for key, value in new.items() if old.get(key) != value})
