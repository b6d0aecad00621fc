"""Generated notebooks score as under stock nbgrader, or more by a repair of docs/repairs.md.

For a longer search, set DIFFERENTIAL to the numbers of assignments and of students, as in 10x60.
"""

import os
import random
from contextlib import closing

import nbformat
import pytest
from nbgrader.preprocessors import DeduplicateIds, Execute, OverwriteCells
from nbgrader.utils import determine_grade, is_grade

from gradelab.course.layout import sqlite_url
from tests.helpers.generated import Student, assignment
from tests.helpers.small_course import SmallCourse

pytestmark = pytest.mark.slow

ASSIGNMENTS, STUDENTS = map(int, os.environ.get("DIFFERENTIAL", "2x25").split("x"))
RESET = "get_ipython().reset(new_session=True)"


class Stock:
    """nbgrader's own steps and one real kernel, which is reset between notebooks."""

    def __init__(self, folder):
        self._execute = Execute(kernel_name="python3")
        self._execute.nb = nbformat.v4.new_notebook()
        self._execute.km = self._execute.create_kernel_manager()
        self._execute.start_new_kernel(cwd=str(folder))
        self._execute.start_new_kernel_client()

    def close(self):
        self._execute._cleanup_kernel()

    def scores(self, root, content):
        notebook = nbformat.reads(content.decode(), 4)
        where = {"assignment": "hw", "notebook": "hw", "db_url": sqlite_url(root / "gradebook.db")}
        for step in (DeduplicateIds(), OverwriteCells()):
            notebook, _ = step.preprocess(notebook, {"nbgrader": where})
        notebook.cells.insert(0, nbformat.v4.new_code_cell(RESET))
        self._execute.nb = notebook
        self._execute.reset_execution_trackers()
        for index, cell in enumerate(notebook.cells):
            self._execute.execute_cell(cell, index, store_history=index > 0)
        graded = filter(is_grade, notebook.cells)
        return {cell.metadata.nbgrader.grade_id: determine_grade(cell)[0] for cell in graded}


@pytest.fixture(scope="module")
def stock(tmp_path_factory):
    with closing(Stock(tmp_path_factory.mktemp("kernel"))) as kernel:
        yield kernel


def faults(student, ours, theirs):
    if ours["status"] != "graded":
        yield ours["status"]
        return
    scores = {name: cell["score"] for name, cell in ours["exercises"].items()}
    gain = sum(scores.values()) - sum(theirs.values())
    if gain < 0:
        yield "less than stock"
    # The notes tell of a statement that failed, or of an answer in another cell.
    if gain > 0 and not ours["notes"] and "tagged" not in student.repairs:
        yield "more than stock, with no note of a repair"
    if not student.repairs and not ours["notes"] and scores != theirs:
        yield "other scores, with nothing to repair"
    for question in student.questions:
        test = f"test_{question.id}"
        if scores[test] > theirs.get(test, 0) and question.id not in student.solved:
            yield f"marks for {question.id}, which was never answered rightly"


@pytest.mark.parametrize("seed", range(ASSIGNMENTS))
def test_scores_agree_but_for_repairs(stock, tmp_path, seed):
    questions, cells = assignment(seed)
    course = SmallCourse(tmp_path, {"hw": cells})
    students = {
        f"s{number}": Student(
            random.Random(f"{seed} {number}"), questions, course.notebook()
        ).work()
        for number in range(STUDENTS)
    }
    theirs = {name: stock.scores(tmp_path, bytes(s.notebook)) for name, s in students.items()}
    ours = course.grade({name: student.notebook for name, student in students.items()})
    found = {name: [*faults(students[name], ours[name], theirs[name])] for name in students}
    assert {name: (each, theirs[name]) for name, each in found.items() if each} == {}
    assert len({sum(scores.values()) for scores in theirs.values()}) > 2
