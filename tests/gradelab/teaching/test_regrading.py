"""Grades are durable, and regrading redoes exactly what changed."""

import json
import os
import random
import shutil
import signal
import sqlite3
import subprocess
import threading
import time
from contextlib import closing

import psutil
import pytest

from gradelab.cli.results import summary
from gradelab.course.layout import Course
from gradelab.errors import GradelabError
from gradelab.gradebook import store
from tests.helpers.commands import BIN, command, edit, grade, gradelab, submit
from tests.helpers.frozen_course import (
    BIAS_PENALIZED,
    CHOICE,
    COST,
    NOTEBOOK,
    PS04,
    WRITTEN,
    answered,
)
from tests.helpers.gradebook import mark_by_hand, query, stored
from tests.helpers.notebooks import Notebook
from tests.helpers.regrading import records, regrade

WRONG = answered(**{COST: BIAS_PENALIZED})


def snapshot(root):
    return {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}


@pytest.fixture
def graded(course):
    submit(course, "right", answered())
    submit(course, "wrong", WRONG)
    regrade(course)
    mark_by_hand(course, "wrong", WRITTEN, 1.5, extra=0.5, comment="Good.")
    return course


def test_a_changed_check_moves_scores_and_keeps_manual_marks(graded):
    assert regrade(graded).regraded == 0
    edit(
        graded / "tests" / "assignments" / PS04 / "test_hidden.py",
        f'"{COST}", weight=2',
        f'"{COST}", weight=1',
    )
    assert records(graded)["wrong"].status == "stale"
    before = snapshot(graded)
    preview = command(graded, "grade", PS04, "--dry-run").stdout
    assert f"wrong: 8.25 -> 8.3333 (the checks changed) {COST}" in preview
    assert snapshot(graded) == before
    run = regrade(graded)
    assert (run.regraded, [move.after.student for move in run.moves]) == (2, ["wrong"])
    record = records(graded)["wrong"]
    assert (record.total, record.comments) == (10.3333, {(PS04, WRITTEN): "Good."})


def test_a_resubmission_is_found_by_content(graded):
    submit(graded, "wrong", answered())
    assert records(graded)["wrong"].total is None
    run = regrade(graded)
    assert run.regraded == 1
    assert "wrong: 8.25 -> 10 (the submission changed)" in summary(run, dry_run=False)
    assert stored(graded, "manual_score")["wrong"][WRITTEN] == 1.5
    assert "confirm its mark" in records(graded)["wrong"].reason
    mark_by_hand(graded, "wrong", WRITTEN, 2)
    assert records(graded)["wrong"].total == 12


def test_a_resubmission_that_cannot_be_read_leaves_no_score(graded):
    submit(graded, "wrong", b"")
    regrade(graded)
    assert set(stored(graded)["wrong"].values()) == {None}
    assert stored(graded, "extra_credit")["wrong"][WRITTEN] == 0.5
    assert (graded / "autograded" / "wrong" / PS04 / NOTEBOOK).exists()


def test_a_broken_reference_is_the_graders_error(graded):
    edit(graded / "solutions" / f"{PS04}.py", "is_best = ", "is_best = undefined + ")
    result = grade(graded, status=1)["right"]
    assert (result["status"], result["score"]) == ("grader_error", None)
    assert "NameError" in result["notes"][0]
    edit(graded / "solutions" / f"{PS04}.py", "undefined + ", "")
    assert regrade(graded).updates["right"].result.score == 10


def test_an_exercise_is_added_and_reweighted_after_submissions(graded):
    with (graded / "solutions" / f"{PS04}.py").open("a") as file:
        file.write(
            "\n\ndef twice(x):\n    ### BEGIN SOLUTION\n    return 2 * x\n    ### END SOLUTION\n"
        )
    with (graded / "tests" / "assignments" / PS04 / "test_public.py").open("a") as file:
        file.write(
            '\n@pytest.mark.exercise("twice")\n'
            'def test_it(matches_reference):\n    "Doubles."\n    matches_reference(4)\n'
        )
    path = graded / "source" / PS04 / NOTEBOOK
    notebook = Notebook(path.read_bytes())
    pair = notebook.cells[notebook.at(CHOICE) :][:2]
    notebook.cells += [
        cell | {"id": f"new{i}"}
        for i, cell in enumerate(json.loads(json.dumps(pair).replace(CHOICE, "twice")))
    ]
    pair[1]["metadata"]["nbgrader"]["points"] = 5
    path.write_bytes(bytes(notebook))
    run = regrade(graded)
    assert [move.causes for move in run.moves] == [["source", "checks", "reference"]] * 2
    assert (stored(graded)["wrong"]["test_twice"], records(graded)["wrong"].total) == (0, 13.25)

    path.write_bytes(bytes(notebook.delete(WRITTEN)))
    with pytest.raises(GradelabError, match="given by hand"):
        regrade(graded)
    assert stored(graded, "manual_score")["wrong"][WRITTEN] == 1.5


def test_an_empty_gradebook_and_missing_students(graded):
    expected = stored(graded)
    (graded / "gradebook.db").unlink()
    shutil.rmtree(graded / "gradelab-records" / "copies")
    assert regrade(graded).regraded == 0
    assert stored(graded) == expected
    query(graded, "INSERT INTO student (id) VALUES ('absent')")
    assert (grade(graded)["absent"]["status"], grade(graded)["absent"]["score"]) == (
        "missing",
        None,
    )
    assert list(grade(graded, "--student", "right")) == ["right"]


@pytest.mark.slow
def test_a_locked_gradebook_is_waited_for(graded):
    submit(graded, "new", WRONG)
    with closing(sqlite3.connect(graded / "gradebook.db", check_same_thread=False)) as rival:
        rival.execute("BEGIN EXCLUSIVE")
        release = threading.Timer(6, rival.rollback)  # Longer than SQLite waits by itself.
        release.start()
        regrade(graded)
        release.join()
    assert stored(graded)["new"][f"test_{COST}"] == 0.25


def test_a_second_grader_is_told_who_is_at_work(graded, monkeypatch):
    monkeypatch.setattr(store, "_SECONDS_TO_WAIT", 0.1)
    with (
        store.Store(Course.open(graded), PS04).locked(),
        pytest.raises(GradelabError, match=str(os.getpid())),
    ):
        regrade(graded)


@pytest.mark.parametrize(
    ("setting", "files"),
    [
        ("submission_mb = 0.1", {"data.bin": bytes(200_000)}),
        ("cells = 10", {}),
        ("code_mb = 0.001", {}),
        ("files = 3", dict.fromkeys("abcd", b"")),
        ("folder_depth = 2", {"a/b/c/d": b""}),
    ],
)
def test_a_submission_past_a_limit_is_refused_by_name(course, setting, files):
    with (course / "nbgrader_config.py").open("a") as config:
        config.write(f"c.Gradelab.{setting}\n")
    submit(course, "large", {NOTEBOOK: answered(), **files})
    result = regrade(course).updates["large"].result
    assert result.status == "unreadable"
    assert f"the limit {setting.split()[0]}" in str(result.notes[0])


@pytest.mark.slow
def test_killed_at_random_moments(course, tmp_path):
    for number in range(24):
        submit(course, f"s{number}", WRONG if number % 3 else answered())
    calm = shutil.copytree(course, tmp_path / "calm")
    started = time.monotonic()
    grade(calm, through=gradelab)
    duration = time.monotonic() - started
    chance = random.Random(1)
    for share in sorted(chance.uniform(0.25, 1) for _ in range(4)):
        arguments = [BIN / "gradelab", "grade", PS04, "--force"]
        with subprocess.Popen(arguments, cwd=course, stdout=subprocess.DEVNULL) as grader:
            time.sleep(share * duration)
            family = psutil.Process(grader.pid).children(recursive=True)
            grader.send_signal(signal.SIGKILL)
        alive = family
        deadline = time.monotonic() + 30
        while alive and time.monotonic() < deadline:
            time.sleep(0.1)
            alive = [process for process in alive if is_alive(process)]
        assert not alive
        assert all(None not in s.values() for s in map(automatic, stored(course).values()))
    grade(course)
    for column in ("auto_score", "needs_manual_grade"):
        assert stored(course, column) == stored(calm, column)
    assert len(list(course.glob("autograded/*/*/*.ipynb"))) >= 24


def automatic(scores):
    return {cell: score for cell, score in scores.items() if cell != WRITTEN}


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
