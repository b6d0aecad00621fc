"""Fill one column of the grade sheet that the instructor downloaded."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from gradelab.errors import GradelabError
from gradelab.model.states import GradingState
from gradelab.platforms.columns import choose_column, decimal_mark, maximum, number
from gradelab.platforms.grid import Row, decode
from gradelab.platforms.layouts import Column, Sheet, find_columns, read_sheet
from gradelab.platforms.matching import Roster
from gradelab.platforms.people import MOODLE, Person
from gradelab.platforms.table import as_text

# An earlier attempt's grade may follow in brackets. Any other text, such as EX, is a decision.
_AWAITS_GRADE = re.compile(r"^(?:-|Needs Grading|Needs Marking|In Progress) *(?:\((.*)\))?$")


@dataclass(frozen=True)
class Grade:
    student: str
    person: Person | None
    """None for work from nbgrader's exchange, where `student` is a login name."""
    share: float | None
    """Score divided by maximum; None when there is no grade to give."""
    points: float
    """The assignment's own maximum, used when the sheet states none."""
    reason: str = ""
    """Why there is no grade."""


@dataclass
class Filled:
    content: bytes
    platform: str
    column: str
    written: int
    left_empty: list[str]
    """Every row to look at: left empty, left with what it held, or given a different grade."""
    not_in_sheet: list[str]


def fill_sheet(
    content: bytes, assignment: str, grades: Sequence[Grade], column: str | None = None
) -> Filled:
    bom, text = decode(content)
    sheet = read_sheet(text, any(g.person and g.person.platform == MOODLE for g in grades))
    target = choose_column(sheet, assignment, column)
    claims, shared, strangers = _match(sheet, grades)
    mark = decimal_mark(sheet, target)
    changeable = next(iter(find_columns(sheet.header, "gradecanbechanged")), None)
    written, listed = 0, []
    for row in sheet.students:
        held = _AWAITS_GRADE.sub(r"\1", row.get(target.index))
        points, note = _points(sheet, target, row, claims[row], row in shared)
        if points is not None:
            cell = f"{points:z.2f}".rstrip("0").rstrip(".").replace(".", mark)
            if row.get(changeable).lower() == "no":
                note = f"earned {cell}, but the grade is locked"
            elif held and number(held) is None:
                note = f"earned {cell}"
            else:
                written += 1
                if number(row.get(target.index)) != number(cell):
                    row.put(target.index, cell)
                if held and number(held) != number(cell):
                    note = f"replaced the sheet's {held} with {cell}"
                held = ""
        if note:
            who = sheet.name(row) or row.get(sheet.login) or row.get(sheet.id)
            listed.append(f"{who}: {note}" + (f"; kept the sheet's {held}" if held else ""))
        _keep_names_as_text(sheet, row)
    filled = (bom + "".join(row.source for row in sheet.rows)).encode()
    return Filled(filled, sheet.platform, target.heading, written, listed, strangers)


def _match(
    sheet: Sheet, grades: Sequence[Grade]
) -> tuple[dict[Row, list[Grade]], set[Row], list[str]]:
    """The grades that fit each row, the rows that share a grade, and the grades without a row."""
    roster = Roster(sheet)
    roster.check_ids([grade.person for grade in grades])
    claims = defaultdict(list)
    shared: set[Row] = set()
    strangers = []
    for grade in grades:
        rows = roster.rows(grade.student, grade.person)
        for row in rows:
            claims[row].append(grade)
        if len(rows) > 1:
            shared.update(rows)
        if not rows:
            name = grade.person.name if grade.person else ""
            who = f"{name} ({grade.student})" if name else grade.student
            strangers.append(f"{who}: no row in the sheet")
    if grades and not claims:
        raise GradelabError(
            f"None of the students, such as {grades[0].student}, is in this {sheet.platform} "
            "sheet. Use the sheet of this course and assignment, with its ids and logins, and "
            "collect a download that is not anonymous or by group."
        )
    return claims, shared, strangers


def _points(
    sheet: Sheet, column: Column, row: Row, grades: list[Grade], shared: bool
) -> tuple[float | None, str]:
    """The row's grade, or why it has none."""
    # A login with no work is no rival to the same student's hand-in through the platform.
    grades = [g for g in grades if g.person or g.share is not None] or grades[:1]
    if not grades:
        return None, GradingState.MISSING
    if shared or len(grades) > 1:
        students = " or ".join(grade.student for grade in grades)
        return None, f"cannot tell whether line {row.line} is {students}, so enter it by hand"
    [grade] = grades
    if grade.share is None or not math.isfinite(grade.share):
        return None, grade.reason or "no grade"
    return grade.share * (maximum(sheet, column, row) or grade.points), ""


def _keep_names_as_text(sheet: Sheet, row: Row) -> None:
    """Students can often edit their own names, and no platform matches rows by them."""
    for index in sheet.names:
        if as_text(name := row.get(index)) != name:
            row.put(index, as_text(name))
