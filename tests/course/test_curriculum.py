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
from gradelab.notebooks.expand import definition
from gradelab.notebooks.questions import Question
from gradelab.notebooks.quizzes import labels, read_quiz
from tests.helpers.commands import REPOSITORY

COURSE = Course.open(REPOSITORY)
COSTS_AND_GRADIENTS = re.compile(r"compute_(cost|gradient)|cross_entropy|backward|subgradient")
# A stub may import a slow library for the student.
GIVEN_IMPORT = re.compile(r"^ +import [\w.]+ as \w+$", re.MULTILINE)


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


def references(spec, *kinds):
    """The source of each exercise that is of one of these kinds."""
    solutions = spec.secrets[f"solutions/{spec.assignment}.py"].decode()
    bindings = Program([solutions]).bindings
    names = [name for name in spec.exercises if Question.of(bindings[name]) in kinds]
    return {name: definition(solutions, name) for name in names}


def quizzes(spec):
    sources = references(spec, Question.QUIZ)
    return {name: read_quiz(name, ast.parse(text).body[0]) for name, text in sources.items()}


def test_there_are_thirteen():
    assert len(COURSE.assignments()) == 13


def test_the_release_holds_no_secret(spec):
    release = read_folder(COURSE.path("release", spec.assignment), [])
    assert list(leaks(spec, release)) == []
    assert {name for name in release if name.endswith(".py")} == {"conftest.py", "test_public.py"}
    [template] = spec.templates
    code = [cell.released for cell in template.cells if cell.kind == "code"]
    stubs = Program(GIVEN_IMPORT.sub("", source) for source in code)
    classes = references(spec, Question.CLASS)
    assert all(stubs.is_blank(name) for name in spec.exercises if name not in classes)
    for name, source in classes.items():
        methods = Program(map(ast.unparse, stubs.bindings[name].body))
        blanks = sum(map(methods.is_blank, methods.bindings))
        assert blanks == source.count("### BEGIN SOLUTION") > 0, name
    for hint in (hint for quiz in quizzes(spec).values() for hint in quiz.hints.values()):
        assert not any(hint.encode() in content for content in release.values()), hint


def test_every_exercise_has_mistakes_and_another_right_answer(spec):
    mistakes, right_answers = samples(spec, "mistakes.py"), samples(spec, "right_answers.py")
    for name in set(spec.exercises) - set(quizzes(spec)):
        assert mistakes[name] >= (5 if COSTS_AND_GRADIENTS.search(name) else 2), name
        assert right_answers[name] >= 1, name


def test_every_way_to_get_a_quiz_wrong_has_a_hint(spec):
    for name, quiz in quizzes(spec).items():
        right = labels(quiz.answer) if quiz.form == "one_choice" else set()
        assert set(quiz.choices) - right <= set(quiz.hints), name
        assert len(quiz.hints) >= 2, name


def test_every_lesson_has_the_same_parts(spec):
    [template] = spec.templates
    text = "\n".join(cell.released for cell in template.cells)
    for part in ("By the end you can", "You need", "%%needs", "scikit-learn", "中文"):
        assert part in text
    assert any(cell.is_answer and cell.is_graded for cell in template.cells)
    assert template.cells[-1].released == "progress()"
