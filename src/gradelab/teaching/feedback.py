"""Write each student's feedback pages, and hand them back."""

import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath

from gradelab.course.files import replace_folder
from gradelab.course.submissions import SECRET_FILE, TIMESTAMP_FILE, read_submission
from gradelab.model.grades import StudentGrade
from gradelab.notebooks.read import read_notebook
from gradelab.platforms.uploads import feedback_zip
from gradelab.reports.feedback import feedback_page
from gradelab.teaching.collect import people
from gradelab.teaching.grade import AssignmentGrader
from gradelab.teaching.return_feedback import release_feedback


def has_page(record: StudentGrade) -> bool:
    return record.has_marks or record.status == "unreadable"


def pages_of(grader: AssignmentGrader, record: StudentGrade) -> dict[str, bytes]:
    """A page for each of the assignment's notebooks, by name."""
    folder = grader.course.path("autograded", grader.spec.assignment, record.student)
    pages = {}
    for template in grader.spec.templates:
        path = folder / f"{template.name}.ipynb"
        cells = read_notebook(path.name, path.read_bytes()) if record.has_marks else []
        pages[template.name] = feedback_page(template, record, cells)
    return pages


def write_feedback(grader: AssignmentGrader, records: Sequence[StudentGrade]) -> None:
    for record in records:
        folder = _folder(grader, record)
        if has_page(record):
            pages = {f"{name}.html": page for name, page in pages_of(grader, record).items()}
            receipts = read_submission(grader.course, grader.spec, record.student).receipts
            replace_folder(folder, pages | receipts)
        elif record.status != "missing":
            shutil.rmtree(folder, ignore_errors=True)  # Its score no longer holds.


def return_feedback(grader: AssignmentGrader, records: Sequence[StudentGrade]) -> int:
    """Put the pages in the exchange, for those who submitted through it. Returns how many."""

    def folders() -> Iterator[tuple[str, dict[str, bytes]]]:
        for record in filter(has_page, records):
            files = {path.name: path.read_bytes() for path in _folder(grader, record).iterdir()}
            if record.result and files.get(SECRET_FILE) and TIMESTAMP_FILE in files:
                # The student's nbgrader asks by the name under which they saved the notebook.
                for name, saved_as in record.result.files.items():
                    files[f"{PurePosixPath(saved_as).stem or name}.html"] = files[f"{name}.html"]
                for receipt in (SECRET_FILE, TIMESTAMP_FILE):
                    files[receipt] = files[receipt].decode(errors="replace").encode()
                yield record.student, files

    return release_feedback(grader.course, grader.spec.assignment, folders())


def zipped_feedback(grader: AssignmentGrader, records: Sequence[StudentGrade]) -> bytes:
    known = people(grader.store)
    return feedback_zip(
        (record.student, known.get(record.student), path.name, path.read_bytes())
        for record in filter(has_page, records)
        for path in sorted(_folder(grader, record).glob("*.html"))
    )


def _folder(grader: AssignmentGrader, record: StudentGrade) -> Path:
    return grader.course.path("feedback", grader.spec.assignment, record.student)
