"""Commands for what comes after grading: feedback, the class report and the grade sheet."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gradelab.cli.common import Assignment, Output, counted, finish, near, open_course
from gradelab.errors import GradelabError, WrongCall

if TYPE_CHECKING:
    from gradelab.model.grades import StudentGrade
    from gradelab.teaching.grade import AssignmentGrader


def _grades(assignment: str) -> tuple["AssignmentGrader", list["StudentGrade"]]:
    course = open_course()
    name = course.assignment(assignment)
    from gradelab.gradebook.deadlines import Deadline
    from gradelab.teaching.grade import AssignmentGrader, students_to_grade

    if not (course.state(name) / "results").exists():
        students_to_grade(course, name, [])
        raise GradelabError(f"Nothing is graded for {name}. Run: gradelab grade {name}")
    from gradelab.teaching.grades import current_grades

    grader = AssignmentGrader(course, name)
    grades = current_grades(grader)
    for notice in Deadline.load(course, name).unknown_students([r.student for r in grades]):
        print(notice)
    return grader, grades


def _list(heading: str, grades: Iterable["StudentGrade"]) -> None:
    from gradelab.cli.results import printable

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
) -> None:
    """Write each student's feedback page and return it to them."""
    grader, grades = _grades(assignment)
    from gradelab.course.files import write_file
    from gradelab.teaching import feedback as pages

    course, name = grader.course, grader.spec.assignment
    grades = list(pages.with_graded_copies(grader, grades))
    pages.write_feedback(grader, grades)
    written = sum(map(pages.has_page, grades))
    folder = near(course.path("feedback", name, "<student>"))
    print(f"Feedback for {counted(written, 'student')}: {folder}")
    if release and (returned := pages.return_feedback(grader, grades)):
        print(f"Released to {counted(returned, 'student')}. To read it: nbgrader fetch_feedback")
    if zipped:
        target = course.root / "reports" / f"{name}-feedback.zip"
        write_file(target, pages.zipped_feedback(grader, grades))
        print(f"For upload: {near(target)}")
    if unmarked := sum(grade.status == "unmarked" for grade in grades):
        print(f"Not marked in formgrader yet: {unmarked}. Run this again after marking.")
    skipped = [r for r in grades if not pages.has_page(r) and r.status != "missing"]
    _list("No page", skipped)
    finish(skipped)


def report(assignment: Assignment, output: Output = None) -> None:
    """Write one page on how the class did."""
    grader, grades = _grades(assignment)
    print(f"Wrote {near(write_report(grader, grades, output))}")


def write_report(
    grader: "AssignmentGrader", grades: list["StudentGrade"], output: Path | None = None
) -> Path:
    from gradelab.course.files import write_file
    from gradelab.reports.overview import class_report

    spec = grader.spec
    output = output or grader.course.root / "reports" / f"{spec.assignment}.html"
    write_file(output, class_report(spec.assignment, spec.titles, spec.automatic_points, grades))
    return output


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
    grader, grades = _grades(assignment)
    from gradelab.cli.results import printable
    from gradelab.course.files import write_file
    from gradelab.teaching.export import grade_table, platform_sheet

    output = output or Path(f"grades-{grader.spec.assignment}.csv")
    if sheet:
        filled = platform_sheet(grader, grades, sheet.read_bytes(), column)
        write_file(output, filled.content)
        place = printable(f"{filled.platform}'s column {filled.column}")
        print(f"Wrote {output}: {counted(filled.written, 'grade')} in {place}")
        for heading, lines in (
            ("Look at", filled.left_empty),
            ("Left out", filled.not_in_sheet),
        ):
            for line in lines:
                print(printable(f"{heading}: {line}"))
        finish(filled.not_in_sheet or any(r.status not in ("graded", "missing") for r in grades))
    # With the mark, Excel reads names in any script correctly.
    write_file(output, grade_table(grader, grades).encode("utf-8-sig", "replace"))
    print(f"Wrote {output}: {counted(len(grades), 'student')}.")
    _list("No total", (grade for grade in grades if grade.total is None))
    finish(any(r.status not in ("graded", "missing", "unmarked") for r in grades))
