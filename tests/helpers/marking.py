"""A graded class of the starter course with model-written answers, and a marker's steps."""

import json

from gradelab.authoring.scaffold import EXAMPLE
from gradelab.gradebook.changes import Marker
from gradelab.marking.marks import Change
from tests.helpers.commands import command
from tests.helpers.handing_in import UNWRITTEN, work
from tests.helpers.starter_course import ESSAY, NOTEBOOK, hand_in

FIRST, SECOND = Marker("first"), Marker("second")
KEY, CODE = (EXAMPLE, ESSAY), (EXAMPLE, "test_typical_error")
SCHEME = """\
=== BEGIN MARK SCHEME ===
- +0.75: Says that errors cancel
- +0.25: Gives an example
- -0.5: Contradicts itself
- +0.5 extra credit: Names the absolute value
SECRET-GUIDANCE
=== END MARK SCHEME ==="""
CANCEL, EXAMPLE_GIVEN, CONTRADICTS, ABSOLUTE = 1, 2, 3, 4
ESSAYS = {
    "same1": "They would cancel.",
    "same2": "They would cancel.  \n",
    "formula": '=1+1; "quoted", $e^2$\n\nA second paragraph: é 😀',
    "wrong": "It is tradition.",
    "blank1": UNWRITTEN,
    "blank2": "",
}


def write_scheme(root, scheme=SCHEME, cell_id=ESSAY, answer="MODEL-ANSWER"):
    path = root / "source" / EXAMPLE / NOTEBOOK
    notebook = json.loads(path.read_bytes())
    for cell in notebook["cells"]:
        if cell["metadata"].get("nbgrader", {}).get("grade_id") == cell_id:
            cell["source"] = f"{answer}\n\n{scheme}"
    path.write_text(json.dumps(notebook))


def hand_in_essay(root, student, essay):
    hand_in(root, student, {NOTEBOOK: work(root, essay, right=student != "wrong")})


def grade_class(root):
    write_scheme(root)
    for student, essay in ESSAYS.items():
        hand_in_essay(root, student, essay)
    command(root, "grade", EXAMPLE)
    return root


def mark_of(desk, student, key=KEY):
    return desk.marks(key, [student])[student]


def seen(desk, *students, key=KEY):
    return {mark.label: mark.version for mark in desk.marks(key, students).values()}


def give(desk, student, marker=FIRST, key=KEY, **change):
    [mark] = desk.save(key, seen(desk, student, key=key), Change(**change), marker).values()
    return mark


def item(desk, number):
    return next(each for each in desk.rubric(KEY).items if each.id == number)
