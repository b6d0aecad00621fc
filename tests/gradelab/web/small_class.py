"""A graded class with model-written answers. Each test that marks has its own question."""

import base64
import json

import nbformat
from nbformat.v4 import new_markdown_cell

from gradelab.authoring.scaffold import EXAMPLE
from gradelab.demo.classroom import with_answers
from tests.helpers.commands import command
from tests.helpers.notebooks import cell
from tests.helpers.starter_course import NOTEBOOK, RIGHT, gradebook, hand_in, new_course

QUESTIONS = (
    "keyboard",
    "together",
    "rubric",
    "killed",
    "refused",
    "markup",
    "sheet",
    "namesakes",
    "undone",
    "mistyped",
    "commas",
)
MARKUP = (
    '<script>window.ran=1</script><img src=x onerror="window.ran=1">'
    '<a href="javascript:window.ran=1">link</a><iframe src="/"></iframe>'
    '<form action="/"><input id="comment"></form><style>body{display:none}</style>'
    '<b id="next" data-key="n" data-load="/">bold</b>'
)
MARKUP_NAME = '"><img src=x onerror=window.ran=1>'
SVG = (
    '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="30" onload="window.ran=1">'
    '<script>window.ran=1</script><rect width="40" height="30" fill="teal"/></svg>'
)
PNG = (
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAA"
    "AABJRU5ErkJggg=="
)
SAME = "Squares are never negative."
ESSAYS = {
    "student_right": r"Errors cancel, but $\sum_i e_i^2 \ge 0$. ![mine](drawn.png)",
    "student_same1": SAME,
    "student_same2": f"{SAME}  \n",
    "student_late": "A large error counts for more.",
    "student_markup": MARKUP,
}
SUMMED = "def mean_squared_error(y, predictions):\n    return np.sum((predictions - y) ** 2)"
_RAISES = f"def mean_squared_error(y, predictions):\n    raise ValueError({MARKUP!r})"
_SCHEME = """The model answer: errors of both signs would cancel.

=== BEGIN MARK SCHEME ===
- +1: Says that errors would cancel
- +0.5: Says that $e^2$ weighs large errors more
=== END MARK SCHEME ==="""
_SHOWS = f"""from IPython.display import HTML, SVG, Javascript, Math, display
print({MARKUP!r})
display(HTML({"<table><tr><td>tabled</td></tr></table>" + MARKUP!r}), SVG({SVG!r}))
display(Javascript("window.ran=1"), Math("x^2"))
display({{"image/png": {PNG!r}}}, raw=True)"""
_PLOTS = "import matplotlib.pyplot as plt\nplt.plot([1, 4, 9]);"
_DEADLINES = f'timezone = "UTC"\npercent_per_day = 10\n[{EXAMPLE}]\ndue = "2026-03-02 12:00"\n'


def graded_class(root):
    new_course(root, built=False)
    _add_questions(root / "source" / EXAMPLE / NOTEBOOK)
    (root / "deadlines.toml").write_text(_DEADLINES)
    command(root, "build", EXAMPLE)
    released = (root / "release" / EXAMPLE / NOTEBOOK).read_bytes()

    def submit(student, files=None, time="2026-03-01 12:00:00 UTC", **answers):
        answers = (
            RIGHT
            | dict.fromkeys(QUESTIONS if student in ESSAYS else (), ESSAYS.get(student))
            | answers
        )
        hand_in(root, student, {NOTEBOOK: with_answers(released, answers)} | (files or {}), time)

    submit("student_right", {"drawn.png": base64.b64decode(PNG)}, plot=_PLOTS)
    submit("student_same1", mean_squared_error=SUMMED)
    submit("student_same2", mean_squared_error=f"{SUMMED}  # Mine.")
    submit("student_late", time="2026-03-03 13:00:00 UTC", mean_squared_error=SUMMED)
    submit("student_blank")
    files = {f"{MARKUP_NAME}.html": MARKUP.encode(), "drawing.svg": SVG.encode()}
    submit("student_markup", files, mean_squared_error=_RAISES, plot=_SHOWS)
    _save_outputs(root / "submitted" / "student_markup" / EXAMPLE / NOTEBOOK)
    cut = {f"quillfeather {MARKUP_NAME}.ipynb": b'{"cells": [{"source": "half of the work'}
    hand_in(root, "student_cut", cut, "2026-03-01 12:00:00 UTC")
    command(root, "grade", EXAMPLE, status=1)
    submit("student_ungraded")
    with gradebook(root) as book:
        book.update_or_create_student("student_cut", last_name="Quillfeather")
        book.update_or_create_student("student_markup", last_name=MARKUP_NAME)
    return root


def _add_questions(path):
    notebook = nbformat.read(path, as_version=4)
    for name in QUESTIONS:
        notebook.cells += [
            new_markdown_cell("Why square the errors $e_i$?"),
            cell(_SCHEME, name, new_markdown_cell, solution=True, points=2),
        ]
    task = {"grade": False, "task": True, "locked": True, "points": 1}
    notebook.cells += [
        new_markdown_cell("Show the errors."),
        cell("print('the model plot')", "plot", solution=True, points=1),
        cell("Keep the notebook tidy.", "tidy", new_markdown_cell, **task),
    ]
    nbformat.write(notebook, path)


def _save_outputs(path):
    """Such as no kernel would write, too."""
    notebook = json.loads(path.read_bytes())
    bundles = [
        {"text/html": [MARKUP]},
        {"image/svg+xml": SVG},
        {"application/javascript": "window.ran=1"},
        {"image/png": '" onerror="window.ran=1', "text/plain": {"odd": "\ud800"}},
        {"text/markdown": MARKUP},
    ]
    outputs = [{"output_type": "display_data", "data": bundle} for bundle in bundles]
    outputs += [{"output_type": "error", "traceback": [f"\x1b[31m{MARKUP}"]}, None, {"data": 3}]
    next(c for c in notebook["cells"] if c["cell_type"] == "code")["outputs"] = outputs
    path.write_text(json.dumps(notebook))
