"""Commands for what comes after grading: feedback, the class report and the grade sheet."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gradelab.cli.common import (
    Assignment,
    NoSandbox,
    Output,
    counted,
    finish,
    near,
    open_course,
    printable,
)
from gradelab.errors import WrongCall
from gradelab.model.states import GradingState, MarkingState

if TYPE_CHECKING:
    from gradelab.model.grades import StudentGrade
    from gradelab.teaching.assignment import LoadedAssignment


def _read(
    assignment: str, *, for_feedback: bool = False, no_sandbox: bool = False
) -> tuple["LoadedAssignment", list["StudentGrade"]]:
    course = open_course(no_sandbox)
    name = course.assignment(assignment)
    from gradelab.teaching.assignment import LoadedAssignment
    from gradelab.teaching.grades import read_grades, refuse_if_ungraded, unknown_extensions

    refuse_if_ungraded(course, name)
    load = LoadedAssignment.for_feedback if for_feedback else LoadedAssignment.for_reading
    loaded = load(course, name)
    grades = read_grades(loaded)
    for notice in unknown_extensions(loaded, grades):
        print(notice)
    return loaded, grades


def _list(heading: str, grades: Iterable["StudentGrade"]) -> None:

    students = defaultdict(list)
    for grade in grades:
        students[f"{grade.status}: {grade.reason}"].append(grade.student)
    for reason, names in students.items():
        print(printable(f"{heading}, {reason} ({', '.join(names)})"))


def feedback(
    assignment: Assignment,
    zipped: Annotated[
        bool, typer.Option("--zip", help="Also pack the pages for upload to a platform.")
    ] = False,
    release: Annotated[
        bool, typer.Option(help="Put the pages in the exchange, for students to fetch.")
    ] = True,
    no_sandbox: NoSandbox = False,
) -> None:
    """Write each student's feedback page and return it to them."""
    loaded, grades = _read(assignment, for_feedback=True, no_sandbox=no_sandbox)
    from gradelab.course.files import write_file
    from gradelab.teaching import feedback as pages

    course, name = loaded.course, loaded.name
    grades = pages.ready_for_pages(loaded, grades)
    pages.write_feedback(loaded, grades)
    written = sum(map(pages.has_page, grades))
    folder = near(course.path("feedback", name, "<student>"))
    print(f"Feedback for {counted(written, 'student')}: {folder}")
    if release and (returned := pages.return_feedback(loaded, grades)):
        print(f"Released to {counted(returned, 'student')}. To read it: nbgrader fetch_feedback")
    if zipped:
        target = course.root / "reports" / f"{name}-feedback.zip"
        write_file(target, pages.zipped_feedback(loaded, grades))
        print(f"For upload: {near(target)}")
    if unmarked := sum(grade.status is MarkingState.UNMARKED for grade in grades):
        print(f"Not marked in formgrader yet: {unmarked}. Run this again after marking.")
    skipped = [g for g in grades if not pages.has_page(g) and g.grading is not GradingState.MISSING]
    _list("No page", skipped)
    finish(skipped)


def report(assignment: Assignment, output: Output = None) -> None:
    """Write one page on how the class did."""
    loaded, grades = _read(assignment)
    from gradelab.teaching.report import write_report

    print(f"Wrote {near(write_report(loaded, grades, output))}")


def export(
    assignment: Assignment,
    output: Output = None,
    sheet: Annotated[
        Path | None, typer.Option(help="A platform's grade sheet to fill in.", show_default=False)
    ] = None,
    column: Annotated[
        str | None, typer.Option(help="The sheet's column for this assignment.", show_default=False)
    ] = None,
) -> None:
    """Write the grades as CSV, or fill in a platform's own sheet."""
    if column and not sheet:
        raise WrongCall("--column names a column of a platform's sheet. Add --sheet FILE.")
    if sheet and not sheet.is_file():
        raise WrongCall(f"There is no file {sheet}. Give the CSV that you downloaded.")
    if sheet and output and output.resolve() == sheet.resolve():
        raise WrongCall("--output would overwrite the downloaded sheet. Name another file.")
    loaded, grades = _read(assignment)
    from gradelab.course.files import write_file
    from gradelab.teaching.export import grade_table, platform_sheet

    output = output or Path(f"grades-{loaded.name}.csv")
    if sheet:
        filled = platform_sheet(loaded, grades, sheet.read_bytes(), column)
        write_file(output, filled.content)
        place = printable(f"{filled.platform}'s column {filled.column}")
        print(f"Wrote {output}: {counted(filled.written, 'grade')} in {place}")
        for heading, lines in (
            ("Look at", filled.left_empty),
            ("Left out", filled.not_in_sheet),
        ):
            for line in lines:
                print(printable(f"{heading}: {line}"))
        finish(
            filled.not_in_sheet
            or any(g.total is None and g.grading is not GradingState.MISSING for g in grades)
        )
    # With a byte-order mark, Excel reads names in any script correctly.
    write_file(output, grade_table(loaded, grades).encode("utf-8-sig", "replace"))
    print(f"Wrote {output}: {counted(len(grades), 'student')}.")
    _list("No total", (grade for grade in grades if grade.total is None))
    finish(any(grade.needs_attention for grade in grades))
