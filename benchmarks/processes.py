"""Print the processor time that a submission takes in each process, once a worker is warm."""

import argparse
import contextlib
import tempfile
from pathlib import Path

import psutil

from benchmarks import courses
from benchmarks.courses import ORDINARY, PS04
from gradelab.course.layout import Course
from gradelab.course.specs import load_spec
from gradelab.course.submissions import read_submission
from gradelab.demo.classroom import Classroom
from gradelab.grading.pool import Worker

_CLASS = 50


def milliseconds(root: Path, assignment: str) -> list[float]:
    course = Course.open(root)
    spec = load_spec(course, assignment)
    first, *others = (read_submission(course, spec, s) for s in course.students(assignment))
    with contextlib.closing(Worker(spec, core=0)) as worker:
        worker.grade(first.student, first.files)
        before = _seconds_used()
        for submission in others:
            worker.grade(submission.student, submission.files)
        pairs = zip(before, _seconds_used(), strict=True)
        return [(end - start) * 1000 / len(others) for start, end in pairs]


def _seconds_used() -> list[float]:
    [worker] = psutil.Process().children()
    [server] = worker.children()
    own, forks = worker.cpu_times(), server.cpu_times()
    students = forks.children_user + forks.children_system
    return [students, own.user + own.system, forks.user + forks.system]


def _filled(root: Path, name: str) -> Path:
    if name == ORDINARY:
        classroom = Classroom(courses.gradelab_course(root / PS04, PS04))
        return courses.ordinary_course(root / name, classroom, _CLASS)
    courses.fill(root, courses.gradelab_course(root, name), _CLASS)
    return root


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.processes", description=__doc__)
    parser.add_argument("assignments", nargs="+", help=f"{ORDINARY} is the ordinary course")
    print("| ms a submission | the student's process | the worker | forking |\n|---|---|---|---|")
    for name in parser.parse_args().assignments:
        with tempfile.TemporaryDirectory(prefix="gradelab-benchmark-") as scratch:
            times = milliseconds(_filled(Path(scratch).resolve(), name), name)
        print(f"| `{name}` | {' | '.join(f'{each:.0f}' for each in times)} |", flush=True)
