"""What a student adds to a demo cell counts as it does in Jupyter; experiments stay out."""

import pytest

from gradelab.authoring.scaffold import EXAMPLE
from tests.helpers.commands import grade
from tests.helpers.notebooks import Notebook
from tests.helpers.starter_course import NOTEBOOK, hand_in, new_course, solved

# Were it run, it would leave a note.
EXPERIMENT = "result = 1 / 0\nprint(result)\nnp.save('out', result)\nfor v in result: pass"
ADDED = {
    "constant": ("HALF = 0.5", "HALF"),
    "lambda": ("half = lambda: 0.5", "half()"),
    "definition_and_its_constant": ("def half():\n    return HALF\nHALF = 0.5", "half()"),
    "chain": ("ONE, TWO = 1, 2\nHALF: float = ONE\nHALF /= TWO", "HALF"),
    "filled_in": (
        "table, rows = {}, []\ntable[0] = 0.5\nfor k in table:\n    rows.append(table[k])",
        "rows[0]",
    ),
    "guarded_import": (
        "try:\n    from math import fabs\nexcept ImportError:\n    pass",
        "fabs(.5)",
    ),
    "from_the_demos_data": ("HALF = 2 / len(heights)", "HALF"),
    "walrus": ("if (HALF := 0.5) > 1:\n    pass", "HALF"),
    "local_of_the_same_name": ("HALF = 0.5", "[result for result in [HALF]][0]"),
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    root = new_course(tmp_path_factory.mktemp("demos") / "course")
    for student, (added, half) in ADDED.items():
        answer = f"def typical_error(y, p):\n    return mean_squared_error(y, p) ** {half}"
        notebook = Notebook(solved(root, typical_error=answer))
        given = "".join(notebook.cells[notebook.at("demo_1")]["source"])
        notebook.change("demo_1", source=f"{given}\n{added}\n{EXPERIMENT}")
        hand_in(root, student, {NOTEBOOK: bytes(notebook)})
    return grade(root, assignment=EXAMPLE)


@pytest.mark.parametrize("student", ADDED)
def test_what_an_answer_needs_is_kept_and_nothing_else_runs(results, student):
    assert results[student]["score"] == 3
    assert "ZeroDivisionError" not in " ".join(results[student]["notes"])
