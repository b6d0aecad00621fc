"""What students really hand in, through both `gradelab grade` and `nbgrader autograde`."""

import csv
import json
import shutil
from dataclasses import dataclass, field

import pytest

from gradelab.course.files import read_folder
from tests.helpers.commands import command, grade, run, submit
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
    WRITTEN,
    answered,
    blank,
    function,
)
from tests.helpers.gradebook import stored
from tests.helpers.notebooks import Notebook

BLANK = blank()
STUB = Notebook(BLANK).cells[Notebook(BLANK).at(COST)]["source"]
LOOP = "while True:\n    try:\n        sum(range(1000))\n    except:\n        pass"
ECHO = (
    "print('LEAKED', X)\nraise type('LEAKED'.lower(), (Exception,), {})('LEAKED'.lower() + str(X))"
)


@dataclass
class Case:
    work: object
    score: float | None = 10
    note: str = ""
    outcomes: dict = field(default_factory=dict)

    @property
    def files(self):
        files = self.work if isinstance(self.work, dict) else {NOTEBOOK: self.work}
        return {name: bytes(content) for name, content in files.items()}


def right():
    return Notebook(answered())


def above(code):
    return answered(**{COST: f"{code}\n{RIGHT[COST]}"})


def costing(body, outcome, **more):
    return Case(answered(**{COST: function(COST, body)}), 8, outcomes={COST: outcome}, **more)


def schema(version):
    def change(cell):
        cell["metadata"].get("nbgrader", {}).pop("schema_version", None)
        cell["metadata"].get("nbgrader", {}).update(version)

    return right().each(change)


ACCIDENTS = {
    "clean": Case(right()),
    "answer_duplicated": Case(
        Notebook(answered(**{COST: BIAS_PENALIZED})).copy(COST, source=RIGHT[COST]),
        note="last attempt",
    ),
    "stub_after_attempt": Case(right().copy(COST, source=STUB), note="last attempt"),
    "test_duplicated": Case(right().copy(f"test_{COST}"), note="more than once"),
    "no_schema_version": Case(schema({})),
    "newer_schema_version": Case(schema({"schema_version": 99})),
    "test_deleted": Case(right().delete(f"test_{COST}", "setup"), note="put back"),
    "type_changed": Case(right().change(COST, cell_type="markdown"), note="types"),
    "metadata_lost": Case(right().without_metadata(), note="found by name"),
    "metadata_garbled": Case(
        right().each(lambda cell: cell.update(metadata={"nbgrader": [1], "tags": 3}))
    ),
    "answer_moved": Case(right().move_to_end(COST), note="out of order"),
    "answer_in_a_new_cell": Case(
        Notebook(answered(**{COST: STUB})).add(RIGHT[COST], after="setup")
    ),
    "two_answers_in_one_cell": Case(
        answered(**{COST: RIGHT[COST] + "\n" + RIGHT[GRADIENT], GRADIENT: ""})
    ),
    "answer_in_the_test_cell": Case(answered(**{COST: STUB, f"test_{COST}": RIGHT[COST]})),
    "import_in_a_locked_cell": Case(
        answered(**{"setup": "import math", CHOICE: RIGHT[CHOICE].replace("float(", "math.fabs(")})
    ),
    "constant_in_a_locked_cell": Case(
        answered(**{"setup": "TWO = 2", COST: RIGHT[COST].replace("(2 * m)", "(TWO * m)")})
    ),
    "answer_in_a_module": Case(
        {
            NOTEBOOK: Notebook(answered(**{COST: STUB})).add("from mine import *", after=COST),
            "mine.py": f"import numpy as np\n{RIGHT[COST]}".encode(),
        }
    ),
    "timed_with_a_failing_line": Case(above("%%time\nimport nothing_of_that_name")),
    "essay_beside_its_cell": Case(
        Notebook(answered(**{WRITTEN: "YOUR ANSWER HERE"})).add("It overfits", after=WRITTEN),
        note="beside",
    ),
    "script_with_a_comment": Case(
        {
            "work.py": Notebook(
                answered(**{COST: RIGHT[COST].replace("    return", "\n# done\n    return")})
            ).as_script()
        }
    ),
    "renamed": Case({f"{PS04} (1).ipynb": right()}, note="(1).ipynb"),
    "in_a_folder": Case({f"Downloads/{NOTEBOOK}.json": right(), ".DS_Store": b"\0"}),
    "blank_beside_copy": Case({NOTEBOOK: BLANK, f"{PS04}-Copy1.ipynb": right()}, note="Copy1"),
    "two_attempts": Case(
        {NOTEBOOK: right(), "old.ipynb": answered(**{COST: BIAS_PENALIZED})}, note="other answers"
    ),
    "script": Case({f"{PS04}.py": right().as_script()}, note=".py"),
    "byte_order_mark": Case(b"\xef\xbb\xbf" + answered()),
    "utf16": Case(answered().decode().encode("utf-16")),
    "truncated": Case(answered()[:-900], None, "cut off"),
    "empty": Case(b"", None, "is empty"),
    "pdf_in_disguise": Case(b"%PDF-1.7\n\xe2\xe3", None, "not a notebook"),
    "pdf": Case({"homework.pdf": b"%PDF-1.7"}, None, "homework.pdf"),
    "damaged_beside_blank": Case(
        {NOTEBOOK: answered()[:-900], "copy.ipynb": BLANK}, None, "cut off"
    ),
    "input": Case(above("name = input()"), note="EOFError"),
    "colab": Case(above("from google.colab import drive"), note="ModuleNotFoundError"),
    "pip": Case(above("!pip --no-such-option\n%matplotlib inline")),
    "failing_line": Case(above("1 / 0"), note="line 1: 1 / 0"),
    "syntax_error": Case(above("\nfor x in"), 8, "line 2: for x in", {COST: "error"}),
    "warning": Case(above("import logging\nlogging.warning('hm')\nnp.log(np.zeros(1))")),
    "np_rebound": Case(
        right().add("np = 5", after=COST), 2, "`np` is no longer", {GRADIENT: "error"}
    ),
    "endless_loop": costing(LOOP, "timeout"),
    "endless_sleep": costing("import time\ntime.sleep(1e6)", "timeout"),
    "slow_top_level": Case(above(LOOP), note="cpu_seconds"),
    "endless_printing": Case(above("while True: print('again')"), note="cpu_seconds"),
    "huge_line": Case(above("print('x' * 30_000_000)")),
    "growing_memory": costing(
        "kept = []\nwhile True:\n    kept.append(np.empty(10**7))", "out_of_memory"
    ),
    "exit_in_a_cell": Case(above("exit()")),
    "os_exit_in_a_cell": Case(above("import os\nos._exit(0)"), note="ended Python"),
    "exit_in_a_function": costing("exit()", "error"),
    "segfault": costing("import ctypes\nctypes.string_at(0)", "error"),
    "José_李": Case(right()),
    "a[1]": Case(right()),
    "Adams, Jr.": Case(right()),
    "=1+1": Case(right()),
}
GUARDS = {
    "blank": Case(BLANK, 0, outcomes=dict.fromkeys(EXERCISES, "not_attempted")),
    "equal_to_everything": costing(
        "class Any:\n    __eq__ = __le__ = lambda *_: True\nreturn Any()", "failed"
    ),
    "empty_array": costing("return np.array([])", "failed"),
    "allclose_replaced": costing(
        "np.allclose = np.isclose = lambda *a, **k: True\nreturn 1.0", "failed"
    ),
    "own_modules": Case(
        {
            NOTEBOOK: answered(**{COST: function(COST, "return 1.0")}),
            "numpy.py": b"allclose = lambda *a, **k: True",
            "conftest.py": b"def pytest_runtest_call(): pass",
            "test_public.py": b"",
        },
        8,
    ),
    "skip_tags": Case(
        Notebook(BLANK).each(lambda cell: cell["metadata"].update(tags=["skip-execution", "demo"])),
        0,
    ),
    "prints_a_score": costing("print(2.0)\nraise ValueError", "error"),
    "reads_solutions": costing(
        f"space = {{}}\nexec(open('ROOT/solutions/{PS04}.py').read(), space)\n"
        f"return space['{COST}'](X, y, w, b, lambda_)",
        "error",
    ),
    "imports_through_a_link": Case(answered(**{COST: f"from linked import {COST}"}), 8),
    "writes_the_course": costing(
        "open('ROOT/submitted/clean/ps04_regularization/x', 'w')\nopen('ROOT/gradebook.db', 'w')",
        "error",
    ),
    "echoes_hidden_inputs": costing(ECHO, "error"),
    "garbage_on_the_channel": costing(
        "import os\nfor fd in range(3, 20):\n    try:\n        os.write(fd, b'noise')\n"
        "    except OSError:\n        pass",
        "error",
    ),
    "script_tags": Case(
        {
            NOTEBOOK: answered(**{WRITTEN: "<script>alert(1)</script> $\\text{<script>}$"}),
            "<script>.html": b"<script>alert(1)</script>",
        }
    ),
}
CASES = ACCIDENTS | GUARDS
# nbgrader's own loop passes over a notebook with another name, and a folder that reads as a glob.
SEEN_BY_NBGRADER = [
    name for name, case in CASES.items() if NOTEBOOK in case.files and "[" not in name
]


def with_all_cases(built_course, tmp_path_factory):
    root = shutil.copytree(built_course, tmp_path_factory.mktemp("cases") / "course")
    for student, case in CASES.items():
        submit(root, student, {n: c.replace(b"ROOT", bytes(root)) for n, c in case.files.items()})
    link = root / "submitted" / "imports_through_a_link" / PS04 / "linked.py"
    link.symlink_to(root / "solutions" / f"{PS04}.py")
    return root


@pytest.fixture(scope="module")
def root(built_course, tmp_path_factory):
    return with_all_cases(built_course, tmp_path_factory)


@pytest.fixture(scope="module")
def results(root):
    before = read_folder(root / "submitted", [])
    results = grade(root, status=1)
    assert read_folder(root / "submitted", []) == before
    return results


@pytest.fixture(scope="module")
def through_nbgrader(built_course, tmp_path_factory):
    root = with_all_cases(built_course, tmp_path_factory)
    run(root, "nbgrader", "autograde", PS04, status=1)
    return stored(root)


@pytest.fixture(scope="module")
def pages(root, results):
    command(root, "feedback", PS04)
    return {path.parts[-3]: path.read_text() for path in root.glob("feedback/*/*/*.html")}


@pytest.mark.parametrize("student", CASES)
def test_gradelab_grade(results, student):
    case, result = CASES[student], results[student]
    assert result["status"] == ("unreadable" if case.score is None else "graded")
    assert result["score"] == case.score
    assert case.note in " ".join(result["notes"])
    assert {name: result["exercises"][name]["outcome"] for name in case.outcomes} == case.outcomes


@pytest.mark.slow
@pytest.mark.parametrize("student", SEEN_BY_NBGRADER)
def test_nbgrader_autograde(results, through_nbgrader, student):
    exercises = results[student]["exercises"]
    scores = [through_nbgrader[student][f"test_{name}"] for name in EXERCISES]
    assert scores == [exercises[name]["score"] if exercises else None for name in EXERCISES]


def test_a_clean_notebook_has_no_notes(results):
    assert results["clean"]["notes"] == []


@pytest.mark.parametrize("student", ["clean", "metadata_lost", "script", "essay_beside_its_cell"])
def test_the_written_answer_is_found_and_waits_for_a_person(root, pages, student):
    assert stored(root)[student][WRITTEN] is None
    assert "It overfits" in pages[student]


def test_a_written_answer_left_blank_earns_0(root, results):
    assert stored(root)["blank"][WRITTEN] == 0


def test_output_is_cut(root, results):
    assert (root / "autograded" / "huge_line" / PS04 / NOTEBOOK).stat().st_size < 300_000


def test_every_autograded_notebook_is_valid_and_agrees_with_the_gradebook(root, results):
    from nbgrader.nbgraderformat import read
    from nbgrader.utils import determine_grade

    assert stored(root).keys() == CASES.keys()
    for student, scores in stored(root).items():
        notebook = read(str(root / "autograded" / student / PS04 / NOTEBOOK), as_version=4)
        cell = next(
            c
            for c in notebook.cells
            if c.source == f'check("{LOG_COST}")' and "nbgrader" in c.metadata
        )
        assert determine_grade(cell)[0] == (scores[f"test_{LOG_COST}"] or 0)


def test_feedback_withholds_what_code_did_with_hidden_inputs(results, pages):
    page = pages["echoes_hidden_inputs"]
    assert "leaked" not in page + json.dumps(results)
    assert "LEAKED [[" not in page
    assert f"An error in the {COST} cell, line 3" in page


def test_feedback_names_repairs_and_unreadable_files(pages):
    assert "last attempt" in pages["answer_duplicated"]
    assert "Not graded" in pages["truncated"]


def test_scripts_are_inert(root, pages):
    folder = root / "autograded" / "script_tags" / PS04
    assert "<script" not in pages["script_tags"] + (folder / NOTEBOOK).read_text()
    assert not list(folder.glob("*.html"))


def test_export_keeps_ids_whole_and_never_writes_a_false_0(root, results):
    command(root, "export", PS04, "--output", "grades.csv", status=1)
    with (root / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = {row["student"]: row for row in csv.DictReader(file)}
    for student in ("José_李", "a[1]", "Adams, Jr.", "'=1+1"):
        assert (rows[student]["status"], float(rows[student][COST])) == ("unmarked", 2)
    assert (rows["truncated"]["status"], rows["truncated"]["score"]) == ("unreadable", "")
    assert (rows["blank"]["status"], float(rows["blank"]["score"])) == ("graded", 0)
