"""The student's side: pytest, the cells in a real kernel, Validate, and the zip."""

import json
import shutil
import subprocess
import zipfile

import nbformat
import pytest
from nbclient import NotebookClient

from tests.helpers.commands import command, edit, run
from tests.helpers.environments import bare_environment
from tests.helpers.frozen_course import (
    BIAS_PENALIZED,
    CHOICE,
    COST,
    EXERCISES,
    GRADIENT,
    LOG_COST,
    NOTEBOOK,
    PS04,
    RIGHT,
    answered,
    copy_of_ps04,
    function,
)
from tests.helpers.notebooks import Notebook

WRONG = answered(**{COST: BIAS_PENALIZED})
LEFTOVER = answered(
    **{COST: RIGHT[COST].replace("m = X.shape[0]", "m = len(X) + 0 * len(x_train)")}
)


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    root = copy_of_ps04(tmp_path_factory.mktemp("default_limits") / "course", settings="")
    command(root, "build", PS04)
    return root / "release" / PS04


@pytest.fixture
def folder(released, tmp_path):
    return shutil.copytree(released, tmp_path / PS04)


def self_check(folder, notebook=None, *options, status=1):
    if notebook:
        (folder / NOTEBOOK).write_bytes(bytes(notebook))
    done = run(folder, "pytest", *options, status=status)
    assert "Traceback" not in done.stdout + done.stderr
    return " ".join((done.stdout + done.stderr).split())


def test_blank_is_one_screen(folder):
    output = run(folder, "pytest", status=1).stdout
    assert output.count("not started") == 5
    assert "19 hidden checks" in output
    assert len(output.splitlines()) < 12


def test_right_passes_also_from_the_folder_above(folder):
    assert "5 of 5 exercises done" in self_check(folder, answered(), status=0)
    run(folder.parent, "pytest", PS04)


def test_the_first_problem_is_explained(folder):
    both = answered(**{COST: BIAS_PENALIZED, CHOICE: RIGHT[CHOICE].replace(".max()", "[0]")})
    output = self_check(folder, both)
    assert f"{COST} not yet (1 of 2 checks)" in output
    assert "called with X (5, 3), y (5,), w (3,), b=" in output
    assert all(word in output for word in ("returned", "expected", "also penalises b"))
    assert "In a tie" not in output
    assert "In a tie" in self_check(folder, None, "-v")


def test_pytests_options(folder):
    assert "1 failed, 1 passed" in self_check(folder, WRONG, "-x")
    assert "1 failed, 9 passed" in self_check(folder)
    assert "Only some checks ran. Plain `pytest` runs them all. 1 failed" in self_check(
        folder, None, "--lf"
    )
    assert "2 passed, 8 deselected" in self_check(folder, None, "-k", GRADIENT, status=0)
    assert "4 passed" in self_check(folder, None, "-k", "logistic_reg", status=0)


def test_an_error_shows_the_students_line_only(folder):
    output = self_check(folder, answered(**{COST: function(COST, "m = 1\nreturn np.dot(w, X)")}))
    assert f"in the {COST} cell, line 3: return np.dot(w, X)" in output
    assert "ValueError" in output
    assert "gradelab/" not in output


def test_an_endless_loop_and_a_crash_are_named(folder):
    edit(folder / "checks.json", '"cpu_seconds": 10', '"cpu_seconds": 2')
    broken = {
        COST: function(COST, "while True: pass"),
        LOG_COST: function(LOG_COST, "import os; os._exit(1)"),
    }
    output = self_check(folder, answered(**broken), "-v")
    assert all(
        words in output for words in ("endless loop", "ended Python", "3 of 5 exercises done")
    )


def test_a_leftover_global_is_caught(folder):
    assert "`x_train` does not exist" in self_check(folder, LEFTOVER)


def test_a_damaged_folder_gets_one_message(folder):
    assert "cut off" in self_check(folder, answered()[:500])
    (folder / "checks.json").unlink()
    assert "Copy it again" in self_check(folder)


def outputs_in_a_kernel(folder, notebook):
    notebook = nbformat.reads(bytes(notebook).decode(), as_version=4)
    NotebookClient(notebook, resources={"metadata": {"path": str(folder)}}).execute()
    return {
        cell.metadata.nbgrader.grade_id: cell.outputs
        for cell in notebook.cells
        if "outputs" in cell
    }


def test_cells_check_the_live_functions(folder):
    stub = Notebook((folder / NOTEBOOK).read_bytes())
    changes = {
        COST: BIAS_PENALIZED,
        GRADIENT: function(GRADIENT, "return 1 / 0"),
        CHOICE: "".join(stub.cells[stub.at(CHOICE)]["source"]),
    }
    outputs = outputs_in_a_kernel(
        folder,
        Notebook(answered(**changes)).change(
            "demo_6", source="%%needs compute_cost_logistic_reg\nprint('ran')"
        ),
    )
    panel = outputs[f"test_{COST}"][0].data
    assert " ".join(panel["text/plain"].split()) in self_check(folder, WRONG)
    assert "also penalises b" in panel["text/html"]
    assert "line 2: return 1 / 0" in outputs[f"test_{GRADIENT}"][0].data["text/html"]
    assert outputs["demo_6"][0].text == "ran\n"
    assert outputs["demo_7"][0].text == f"This cell will run once you have finished {CHOICE}.\n"
    assert "2 of 5 exercises done" in list(outputs.values())[-1][0].data["text/plain"]


@pytest.mark.slow
def test_validate_tells_the_truth(folder):
    (folder / "right").mkdir()
    for name in ("checks.json", "test_public.py"):
        shutil.copy(folder / name, folder / "right")
    (folder / "right" / NOTEBOOK).write_bytes(answered())
    (folder / NOTEBOOK).write_bytes(LEFTOVER)
    output = run(folder, "nbgrader", "validate", NOTEBOOK, f"right/{NOTEBOOK}").stdout
    failure, _, after = output.partition("Success!")
    assert "ON 1 CELL" in failure
    assert "leftover global" in " ".join(failure.split())
    assert "Traceback" not in failure
    assert "passes all the tests" in after


def test_the_bundle_works_without_gradelab_fork_or_signals(course, tmp_path):
    command(course, "bundle", PS04)
    with zipfile.ZipFile(course / "bundles" / f"{PS04}.zip") as bundle:
        bundle.extractall(tmp_path)
        assert not any(b"errors @ errors" in bundle.read(name) for name in bundle.namelist())
    folder = tmp_path / PS04
    assert {"numpy", "matplotlib", "scikit-learn"} <= set(
        (folder / "requirements.txt").read_text().split()
    )
    python = bare_environment(tmp_path / "bare", ["numpy", "pytest", "ipython"])
    next(tmp_path.glob("bare/lib/*/site-packages")).joinpath("no_unix.pth").write_text(
        "import os, signal; del os.fork, os.killpg, os.register_at_fork, signal.setitimer\n"
    )
    assert subprocess.run(
        [python, "-c", "import gradelab"], cwd=tmp_path, capture_output=True
    ).returncode
    (folder / NOTEBOOK).write_bytes(WRONG)
    done = subprocess.run(
        [python, "-P", "-m", "pytest"], cwd=folder, capture_output=True, text=True
    )
    assert done.returncode == 1
    assert "also penalises b" in done.stdout

    cells = [
        c
        for c in json.loads(WRONG)["cells"]
        if c["cell_type"] == "code" and "tags" not in c["metadata"]
    ]
    script = "".join(
        f"get_ipython().run_cell({''.join(cell['source'])!r}, True)\n" for cell in cells
    )
    done = subprocess.run(
        [python, "-m", "IPython", "-c", script], cwd=folder, capture_output=True, text=True
    )
    assert "also penalises b" in done.stdout
    assert done.stdout.count("   done") == len(EXERCISES) - 1
