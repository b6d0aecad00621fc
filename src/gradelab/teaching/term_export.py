"""The term as a table, and in a platform's sheet."""

from collections.abc import Sequence

from gradelab.course.layout import Course
from gradelab.course.roster import People
from gradelab.errors import GradelabError
from gradelab.gradebook.rules_file import DEADLINES_FILE, read_rules
from gradelab.model.states import GradingState
from gradelab.model.term import TermGrade, TermState
from gradelab.platforms.columns import choose_column, require_columns
from gradelab.platforms.layouts import Column
from gradelab.platforms.people import MOODLE, Person
from gradelab.platforms.sheets import Grade, GradeSheet
from gradelab.platforms.table import csv_text
from gradelab.teaching.term import Term
from gradelab.teaching.term_entries import TermAssignment


def term_table(term: Term) -> str:
    names = [assignment.name for assignment in term.assignments]
    header = ["student", "name", "status", "total", "so_far", "slip_days", "dropped", "awaited"]
    header += names
    header += [f"{name}_{part}" for name in names for part in ("status", "max_score", "weight")]
    rows: list[Sequence[str | float | None]] = [header]
    for grade in term.grades:
        entries = grade.entries.values()
        rows.append(
            [
                grade.student,
                grade.name,
                grade.status,
                grade.total,
                grade.so_far,
                grade.slip_days,
                " ".join(name for name, entry in grade.entries.items() if entry.dropped),
                " ".join(name for name, entry in grade.entries.items() if entry.is_awaited),
                *(entry.score for entry in entries),
                *(part for e in entries for part in (e.status, e.max_score, e.weight)),
            ]
        )
    return csv_text(rows)


def term_sheet(
    course: Course, term: Term, content: bytes, total_column: str | None
) -> tuple[GradeSheet, list[str]]:
    """Also returns why some assignments have no column. The rest are filled all the same."""
    people = course.people
    # All but Moodle know a student by the same id in every assignment.
    lasting = {s: p for a in term.assignments for s, p in a.persons.items() if p.platform != MOODLE}
    wanted = {
        assignment.name: [_grade(assignment, each, lasting, people) for each in term.grades]
        for assignment in term.assignments
        if assignment.points is not None
    }
    if not wanted:
        raise GradelabError("Nothing is collected yet, so there is nothing to fill in.")
    sheet = GradeSheet(content, [grade for grades in wanted.values() for grade in grades])
    if sheet.platform == MOODLE:
        raise GradelabError(
            "This is Moodle's worksheet for one assignment. Name that assignment, or for the term "
            "download Grades > Export > Plain text file, with the display type Real."
        )
    chosen, problems = _columns(course, sheet, list(wanted))
    total = choose_column(sheet.sheet, "", total_column) if total_column else None
    if total and total in chosen:
        raise GradelabError(
            f"{total.heading!r} is the column of {chosen[total]}, not of the total."
        )
    for column, name in chosen.items():
        sheet.fill(column, wanted[name])
    if total:
        sheet.fill(total, [_total(each, lasting.get(each.student), people) for each in term.grades])
    if not sheet.columns:
        raise GradelabError(problems[0])
    return sheet, problems


def _columns(
    course: Course, sheet: GradeSheet, names: list[str]
) -> tuple[dict[Column, str], list[str]]:
    require_columns(sheet.sheet)
    chosen: dict[Column, str] = {}
    problems = []
    for name in names:
        rules = read_rules(course, name)
        try:
            column = choose_column(sheet.sheet, name, rules.get("column"), in_term=True)
        except GradelabError as error:
            if rules.get("weight") != 0 or "column" in rules:
                problems.append(str(error))
            continue
        if (rival := chosen.setdefault(column, name)) != name:
            raise GradelabError(
                f"The column {column.heading!r} fits both {rival} and {name}. Give each its own "
                f'with column = "..." in {DEADLINES_FILE}.'
            )
    return chosen, problems


def _grade(
    assignment: TermAssignment, grade: TermGrade, lasting: dict[str, Person], people: People
) -> Grade:
    student, entry = grade.student, grade.entries[assignment.name]
    own = assignment.grades.get(student)
    return Grade(
        student,
        assignment.persons.get(student) or lasting.get(student),
        None if entry.score is None else entry.score / (entry.max_score or 1),
        entry.max_score or 0,
        entry.status,
        entry.reason,
        people.ids(student, assignment.name),
        excused=entry.status is TermState.EXCUSED,
        absent=not own or own.grading is GradingState.MISSING,
    )


def _total(grade: TermGrade, person: Person | None, people: People) -> Grade:
    share = None if grade.total is None else grade.total / 100
    return Grade(grade.student, person, share, 100, grade.status, ids=people.ids(grade.student))
