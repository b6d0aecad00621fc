"""A course of three assignments of 4 points each, due a week apart."""

import atexit
import csv
import functools
import shutil
import tempfile
from datetime import datetime, timedelta
from pathlib import Path

from gradelab.authoring.scaffold import EXAMPLE
from tests.helpers.commands import command, submit
from tests.helpers.gradebook import query
from tests.helpers.handing_in import work
from tests.helpers.starter_course import ESSAY, gradebook, new_course

NAMES = FIRST, SECOND, THIRD = EXAMPLE, "ps02_second", "ps03_third"
DUE = {name: datetime(2025, 2, 1 + 7 * week, 12) for week, name in enumerate(NAMES)}
STUDENTS = ("ada", "ben", "cy")


@functools.cache
def built():
    folder = Path(tempfile.mkdtemp(prefix="gradelab-term-"))
    atexit.register(shutil.rmtree, folder)
    root = new_course(folder / "built", built=False)
    for name in NAMES[1:]:
        command(root, "new", name)
    command(root, "build")
    return root


@functools.cache
def graded():
    """Everyone has 3 of 4, with no time on it."""
    root = shutil.copytree(built(), built().with_name("graded"))
    for name in NAMES:
        for student in STUDENTS:
            submit(root, student, {f"{name}.ipynb": work(root, assignment=name)}, name)
        command(root, "grade", name)
    return root


def set_rules(root, top="", due=DUE, **own):
    """`own` has further lines for an assignment's section."""
    sections = [
        f'[{name}]\ndue = "{due[name]}"\n' if name in due else f"[{name}]\n" for name in NAMES
    ]
    sections = [head + own.get(name, "") for head, name in zip(sections, NAMES, strict=True)]
    (root / "deadlines.toml").write_text("\n".join(['timezone = "UTC"', top, *sections]))


def set_time(root, student, name, hours_late):
    time = hours_late if isinstance(hours_late, str) else DUE[name] + timedelta(hours=hours_late)
    (root / "submitted" / student / name / "timestamp.txt").write_text(str(time))


def mark_essay(root, student, name, score):
    with gradebook(root) as book:
        grade = book.find_grade(ESSAY, name, name, student)
        grade.manual_score, grade.needs_manual_grade = score, False
        book.db.commit()


def penalties_in_gradebook(root):
    rows = query(
        root,
        """SELECT student_id, a.name, late_submission_penalty FROM submitted_notebook n
        JOIN submitted_assignment s ON n.assignment_id = s.id
        JOIN assignment a ON s.assignment_id = a.id WHERE late_submission_penalty > 0""",
    )
    return {(student, name): penalty for student, name, penalty in rows}


def exported_term(root, status=0):
    command(root, "export", status=status)
    rows = csv.DictReader((root / "grades-term.csv").read_text("utf-8-sig").splitlines())
    return {row["student"]: row for row in rows}


def column(rows, heading):
    return {student: row[heading] for student, row in rows.items()}
