"""Workers that start before the source notebooks have been read."""

from contextlib import closing
from dataclasses import replace

import psutil
import pytest

from gradelab.course.layout import Course
from gradelab.course.specs import empty_spec, load_spec
from gradelab.grading.pool import Pool
from gradelab.grading.tasks import WarmUp
from gradelab.model.states import GradingState
from tests.helpers.commands import command, submit
from tests.helpers.notebooks import cell, notebook_of


def answer(code):
    return notebook_of(cell(code, "x", solution=True), cell("assert x == 1", "test_x", points=2))


@pytest.fixture
def root(tmp_path):
    (tmp_path / "source" / "hw").mkdir(parents=True)
    (tmp_path / "source" / "hw" / "hw.ipynb").write_bytes(answer("x = 1"))
    (tmp_path / "source" / "hw" / "one.txt").write_text("1")
    return tmp_path


def test_a_warm_worker_grades_by_the_later_spec_and_confines_alike(root):
    course = Course.open(root)
    spec, early = load_spec(course, "hw"), empty_spec(course, "hw", has_checks=False)
    assert replace(spec, templates=(), support={}) == early
    with closing(Pool(early, 1)) as pool:
        pool.run(WarmUp).result()
        pool.use(spec)
        results = [
            pool.submit("s1", {"hw.ipynb": answer(f"x = int(open({path!r}).read())")})
            .result()
            .result
            for path in ("one.txt", str(root / "source" / "hw" / "one.txt"))
        ]
    assert [(r.status, r.score) for r in results] == [(GradingState.GRADED, s) for s in (2, 0)]


def test_a_source_that_is_refused_leaves_no_worker_behind(root):
    submit(root, "s1", {"hw.ipynb": answer("x = 1")}, "hw")
    (root / "source" / "hw" / "hw.ipynb").write_text("{")
    before = set(psutil.Process().children())
    assert "The source notebook" in command(root, "grade", "hw", status=1).stderr
    assert set(psutil.Process().children()) <= before
