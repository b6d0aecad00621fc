"""A worker runs the same checks on one student after another, and none may leave a trace."""

from contextlib import closing

import pytest

from gradelab.course.layout import Course
from gradelab.course.specs import load_spec
from gradelab.grading.pool import Worker
from tests.helpers.lab import FILE, LAB, make_lab

SOLUTIONS = """
def double(x):
    return 2 * x

def half(x):
    return x / 2

def step(w, g):
    w -= g

def extend(items, more):
    items += more["items"]
"""
CHECKS = '''
GRADIENT = np.ones(2)

@pytest.fixture(scope="session")
def results():
    return []

@pytest.fixture(scope="package")
def halves():
    return []

@pytest.mark.exercise("half")
def test_half(student, halves):
    """Every result is 2."""
    halves.append(student(4))
    assert set(halves) == {2}

@pytest.mark.exercise("double")
def test_double(student, results):
    """Every result is even."""
    results.append(student(3))
    assert all(result % 2 == 0 for result in results)

@pytest.mark.rules(in_place=True)
@pytest.mark.exercise("step")
def test_step(student):
    """It moves against the gradient."""
    student(w := np.zeros(2), GRADIENT)
    assert list(w) == [-1, -1]

@pytest.mark.rules(in_place=True)
@pytest.mark.exercise("extend")
@pytest.mark.parametrize("more", [{"items": [1, 2]}])
def test_extend(student, more):
    """The items are added."""
    student(items := [0], more)
    assert items == [0, 1, 2]
'''
PACKAGE = {f"tests/assignments/{LAB}/__init__.py": ""}
WRONG = {
    "half": "def half(x):\n    return x",
    "double": "def double(x):\n    return x",
    "step": "def step(w, g):\n    g *= 3\n    w -= g",
    "extend": "def extend(items, more):\n    items.append(more['items'].pop())\n    more['x'] = 1",
}


@pytest.fixture(scope="module")
def in_turn(tmp_path_factory):
    """The scores of a right student, a wrong one, and a right one again."""
    lab = make_lab(tmp_path_factory.mktemp("apart") / "course", SOLUTIONS, CHECKS, files=PACKAGE)
    lab.build()
    work = [lab.notebook(), lab.notebook(**WRONG), lab.notebook()]
    with closing(Worker(load_spec(Course.open(lab.root), LAB))) as worker:
        results = [worker.grade("student", {FILE: bytes(each)}).result for each in work]
    return [{each.name: each.score for each in result.cell_scores} for result in results]


@pytest.mark.parametrize("exercise", WRONG)
def test_a_wrong_answer_costs_the_next_student_nothing(in_turn, exercise):
    assert [scores[exercise] for scores in in_turn] == [1, 0, 1]


def test_a_session_fixture_that_nothing_changes_is_made_once(tmp_path):
    check = """
        made = []

        @pytest.fixture(scope="session")
        def data():
            made.append(1)
            return np.arange(3)

        @pytest.mark.exercise("double")
        def test_double(student, data, tmp_path):
            "It is doubled."
            assert list(student(data)) == [0, 2, 4] and made == [1]
    """
    lab = make_lab(tmp_path, "def double(x):\n    return 2 * x", check)
    lab.build()
    assert lab.grade({"ann": lab.notebook()})["ann"]["score"] == 1


def test_a_check_that_reads_the_clock_is_run_for_every_student(tmp_path):
    """The clock is a stand-in, which jumps once a file exists."""
    is_slow = tmp_path / "slow"
    check = f"""
        import os
        from time import perf_counter

        @pytest.mark.exercise("double")
        def test_double(matches_reference):
            "It is quick."
            started = perf_counter()
            matches_reference(3)
            assert perf_counter() + 1e6 * os.path.exists({str(is_slow)!r}) - started < 1e5, "slow"
    """
    lab = make_lab(tmp_path / "course", "def double(x):\n    return 2 * x", check)
    lab.build()
    work = {FILE: bytes(lab.notebook())}
    with closing(Worker(load_spec(Course.open(lab.root), LAB))) as worker:
        assert worker.grade("quick", work).result.score == 1
        is_slow.touch()
        assert worker.grade("slow", work).result.score == 0
