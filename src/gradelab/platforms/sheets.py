"""Fill columns of the grade sheet that the instructor downloaded."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from gradelab.errors import GradelabError
from gradelab.model.states import GradingState
from gradelab.platforms.columns import decimal_mark, maximum, number, stated_maxima
from gradelab.platforms.grid import Row, decode
from gradelab.platforms.layouts import Column, find_columns, read_sheet
from gradelab.platforms.matching import RowFinder
from gradelab.platforms.people import CANVAS, MOODLE, Person
from gradelab.platforms.table import as_text

# An earlier attempt's grade may follow in brackets. Any other text, such as EX, is a decision.
_AWAITS_GRADE = re.compile(r"^(?:-|Needs Grading|Needs Marking|In Progress) *(?:\((.*)\))?$")
_EXCUSED_ON_CANVAS = "EX"


@dataclass(frozen=True)
class Grade:
    student: str
    person: Person | None
    """None for work from nbgrader's exchange, where `student` is a login name."""
    share: float | None
    """Score divided by maximum; None when there is no grade to give."""
    points: float
    """The assignment's own maximum, used when the sheet states none."""
    status: str = ""
    reason: str = ""
    """Why there is no grade."""
    ids: tuple[str, ...] = ()
    """All that the class list knows."""
    excused: bool = False
    absent: bool = False
    """With no work, they may have left the course, or have a grade for work on paper."""


class Finding(Enum):
    AMBIGUOUS = auto()
    EXCUSED = auto()
    LOCKED = auto()
    KEPT = auto()
    REPLACED = auto()


@dataclass(frozen=True)
class Remark:
    kind: Finding | str
    """Or the status of work that has no grade."""
    note: str
    who: str = ""


@dataclass
class FilledColumn:
    heading: str
    written: int = 0
    to_look_at: list[Remark] = field(default_factory=list)
    """Every row that is left empty, left with what it held, or given a different grade."""
    not_in_sheet: dict[str, str] = field(default_factory=dict)
    """By student, with the name that a platform gave."""
    has_maximum: bool = True


class GradeSheet:
    """Only the cells that are filled change."""

    def __init__(self, content: bytes, grades: Sequence[Grade]) -> None:
        """`grades` are all that are meant for it."""
        self._bom, text = decode(content)
        expect_moodle = any(g.person and g.person.platform == MOODLE for g in grades)
        self.sheet = read_sheet(text, expect_moodle)
        self.platform, self._grades = self.sheet.platform, grades
        self._finder = RowFinder(self.sheet)
        self._changeable = next(iter(find_columns(self.sheet.header, "gradecanbechanged")), None)
        self.columns: list[FilledColumn] = []

    def content(self) -> bytes:
        if self._grades and not any(map(self._rows, self._grades)):
            raise GradelabError(
                f"None of the students, such as {self._grades[0].student}, is in this "
                f"{self.platform} sheet. Use the sheet of this course and assignment, with its ids "
                "and logins, and collect a download that is not anonymous or by group."
            )
        # Students can often edit their own names, and no platform matches rows by them.
        for row in self.sheet.students:
            for index in self.sheet.names:
                if as_text(name := row.get(index)) != name:
                    row.put(index, as_text(name))
        return (self._bom + "".join(row.source for row in self.sheet.rows)).encode()

    def fill(self, column: Column, grades: Sequence[Grade]) -> None:
        filled, sheet = FilledColumn(column.heading), self.sheet
        claims, shared = self._match(grades, filled)
        mark, maxima = decimal_mark(sheet, column), stated_maxima(sheet, column)
        for row in sheet.students:
            held = _AWAITS_GRADE.sub(r"\1", row.get(column.index))
            wanted = self._grade_for(row, claims[row], row in shared)
            remark: Remark | None
            if isinstance(wanted, Remark):
                remark = wanted
            elif wanted.excused:
                remark = self._put(filled, column, row, _EXCUSED_ON_CANVAS, held)
            elif wanted.absent and held and number(held) != 0:
                remark = Remark(Finding.KEPT, GradingState.MISSING)
            else:
                out_of = maximum(column, maxima[row])
                filled.has_maximum = out_of is not None
                points = f"{(wanted.share or 0) * (out_of or wanted.points):z.2f}"
                cell = points.rstrip("0").rstrip(".").replace(".", mark)
                remark = self._put(filled, column, row, cell, held)
            if remark:
                is_kept = held and remark.kind is not Finding.REPLACED
                note = f"{remark.note}; kept the sheet's {held}" if is_kept else remark.note
                who = sheet.name(row) or row.get(sheet.login) or row.get(sheet.id)
                filled.to_look_at.append(Remark(remark.kind, note, who))
        self.columns.append(filled)

    def _put(
        self, filled: FilledColumn, column: Column, row: Row, cell: str, held: str
    ) -> Remark | None:
        if row.get(self._changeable).lower() == "no":
            return Remark(Finding.LOCKED, f"earned {cell}, but the grade is locked")
        if held and number(held) is None and not _same(held, cell):
            return Remark(Finding.KEPT, f"earned {cell}")
        filled.written += 1
        if not _same(row.get(column.index), cell):
            row.put(column.index, cell)
        if held and not _same(held, cell):
            return Remark(Finding.REPLACED, f"replaced the sheet's {held} with {cell}")
        return None

    def _rows(self, grade: Grade) -> list[Row]:
        return self._finder.rows(grade.student, grade.person, grade.ids)

    def _match(
        self, grades: Sequence[Grade], filled: FilledColumn
    ) -> tuple[dict[Row, list[Grade]], set[Row]]:
        """The grades that fit each row, and the rows that share a grade."""
        self._finder.check_ids([grade.person for grade in grades if not self._rows(grade)])
        claims = defaultdict(list)
        shared: set[Row] = set()
        for grade in grades:
            rows = self._rows(grade)
            for row in rows:
                claims[row].append(grade)
            if len(rows) > 1:
                shared.update(rows)
            if not rows and not grade.absent:
                filled.not_in_sheet[grade.student] = grade.person.name if grade.person else ""
        return claims, shared

    def _grade_for(self, row: Row, grades: list[Grade], is_shared: bool) -> Grade | Remark:
        """What to write in the row, or why there is nothing."""
        # A login with no work is no rival to the same student's hand-in through the platform.
        with_work = [g for g in grades if not g.absent and (g.person or g.share is not None)]
        if not (grades := with_work or grades[:1]):
            return Remark(GradingState.MISSING, GradingState.MISSING)
        if is_shared or len(grades) > 1:
            students = " or ".join(grade.student for grade in grades)
            note = f"cannot tell whether line {row.line} is {students}, so enter it by hand"
            return Remark(Finding.AMBIGUOUS, note)
        [grade] = grades
        if grade.excused and self.platform != CANVAS:
            return Remark(Finding.EXCUSED, f"excused, so exempt them in {self.platform} yourself")
        if not grade.excused and (grade.share is None or not math.isfinite(grade.share)):
            note = ": ".join(filter(None, [grade.status, grade.reason]))
            return Remark(grade.status, note or "no grade")
        return grade


def _same(one: str, other: str) -> bool:
    return one.upper() == other.upper() or (
        number(one) is not None and number(one) == number(other)
    )
