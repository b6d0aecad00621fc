"""The starter course, and the ways in which work reaches it."""

import csv
import functools
import json
import os
import shutil
import zipfile
from datetime import UTC, datetime

import pytest

from gradelab.demo.classroom import with_answers
from gradelab.folders import write_files
from tests.gradelab.support import command, query

A = "ps01_example"
FILE = f"{A}.ipynb"
UNWRITTEN = "YOUR ANSWER HERE"
_RIGHT = {
    "mean_squared_error": "def mean_squared_error(y, p):\n    return np.mean((p - y) ** 2)",
    "typical_error": "def typical_error(y, p):\n    return np.mean((p - y) ** 2) ** 0.5",
}


@functools.cache
def _released(folder):
    command(folder, "init", "starter")
    command(folder / "starter", "release", A)
    return folder / "starter"


@pytest.fixture(name="root")
def starter_course(tmp_path_factory, tmp_path):
    """Straight out of `gradelab init`, and released. 3 points are automatic, and 1 by hand."""
    return shutil.copytree(_released(tmp_path_factory.getbasetemp()), tmp_path / "course")


def work(root, essay=UNWRITTEN, *, right=True, assignment=A):
    released = (root / "release" / assignment / f"{assignment}.ipynb").read_bytes()
    return with_answers(released, (_RIGHT if right else {}) | {"why_square": essay})


def download(root, files, name="all.zip", dated=(2027, 1, 1, 0, 0, 0)):
    with zipfile.ZipFile(root.parent / name, "w") as archive:
        for path, content in files.items():
            archive.writestr(zipfile.ZipInfo(path, dated), content, zipfile.ZIP_DEFLATED)
    return root.parent / name


def collect(root, files, *options, status=0, **how):
    return command(root, "collect", A, download(root, files, **how), *options, status=status)


def stamp(time=None):
    return f"{time or datetime.now(UTC):%Y-%m-%d %H:%M:%S.%f} UTC"


def put_in_exchange(root, student, notebook, named=None, claimed=True, uid=None):
    """What `nbgrader submit` leaves, or a student who writes the folder themselves."""
    named = named or stamp()
    folder = next(root.glob("exchange/*/inbound")) / f"{student}+{A}+{named}+aBcDeFgHiJk-"
    files = {FILE: notebook}
    if claimed:
        files["timestamp.txt"] = (named if claimed is True else claimed).encode()
    write_files(folder, files)
    if uid is not None:
        os.chown(folder, uid, uid)
    return folder


def submitted(root, student, name=FILE):
    return root / "submitted" / student / A / name


def listing(root, *arguments):
    return json.loads(command(root, "attempts", A, *arguments, "--json").stdout)


def kept_bytes(root):
    """The content of every file of every attempt that `gradelab attempts` lists."""
    folders = [root / row["folder"] for row in listing(root)]
    folders += [folder.with_name("originals") for folder in folders]
    return {p.read_bytes() for folder in folders for p in folder.rglob("*") if p.is_file()}


def exported(root, status=0):
    """Each student's status and total."""
    command(root, "export", A, status=status)
    return read_export(root / f"grades-{A}.csv")


def read_export(path):
    rows = csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines())
    return {r["student"]: (r["status"], float(r["score"]) if r["score"] else None) for r in rows}


def mark(root, student, score):
    """What formgrader does. Returns whether there was a cell to mark."""
    return query(
        root,
        """UPDATE grade SET manual_score = ?, needs_manual_grade = 0
        WHERE cell_id IN (SELECT id FROM base_cell WHERE name = 'why_square')
        AND notebook_id IN (SELECT n.id FROM submitted_notebook n
            JOIN submitted_assignment a ON n.assignment_id = a.id WHERE student_id = ?)
        RETURNING id""",
        score,
        student,
    )


def set_deadline(root, due, rules="percent_per_day = 10"):
    (root / "deadlines.toml").write_text(f'timezone = "UTC"\n{rules}\n[{A}]\ndue = "{due}"\n')


def configure(root, *lines):
    with (root / "nbgrader_config.py").open("a") as config:
        config.write("\n".join(["", *lines, ""]))
