"""Find a student's rows in a sheet. A doubtful match is no match."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence

from gradelab.errors import GradelabError
from gradelab.platforms.grid import Row
from gradelab.platforms.layouts import Sheet
from gradelab.platforms.people import (
    BRIGHTSPACE,
    CANVAS,
    MOODLE,
    Person,
    name_key,
    student_id,
    words,
)


class RowFinder:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        self._ids = self._index(self._id)
        self._own_ids = self._index(self._own_id)
        self._logins = self._index(lambda row: _key(row.get(sheet.login)))
        self._mailboxes = self._index(lambda row: _key(row.get(sheet.login)).partition("@")[0])
        self._names = self._index(lambda row: name_key(sheet.name(row)))

    def rows(self, student: str, person: Person | None, ids: Sequence[str] = ()) -> list[Row]:
        """`ids` are all that people.toml has for the student and this assignment."""
        by_ids = self._by_ids(ids) if len(ids) > 1 else []
        if person is None or person.platform != self.sheet.platform:
            return by_ids or _look_up(self._logins, student) or _look_up(self._mailboxes, student)
        if person.platform == BRIGHTSPACE:
            return self._by_ids(ids) or self._of_person(person)
        if rows := self._of_person(person):
            return list(dict.fromkeys([*rows, *by_ids]))
        # Their name under another number shows another assignment's worksheet.
        named = self._names.get(name_key(person.name), []) if person.platform == MOODLE else []
        return [row for row in by_ids if row not in named]

    def check_ids(self, people: Sequence[Person | None]) -> None:
        """Brightspace's downloads and sheets number students differently at most schools."""
        if self.sheet.platform != BRIGHTSPACE or self._has_full_names:
            return
        if any(p and p.platform == BRIGHTSPACE and p.id not in self._ids for p in people):
            raise GradelabError(
                "This sheet has neither the students' names nor the ids of the download. "
                "Export it again with First Name and Last Name ticked under User Details."
            )

    def _of_person(self, person: Person) -> list[Row]:
        if person.platform == BRIGHTSPACE and self._has_full_names:
            named = self._names.get(name_key(person.name), [])
            return [row for row in named if self._id(row) == person.id] or named
        rows = _look_up(self._ids, person.id)
        if person.platform == MOODLE and (name := set(words(person.name))):
            # A group's download carries the group's number, which may be some participant's too.
            return [row for row in rows if name & set(words(" ".join(row.cells)))]
        return rows

    def _by_ids(self, ids: Sequence[str]) -> list[Row]:
        """The surest kind of id that finds a row decides."""
        for index in (self._own_ids, self._logins):
            if rows := [row for each in ids for row in _look_up(index, each)]:
                return list(dict.fromkeys(rows))
        return []

    def _own_id(self, row: Row) -> str:
        """As people.toml spells what the sheet is keyed on."""
        if self.sheet.platform not in (CANVAS, MOODLE) or not self._id(row):
            return self._id(row)
        return student_id(Person(self.sheet.platform, self._id(row), self.sheet.name(row)))

    @property
    def _has_full_names(self) -> bool:
        return len(self.sheet.names) > 1

    def _id(self, row: Row) -> str:
        cell = _key(row.get(self.sheet.id))
        return re.sub(r"^\D+", "", cell) if self.sheet.platform == MOODLE else cell

    def _index(self, key: Callable[[Row], str]) -> dict[str, list[Row]]:
        index = defaultdict(list)
        for row in self.sheet.students:
            index[key(row)].append(row)
        return {each: rows for each, rows in index.items() if each}


def _key(cell: str) -> str:
    # Brightspace puts # before ids, to keep spreadsheets from taking them for numbers.
    return cell.removeprefix("#").casefold()


def _look_up(index: dict[str, list[Row]], id: str) -> list[Row]:
    if _key(id) not in index and id.isdigit() and (rows := index.get(id.lstrip("0"))):
        raise GradelabError(
            f"Line {rows[0].line} of the sheet has {id.lstrip('0')} for {id}: a spreadsheet has "
            "dropped the zeros. Download the sheet again, and use it without saving it in between."
        )
    return index.get(_key(id), [])
