"""Mistakes that are made from a right answer's loops, and those whose signs are free."""

import pytest

from gradelab.authoring.scaffold import EXAMPLE
from tests.helpers.commands import command, edit, grade, run
from tests.helpers.starter_course import NOTEBOOK, hand_in, new_course, solved

MSE = "mean_squared_error"
LOOP = """\
def mean_squared_error(y, predictions):
    s = 0.0
    for k in range(len(y)):
        gap = y[k] - predictions[k]
        s = s + gap * gap
    s = s / len(y)
    return s"""
ANSWERS = {
    "return_inside_loop": LOOP.replace("    s = s / len(y)\n", "        return s / len(y)\n"),
    "total_overwritten": LOOP.replace("s = s + gap", "s = gap"),
    "total_overwritten.reset": LOOP.replace("        gap =", "        s = 0\n        gap ="),
    "divided_inside_loop": LOOP.replace("    s = s / len", "        s = s / len"),
    "loop_one_short.first": LOOP.replace("range(", "range(1, "),
    "loop_one_short.last": LOOP.replace("len(y)):", "len(y) - 1):"),
    "not_averaged": LOOP.replace("s / len(y)", "s"),
    "cubed": f"def {MSE}(y, predictions):\n    return np.mean((y - predictions) ** 3)",
    "no_loop": f"def {MSE}(y, predictions):\n    return (y[0] - predictions[0]) ** 2 / len(y)",
}
CUBED = """

@mistake("mean_squared_error", "You cube the errors.", any_signs=True)
def cubed(y, predictions):
    return np.mean((predictions - y) ** 3)
"""


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    root = new_course(tmp_path_factory.mktemp("loops") / "course", built=False)
    with (root / "tests/assignments" / EXAMPLE / "mistakes.py").open("a") as file:
        file.write(CUBED)
    command(root, "build", EXAMPLE)
    for student, code in ANSWERS.items():
        hand_in(root, student, {NOTEBOOK: solved(root, **{MSE: code})})
    return root


def test_each_is_named_and_no_score_depends_on_it(course):
    def graded(field, *options):
        entries = grade(course, *options, assignment=EXAMPLE)
        return {name: entry["exercises"][MSE][field] for name, entry in entries.items()}

    named, scores = graded("mistake"), graded("score")
    assert named == {name: name.partition(".")[0] for name in ANSWERS} | {"no_loop": None}

    path = course / "tests/assignments" / EXAMPLE / "right_answers.py"
    edit(path, "loop_mistakes=True", "loop_mistakes=False")
    assert graded("score", "--force") == scores
    assert graded("mistake")["total_overwritten"] is None


def test_the_hint_is_given_at_home(course):
    folder = course / "release" / EXAMPLE
    blank = (folder / NOTEBOOK).read_bytes()
    (folder / NOTEBOOK).write_bytes(solved(course, **{MSE: ANSWERS["divided_inside_loop"]}))
    output = run(folder, "pytest", status=1).stdout
    (folder / NOTEBOOK).write_bytes(blank)
    assert "divides its total again in every round" in " ".join(output.split())


def test_a_while_loop_is_refused(tmp_path):
    root = new_course(tmp_path / "course", built=False)
    path = root / "tests/assignments" / EXAMPLE / "right_answers.py"
    edit(path, "    total = 0\n", "    total = 1\n    while total:\n        total -= 1\n")
    assert "cannot give loop mistakes" in command(root, "build", EXAMPLE, status=1).stderr
