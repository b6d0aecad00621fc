"""An existing nbgrader course, graded by stock nbgrader and by gradelab."""

import json
import shutil

import pytest

from gradelab.demo.classroom import with_answers
from tests.helpers.commands import command, edit, grade, run, submit
from tests.helpers.gradebook import query, stored
from tests.helpers.notebooks import Notebook
from tests.helpers.plain_course import RIGHT, write_plain_course

pytestmark = pytest.mark.slow

WRONG = {
    "squares": "def squares(n):\n    return [i**2 for i in range(1, n + 1)] if n < 3 else [0]",
    "total": "total = 5",
    "mean": "def mean(values):\n    return 0",
}


def work(root, answers, **files):
    released = root / "release" / "ps1"
    names = ("first.ipynb", "second.ipynb")
    return {name: with_answers((released / name).read_bytes(), answers) for name in names} | files


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    root = write_plain_course(tmp_path_factory.mktemp("plain") / "course")
    run(root, "nbgrader", "generate_assignment", "ps1")
    query(root, "UPDATE assignment SET duedate = '2027-02-01 00:00:00.000000'")
    return root


@pytest.fixture(scope="module")
def both(released, tmp_path_factory):
    stock = shutil.copytree(released, tmp_path_factory.mktemp("stock") / "course")
    done = {"mine.py": b"DONE = True"}
    submit(stock, "right", work(stock, RIGHT, **done), "ps1")
    submit(stock, "wrong", work(stock, WRONG, **{"given.py": b"TOTAL = 5"}), "ps1")
    late = work(stock, RIGHT, **done, **{"timestamp.txt": b"2027-02-02 10:00:00 UTC"})
    submit(stock, "late_half", {name: late[name] for name in late if name != "first.ipynb"}, "ps1")
    relying = {
        "squares": "def squares(n):\n    return table(n)",
        "total": "total = 6\n" + RIGHT["squares"].replace("squares", "table"),
    }
    rearranged = work(stock, RIGHT | relying, **done)
    first = Notebook(rearranged["first.ipynb"])
    first.cells.insert(2, first.cells.pop(first.at("total")))
    submit(stock, "rearranged", rearranged | {"first.ipynb": bytes(first)}, "ps1")
    submit(stock, "blank", work(stock, {}), "ps1")
    ours = shutil.copytree(stock, tmp_path_factory.mktemp("ours") / "course")
    run(stock, "nbgrader", "autograde", "ps1")
    grade(ours, assignment="ps1", status=1)
    return stock, ours


def test_the_gradebooks_agree(both):
    stock, ours = both
    assert stored(ours)["wrong"] | {"tidy": 0} == {
        **dict.fromkeys(("test_squares", "test_total", "test_mean", "test_mine", "why", "tidy"), 0),
        "test_partial": 1,
        "test_shared": 0.5,
    }
    for column in ("auto_score", "needs_manual_grade", "late_submission_penalty", "timestamp"):
        assert stored(ours, column) == stored(stock, column)
    cells = "SELECT name, source, checksum, locked FROM source_cell ORDER BY name"
    assert query(ours, cells) == query(stock, cells)


def test_outputs_and_figures_are_kept(both):
    def outputs(root):
        cells = json.loads((root / "autograded" / "right" / "ps1" / "first.ipynb").read_text())[
            "cells"
        ]
        found = next(cell for cell in cells if "plt.plot" in "".join(cell["source"]))["outputs"]
        text = "".join("".join(output.get("text", "")) for output in found)
        return text.split(), ["image/png" in output["data"] for output in found if "data" in output]

    assert outputs(both[1]) == outputs(both[0]) == (["plotted", "1", "2", "3"], [True])


def test_feedback_shows_no_hidden_test_or_mark_scheme(both):
    command(both[1], "feedback", "ps1")
    page = (both[1] / "feedback" / "wrong" / "ps1" / "first.html").read_text()
    assert "AssertionError" in page
    assert "Be tidy" in page
    assert "HIDDEN" not in page


def test_stocks_faults_are_not_copied(released, tmp_path):
    root = shutil.copytree(released, tmp_path / "course")
    edit(root / "nbgrader_config.py", "timeout = 8", "timeout = 1")
    done = {"mine.py": b"DONE = True"}
    noisy = "import logging, warnings\n" + RIGHT["mean"].replace(
        "return", "logging.error('x'); warnings.warn('x'); return"
    )
    damage = {
        "warning": (RIGHT | {"mean": noisy}, lambda notebook: notebook, 9),
        "colab": (RIGHT, Notebook.without_metadata, 9),
        "duplicated": (RIGHT, lambda notebook: notebook.copy("squares").copy("test_total"), 9),
        "moved": (RIGHT, lambda notebook: notebook.move_to_end("squares").delete("test_total"), 9),
        "crash": (RIGHT | {"total": "import os\nos._exit(1)"}, lambda notebook: notebook, 8),
        "loop": (
            RIGHT | {"mean": "def mean(v):\n    while True: pass"},
            lambda notebook: notebook,
            6,
        ),
        "skipped": (
            WRONG,
            lambda n: n.each(lambda c: c["metadata"].update(tags=["skip-execution"])),
            2,
        ),
    }
    for student, (answers, change, _) in damage.items():
        files = work(root, answers, **done)
        submit(
            root,
            student,
            files | {"first.ipynb": bytes(change(Notebook(files["first.ipynb"])))},
            "ps1",
        )
    results = grade(root, assignment="ps1")
    assert {s: results[s]["score"] for s in damage} == {
        s: case[2] + 0.5 for s, case in damage.items()
    }


def test_another_language_is_refused(released, tmp_path):
    root = shutil.copytree(released, tmp_path / "course")
    submit(root, "s1", work(root, RIGHT), "ps1")
    edit(root / "source" / "ps1" / "second.ipynb", '"language": "python"', '"language": "R"')
    assert "grades only Python" in command(root, "grade", "ps1", status=1).stderr
