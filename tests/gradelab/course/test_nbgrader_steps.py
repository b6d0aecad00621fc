"""nbgrader's commands, with the five lines: a failure deletes nothing, and feedback arrives."""

import shutil

import psutil
import pytest

from gradelab.authoring.scaffold import EXAMPLE
from gradelab.course.files import read_folder
from gradelab.folders import write_files
from tests.helpers.commands import command, configure, edit, run
from tests.helpers.starter_course import (
    NOTEBOOK,
    as_first_released,
    exported,
    hand_in,
    new_course,
    solved,
)

pytestmark = pytest.mark.slow

TIME = "2027-02-02 08:00:00.000000 UTC"
OTHER_EXCHANGE = """\
import glob, os, shutil
from nbgrader.exchange.abc import ExchangeReleaseFeedback

class Post(ExchangeReleaseFeedback):
    def init_src(self): pass
    def init_dest(self): pass
    def copy_files(self):
        where = self.coursedir
        folders = where.format_path(where.feedback_directory, "*", where.assignment_id)
        for folder in glob.glob(folders):
            time = open(os.path.join(folder, "timestamp.txt")).read()
            shutil.copytree(folder, os.path.join("posted", folder.split(os.sep)[-2], time))
"""


@pytest.fixture(scope="module")
def built_example(tmp_path_factory):
    root = new_course(tmp_path_factory.mktemp("steps") / "course")
    as_first_released(root)
    return root


@pytest.fixture
def course(built_example, tmp_path):
    return shutil.copytree(built_example, tmp_path / "course")


def nbgrader(course, step, *options, status=0):
    """The lines of the log."""
    log = run(course, "nbgrader", step, EXAMPLE, *options, status=status).stderr
    assert "Traceback" not in log
    return log.splitlines()


def test_autograde_grades_what_gradelab_grades(course):
    notebook = solved(course)
    hand_in(course, "renamed", {f"{EXAMPLE} (1).ipynb": notebook})
    hand_in(course, "nested", {f"work/{NOTEBOOK}": notebook})
    for student in ("a[1]", "a1"):
        hand_in(course, student, time=TIME)
    nbgrader(course, "autograde", "--student=a[1]")
    assert [path.name for path in (course / "autograded").iterdir()] == ["a[1]"]
    nbgrader(course, "autograde")
    assert exported(course) == dict.fromkeys(("a1", "a[1]", "nested", "renamed"), ("graded", 3))
    nbgrader(course, "generate_feedback")
    assert len(list(course.glob(f"feedback/*/*/{EXAMPLE}.html"))) == 4


PRESSES = f"""
import os, pathlib, psutil
from nbgrader.apps import NbGraderAPI
from traitlets.config.loader import PyFileConfigLoader

api = NbGraderAPI(config=PyFileConfigLoader("nbgrader_config.py").load_config())

def press(student):
    assert api.autograde("{EXAMPLE}", student)["success"]
    [worker] = psutil.Process().children()
    print(worker.pid)
    return worker

press("ada")
worker = press("bo")
worker.kill()
os.waitid(os.P_PID, worker.pid, os.WEXITED | os.WNOWAIT)
press("cy")
press("ada")
with open("tests/assignments/{EXAMPLE}/test_hidden.py", "a") as checks:
    checks.write(pathlib.Path("stricter.txt").read_text())
press("bo")
"""
STRICTER = """
@pytest.mark.exercise("mean_squared_error")
def test_many(matches_reference):
    "Many examples."
    matches_reference(np.arange(500.0), np.zeros(500))
"""


def test_presses_of_autograde_share_a_worker_only_while_nothing_may_have_changed(course):
    capped = "def mean_squared_error(y, p):\n    return float(np.mean((p - y)[:400] ** 2))"
    hand_in(course, "ada")
    hand_in(course, "cy")
    hand_in(course, "bo", {NOTEBOOK: solved(course, mean_squared_error=capped)})
    (course / "stricter.txt").write_text(f"\nimport numpy as np\n{STRICTER}")
    workers = list(map(int, run(course, "python", "-c", PRESSES).stdout.split()))
    assert workers[0] == workers[1]
    assert len(set(workers)) == 4
    assert not psutil.pid_exists(workers[-1])
    scores = exported(course, status=1)
    assert scores["ada"][0] == "stale"
    assert scores["bo"][1] < 3


def test_a_failure_leaves_what_was_there_and_its_cause_comes_first(course):
    for student in ("ada", "bo"):
        hand_in(course, student, time=TIME)
    command(course, "grade", EXAMPLE)
    command(course, "feedback", EXAMPLE)

    def outputs():
        return [read_folder(course / step, []) for step in ("release", "autograded", "feedback")]

    before = outputs()
    hand_in(course, "bo", {NOTEBOOK: b"{"}, time=TIME.replace("08:", "09:"))
    assert "bo is stale" in nbgrader(course, "generate_feedback", "--force", status=1)[0]
    assert "bo is unreadable" in nbgrader(course, "autograde", status=1)[0]
    assert outputs() == before
    edit(course / "solutions" / f"{EXAMPLE}.py", "import numpy", "import import")
    for step in ("generate_assignment", "autograde", "generate_feedback"):
        assert f"{EXAMPLE}.py" in nbgrader(course, step, "--force", status=1)[0]
    assert outputs() == before


def test_lost_answers_do_not_stop_the_others_feedback(course):
    for student in ("ada", "bo"):
        hand_in(course, student)
    command(course, "grade", EXAMPLE)
    shutil.rmtree(course / "autograded" / "ada")
    (course / ".gradelab" / EXAMPLE / "answers" / "ada.json").unlink()
    assert "answers are lost" in command(course, "feedback", EXAMPLE, status=1).stdout
    assert [path.name for path in (course / "feedback").iterdir()] == ["bo"]


def test_the_options_and_hooks_of_generate_assignment(course):
    source, release = course / "source" / EXAMPLE, course / "release" / EXAMPLE
    (source / "unready.ipynb").write_text(
        '{"cells": [], "metadata": {}, "nbformat": 4, "nbformat_minor": 5}'
    )
    (release / NOTEBOOK).write_text("edited by hand")
    configure(course, "c.GenerateAssignment.post_convert_hook = lambda **_: open('hooked', 'w')")
    nbgrader(course, "generate_assignment", f"--notebook={EXAMPLE}")
    assert (release / NOTEBOOK).read_text() == "edited by hand"
    assert not (course / "hooked").exists()
    nbgrader(course, "generate_assignment", f"--notebook={EXAMPLE}", "--force")
    assert "mean_squared_error" in (release / NOTEBOOK).read_text()
    assert (course / "hooked").exists()
    assert not (release / "unready.ipynb").exists()


@pytest.mark.parametrize("through", ["gradelab", "nbgrader"])
def test_feedback_arrives(course, tmp_path, through):
    command(course, "release", EXAMPLE)
    notebook = solved(course)
    work = {
        "renamed": {"mine (1).ipynb": notebook},
        "damaged": {"mine.ipynb": b"{"},
        "no_secret": {NOTEBOOK: notebook.replace(b"\n", b"\r\n")},
    }
    # One nbgrader fetches for all: each student's submission lies in its cache.
    home, cache = tmp_path / "home", tmp_path / "cache"
    home.mkdir()
    configure(
        home,
        "c.CourseDirectory.course_id = 'course'",
        f"c.Exchange.root, c.Exchange.cache = '{course}/exchange', '{cache}'",
    )
    for number, (student, files) in enumerate(work.items()):
        time = TIME.replace("08:", f"0{number}:")
        files["timestamp.txt"] = time.encode()
        if student != "no_secret":
            files["submission_secret.txt"] = f"secret of {student}".encode()
        for folder in (cache / "course", course / "exchange" / "course" / "inbound"):
            write_files(folder / f"{student}+{EXAMPLE}+{time}", files)
        hand_in(course, student, files)
    hand_in(course, "by_email")
    command(course, "grade", EXAMPLE, status=1)

    def fetched():
        run(home, "nbgrader", "fetch_feedback", EXAMPLE, "--student=no_secret")
        return [path.read_text() for path in sorted(home.glob(f"{EXAMPLE}/feedback/*/*.html"))]

    if through == "gradelab":
        assert "Released to 3 students" in command(course, "feedback", EXAMPLE).stdout
    else:
        nbgrader(course, "generate_feedback")
        assert not fetched()
        nbgrader(course, "release_feedback")
    pages = fetched()
    assert ["3 / 4" in page for page in pages] == [True, False, True]
    assert all(student in page for student, page in zip(work, pages, strict=True))


def test_feedback_goes_through_an_exchange_without_secrets(course):
    (course / "post.py").write_text(OTHER_EXCHANGE)
    configure(course, "c.ExchangeFactory.release_feedback = 'post.Post'")
    hand_in(course, "ada", time=TIME)
    hand_in(course, "by_email")
    command(course, "grade", EXAMPLE)
    assert "Released to 1 student." in command(course, "feedback", EXAMPLE).stdout
    assert "3 / 4" in (course / "posted" / "ada" / TIME / f"{EXAMPLE}.html").read_text()
