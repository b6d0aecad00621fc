"""`gradelab explain`."""

import json
import re
import shutil

import pytest
from nbgrader.api import Gradebook

from gradelab import api
from gradelab.course.files import read_folder
from tests.helpers.commands import command, configure, grade, submit
from tests.helpers.lab import FILE, LAB, Lab, checks, make_lab
from tests.helpers.small_course import SmallCourse, answer, asserts
from tests.helpers.wrong_class import HIDDEN_NUMBER, WRONG, cost, wrong_class


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    root = tmp_path_factory.mktemp("explain") / "course"
    return wrong_class(root, "c.Gradelab.line_hints = False\n")


@pytest.fixture(scope="module")
def everyone(graded):
    return explain(graded.root)


@pytest.fixture
def lab(graded, tmp_path):
    return Lab(shutil.copytree(graded.root, tmp_path / "course"))


def explain(root, *arguments, assignment=LAB, status=0):
    output = command(root, "explain", assignment, *arguments, "--json", status=status).stdout
    return {entry["student"]: entry for entry in json.loads(output)}


def test_the_json_is_that_of_grade_with_three_more_keys(graded, everyone):
    less = json.loads(json.dumps(everyone))
    for exercise in (each for entry in less.values() for each in entry["exercises"].values()):
        _, failures, _ = (exercise.pop(key) for key in ("hint", "failures", "suspects"))
        assert bool(failures) == (exercise["outcome"] != "passed")
    assert less == grade(graded.root, assignment=LAB)


def test_suspects_come_for_known_mistakes_too_and_without_line_hints(everyone):
    bracket, known = (everyone[student]["exercises"]["cost"] for student in ("bracket", "known"))
    assert bracket["suspects"] == [{"line": 6, "text": "    return total / 2 * m"}]
    assert [each["line"] for each in known["suspects"]] == [6]
    assert known["hint"].startswith("You forgot the half.")


def test_a_known_mistake_is_not_taken_for_two_slips(tmp_path):
    mistakes = """
        from gradelab.checks import mistake

        @mistake("cost", "Square each weight first.")
        def squared_sum(errors, w):
            return errors @ errors + w.sum() ** 2

        @mistake("cost", "The penalty is missing.")
        def no_penalty(errors, w):
            return errors @ errors
    """
    right = "def cost(errors, w):\n    return errors @ errors + w @ w\n"
    cases = [f"rng.normal(size={m}), rng.normal(size=3)" for m in (4, 5, 6)]
    files = {f"tests/assignments/{LAB}/mistakes.py": mistakes}
    public, hidden = checks("cost", *cases[:2]), checks("cost", cases[2])
    lab = make_lab(tmp_path, right, public, hidden, files=files)
    lab.build()
    wrong = "def cost(errors, w):\n    return errors @ errors + w.sum() ** 2"
    submit(lab.root, "ada", {FILE: bytes(lab.notebook(cost=wrong))}, LAB)
    said = command(lab.root, "explain", LAB, "ada").stdout
    assert "Square each weight first." in said
    assert "two slips" not in said


def test_every_failed_check_has_its_call(everyone):
    failures = everyone["noisy"]["exercises"]["cost"]["failures"]
    assert [each["hidden"] for each in failures] == [False, False, True]
    hidden = failures[-1]
    assert hidden["check"] == "test_hidden::test_hidden_cost_0"
    assert re.fullmatch(r"x=array\(\[7.*\]\), y=array\(.*\), w=0.5", hidden["arguments"])
    assert float(hidden["result"]) == pytest.approx(6 * float(hidden["expected"]))
    assert HIDDEN_NUMBER in hidden["output"]


def test_errors_have_their_traceback_and_message(everyone):
    crash = everyone["crash"]["exercises"]["project"]["failures"][-1]
    assert "line 2: return v @ X\nValueError: matmul" in crash["traceback"]
    [syntax] = everyone["syntax"]["exercises"]["spread"]["failures"]
    assert "line 1: def spread(values)\nSyntaxError: expected ':'" in syntax["traceback"]
    [asserted] = everyone["hidden_only"]["exercises"]["spread"]["failures"]
    assert (asserted["result"], asserted["expected"]) == ("-7349.25", "7349.25")
    assert f"assert student([{HIDDEN_NUMBER}, 2.0]) >= 0" in asserted["traceback"]


def test_students_cannot_steer_the_terminal(graded):
    text = command(graded.root, "explain", LAB, "noisy").stdout
    assert "?[2J?" in text
    assert "ValueError: ?]0;(17, 11)" in text
    assert all(line.isprintable() for line in text.split("\n"))


def test_new_work_is_explained_and_no_score_is_stored(lab):
    configure(lab.root, "c.Gradelab.cpu_seconds = 1")
    looping = cost(first="while True: pass")
    submit(lab.root, "right", {FILE: bytes(lab.notebook(cost=looping))}, LAB)
    before = read_folder(lab.root, ["explained.json"])
    done = command(lab.root, "explain", LAB, "right")
    assert "cost: 0/1, timeout" in done.stdout
    assert re.search(r"called +cost\(x=array", done.stdout)
    assert "ran for more than 1 s" in done.stdout
    assert "gradelab grade lab" in done.stderr
    assert read_folder(lab.root, ["explained.json"]) == before


def test_unreadable_missing_and_unknown_students_and_marks_by_hand(lab):
    submit(lab.root, "torn", {FILE: b"{"}, LAB)
    with Gradebook(f"sqlite:///{lab.root}/gradebook.db") as gradebook:
        gradebook.add_student("absent")
        gradebook.find_grade("test_cost", LAB, LAB, "right").manual_score = 0.5
        gradebook.db.commit()
    torn = command(lab.root, "explain", LAB, "torn", status=1).stdout
    assert "torn: unreadable" in torn
    assert FILE in torn
    assert "Nothing was handed in" in command(lab.root, "explain", LAB, "absent").stdout
    assert explain(lab.root, "absent")["absent"]["status"] == "missing"
    assert "Did you mean crash?" in command(lab.root, "explain", LAB, "crsh", status=2).stderr
    assert re.search("by hand +cost: 0.5/1", command(lab.root, "explain", LAB, "right").stdout)


def test_from_a_script(graded):
    explained = api.explain(LAB, course=graded.root, students=["bracket"])
    [suspect] = explained.exercises["bracket"]["cost"].suspects
    assert WRONG["bracket"]["cost"].split("\n")[suspect.line - 1] == suspect.text
    assert list(explained.run.results) == ["bracket"]


def test_assert_cells(tmp_path):
    test = "assert double(2) == 4\n### BEGIN HIDDEN TESTS\nassert double(7) == 14, 'seven'\n"
    cells = [
        answer("double", "def double(x):\n    return 2 * x"),
        asserts("test_double", f"{test}### END HIDDEN TESTS"),
    ]
    course = SmallCourse(tmp_path, {"hw": cells})
    bodies = {"squares": "print('got', x)\n    return x * x", "divides": "return x / 0"}
    course.grade({s: course.notebook(double=f"def double(x):\n    {b}") for s, b in bodies.items()})
    found = explain(course.root, assignment="hw")
    [squares], [divides] = (found[s]["exercises"]["test_double"]["failures"] for s in bodies)
    assert (squares["hidden"], divides["hidden"]) == (True, False)
    assert squares["output"] == "got 2\ngot 7\n"
    assert squares["traceback"].endswith("assert double(7) == 14, 'seven'\nAssertionError: seven")
    assert re.search(r"double\(2\) == 4\n.*return x / 0\nZeroDivisionError", divides["traceback"])
