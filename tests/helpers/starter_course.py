"""A course straight out of `gradelab init`, as gradelab and nbgrader each see it."""

import csv

from nbgrader.api import Gradebook

from gradelab.authoring.scaffold import EXAMPLE
from gradelab.course.layout import sqlite_url
from gradelab.demo.classroom import with_answers
from tests.helpers.commands import command, run, submit

NOTEBOOK, ESSAY = f"{EXAMPLE}.ipynb", "why_square"
RIGHT = {
    "mean_squared_error": "def mean_squared_error(y, predictions):\n"
    "    return float(np.mean((predictions - y) ** 2))",
    "typical_error": "def typical_error(y, predictions):\n"
    "    return mean_squared_error(y, predictions) ** 0.5",
}


def new_course(root, *, built=True):
    command(root.parent, "init", root)
    if built:
        command(root, "build", EXAMPLE)
    return root


def as_first_released(root):
    """The five lines, and nothing that the starter's config has gained since."""
    path = root / "nbgrader_config.py"
    kept = (line for line in path.read_text().splitlines() if not line.startswith(("if ", " ")))
    path.write_text("\n".join(kept) + "\n")


def solved(root, **changes):
    """Worth 3 points of 4, with the written answer left blank."""
    return with_answers((root / "release" / EXAMPLE / NOTEBOOK).read_bytes(), RIGHT | changes)


def hand_in(root, student, files=None, time=""):
    files = files or {NOTEBOOK: solved(root)}
    receipt = {"timestamp.txt": time.encode()} if time else {}
    return submit(root, student, files | receipt, EXAMPLE)


def gradebook(root):
    return Gradebook(sqlite_url(root / "gradebook.db"), "course")


def nbgrader_exported(root):
    run(root, "nbgrader", "export")
    rows = csv.DictReader((root / "grades.csv").read_text().splitlines())
    return {row["student_id"]: _number(row["score"]) for row in rows}


def exported(root, status=0):
    """Each student's status and score from `gradelab export`."""
    command(root, "export", EXAMPLE, status=status)
    return read_export(root / f"grades-{EXAMPLE}.csv")


def read_export(path):
    rows = csv.DictReader(path.read_text("utf-8-sig").splitlines())
    return {row["student"]: (row["status"], _number(row["score"])) for row in rows}


def _number(text):
    return float(text) if text else None
