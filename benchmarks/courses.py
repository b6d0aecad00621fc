"""The courses that are timed, with submissions that all differ."""

import json
import shutil
import sqlite3
from contextlib import closing
from inspect import getsource
from itertools import cycle
from pathlib import Path

import nbformat
import numpy as np
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from benchmarks.timing import timed
from gradelab.authoring.build import Release, build
from gradelab.course.layout import Course
from gradelab.demo.classroom import Classroom, with_answers
from gradelab.folders import write_files
from gradelab.notebooks.expand import definition, without_markers
from gradelab.notebooks.read import read_notebook
from solutions import ps04_regularization as ps04

REPOSITORY = Path(__file__).parents[1]
WRONG_ANSWERS = Path(__file__).parent / "wrong_answers"
PS04, ORDINARY = "ps04_regularization", "ps1"
_FUNCTIONS = [
    f"compute_{kind}_{model}_reg"
    for model in ("linear", "logistic")
    for kind in ("cost", "gradient")
]
_PROBLEM = (
    "np.sin(np.arange({m} * 3)).reshape({m}, 3), np.arange({m}) % 2, "
    "np.array([0.5, -1, 0.8]), 0.4, 0.7"
)


def gradelab_course(root: Path, assignment: str) -> Release:
    for folder in ("source", "tests/assignments"):
        shutil.copytree(REPOSITORY / folder / assignment, root / folder / assignment)
    shutil.copytree(REPOSITORY / "solutions", root / "solutions")
    shutil.copy(REPOSITORY / "nbgrader_config.py", root)
    return build(Course.open(root), assignment)


def student_work(classroom: Classroom, number: int) -> dict[str, bytes]:
    """Half of the students are right, and half make known mistakes."""
    return classroom.notebooks("wrong" if number % 2 else "right")


def canvas_name(number: int, file: str) -> str:
    return f"student_{1000 + number}_7{number}_{file}"


def submit(root: Path, assignment: str, number: int, files: dict[str, bytes]) -> None:
    folder = root / "submitted" / f"s{number:05}" / assignment
    folder.mkdir(parents=True)
    write_files(folder, files | {"timestamp.txt": b"2027-01-01 12:00:00 UTC"})


def fill(root: Path, release: Release, count: int) -> None:
    classroom = Classroom(release)
    for number in range(count):
        submit(root, release.spec.assignment, number, student_work(classroom, number))


def fill_with_unforeseen(root: Path, release: Release, count: int) -> None:
    """Every other student has one of the fresh wrong answers, in a text that nobody else has."""
    name, [notebook] = release.spec.assignment, release.notebooks
    cases = json.loads((WRONG_ANSWERS / "wrong_answers.json").read_bytes())
    own = cycle(case for case in cases if case["assignment"] == name)
    for number in range(count):
        wrong = [next(own)] if number % 2 else []
        answers = {case["exercise"]: f"{case['source']}\n# {number}" for case in wrong}
        submit(root, name, number, {f"{name}.ipynb": with_answers(notebook.solved, answers)})


def ordinary_course(root: Path, classroom: Classroom, count: int) -> Path:
    """The lesson's four functions with assert cells, in a course that knows nothing of gradelab."""
    solutions = Path(ps04.__file__).read_text(encoding="utf-8")
    cells = [new_code_cell(f"import numpy as np\n\n\n{without_markers(getsource(ps04.sigmoid))}")]
    for name in _FUNCTIONS:
        hidden = [
            "### BEGIN HIDDEN TESTS",
            _assertion(name, 11),
            _assertion(name, 2),
            "### END HIDDEN TESTS",
        ]
        cells += [
            new_markdown_cell(f"Write `{name}`."),
            _marked(definition(solutions, name) or "", name, solution=True),
            _marked(
                "\n".join([_assertion(name, 5), *hidden]), f"test_{name}", grade=True, points=2
            ),
        ]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    (root / "source" / ORDINARY).mkdir(parents=True)
    nbformat.write(
        new_notebook(cells=cells, metadata=kernel), root / "source" / ORDINARY / "lesson.ipynb"
    )
    (root / "nbgrader_config.py").write_text('c.CourseDirectory.course_id = "ordinary"\n')
    timed(root, "nbgrader", "generate_assignment", ORDINARY)
    released = (root / "release" / ORDINARY / "lesson.ipynb").read_bytes()
    for number in range(count):
        [notebook] = student_work(classroom, number).values()
        answers = {
            c.grade_id: c.source for c in read_notebook("", notebook) if c.grade_id in _FUNCTIONS
        }
        submit(root, ORDINARY, number, {"lesson.ipynb": with_answers(released, answers)})
    return root


def copy_with_first(count: int, course: Path, copy: Path) -> Path:
    """The course, with only so many of its submissions."""
    shutil.copytree(course, copy, ignore=shutil.ignore_patterns("submitted"))
    for folder in sorted((course / "submitted").iterdir())[:count]:
        shutil.copytree(folder, copy / "submitted" / folder.name)
    return copy


def resubmit(root: Path, number: int) -> None:
    """In the ordinary course, with a cell that nobody has handed in before."""
    path = root / "submitted" / f"s{number:05}" / ORDINARY / "lesson.ipynb"
    notebook = nbformat.read(path, 4)
    notebook.cells.append(new_code_cell(f"second_try = {number}"))
    nbformat.write(notebook, path)


def _assertion(name: str, examples: int) -> str:
    arguments = _PROBLEM.format(m=examples)
    expected = np.r_[getattr(ps04, name)(*eval(arguments, {"np": np}))]
    got = f"np.hstack({name}({arguments}))" if "gradient" in name else f"{name}({arguments})"
    return f"assert np.allclose({got}, {expected.tolist()}, atol=2e-4)"


def _marked(source: str, grade_id: str, **marks: object) -> object:
    defaults = {"grade": False, "solution": False, "locked": False, "schema_version": 3}
    return new_code_cell(source, metadata={"nbgrader": defaults | marks | {"grade_id": grade_id}})


def scores(root: Path) -> list[tuple[str, str, float]]:
    with closing(sqlite3.connect(root / "gradebook.db")) as database:
        return database.execute(
            """
            SELECT student_id, name, auto_score FROM grade
            JOIN base_cell ON cell_id = base_cell.id
            JOIN submitted_notebook ON grade.notebook_id = submitted_notebook.id
            JOIN submitted_assignment ON submitted_notebook.assignment_id = submitted_assignment.id
            ORDER BY student_id, name
            """
        ).fetchall()
