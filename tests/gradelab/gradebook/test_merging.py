"""What is stored under two ids is merged with nothing lost, even if the command is killed."""

import itertools
import os
import shutil
import sys
import tarfile
from pathlib import Path

import pytest

from gradelab import api
from gradelab.authoring.scaffold import EXAMPLE
from tests.helpers.class_lists import CANVAS, folders, roster
from tests.helpers.commands import command
from tests.helpers.gradebook import mark_by_hand, query, stored
from tests.helpers.handing_in import collect, kept_bytes, listing, put_in_exchange, work
from tests.helpers.starter_course import ESSAY, NOTEBOOK, exported


@pytest.fixture(scope="module")
def marked_twice(released_starter, tmp_path_factory):
    """ada has other work under each id, ben the same work, and cy only Canvas's."""
    root = shutil.copytree(released_starter, tmp_path_factory.mktemp("twice") / "course")
    put_in_exchange(root, "ada", work(root, "early"))
    put_in_exchange(root, "ben", work(root, "same"))
    command(root, "collect", EXAMPLE)
    essays = {"ada_1000_1": "draft", "ada_1000_2": "late", "ben_1001_3": "same", "cy_1002_4": "own"}
    collect(root, {f"{name}_{NOTEBOOK}": work(root, essay) for name, essay in essays.items()})
    command(root, "grade", EXAMPLE)
    mark_by_hand(root, "ada", ESSAY, 0.25, comment="On the early one.")
    mark_by_hand(root, "canvas_1000", ESSAY, 0.75, comment="On the late one.")
    mark_by_hand(root, "ben", ESSAY, 0.5, comment="First reading.")
    mark_by_hand(root, "canvas_1001", ESSAY, 1, comment="Second reading.")
    mark_by_hand(root, "canvas_1002", ESSAY, 1, extra=0.5, comment="Good.")
    command(root, "feedback", EXAMPLE)
    return root


@pytest.fixture
def root(marked_twice, tmp_path):
    return shutil.copytree(marked_twice, tmp_path / "course", symlinks=True)


def standing(root):
    grades = api.read_grades(EXAMPLE, course=root)
    return {s: (g.status, g.total, *g.comments.values()) for s, g in grades.items()}


MERGED = {
    "ada": ("graded", 3.75, "On the late one."),
    "ben": ("unmarked", None, "Second reading.\n\nFirst reading."),
    "cy": ("graded", 4.5, "Good."),
}


def contents(root, pattern="**/*"):
    return {path: path.read_bytes() for path in root.glob(pattern) if path.is_file()}


def test_work_and_marks_under_two_ids_are_all_kept(root, caplog):
    before, work_before = contents(root), kept_bytes(root)
    pages = set(contents(root, "feedback/*/*/*.html").values())
    assert "Merged: canvas_1000 into ada" in roster(root, CANVAS, "--dry-run")
    assert contents(root) == before

    roster(root, CANVAS)
    assert "was given 1 as canvas_1001's, and 0.5 as ben's" in caplog.text
    assert standing(root) == MERGED
    assert kept_bytes(root) == work_before
    assert pages <= set(contents(root, "**/*.html").values())
    assert not list(root.glob("**/canvas_100*"))
    assert query(root, "SELECT id, last_name FROM student ORDER BY id") == [
        ("ada", "Ada Example"),
        ("ben", "Ben Sample"),
        ("cy", "Cy Case"),
    ]
    assert "0 graded, 3 unchanged" in command(root, "grade", EXAMPLE).stdout

    assert "0 new or changed" in command(root, "collect", EXAMPLE).stdout
    command(root, "attempts", EXAMPLE, "canvas_1000", "--choose", 1)
    mark_by_hand(root, "ben", ESSAY, 0.5)
    command(root, "grade", EXAMPLE)
    assert standing(root)["ada"] == ("graded", 3.25, "On the early one.")
    assert exported(root)["ben"] == ("graded", 3.5)


def test_marks_for_the_older_work_wait_to_be_confirmed(root):
    query(
        root,
        "UPDATE grade SET manual_score = NULL, needs_manual_grade = 1 WHERE manual_score = 0.75",
    )
    query(root, "UPDATE comment SET manual_comment = NULL WHERE manual_comment LIKE '%late%'")
    query(root, "DROP TABLE gradelab_fact")  # As under plain nbgrader.
    roster(root, CANVAS)
    assert standing(root)["ada"] == ("unmarked", None, "On the early one.")
    assert stored(root, "manual_score")["ada"][ESSAY] == 0.25


def test_a_chosen_attempt_still_counts(root):
    command(root, "attempts", EXAMPLE, "ada", "--choose", 1)
    roster(root, CANVAS)
    assert [row["chosen"] for row in listing(root, "ada")] == [True, False, False]
    assert standing(root)["ada"] == ("graded", 3.25, "On the early one.")


def killed(root, at):
    """Dies, with no clean-up, at its nth change of a name on disk. False if it got to its end."""
    if not (child := os.fork()):
        steps = itertools.count()

        def die(event, arguments):
            if event in ("os.rename", "shutil.rmtree") and next(steps) == at:
                os._exit(9)

        sys.addaudithook(die)
        try:
            roster(root, CANVAS)
        finally:
            os._exit(0)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 9


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_killed_merge_is_finished_by_the_next(marked_twice, tmp_path):
    work_before = kept_bytes(marked_twice)
    for at in itertools.count(1, 9):
        root = shutil.copytree(marked_twice, tmp_path / str(at) / "course", symlinks=True)
        if not killed(root, at):
            break
        roster(root, CANVAS)
        assert standing(root) == MERGED, at
        assert folders(root) == ["ada", "ben", "cy"]
        assert kept_bytes(root) == work_before
        assert len(listing(root)) == 6
    assert at > 30


def test_three_ids_of_one_student(root):
    (root / "people.toml").write_text(
        '[students]\nnew = {ids = ["ada", "canvas_1000", "canvas_1002"]}'
    )
    command(root, "grade", EXAMPLE)
    assert standing(root)["new"] == MERGED["cy"]
    for number, expected in ((1, ("graded", 3.25, "On the early one.")), (3, MERGED["ada"])):
        command(root, "attempts", EXAMPLE, "new", "--choose", number)
        command(root, "grade", EXAMPLE)
        assert standing(root)["new"][2:] == expected[2:]
        assert stored(root, "manual_score")["new"][ESSAY] == expected[1] - 3


def test_what_version_0_1_stored_keeps_its_grades(tmp_path):
    with tarfile.open(Path(__file__).with_name("term_of_0_1.tar.gz")) as archive:
        archive.extractall(tmp_path, filter="data")
    root = tmp_path / "course"
    before = standing(root)
    roster(root, "login,aliases\n" + "".join(f"new_{s},{s}\n" for s in before))
    assert standing(root) == {f"new_{student}": grade for student, grade in before.items()}
