"""The other commands, on a small input and on a large one."""

import shutil
import zipfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks import courses
from benchmarks.courses import PS04, REPOSITORY
from benchmarks.rows import Row, against, alone
from benchmarks.timing import median, timed
from gradelab.authoring.build import Release
from gradelab.demo.classroom import Classroom
from gradelab.folders import write_files

_CLASSES = (20, 1000)


def rows(scratch: Path) -> Iterator[Row]:
    yield alone("`--help`", median(scratch, "gradelab", "--help"))
    release = courses.gradelab_course(empty := scratch / "empty", PS04)
    write_files(home := scratch / "home" / PS04, release.solved_files)
    theirs = median(home, "nbgrader", "validate", f"{PS04}.ipynb")
    ours = median(home, "pytest")
    yield against("a self-check with `pytest`", ours, theirs, 4, "`nbgrader validate`")
    yield from _authoring(scratch / "whole")
    yield from _teaching(empty, release)


def _authoring(root: Path) -> Iterator[Row]:
    for folder in ("source", "solutions", "tests/assignments"):
        shutil.copytree(REPOSITORY / folder, root / folder)
    shutil.copy(REPOSITORY / "nbgrader_config.py", root)
    for command in ("build", "verify"):
        times = [timed(root, "gradelab", command, *names).seconds for names in ([PS04], [])]
        yield alone(f"`{command}`: one assignment, all thirteen", *times)
    for options in ((), ("--notebook",)):
        seconds = timed(root, "gradelab", "bundle", PS04, *options).seconds
        yield alone(f"`{' '.join(['bundle', *options])}`: one assignment", seconds)


def _teaching(empty: Path, release: Release) -> Iterator[Row]:
    classroom = Classroom(release)
    roots = [shutil.copytree(empty, empty.with_name(f"class{size}")) for size in _CLASSES]
    for root, size in zip(roots, _CLASSES, strict=True):
        lines = (f"Student {n},{1000 + n},,s{n},A\n" for n in range(size))
        header = "Student,ID,SIS User ID,SIS Login ID,Section\n"
        (root / "class.csv").write_text(header + "".join(lines))
        with zipfile.ZipFile(root / "canvas.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            for number in range(size):
                [(name, notebook)] = courses.student_work(classroom, number).items()
                archive.writestr(courses.canvas_name(number, name), notebook)
    for title, *command in (
        ("`roster`", "roster", "class.csv"),
        ("`collect`", "collect", PS04, "canvas.zip"),
        ("`grade`", "grade", PS04),
        ("`feedback`", "feedback", PS04),
        ("`report`", "report", PS04),
        ("`export`", "export", PS04),
        ("`export` of the term", "export"),
        ("`status`", "status"),
    ):
        times = [timed(root, "gradelab", *command).seconds for root in roots]
        yield alone(f"{title}: 20 students of ps04, 1,000", *times)
