"""The standard that every assignment of this course meets. `make verify` proves their checks."""

import ast
import json
import re
from collections import Counter

import pytest

from gradelab.authoring.leaks import leaks
from gradelab.course.files import read_folder
from gradelab.course.layout import Course
from gradelab.course.specs import make_spec
from gradelab.notebooks.cells import Template
from gradelab.notebooks.code import Program
from tests.helpers.commands import REPOSITORY

COURSE = Course.open(REPOSITORY)
COSTS_AND_GRADIENTS = re.compile(r"compute_(cost|gradient)|cross_entropy|backward|subgradient")


@pytest.fixture(params=COURSE.assignments())
def spec(request):
    recording = json.loads((COURSE.path("release", request.param) / "checks.json").read_text())
    return make_spec(COURSE, request.param, list(map(Template.from_data, recording["templates"])))


def samples(spec, file):
    tree = ast.parse((COURSE.checks(spec.assignment) / file).read_text())
    return Counter(
        decorator.args[0].value
        for node in tree.body
        for decorator in getattr(node, "decorator_list", ())
    )


def test_there_are_twelve():
    assert len(COURSE.assignments()) == 12


def test_the_release_holds_no_secret(spec):
    release = read_folder(COURSE.path("release", spec.assignment), [])
    assert list(leaks(spec, release)) == []
    assert {name for name in release if name.endswith(".py")} == {"conftest.py", "test_public.py"}
    [template] = spec.templates
    stubs = Program(cell.released for cell in template.cells if cell.kind == "code")
    assert all(map(stubs.is_blank, spec.exercises))


def test_every_exercise_has_mistakes_and_another_right_answer(spec):
    mistakes, right_answers = samples(spec, "mistakes.py"), samples(spec, "right_answers.py")
    for name in spec.exercises:
        assert mistakes[name] >= (5 if COSTS_AND_GRADIENTS.search(name) else 2), name
        assert right_answers[name] >= 1, name


def test_every_lesson_has_the_same_parts(spec):
    [template] = spec.templates
    text = "\n".join(cell.released for cell in template.cells)
    for part in ("By the end you can", "You need", "%%needs", "scikit-learn", "中文"):
        assert part in text
    assert any(cell.is_answer and cell.is_graded for cell in template.cells)
    assert template.cells[-1].released == "progress()"
