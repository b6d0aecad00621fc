"""Write an export, and say what in it needs a look."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from gradelab.cli.common import printable
from gradelab.cli.lists import print_by_cause, print_grades, some_lines
from gradelab.course.files import write_file
from gradelab.course.layout import Course
from gradelab.errors import WrongCall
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
        if self.sheet:
            filled = platform_sheet(loaded, grades, self.sheet.read_bytes(), self.column)
            self._write_sheet(filled)
            is_awaited = any(
                g.total is None and g.grading is not GradingState.MISSING for g in owed
            )
            return is_awaited or bool(filled.columns[0].not_in_sheet)
        self._write_table(grade_table(loaded, grades))
        print(f"Wrote {self.output}: {counted(len(grades), 'student')}.")
        print_grades("No total", (grade for grade in owed if grade.total is None), self.show_all)
        if any(grade.status is MarkingState.UNMARKED for grade in owed):
            print(f"To mark: gradelab mark {loaded.name}")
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
        print_by_cause("Provisional", remarks, self.show_all)
        if unmarked := [a for a, entry, _ in awaited if entry.status is MarkingState.UNMARKED]:
            print(f"To mark: gradelab mark {unmarked[0]}")
        routine = (TermState.NOT_DUE, MarkingState.UNMARKED)
        return any(entry.status not in routine for _, entry, _ in awaited)

    def _term_sheet(self, course: Course, term: Term, sheet: Path) -> bool:
        filled, problems = term_sheet(course, term, sheet.read_bytes(), self.column)
        self._write_sheet(filled)
        for problem in problems:
            print(printable(f"Not filled: {problem}"))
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
        for column in sheet.columns:
            place = printable(f"{sheet.platform}'s column {column.heading}")
            print(f"Wrote {self.output}: {counted(column.written, 'grade')} in {place}")
            if not column.has_maximum:
                print(
                    "The sheet gives it no maximum: check that the platform's is the same as here."
                )
            remarks = ((remark.kind, remark.note, remark.who) for remark in column.to_look_at)
            print_by_cause("Look at", remarks, self.show_all)
        left_out: dict[str, str] = {}
        for column in sheet.columns:
            left_out |= {s: name for s, name in column.not_in_sheet.items() if not left_out.get(s)}
        names = (f"{name} ({student})" if name else student for student, name in left_out.items())
        print_by_cause("Left out", (("", "no row in the sheet", n) for n in names), self.show_all)
