"""Rewrite people.toml, keeping the instructor's comments and order."""

import uuid
from collections.abc import Mapping, MutableMapping
from typing import Any

import msgspec
import tomlkit
from tomlkit.items import InlineTable

from gradelab.course.roster import People, Student

_NEW_FILE = """\
# Who is in the class. `gradelab roster` keeps this up to date, and you may edit it.
# Each line starts with the id under which a student's work and grades are kept.
"""


def rewritten(text: str, before: People, after: People) -> str:
    document = tomlkit.parse(text or _NEW_FILE)
    additions = _Additions()
    if before.students != after.students:
        table = document.setdefault("students", tomlkit.table())
        for student in before.students.keys() - after.students.keys():
            del table[student]
        joined = {}
        for student, known in after.students.items():
            if student not in before.students:
                joined[student] = tomlkit.inline_table()
                joined[student].update(_fields(known))
            elif known != before.students[student]:
                _update(table[student], _fields(before.students[student]), _fields(known))
        additions.add(table, joined)
    for assignment, groups in after.group_tables.items():
        if (old := before.group_tables.get(assignment)) != groups:
            tables = document.setdefault("groups", tomlkit.table(is_super_table=True))
            table, old = tables.setdefault(assignment, tomlkit.table()), old or {}
            _update(table, old, {name: groups[name] for name in groups if name in old})
            additions.add(table, {name: groups[name] for name in groups if name not in old})
    return additions.written_into(tomlkit.dumps(document))


class _Additions:
    """tomlkit scans a table at each insertion, so it only gets to place one stand-in for all."""

    def __init__(self) -> None:
        self._waiting: dict[str, list[str]] = {}

    def add(self, table: MutableMapping[str, Any], entries: Mapping[str, Any]) -> None:
        if isinstance(table, InlineTable):  # It has no lines.
            table.update(entries)
        elif entries:
            table[stand_in := uuid.uuid4().hex] = 0
            self._waiting[stand_in] = [
                f"{tomlkit.key(key).as_string()} = {tomlkit.item(value).as_string()}"
                for key, value in entries.items()
            ]

    def written_into(self, text: str) -> str:
        """Each line starts as its stand-in's does: with an indent, or with a dotted key."""
        for stand_in, lines in self._waiting.items():
            before, after = text.split(f"{stand_in} = 0")
            start = before.rpartition("\n")[2]
            text = before + f"\n{start}".join(lines) + after
        return text


def _fields(student: Student) -> dict[str, Any]:
    return dict(msgspec.to_builtins(student))


def _update(
    table: MutableMapping[str, Any], old: Mapping[str, Any], new: Mapping[str, Any]
) -> None:
    for key in old.keys() - new.keys():
        del table[key]
    table.update({key: value for key, value in new.items() if old.get(key) != value})
