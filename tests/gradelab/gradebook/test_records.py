"""Stored files that are deleted, damaged, or were written by gradelab 0.1."""

import json
import resource
import shutil
import subprocess
import tarfile
from pathlib import Path

import pytest

from gradelab.authoring.scaffold import EXAMPLE
from tests.helpers.commands import BIN, command, run
from tests.helpers.gradebook import mark_by_hand
from tests.helpers.handing_in import collect, kept_bytes, listing, set_deadline, submitted, work
from tests.helpers.starter_course import ESSAY, NOTEBOOK, exported, read_export

STANDING = {"canvas_1": ("graded", 3.5), "canvas_2": ("undated", None)}
DAMAGE = {
    "cut": lambda text: text[: len(text) // 2],
    "empty": lambda text: "",
    "a list": lambda text: "[]",
    "a list as data": lambda text: json.dumps({"format": 1, "data": [7, 8, 9]}),
    "an unknown key": lambda text: text.replace('"data": {', '"data": {"new": 1, '),
}


@pytest.fixture
def marked_class(root):
    set_deadline(root, "2027-01-01")
    collect(
        root, {f"ada_1_5_{NOTEBOOK}": work(root, "Mine."), f"bo_LATE_2_6_{NOTEBOOK}": work(root)}
    )
    command(root, "grade", EXAMPLE, status=1)
    mark_by_hand(root, "canvas_1", ESSAY, 0.5)
    assert exported(root, status=1) == STANDING
    return root


@pytest.fixture
def old_course(tmp_path):
    with tarfile.open(Path(__file__).with_name("course_of_0_1.tar.gz")) as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path / "course"


@pytest.mark.slow
def test_deleting_the_caches_loses_nothing(marked_class):
    root = marked_class
    shutil.rmtree(root / ".gradelab")
    assert "gradelab grade" in command(root, "export", EXAMPLE, status=1).stderr
    run(root, "nbgrader", "export")
    assert '"canvas_2","bo","","","","","",4' in (root / "grades.csv").read_text()
    command(root, "grade", EXAMPLE, status=1)
    assert exported(root, status=1) == STANDING


def test_deleting_the_records_does_not_forgive_lateness(marked_class):
    root = marked_class
    shutil.rmtree(root / "gradelab-records")
    assert "and with it who was late" in command(root, "export", EXAMPLE, status=1).stderr
    command(root, "collect", EXAMPLE, root.parent / "all.zip")
    assert exported(root, status=1) == STANDING


@pytest.mark.slow
@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_record_is_named_and_a_damaged_cache_is_made_again(marked_class, damage):
    root = marked_class
    records = list(root.glob("gradelab-records/**/*.json"))
    assert len(records) == 5
    for path in records:
        path.write_text(DAMAGE[damage](sound := path.read_text()))
        reader = ["export", EXAMPLE]
        if path.parent.name == "collected":
            reader = ["collect", EXAMPLE, root.parent / "all.zip"]
        [line] = command(root, *reader, status=1).stderr.splitlines()
        assert f"{path} is damaged" in line
        path.write_text(sound)
    for path in root.glob(".gradelab/**/*.json"):
        path.write_text(DAMAGE[damage](path.read_text()))
    assert set(exported(root, status=1).values()) == {("stale", None)}
    command(root, "grade", EXAMPLE, status=1)
    assert exported(root, status=1) == STANDING


def test_a_newer_format_is_refused(marked_class):
    path = next(marked_class.glob("gradelab-records/**/attempt.json"))
    path.write_text(path.read_text().replace('"format": 2', '"format": 3'))
    assert "newer gradelab" in command(marked_class, "export", EXAMPLE, status=1).stderr


def test_a_kept_attempt_that_was_edited_is_not_passed_off_as_the_students(marked_class):
    (Path(listing(marked_class, "canvas_1")[0]["folder"]) / NOTEBOOK).write_bytes(b"edited")
    said = command(marked_class, "attempts", EXAMPLE, "canvas_1", "--choose", 1, status=1).stderr
    assert "has changed since it was kept" in said
    assert submitted(marked_class, "canvas_1").read_bytes() == work(marked_class, "Mine.")


@pytest.mark.slow
@pytest.mark.parametrize("mishap", ["deleted", "emptied", "cut", "overwritten", "made anew"])
def test_a_lost_gradebook_is_told_and_restored(marked_class, mishap):
    root, path = marked_class, marked_class / "gradebook.db"
    sound = path.read_bytes()
    path.unlink()
    if mishap == "made anew":
        run(root, "nbgrader", "db", "assignment", "add", EXAMPLE)
    elif mishap != "deleted":
        half = sound[: len(sound) // 2]
        path.write_bytes({"emptied": b"", "cut": half, "overwritten": b"text" * 99}[mishap])
    for name in ("grade", "export"):
        [line] = command(root, name, EXAMPLE, status=1).stderr.splitlines()
        assert "lacks any marks given by hand since then, run: gradelab doctor --restore" in line
    assert "Went back" in command(root, "doctor", "--restore").stdout
    assert exported(root, status=1) == STANDING
    assert "left as it is" in command(root, "doctor", "--restore").stdout


def test_a_copy_with_marks_outlives_their_removal(marked_class):
    mark_by_hand(marked_class, "canvas_1", ESSAY, None)
    exported(marked_class, status=1)
    first, _ = sorted(marked_class.glob("gradelab-records/copies/*/*.db"))
    shutil.copy(first, marked_class / "gradebook.db")
    assert exported(marked_class, status=1) == STANDING


@pytest.mark.parametrize("name", ["collect", "grade", "export"])
def test_a_disk_that_takes_no_more_is_one_line(marked_class, name, monkeypatch):
    # Under the limit, coverage could not write its own file either, and would say so.
    for variable in ("COVERAGE_PROCESS_CONFIG", "COVERAGE_PROCESS_START"):
        monkeypatch.delenv(variable, raising=False)
    root = marked_class
    mark_by_hand(root, "canvas_1", ESSAY, 0.75)
    options = {"collect": [root.parent / "all.zip"], "grade": ["--force"], "export": []}[name]
    done = subprocess.run(
        [BIN / "gradelab", name, EXAMPLE, *options],
        cwd=root,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000)),
        capture_output=True,
        text=True,
    )
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1), done.stderr
    command(root, "grade", EXAMPLE, status=1)
    assert exported(root, status=1) == STANDING | {"canvas_1": ("graded", 3.75)}


def test_a_course_of_the_first_release_keeps_all_it_knew(old_course):
    root = old_course
    before = {path.read_bytes() for path in root.glob("submitted/*/*/*")}
    command(root, "collect", EXAMPLE, "canvas.zip")
    assert b"Repaired by hand" in submitted(root, "canvas_4").read_bytes()
    shutil.rmtree(root / ".gradelab")
    command(root, "grade", EXAMPLE, status=1)
    assert exported(root, status=1) == read_export(root / "exported_by_0_1.csv")
    collect(root, {f"ada_1_91_{NOTEBOOK}": work(root, "Newer."), f"cy_3_13_{NOTEBOOK}": work(root)})
    command(root, "grade", EXAMPLE, status=1)
    assert exported(root, status=1)["canvas_1"] == ("unmarked", None)
    assert b"Handed in again" in submitted(root, "canvas_3").read_bytes()
    assert before <= kept_bytes(root)
    subprocess.run(["git", "init", "-q"], cwd=root, check=True)
    untracked = subprocess.check_output(["git", "status", "--porcelain", "-uall"], cwd=root)
    assert b"gradelab-records" not in untracked


def test_the_first_releases_facts_hold_without_collecting_again(old_course):
    root = old_course
    collect(
        root, {f"{prefix}_{NOTEBOOK}": work(root, "Older.") for prefix in ("ada_1_10", "di_4_10")}
    )
    shutil.rmtree(root / ".gradelab")
    command(root, "grade", EXAMPLE, status=1)
    assert exported(root, status=1) == read_export(root / "exported_by_0_1.csv")
    command(root, "collect", EXAMPLE, "canvas.zip")
    assert b"Repaired by hand" in submitted(root, "canvas_4").read_bytes()
    assert any(b"Slip." in content for content in kept_bytes(root))


@pytest.mark.parametrize("name", ["people.json", "register.json"])
@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_file_of_the_first_release_is_named(old_course, name, damage):
    path = old_course / ".gradelab" / EXAMPLE / name
    path.write_text(DAMAGE[damage](path.read_text()).replace('"to_recheck"', '"new"'))
    for student in ("canvas_1", "canvas_2", "canvas_3", "canvas_4", "eve"):
        submitted(old_course, student).unlink()  # So that there is nothing to wait for.
    assert f"{name} is damaged" in command(old_course, "grade", EXAMPLE, status=1).stderr


def test_a_gradebook_lost_before_any_copy_is_not_made_anew_in_silence(old_course):
    (old_course / "gradebook.db").unlink()
    said = run(old_course, "gradelab", "grade", EXAMPLE, status=1).stderr
    assert "marks and comments given by hand are not in it" in said
