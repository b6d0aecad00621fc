"""Reading grades writes nothing, and a score depends only on what can change it."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from gradelab.authoring.scaffold import EXAMPLE
from gradelab.course.layout import Course
from gradelab.gradebook.store import Store
from tests.helpers.commands import BIN, command, configure, edit, run
from tests.helpers.gradebook import mark_by_hand, query
from tests.helpers.handing_in import set_deadline
from tests.helpers.plain_course import write_plain_course
from tests.helpers.starter_course import (
    ESSAY,
    NOTEBOOK,
    exported,
    gradebook,
    hand_in,
    nbgrader_exported,
    new_course,
    read_export,
    solved,
)
from tests.helpers.watching import files_in, imported_by

CHECKS, SOURCE = f"tests/assignments/{EXAMPLE}", f"source/{EXAMPLE}"
LESSON, SOLUTIONS = f"{SOURCE}/{NOTEBOOK}", f"solutions/{EXAMPLE}.py"
SUMMED = "def mean_squared_error(y, p):\n    return np.sum((p - y) ** 2)"
STANDING = {"ada": ("graded", 3.375), "bo": ("graded", 1.5)}
# Without these capabilities, root too is held to the files' modes.
AS_USER = [] if os.geteuid() else ["setpriv", "--bounding-set=-dac_override,-dac_read_search"]
REWORDINGS = [
    (f"{CHECKS}/mistakes.py", "What turns a sum into a mean?", "Divide by m."),
    (f"{CHECKS}/mistakes.py", "np.sqrt(", "np.abs("),
    (f"{CHECKS}/right_answers.py", "import math", "import cmath\nimport math"),
    (f"{CHECKS}/test_hidden.py", "The error is right for any", "It holds for every"),
    (f"{CHECKS}/test_public.py", "import pytest", "import pytest  # A comment.\n\n"),
    (SOLUTIONS, "Return the mean of", "Give the mean of"),
    (LESSON, "Why do we square the errors", "Why are errors squared"),
    (LESSON, "1.62, 1.75", "1.63, 1.75"),
    (LESSON, "so that a bad model could seem perfect", "and hide"),
    (LESSON, "import numpy as np", "import numpy as np  # Arrays."),
    (f"{SOURCE}/README.md", "Read", "Do read"),
    (f"{SOURCE}/helper.py", "Helps", "It helps"),
    ("nbgrader_config.py", "c = get_config()", "c = get_config()\nc.Gradelab.output_kb = 50"),
]


@pytest.fixture(scope="module")
def graded_course(tmp_path_factory):
    root = new_course(tmp_path_factory.mktemp("reading") / "course", built=False)
    (root / SOURCE / "README.md").write_text("Read the lesson.")
    (root / SOURCE / "helper.py").write_text('"""Helps."""\nSIZE = 1\n')
    command(root, "build", EXAMPLE)
    essay = {NOTEBOOK: solved(root, **{ESSAY: "They would cancel."})}
    hand_in(root, "ada", essay, "2027-02-02 08:00:00 UTC")
    hand_in(root, "bo", {NOTEBOOK: solved(root, mean_squared_error=SUMMED)})
    command(root, "grade", EXAMPLE)
    # Both come after grading, so the gradebook's own penalty is behind.
    mark_by_hand(root, "ada", ESSAY, 0.75, comment="Well put.")
    set_deadline(root, "2027-02-01 12:00")
    return root


@pytest.fixture
def root(graded_course, tmp_path):
    return shutil.copytree(graded_course, tmp_path / "course")


def page(root, student):
    return (root / "feedback" / student / EXAMPLE / f"{EXAMPLE}.html").read_text()


def test_reading_needs_no_lock_and_no_nbgrader_and_writes_nothing(root):
    script = f"from gradelab import api; assert api.read_grades({EXAMPLE!r})['ada'].total == 3.375"
    with Store(Course.open(root), EXAMPLE).locked():
        before = files_in(root, ".gradelab", "gradebook.db", "autograded", "submitted")
        for program, *arguments in (
            ("gradelab", "export", EXAMPLE),
            ("gradelab", "report", EXAMPLE),
            ("python", "-c", script),
        ):
            modules = imported_by(root, program, *arguments)
            assert "gradelab" in modules
            assert not {"nbgrader", "sqlalchemy"} & modules
        assert files_in(root, ".gradelab", "gradebook.db", "autograded", "submitted") == before
        run(root, "gradelab", "feedback", EXAMPLE, "--no-release")
        after = files_in(root, ".gradelab", "gradebook.db", "autograded", "submitted")
        changed = {path for path in before | after if before.get(path) != after.get(path)}
        cache = root / ".gradelab" / EXAMPLE / "closer_look.json"
        assert changed == {cache, cache.with_name("pages.json"), cache.parent}
    assert read_export(root / f"grades-{EXAMPLE}.csv") == STANDING
    assert nbgrader_exported(root) == {"ada": 3.375, "bo": 1.5}


@pytest.mark.parametrize("journal", ["DELETE", "WAL"])
def test_a_read_only_course_is_exported(root, tmp_path, journal):
    query(root, f"PRAGMA journal_mode = {journal}")
    subprocess.run(["chmod", "-R", "a-w", root], check=True)
    try:
        assert subprocess.run([*AS_USER, "touch", root / "x"], capture_output=True).returncode
        export = [*AS_USER, BIN / "gradelab", "export", EXAMPLE, "-o", tmp_path / "grades.csv"]
        done = subprocess.run(export, cwd=root, capture_output=True, text=True)
    finally:
        subprocess.run(["chmod", "-R", "u+w", root], check=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert read_export(tmp_path / "grades.csv") == STANDING


@pytest.mark.parametrize("closed", ["submitted", "submitted/bo"])
def test_work_that_is_closed_to_us_is_named_and_never_missing(root, closed):
    (root / closed).chmod(0)
    try:
        done = [
            subprocess.run(
                [*AS_USER, BIN / "gradelab", *step], cwd=root, capture_output=True, text=True
            )
            for step in (["grade", EXAMPLE], ["feedback", EXAMPLE], ["export", EXAMPLE])
        ]
    finally:
        (root / closed).chmod(0o755)
    said = [each.stdout + each.stderr for each in done]
    if closed == "submitted/bo":  # Feedback goes ahead, and names the cause on the page.
        page = (root / f"feedback/bo/{EXAMPLE}/{EXAMPLE}.html").read_text()
        said[1] += page.partition("<body")[2]
    assert all("Permission denied" in text and "missing" not in text for text in said), said
    assert (root / "feedback/ada").exists() == (closed != "submitted")
    command(root, "grade", EXAMPLE)
    assert exported(root) == STANDING


def test_a_gradebook_behind_another_driver_is_read(root):
    configure(root, f"c.CourseDirectory.db_url = 'sqlite+pysqlite:///{root}/gradebook.db'")
    assert exported(root) == STANDING


def test_marks_wait_where_a_killed_run_left_the_gradebook_behind(root):
    first, behind = (root / "submitted/ada" / EXAMPLE / NOTEBOOK).read_bytes(), root / "behind.db"

    def graded_but_not_entered(notebook):
        hand_in(root, "ada", {NOTEBOOK: notebook}, "2027-02-02 08:00:00 UTC")
        shutil.copy(root / "gradebook.db", behind)
        command(root, "grade", EXAMPLE)
        entered = exported(root)
        shutil.copy(behind, root / "gradebook.db")
        assert exported(root) == entered
        command(root, "grade", EXAMPLE)
        return entered["ada"]

    assert graded_but_not_entered(solved(root, **{ESSAY: "Other."})) == ("unmarked", None)
    mark_by_hand(root, "ada", ESSAY, 0.25)
    assert graded_but_not_entered(first) == STANDING["ada"]
    with gradebook(root) as book:
        assert book.find_submission(EXAMPLE, "ada").late_submission_penalty == 0.375


def test_rewording_makes_nothing_stale_and_reaches_the_pages(root):
    for file, old, new in REWORDINGS:
        edit(root / file, old, new)
        assert exported(root) == STANDING, (file, new)
    assert "nbgrader" not in imported_by(root, "gradelab", "export", EXAMPLE)
    shutil.rmtree(root / "autograded")
    command(root, "feedback", EXAMPLE)
    for text in ("Divide by m.", "It holds for every", "Why are errors squared"):
        assert text in page(root, "bo")
    assert "They would cancel." in page(root, "ada")
    assert "2 graded, 0 unchanged, 0 scores moved" in command(root, "grade", EXAMPLE).stdout
    edit(root / CHECKS / "mistakes.py", "Divide by m.", "Average.")
    command(root, "grade", EXAMPLE)
    assert "Average." in (root / "autograded" / "bo" / EXAMPLE / NOTEBOOK).read_text()


def test_a_broken_file_of_hints_takes_no_score_away(root):
    edit(root / CHECKS / "mistakes.py", "import numpy", "import (numpy")
    assert "which stands" in command(root, "grade", EXAMPLE, status=1).stdout
    assert exported(root) == STANDING


def test_what_can_change_a_score_is_stale(root):
    for file, old, new in (
        (f"{CHECKS}/test_hidden.py", "[3, 20]", "[3, 21]"),
        (f"{CHECKS}/test_public.py", '"sklearn"', '"scipy"'),
        (SOLUTIONS, "** 2", "** 4"),
        (LESSON, '"points": 2', '"points": 3'),
        (LESSON, "import numpy as np", "import numpy"),
        (LESSON, '"demo"', '"other"'),
        (f"{SOURCE}/helper.py", "1", "2"),
        ("nbgrader_config.py", "c = get_config()", "c = get_config()\nc.Gradelab.cpu_seconds = 1"),
    ):
        sound = (root / file).read_bytes()
        edit(root / file, old, new)
        assert set(exported(root, status=1).values()) == {("stale", None)}, (file, new)
        (root / file).write_bytes(sound)
    assert exported(root) == STANDING


def test_in_a_course_of_assert_cells(tmp_path):
    root = write_plain_course(tmp_path / "course")
    command(root, "build", "ps1")
    shutil.copytree(root / "release" / "ps1", root / "submitted" / "ada" / "ps1")
    command(root, "grade", "ps1")
    lesson = root / "source" / "ps1" / "first.ipynb"

    def status_after(old, new, status):
        edit(lesson, old, new)
        command(root, "export", "ps1", status=status)
        return read_export(root / "grades-ps1.csv")["ada"][0]

    for old, new in (
        ("i**2", "i * i"),
        ("HIDDEN-MESSAGE", "Try 4."),
        ("Be tidy.", "Be neat."),
        ("import numpy as np", "import numpy as np  # Beside a magic."),
    ):
        assert status_after(old, new, 0) == "unmarked"
    assert status_after("!cat data.txt", "!rm data.txt", 1) == "stale"


def test_a_later_version_blanks_nothing_and_grades_again(root):
    def later(*arguments):
        start = "import gradelab; gradelab.__version__ = '9.0'; from gradelab.cli.main import main"
        line = [sys.executable, "-c", f"{start}; main()", *arguments, EXAMPLE]
        return subprocess.check_output(line, cwd=root, text=True)

    later("build")
    later("export")
    assert read_export(root / f"grades-{EXAMPLE}.csv") == STANDING
    assert "gradelab 9.0 grades again" in later("grade")
    assert json.loads(later("grade", "--json"))[0]["score"] == 3
