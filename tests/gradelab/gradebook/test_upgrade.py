"""A course that gradelab 0.1 really graded, and files that a later gradelab wrote."""

import json
import shutil
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest

from gradelab import __version__
from gradelab.authoring.scaffold import EXAMPLE
from tests.helpers.commands import command, configure, edit, grade, run
from tests.helpers.starter_course import NOTEBOOK, exported, read_export, solved
from tests.helpers.watching import files_in, imported_by

PLAIN = "ps1"
STATUS = {EXAMPLE: 1, PLAIN: 0}
CHECKS = f"tests/assignments/{EXAMPLE}"


@pytest.fixture
def root(tmp_path):
    with tarfile.open(Path(__file__).with_name("term_of_0_1.tar.gz")) as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path / "course"


def scores(root, name, status=None):
    command(root, "export", name, status=STATUS[name] if status is None else status)
    return read_export(root / f"grades-{name}.csv")


@pytest.mark.parametrize("name", STATUS)
def test_it_exports_the_same_with_no_regrade_and_then_with_one(root, name):
    before, old = files_in(root, ".gradelab", "gradebook.db"), root / f"{name}_by_0_1.csv"
    assert "nbgrader" not in imported_by(root, "gradelab", "export", name, status=STATUS[name])
    assert (root / f"grades-{name}.csv").read_bytes() == old.read_bytes()
    command(root, "report", name)
    command(root, "feedback", name, "--no-release")
    page = "".join(path.read_text() for path in root.glob(f"feedback/wrong/{name}/*.html"))
    assert "Well put." in page
    assert {EXAMPLE: "What turns a sum into a mean?", PLAIN: "Because squares grow."}[name] in page
    after, cache = files_in(root, ".gradelab", "gradebook.db"), root / ".gradelab" / name
    changed = {path for path in before | after if before.get(path) != after.get(path)}
    pages = {cache, cache / "pages.json"}
    assert changed == {EXAMPLE: {*pages, cache / "closer_look.json"}, PLAIN: pages}[name]

    said = command(root, "grade", name, status=STATUS[name]).stdout
    assert f"gradelab {__version__} grades again what version 0.1.0 graded" in said
    assert "0 unchanged, 0 scores moved" in said
    assert scores(root, name) == read_export(old)
    assert "0 graded" in command(root, "grade", name, status=STATUS[name]).stdout


def test_nbgrader_exports_the_same(root):
    run(root, "nbgrader", "export")
    rows = (root / "grades.csv").read_text().replace('"', "").splitlines()
    late = next(row.split(",") for row in rows if row.startswith(EXAMPLE) and ",late," in row)
    assert float(late[-2]) == read_export(root / f"{EXAMPLE}_by_0_1.csv")["late"][1] == 3.375


def test_a_score_that_the_new_version_moves_is_listed(root):
    edit(root / ".gradelab" / EXAMPLE / "results" / "late.json", '"score": 2.0', '"score": 1.0')
    before = exported(root, status=1)["late"]
    said = command(root, "grade", EXAMPLE, status=1).stdout
    assert "late: 2 -> 3 (the version changed) mean_squared_error" in said
    assert (before, exported(root, status=1)["late"]) == (("graded", 2.475), ("graded", 3.375))


def test_rewording_and_building_make_nothing_stale(root):
    edit(root / "source" / EXAMPLE / NOTEBOOK, "How wrong is a prediction?", "Errors")
    edit(root / "source" / PLAIN / "first.ipynb", "Be tidy.", "Be neat.")
    for name in STATUS:
        command(root, "build", name)
        assert scores(root, name) == read_export(root / f"{name}_by_0_1.csv")
    edit(root / CHECKS / "mistakes.py", "What turns a sum into a mean?", "Divide.")
    assert scores(root, EXAMPLE) == read_export(root / f"{EXAMPLE}_by_0_1.csv")


@pytest.mark.parametrize("was_read", [False, True])
@pytest.mark.parametrize(
    ("name", "file", "old", "new"),
    [
        (EXAMPLE, f"{CHECKS}/test_hidden.py", "[3, 20]", "[3, 21]"),
        (EXAMPLE, f"solutions/{EXAMPLE}.py", "** 2", "** 4"),
        (EXAMPLE, f"source/{EXAMPLE}/{NOTEBOOK}", '"points": 2', '"points": 3'),
        (EXAMPLE, "nbgrader_config.py", "1500", "1400"),
        (PLAIN, f"source/{PLAIN}/first.ipynb", "[1, 4, 9, 16]", "[1, 4, 9, 15]"),
        (PLAIN, f"source/{PLAIN}/data.txt", "3", "4"),
    ],
)
def test_a_real_change_is_stale(root, was_read, name, file, old, new):
    if was_read:
        scores(root, name)
    edit(root / file, old, new)
    assert scores(root, name, status=1)["late"] == ("stale", None)


@pytest.mark.slow
def test_its_release_and_its_bundle_are_checked_at_home_and_graded(root, tmp_path):
    released = shutil.copytree(root / "release" / EXAMPLE, tmp_path / "released")
    assert json.loads((released / "checks.json").read_bytes())["format"] == 1
    shutil.unpack_archive(root / "bundles" / f"{EXAMPLE}.zip", tmp_path / "bundle")
    assert "passed" not in run(released, "pytest", status=1).stdout.splitlines()[-1]
    for student, folder in (("released", released), ("bundle", tmp_path / "bundle" / EXAMPLE)):
        (folder / NOTEBOOK).write_bytes(solved(root, why_square="They would cancel."))
        run(folder, "pytest")
        shutil.copytree(folder, root / "submitted" / student / EXAMPLE)
    # This runs the notebook's check cells in a real kernel.
    assert "Success!" in run(released, "nbgrader", "validate", NOTEBOOK).stdout
    found = grade(root, "--student=released", "--student=bundle", assignment=EXAMPLE)
    assert [each["score"] for each in found.values()] == [3, 3]


def make_newer(path):
    """With nothing that today's gradelab could read."""
    path.write_text(text := json.dumps({"format": 99, "data": "other", "kit": "other"}))
    return text


def test_each_newer_file_of_the_course_is_refused_and_left(root):
    command(root, "attempts", EXAMPLE, "late", "--latest")
    command(root, "grade", EXAMPLE, status=1)
    readers = {
        f".gradelab/{EXAMPLE}/results/late.json": ["export", "grade", "grade --force"],
        f".gradelab/{EXAMPLE}/answers/late.json": ["feedback"],
        f".gradelab/{EXAMPLE}/generated.json": ["export", "grade", "build"],
        f".gradelab/{EXAMPLE}/sync.json": ["grade"],
        f"gradelab-records/attempts/{EXAMPLE}/late/1/attempt.json": ["export", "grade"],
        f"gradelab-records/attempts/{EXAMPLE}/late/standing.json": ["export", "attempts"],
    }
    for name, commands in readers.items():
        sound, newer = (root / name).read_text(), make_newer(root / name)
        for words in commands:
            [line] = command(root, *words.split(), EXAMPLE, status=1).stderr.splitlines()
            assert f"{name} was written by a newer gradelab" in line
            assert (root / name).read_text() == newer
        (root / name).write_text(sound)


def test_a_newer_recording_is_refused_and_left(root):
    folder = root / "release" / EXAMPLE
    newer = make_newer(folder / "checks.json")
    done = run(folder, "pytest", status=None)
    assert done.returncode
    assert "needs a newer gradelab" in done.stdout + done.stderr
    assert "Traceback" not in done.stdout + done.stderr
    [line] = command(root, "build", EXAMPLE, status=1).stderr.splitlines()
    assert "newer gradelab" in line
    assert (folder / "checks.json").read_text() == newer


def test_a_newer_kit_is_refused(root, tmp_path):
    configure(root, "c.Gradelab.files = 1e3")
    command(root, "bundle", EXAMPLE, "--gradescope", "--output", tmp_path / "kit.zip")
    with zipfile.ZipFile(tmp_path / "kit.zip") as bundle:
        bundle.extractall(tmp_path / "source")
    assert "msgspec==" in (tmp_path / "source" / "requirements.txt").read_text()
    shutil.copytree(root / "submitted" / "late" / EXAMPLE, tmp_path / "submission")
    autograder = [sys.executable, "-m", "gradelab.platforms.gradescope", tmp_path]
    subprocess.run(autograder, check=True)
    assert json.loads((tmp_path / "results" / "results.json").read_text())["score"] == 3
    shutil.rmtree(tmp_path / "results")
    make_newer(tmp_path / "source" / "kit.json")
    done = subprocess.run(autograder, capture_output=True, text=True)
    [line] = done.stderr.splitlines()
    assert "kit.json was written by a newer gradelab" in line
    assert done.returncode == 1
    assert "NOT GRADED" in (tmp_path / "results" / "results.json").read_text()
