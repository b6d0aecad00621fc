"""Write an export, and say what in it needs a look."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from gradelab.cli.common import printable
from gradelab.cli.lists import print_by_cause, some_lines
from gradelab.course.files import write_file
from gradelab.course.layout import Course
from gradelab.errors import WrongCall
from gradelab.gradebook.standing_marks import without_formgrader
from gradelab.model.grades import StudentGrade
from gradelab.model.states import GradingState, MarkingState
from gradelab.model.term import TermState, TotalState
from gradelab.platforms.sheets import Finding, GradeSheet
from gradelab.reports.numbers import counted
from gradelab.teaching.assignment import LoadedAssignment
from gradelab.teaching.export import grade_table, platform_sheet
from gradelab.teaching.term import Term, read_term
from gradelab.teaching.term_export import term_sheet, term_table


@dataclass
class Export:
    """Each way to export returns whether something needs attention."""

    output: Path
    sheet: Path | None
    column: str | None
    show_all: bool

    def __post_init__(self) -> None:
        if self.sheet and self.output.resolve() == self.sheet.resolve():
            raise WrongCall(
                "That would overwrite the downloaded sheet. Name another with --output."
            )

    def assignment(self, loaded: LoadedAssignment, grades: Sequence[StudentGrade]) -> bool:
        owed = [grade for grade in grades if not grade.excused]
        unmarked = [loaded.name for grade in owed if grade.status is MarkingState.UNMARKED]
        if self.sheet:
            filled = platform_sheet(loaded, grades, self.sheet.read_bytes(), self.column)
            self._write_sheet(filled)
            _print_to_mark(unmarked)
            is_awaited = any(
                g.total is None and g.grading is not GradingState.MISSING for g in owed
            )
            return is_awaited or bool(filled.columns[0].not_in_sheet)
        self._write_table(grade_table(loaded, grades))
        print(f"Wrote {self.output}: {counted(len(grades), 'student')}.")
        lacking = (grade for grade in owed if grade.total is None)
        self._list("No total", ((g.status, f"{g.status}: {g.reason}", g.student) for g in lacking))
        _print_to_mark(unmarked)
        return any(grade.needs_attention for grade in owed)

    def term(self, course: Course) -> bool:
        term = read_term(course)
        for line in some_lines((("", notice) for notice in term.notices), self.show_all):
            print(line)
        if self.sheet:
            return self._term_sheet(course, term, self.sheet)
        self._write_table(term_table(term))
        final = sum(grade.status is TotalState.FINAL for grade in term.grades)
        print(
            f"Wrote {self.output}: {counted(len(term.grades), 'student')}, "
            f"{counted(len(term.assignments), 'assignment')}, {counted(final, 'final total')}."
        )
        awaited = [
            (name, entry, grade.student)
            for name in (assignment.name for assignment in term.assignments)
            for grade in term.grades
            if (entry := grade.entries[name]).is_awaited
        ]
        remarks = (((a, e.status), f"{a} is {e.status}: {e.reason}", s) for a, e, s in awaited)
        self._list("Provisional", remarks)
        _print_to_mark(_unmarked(term))
        routine = (TermState.NOT_DUE, MarkingState.UNMARKED)
        return any(entry.status not in routine for _, entry, _ in awaited)

    def _term_sheet(self, course: Course, term: Term, sheet: Path) -> bool:
        filled, problems = term_sheet(course, term, sheet.read_bytes(), self.column)
        self._write_sheet(filled)
        for problem in problems:
            print(printable(f"Not filled: {problem}"))
        _print_to_mark(_unmarked(term))
        entries = (entry for grade in term.grades for entry in grade.entries.values())
        return bool(
            problems
            or any(column.not_in_sheet for column in filled.columns)
            or any(r.kind is Finding.AMBIGUOUS for c in filled.columns for r in c.to_look_at)
            or any(e.is_awaited and e.status is not TermState.NOT_DUE for e in entries)
        )

    def _write_table(self, text: str) -> None:
        # With a byte-order mark, Excel reads names in any script correctly.
        write_file(self.output, text.encode("utf-8-sig", "replace"))

    def _write_sheet(self, sheet: GradeSheet) -> None:
        write_file(self.output, sheet.content())
        print(f"Wrote {self.output}.")
        for column in sheet.columns:
            place = printable(f"{sheet.platform}'s column {column.heading}")
            print(f"{counted(column.written, 'grade')} in {place}")
            if not column.has_maximum:
                print(
                    "The sheet gives it no maximum: check that the platform's is the same as here."
                )
            remarks = ((remark.kind, remark.note, remark.who) for remark in column.to_look_at)
            self._list("Needs a look", remarks)
        left_out: dict[str, str] = {}
        for column in sheet.columns:
            left_out |= {s: name for s, name in column.not_in_sheet.items() if not left_out.get(s)}
        names = (f"{name} ({student})" if name else student for student, name in left_out.items())
        self._list("Left out", (("", "no row in the sheet", name) for name in names))

    def _list(self, heading: str, remarks: Iterable[tuple[Hashable, str, str]]) -> None:
        shown = ((kind, without_formgrader(cause), who) for kind, cause, who in remarks)
        print_by_cause(heading, shown, self.show_all)


def _unmarked(term: Term) -> list[str]:
    return [
        assignment.name
        for assignment in term.assignments
        if any(
            entry.is_awaited and entry.status is MarkingState.UNMARKED
            for entry in (grade.entries[assignment.name] for grade in term.grades)
        )
    ]


def _print_to_mark(assignments: Sequence[str]) -> None:
    if assignments:
        print(f"To mark: gradelab mark {assignments[0]}")
