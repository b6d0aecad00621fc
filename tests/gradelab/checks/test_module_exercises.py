"""Exercises in a `.py` file beside the notebook, from the build to the feedback."""

import contextlib
import html
import io
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile

import pytest

from gradelab.folders import write_files
from tests.helpers.commands import command, edit, grade, run
from tests.helpers.handing_in import download
from tests.helpers.kernel import Kernel
from tests.helpers.lab import FILE, LAB, Lab, checks, make_lab, scores
from tests.helpers.module_lab import (
    EXERCISES,
    LAYERS,
    LAYERS_FILE,
    LOSSES_FILE,
    layers,
    make_module_lab,
    with_relu,
    work,
)
from tests.helpers.notebooks import cell, notebook_of

ALL = dict.fromkeys(EXERCISES, 1)
ANSWER = "np.maximum(given(z), 0.0)"
OWN_STYLE = with_relu("return _positive(given(z))\n\ndef _positive(z):\n    return z * (z > 0)")
FAULTS = {
    "mistake": (with_relu("return np.abs(z)"), "relu", "That is the absolute value."),
    "error": (with_relu("return 1 / 0"), "relu", "layers.py, line 9: return 1 / 0"),
    "forbidden": (
        with_relu("return np.clip(z, 0, None)"),
        "relu",
        "layers.py, line 9: return np.clip(z, 0, None)",
    ),
    "loop": (
        with_relu("return np.array([max(x, 0) for x in z])"),
        "relu",
        "layers.py, line 9: return np.array([max(x, 0) for x in z])",
    ),
    "signature": (layers("shifted(z, by)", "shifted(z)"), "shifted", "not fit your `shifted(z)`"),
    "ignored": (layers("given(z) - by", "given(z)"), "shifted", "never uses its argument `by`"),
    "undefined": (layers("- by", "- step"), "shifted", "`step` does not exist in layers.py"),
    "renamed": (layers("def shifted", "def moved"), "shifted", "layers.py has nothing called"),
    "syntax": (layers("- by)", "- by"), "relu", "layers.py, line 12: return relu(given(z) - by *"),
    "variable": (layers("total = ", "total = [][0] + "), "total", "layers.py, line 22: total = []"),
}


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def without(files, *names):
    return {name: content for name, content in files.items() if name not in names}


def words(text):
    return " ".join(text.split())


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    made = make_module_lab(tmp_path_factory.mktemp("modules") / "course")
    made.build()
    return made


@pytest.fixture
def copy(lab, tmp_path):
    ignored = shutil.ignore_patterns("submitted", "autograded", "feedback", ".gradelab", "*.db")
    return Lab(shutil.copytree(lab.root, tmp_path / "course", ignore=ignored))


@pytest.fixture(scope="module")
def results(lab):
    right, released = work(lab), lab.root / "release" / LAB
    stubs = {name: (released / name).read_bytes() for name in (FILE, LAYERS_FILE, LOSSES_FILE)}
    students = {name: work(lab, text) for name, (text, _, _) in FAULTS.items()}
    students |= {
        "right": work(lab, OWN_STYLE),
        "blank": stubs,
        "damaged": right | {FILE: lab.notebook().change("imports", source="import lyers as")},
        "forgot": without(right, LAYERS_FILE),
        "only_modules": without(right, FILE),
        "in_a_zip": {"work.zip": zipped({f"lab/{name}": text for name, text in right.items()})},
        "two_copies": right | {LAYERS_FILE: stubs[LAYERS_FILE], "layers (1).py": layers()},
        "stray_line": work(lab, layers("def shifted", "[][0]\ndef shifted")),
        "windows": work(lab, "\ufeff" + layers().replace("\n", "\r\n")),
        "blank_relu": work(lab, with_relu("raise NotImplementedError()")),
    }
    return lab.grade(students, status=1)  # A missing notebook calls for a person.


@pytest.fixture(scope="module")
def pages(lab, results):
    """Each student's feedback, as text."""
    lab.feedback("right")
    paths = {student: lab.root / "feedback" / student / LAB / "lab.html" for student in results}
    return {s: html.unescape(re.sub(r"<[^>]+>", "", p.read_text())) for s, p in paths.items()}


@pytest.mark.parametrize(
    "student", ["right", "damaged", "in_a_zip", "two_copies", "stray_line", "windows"]
)
def test_a_right_module_earns_everything(results, student):
    assert scores(results[student]) == ALL


def test_stubs_are_not_attempted(results):
    outcomes = {each["outcome"] for each in results["blank"]["exercises"].values()}
    assert (outcomes, results["blank"]["score"]) == ({"not_attempted"}, 0)


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_named_alike_in_grading_and_at_home(lab, pages, tmp_path, fault):
    text, exercise, said = FAULTS[fault]
    assert said.replace("`", "") in pages[fault]
    assert said in lab.pytest(tmp_path, work(lab, text), "-k", exercise, status=1)


@pytest.mark.parametrize("student", ["mistake", "error", "blank_relu"])
def test_one_wrong_function_costs_once(results, student):
    earned = scores(results[student])
    assert earned.pop("relu") < 1
    assert earned == without(ALL, "relu")


@pytest.mark.parametrize("student", ["forgot", "syntax"])
def test_a_lost_module_costs_only_its_own_exercises(results, student):
    assert scores(results[student]) == dict.fromkeys(ALL, 0) | {"hinge": 1, "network": 1}


def test_a_line_that_fails_on_import_is_noted(results):
    [note] = results["stray_line"]["notes"]
    assert "layers.py, line 11: [][0]" in note


def test_what_was_not_handed_in_is_noted(results):
    assert "layers.py was not handed in." in results["forgot"]["notes"]
    assert f"{FILE} was not handed in." in results["only_modules"]["notes"]
    assert scores(results["only_modules"]) == ALL | {"network": 0}


def test_the_marker_and_the_student_see_the_students_module(lab, pages):
    notebook = json.loads((lab.root / "autograded" / "right" / LAB / FILE).read_text())
    assert OWN_STYLE in ["".join(each["source"]) for each in notebook["cells"]]
    page = pages["right"]
    assert page.count("return z * (z > 0)") == 1
    assert "return relu(given(z) - by) * 2.5" in page


def test_the_instructors_copy_reaches_nobody(lab, pages):
    command(lab.root, "bundle", LAB)
    folders = [f"release/{LAB}", "autograded/forgot", "autograded/blank", "feedback/forgot"]
    files = [path for name in folders for path in (lab.root / name).rglob("*") if path.is_file()]
    contents = [re.sub(rb"<[^>]+>", b"", path.read_bytes()) for path in files]
    with zipfile.ZipFile(lab.root / "bundles" / f"{LAB}.zip") as bundle:
        contents += map(bundle.read, bundle.namelist())
        assert b"lab.ipynb and layers.py and nn/losses.py" in bundle.read(f"{LAB}/README.txt")
    assert not [content for content in contents if ANSWER.encode() in content]


def test_either_changed_module_is_graded_again(copy):
    copy.build()
    assert scores(copy.grade({"ann": work(copy)})["ann"]) == ALL
    edit(copy.root / "submitted" / "ann" / LAB / LAYERS_FILE, "* 2.5", "* 4.5")
    assert scores(grade(copy.root, assignment=LAB)["ann"])["shifted"] == 0
    edit(copy.root / "source" / LAB / LAYERS_FILE, "* 2.5", "* 4.5")
    assert scores(grade(copy.root, assignment=LAB)["ann"]) == ALL


def test_canvas_renames_and_flattens_the_modules(copy):
    copy.build()
    files = work(copy)
    uploads = {
        "doeann_7_11_lab-1.ipynb": files[FILE],
        "doeann_7_12_layers-1.py": files[LAYERS_FILE],
        "doeann_7_13_losses-2.py": files[LOSSES_FILE],
    }
    command(copy.root, "collect", LAB, download(copy.root, uploads))
    [result] = grade(copy.root, assignment=LAB).values()
    assert scores(result) == ALL
    assert "Graded layers-1.py as layers.py." in result["notes"]


def test_gradescope(lab, tmp_path):
    command(lab.root, "bundle", LAB, "--gradescope")
    with zipfile.ZipFile(lab.root / "bundles" / f"{LAB}-gradescope.zip") as bundle:
        bundle.extractall(tmp_path / "source")
    (tmp_path / "venv").symlink_to(sys.prefix)
    write_files(tmp_path / "submission", work(lab, layers("* 2.5", "* 7")))
    subprocess.run(["bash", tmp_path / "source" / "run_autograder"], check=True)
    tests = json.loads((tmp_path / "results" / "results.json").read_text())["tests"]
    assert {test["name"]: test["score"] for test in tests} == ALL | {"shifted": 0}


@pytest.mark.slow
def test_pytest_and_validate(lab, tmp_path):
    assert lab.pytest(tmp_path, {}, status=1).count("not started") == len(ALL)
    assert "6 of 6 exercises done" in lab.pytest(tmp_path, work(lab, OWN_STYLE), status=0)
    assert "Success" in run(tmp_path, "nbgrader", "validate", FILE).stdout
    (tmp_path / LAYERS_FILE).write_text(FAULTS["error"][0])
    assert FAULTS["error"][2] in words(run(tmp_path, "nbgrader", "validate", FILE).stdout)
    (tmp_path / LAYERS_FILE).unlink()
    assert "There is no layers.py" in run(tmp_path, "pytest", status=1).stdout


def test_the_check_cell_follows_the_saved_module(lab, tmp_path, monkeypatch):
    def save(text):
        """All in one second."""
        (tmp_path / LAYERS_FILE).write_text(text)
        os.utime(tmp_path / LAYERS_FILE, (1e9, 1e9))

    def check(name):
        return words(kernel.run(f'check("{name}")'))

    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    lab.home(tmp_path, without(work(lab), LAYERS_FILE))
    with contextlib.closing(Kernel(tmp_path)) as kernel:
        kernel.run("import layers as L\nfrom layers import relu as r, total\nimport nn.losses")
        kernel.run("table = {'relu': r}\n" + lab.right["network"])
        assert check("relu") == "relu not started"
        assert "once you have finished relu" in kernel.run("%%needs relu\nprint(r([-1, 2]))")
        assert "This uses `relu`" in check("network")
        save(layers("np.maximum", "np.minimum"))
        assert "not yet" in check("relu")
        save(layers())
        assert kernel.run("%%needs relu\nprint(r([-1, 2]))") == "[0. 2.]"
        assert kernel.run("r is L.relu is nn.losses.relu is table['relu'], total") == "(True, 6.0)"
        for text, exercise, said in FAULTS.values():
            save(text)
            assert said in check(exercise)
        save(OWN_STYLE)
        for name in EXERCISES:
            state = "answer recorded" if name == "total" else "done"  # Its value is hidden.
            assert check(name).startswith(f"{name} {state}")


def test_verify_proves_and_mutates_the_modules(copy):
    assert "3 mistakes" in command(copy.root, "verify", LAB).stdout
    edit(copy.root / "source" / LAB / LOSSES_FILE, "1 - margins", "1 - margins + 0")
    survivors = command(copy.root, "verify", LAB, "--mutate", "--seeds", "1", status=1).stdout
    assert "hinge: 1 - margins + 0 -> 1 - margins - 0" in survivors
    assert "relu: " not in survivors


def test_the_worked_folder_has_the_answers(copy):
    command(copy.root, "build", LAB, "--solutions")
    assert (copy.root / "worked" / LAB / LAYERS_FILE).read_text() == layers()
    assert "[0. 2.]" in (copy.root / "worked" / LAB / FILE).read_text()


@pytest.mark.slow
def test_the_demo_hands_in_modules_through_the_exchange(copy, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    command(copy.root, "demo", LAB)
    [root] = tmp_path.glob("gradelab-demo-*/course")
    results = grade(root, assignment=LAB)
    assert [scores(r) for student, r in results.items() if "right" in student] == [ALL] * 11
    mistakes = {each["mistake"] for r in results.values() for each in r["exercises"].values()}
    assert mistakes == {None, "absolute", "adds_the_shift", "Linear"}


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("notes.txt", f"return {ANSWER}", "notes.txt holds the answer to relu"),
        ("spare.py", "### BEGIN SOLUTION\nx = 1\n### END SOLUTION\n", "spare.py holds the marker"),
        ("backup.py", LAYERS, "backup.py and layers.py both define relu"),
        (LAYERS_FILE, LAYERS.replace("(z):", "(z)"), "layers.py, line 7: expected ':'"),
        (LAYERS_FILE, re.sub(r" +###.*\n", "", LAYERS, count=2), "relu in layers.py needs ###"),
        (LAYERS_FILE, LAYERS.replace("    ### END SOLUTION\n", "", 1), "layers.py"),
        (LAYERS_FILE, f"import absent\n{LAYERS}", "layers.py does not load"),
    ],
    ids=["leak", "no exercise", "twice", "syntax", "no markers", "unpaired", "import"],
)
def test_the_build_refuses(copy, name, text, said):
    (copy.root / "source" / LAB / name).write_text(text)
    assert said in words(copy.build(status=1))


def test_a_module_needs_neither_solutions_nor_an_import(tmp_path):
    module = "class Box:\n    ### BEGIN SOLUTION\n    size = 3\n    ### END SOLUTION\n\n"
    module += "### BEGIN SOLUTION\ndef _third(x):\n    return x / Box.size\n### END SOLUTION\n\n"
    module += "def third(x):\n    ### BEGIN SOLUTION\n    return _third(x)\n    ### END SOLUTION\n"
    notebook = notebook_of(
        cell("from gradelab.student import check", "setup", locked=True),
        cell('check("third")', "test_third", points=1, locked=True),
    )
    files = {f"source/{LAB}/{FILE}": notebook.decode(), f"source/{LAB}/tools.py": module}
    cases = checks("third", *["rng.normal()"] * 3)
    lab = make_lab(tmp_path / "course", "", cases, cases, files=files)
    (lab.root / "solutions" / f"{LAB}.py").unlink()
    lab.build()
    command(lab.root, "verify", LAB, "--mutate")
    stub = (lab.root / "release" / LAB / "tools.py").read_text()
    assert "_third" not in stub
    own = stub.replace("raise NotImplementedError()", "return x / 3")
    assert lab.grade({"ann": {FILE: lab.notebook(), "tools.py": own}})["ann"]["score"] == 1


def test_two_notebooks_share_a_module_and_its_follow_through(tmp_path):
    def notebook(name):
        setup = cell("from gradelab.student import check", "setup", locked=True)
        return notebook_of(setup, cell(f'check("{name}")', f"test_{name}", points=1, locked=True))

    vectors = ["rng.normal(size=9)"] * 3
    cases = checks("relu", *vectors) + checks("shifted", *(f"{each}, 0.4" for each in vectors))
    sources = {FILE: notebook("relu").decode(), "more.ipynb": notebook("shifted").decode()}
    files = {f"source/{LAB}/{n}": text for n, text in (sources | {LAYERS_FILE: LAYERS}).items()}
    lab = make_lab(tmp_path, "", cases, cases, files=files)
    lab.build()
    own = {name: (lab.root / "release" / LAB / name).read_bytes() for name in sources}
    results = lab.grade({"ann": own | {LAYERS_FILE: with_relu("return z + 9")}})
    assert scores(results["ann"]) == {"relu": 0, "shifted": 1}

    source = lab.root / "source" / LAB
    (source / LAYERS_FILE).rename(source / "statistics.py")
    assert "Rename statistics.py" in lab.build(status=1)
