"""The instructor's cells are compiled by the grader, and must run as if the shell had done it."""

from tests.helpers.small_course import SmallCourse, answer, asserts

TESTS = {
    "assert x == 2": 0,
    "assert x == 1\n0.5": 0.5,
    "0.5;": 1,
    "import asyncio\nawait asyncio.sleep(0)": 1,
    "def f(a: Undefined): pass": 1,
    "x = 1\nreturn x": 0,
}


def test_asserts_values_and_future_imports_count_as_in_a_kernel(tmp_path, monkeypatch):
    tests = [asserts(f"test_{number}", source) for number, source in enumerate(TESTS)]
    course = SmallCourse(tmp_path, {"hw": [answer("x", "x = 1"), *tests]})
    monkeypatch.setenv("PYTHONOPTIMIZE", "1")
    work = course.notebook(x="from __future__ import annotations\nx = 1")
    plain = course.notebook(x="x = 1")
    results = course.grade({"future": work, "plain": plain})
    scores = {s: [each["score"] for each in r["exercises"].values()] for s, r in results.items()}
    assert scores == {"future": [*TESTS.values()], "plain": [0, 0.5, 1, 1, 0, 0]}
