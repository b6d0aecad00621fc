"""Write each student's feedback pages, and hand them back."""

import shutil
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

from gradelab.course.files import read_folder, replace_folder
from gradelab.errors import Unreadable
from gradelab.model.grades import StudentGrade
from gradelab.model.states import GradingState
from gradelab.notebooks.cells import Cell
from gradelab.notebooks.read import read_notebook
from gradelab.platforms.uploads import feedback_zip
from gradelab.reports.feedback import feedback_page
from gradelab.teaching.collect import people
from gradelab.teaching.grade import AssignmentGrader
from gradelab.teaching.return_feedback import FeedbackRoute


def has_page(grade: StudentGrade) -> bool:
    return grade.has_scores or grade.status == "unreadable"


def with_graded_copies(
    grader: AssignmentGrader, grades: Sequence[StudentGrade]
) -> Iterator[StudentGrade]:
    """The pages are made from autograded/, so work whose copy there is lost counts as stale."""
    for grade in grades:
        try:
            _graded_cells(grader, grade)
        except (OSError, Unreadable):
            command = f"gradelab grade {grader.spec.assignment} --force"
            yield replace(grade, status="stale", reason=f"Its graded copy is lost. Run: {command}")
        else:
            yield grade


def write_feedback(grader: AssignmentGrader, grades: Sequence[StudentGrade]) -> None:
    """Each folder is laid out so that nbgrader's own Release Feedback delivers it."""
    route = FeedbackRoute(grader.course, grader.spec)
    for grade in grades:
        folder = _folder(grader, grade)
        if has_page(grade):
            pages = _pages(grader, grade)
            pages = _under_students_names(pages, grade, route.notebooks(grade.student)) | pages
            files = {f"{name}.html": page for name, page in pages.items()}
            replace_folder(folder, files | route.address(grade.student))
        elif grade.status != "missing" or grader.store.result(grade.student):
            shutil.rmtree(folder, ignore_errors=True)  # Its score no longer holds.


def return_feedback(grader: AssignmentGrader, grades: Sequence[StudentGrade]) -> int:
    """Put the pages in the exchange, for those who submitted through it. Returns how many."""
    route, downloaded = FeedbackRoute(grader.course, grader.spec), people(grader.store)
    return route.release(
        (grade.student, read_folder(_folder(grader, grade), []))
        for grade in filter(has_page, grades)
        if route.leads_to(grade.student, downloaded=grade.student in downloaded)
    )


def zipped_feedback(grader: AssignmentGrader, grades: Sequence[StudentGrade]) -> bytes:
    known = people(grader.store)
    names = sorted(f"{template.name}.html" for template in grader.spec.templates)
    return feedback_zip(
        (grade.student, known.get(grade.student), name, (folder / name).read_bytes())
        for grade in filter(has_page, grades)
        for folder in [_folder(grader, grade)]
        for name in names
    )


def _graded_cells(grader: AssignmentGrader, grade: StudentGrade) -> dict[str, Sequence[Cell]]:
    if not (grade.has_scores and grade.result and grade.result.status is GradingState.GRADED):
        return {}
    folder = grader.course.path("autograded", grader.spec.assignment, grade.student)
    paths = (folder / f"{template.name}.ipynb" for template in grader.spec.templates)
    return {path.stem: read_notebook(path.name, path.read_bytes()) for path in paths}


def _pages(grader: AssignmentGrader, grade: StudentGrade) -> dict[str, bytes]:
    cells = _graded_cells(grader, grade)
    pictures = grader.course.path("autograded", grader.spec.assignment, grade.student)
    return {
        template.name: feedback_page(template, grade, cells.get(template.name, []), pictures)
        for template in grader.spec.templates
    }


def _under_students_names(
    pages: dict[str, bytes], grade: StudentGrade, notebooks: Sequence[Path]
) -> dict[str, bytes]:
    """The student's nbgrader asks for a page by the name of each notebook that they handed in."""
    graded_as = grade.result.files if grade.result else {}
    renamed = {PurePosixPath(file).stem: name for name, file in graded_as.items() if file}
    asked = [path.stem for path in notebooks]
    found = {stem: pages[renamed[stem]] for stem in asked if stem in renamed}
    # A page whose notebook is unreadable, or lay in a zip, goes under any name that is left.
    spare = [stem for stem in asked if stem not in found and stem not in pages]
    waiting = [name for name in pages if name not in (*asked, *map(renamed.get, found))]
    return found | {stem: pages[name] for stem, name in zip(spare, waiting, strict=False)}


def _folder(grader: AssignmentGrader, grade: StudentGrade) -> Path:
    return grader.course.path("feedback", grader.spec.assignment, grade.student)
