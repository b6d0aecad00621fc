"""Starting a course, building it, and proving its checks."""

import base64
import json
import shutil

import numpy as np
import pytest

from gradelab.authoring.build import build, is_fresh, prepare
from gradelab.authoring.scaffold import EXAMPLE, add_assignment, start_course
from gradelab.authoring.verify import verify
from gradelab.course.files import read_folder
from gradelab.course.layout import Course
from gradelab.errors import GradelabError
from tests.helpers.commands import command, edit

LESSON, SOLUTIONS = f"source/{EXAMPLE}/{EXAMPLE}.ipynb", f"solutions/{EXAMPLE}.py"
PUBLIC, HIDDEN, MISTAKES, RIGHT = (
    f"tests/assignments/{EXAMPLE}/{name}.py"
    for name in ("test_public", "test_hidden", "mistakes", "right_answers")
)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    course = start_course(tmp_path_factory.mktemp("starter") / "course")
    add_assignment(course, EXAMPLE)
    build(course, EXAMPLE)
    return course.root


@pytest.fixture
def root(built, tmp_path):
    return shutil.copytree(built, tmp_path / "course")


def test_a_new_course_builds_verifies_and_has_worked_answers(tmp_path):
    command(tmp_path, "init", "my course")
    root = tmp_path / "my course"
    command(root, "new", "ps02_next")
    assert "stale" in command(root, "build", "--check", "ps02_next", status=1).stdout
    command(root, "build", "--solutions", "ps02_next")
    assert "typically 0.07 m off" in (root / "worked" / "ps02_next" / "ps02_next.ipynb").read_text()
    assert "(100.0%)" in command(root, "verify", "--mutate").stdout


def test_the_same_bytes_each_time_and_no_change_to_the_sources(root):
    before = read_folder(root, ["gradebook.db"])
    shutil.rmtree(root / "release")
    build(Course.open(root), EXAMPLE)
    assert read_folder(root, ["gradebook.db"]) == before


def test_last_digits_do_not_make_the_release_stale(root):
    path = root / "release" / EXAMPLE / "checks.json"
    for factor, fresh in ((1 + 1e-13, True), (1.01, False)):
        data = json.loads(path.read_text())
        tape = list(data["checks"].values())[-1]
        tape["results"][0] *= factor
        array = tape["draws"][0]["array"]
        array[2] = base64.b64encode(np.frombuffer(base64.b64decode(array[2])) * factor).decode()
        path.write_text(json.dumps(data))
        assert is_fresh(Course.open(root), prepare(Course.open(root), EXAMPLE)) == fresh


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        (LESSON, "import typical_error", "import typical_eror", "Did you mean typical_error"),
        (LESSON, 'check(\\"typical_error', 'check(\\"typical', "its id must be test_typical"),
        (LESSON, '"grade_id": "typical_error"', '"grade_id": "setup"', "Duplicate grade id"),
        (
            LESSON,
            '"import numpy as np',
            f'"from solutions.{EXAMPLE} import typical_error',
            "give away",
        ),
        (LESSON, '"cells"', '"cells', "damaged"),
        (
            SOLUTIONS,
            "    ### BEGIN SOLUTION\n    return float(np.sqrt",
            "    return float(np.sqrt",
            "BEGIN SOLUTION",
        ),
        (SOLUTIONS, "def typical_error(", "def typical_error((", "line"),
        (
            PUBLIC,
            'exercise("typical_error")',
            'exercise("typical_eror")',
            "Did you mean typical_error",
        ),
        (
            PUBLIC,
            'exercise("typical_error")',
            'exercise("mean_squared_error")',
            "typical_error has no check",
        ),
        (PUBLIC, '@pytest.mark.exercise("typical_error")', "", "needs @pytest.mark.exercise"),
        (
            PUBLIC,
            '"""The typical error is in the units of the targets."""',
            "",
            "needs a docstring",
        ),
        (PUBLIC, "rng.normal(size=5))", "rng.normal(size=4))", "fails on the reference"),
        (PUBLIC, "rng.normal(size=5))", "np.random.randn(5))", "other inputs in each run"),
        (MISTAKES, "def root_first", "def not_averaged", "defines not_averaged twice"),
        (PUBLIC, "import numpy", "import nompy", "nompy"),
        (HIDDEN, "SEED =", "SEAD =", "needs SEED"),
        (MISTAKES, "import numpy", "import nompy", "mistakes.py does not load"),
    ],
)
def test_a_mistake_is_named_and_the_old_release_stays(root, file, old, new, message):
    before = read_folder(root / "release", [])
    edit(root / file, old, new)
    with pytest.raises(GradelabError, match=message):
        build(Course.open(root), EXAMPLE)
    assert read_folder(root / "release", []) == before


@pytest.mark.parametrize("secret", [SOLUTIONS, HIDDEN, MISTAKES])
def test_a_secret_left_in_the_source_folder_stops_the_build(root, secret):
    text = (root / secret).read_text().replace("### ", "# ").replace(" SOLUTION", "")
    (root / "source" / EXAMPLE / "backup.txt").write_text(text)
    with pytest.raises(GradelabError, match=r"backup\.txt holds"):
        build(Course.open(root), EXAMPLE)


@pytest.mark.parametrize(
    ("file", "old", "new", "finding"),
    [
        (RIGHT, "/ len(y)", "/ 3", "in_a_loop is right, but fails"),
        (MISTAKES, "np.sum(", "np.mean(", "no check catches the mistake not_averaged"),
        (
            MISTAKES,
            "np.mean(predictions - y) ** 2",
            "np.sum((predictions - y) ** 2)",
            "is taken for",
        ),
        (HIDDEN, "[3, 20]", "[1]", "no hidden check catches the mistake root_first"),
        (
            SOLUTIONS,
            "\n\ndef mean_squared_error(",
            "\n\nTWO = 2\n\n\ndef mean_squared_error(",
            None,
        ),
    ],
)
def test_verify_finds_weak_checks(root, file, old, new, finding):
    edit(root / file, old, new)
    if finding is None:
        edit(root / file, "** 2", "** TWO")
    [(_, findings, _)] = verify(Course.open(root), [EXAMPLE], seeds=2, mutate=False)
    assert (finding or "the solved notebook earns 0") in " ".join(findings.problems)


def test_surviving_mutants_are_listed_until_shown_equivalent(root):
    def mutations():
        [(_, _, found)] = verify(Course.open(root), [EXAMPLE], seeds=1, mutate=True)
        return found

    edit(root / SOLUTIONS, "(predictions - y) ** 2", "abs(predictions - y) ** 2")
    [survivor] = mutations().survivors
    exercise, change = survivor.split(": ", 1)
    assert change.startswith("abs(predictions - y) -> predictions - y")
    listing = f'[{exercise}]\n"{change}" = "Squares are never negative."\n"gone" = "No more."\n'
    (root / "tests" / "assignments" / EXAMPLE / "equivalent_mutants.toml").write_text(listing)
    found = mutations()
    assert (found.survivors, found.equivalents, found.outdated) == (
        [],
        [survivor],
        [f"{exercise}: gone"],
    )
