"""Commands for what comes after grading: feedback, the class report and the export."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gradelab.cli.common import Assignment, NoSandbox, Output, finish, near, open_course
from gradelab.cli.lists import ShowAll, print_grades
from gradelab.errors import WrongCall
from gradelab.model.states import GradingState, MarkingState
from gradelab.reports.numbers import counted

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


def feedback(
    assignment: Assignment,
    zipped: Annotated[
        bool, typer.Option("--zip", help="Also pack the pages for upload to a platform.")
    ] = False,
    release: Annotated[
        bool, typer.Option(help="Put the pages in the exchange, for students to fetch.")
    ] = True,
    no_sandbox: NoSandbox = False,
    show_all: ShowAll = False,
) -> None:
    """Write each student's feedback page and return it to them."""
    loaded, grades = _read(assignment, for_feedback=True, no_sandbox=no_sandbox)
    from gradelab.course.files import write_file
    from gradelab.platforms.people import MOODLE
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
        if any(person.platform == MOODLE for person in loaded.store.history.persons().values()):
            print("Upload the grades first: Moodle skips a worksheet that is older than feedback.")
    elif release and loaded.store.history.persons():
        print("For those who handed in on a learning platform, add --zip.")
    if unmarked := sum(grade.status is MarkingState.UNMARKED for grade in grades):
        print(f"Not marked yet: {unmarked}. Run this again after: gradelab mark {name}")
    skipped = [g for g in grades if not pages.has_page(g) and g.grading is not GradingState.MISSING]
    print_grades("No page", skipped, show_all)
    finish(skipped)


def report(assignment: Assignment, output: Output = None) -> None:
    """Write one page on how the class did."""
    loaded, grades = _read(assignment)
    from gradelab.teaching.report import write_report

    print(f"Wrote {near(write_report(loaded, grades, output))}")


def export(
    assignment: Annotated[
        str | None,
        typer.Argument(help="The assignment; the whole term if left out.", show_default=False),
    ] = None,
    output: Output = None,
    sheet: Annotated[
        Path | None, typer.Option(help="A platform's grade sheet to fill in.", show_default=False)
    ] = None,
    column: Annotated[
        str | None,
        typer.Option(
            help="The sheet's column for this assignment, or for the term's total.",
            show_default=False,
        ),
    ] = None,
    show_all: ShowAll = False,
) -> None:
    """Write an assignment's grades or the term's as CSV, or fill in a platform's own sheet."""
    if column and not sheet:
        raise WrongCall("--column names a column of a platform's sheet. Add --sheet FILE.")
    if sheet and not sheet.is_file():
        raise WrongCall(f"There is no file {sheet}. Give the CSV that you downloaded.")
    from gradelab.cli.exports import Export

    if assignment is None:
        course = open_course()
        output = output or Path("grades-term-filled.csv" if sheet else "grades-term.csv")
        finish(Export(output, sheet, column, show_all).term(course))
    else:
        loaded, grades = _read(assignment)
        output = output or Path(f"grades-{loaded.name}.csv")
        finish(Export(output, sheet, column, show_all).assignment(loaded, grades))
