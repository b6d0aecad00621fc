"""gradelab reads a course's settings, and its path, as nbgrader does."""

import shutil
import sys

import pytest
from nbgrader.apps.baseapp import NbGrader
from nbgrader.coursedir import CourseDirectory
from nbgrader.exchange.default import Exchange

from gradelab.authoring.scaffold import EXAMPLE
from gradelab.course.layout import Course
from gradelab.errors import GradelabError
from tests.helpers.commands import command, configure, run
from tests.helpers.starter_course import (
    as_first_released,
    exported,
    hand_in,
    nbgrader_exported,
    new_course,
)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("py", "c.NbGrader.db_url = 'sqlite:///old.db'; c.CourseDirectory.db_url = 'sqlite:///a'"),
        ("py", "c.BaseNbGraderApp.submitted_directory = 'in'; c.NbGrader.ignore = ['*.log']"),
        ("py", "c.NbGraderConfig.course_id = 'old'; c.CourseDirectory.ignore.append('*.tmp')"),
        ("py", "c.Exchange.course_id = 'older'; c.NbGrader.course_id = 'old'"),
        ("py", "c.TransferApp.exchange_directory = '/srv/x'; c.TransferApp.timezone = 'CET'"),
        (
            "py",
            "c.BaseApp.directory_structure = '{student_id}/{nbgrader_step}/{assignment_id}'",
        ),
        ("json", '{"CourseDirectory": {"db_url": "sqlite:///json.db", "course_id": "json"}}'),
    ],
)
def test_settings_mean_what_they_mean_to_nbgrader(tmp_path, monkeypatch, name, text):
    (tmp_path / "source").mkdir()
    (tmp_path / f"nbgrader_config.{name}").write_text(text)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    app = NbGrader()
    app.load_config_file()
    theirs, exchange = CourseDirectory(parent=app), Exchange(parent=app)
    ours = Course.open(tmp_path)
    assert (ours.db_url, ours.ignored) == (theirs.db_url, theirs.ignore)
    assert (ours.settings.course_id, str(ours.exchange)) == (theirs.course_id, exchange.root)
    assert (ours.settings.exchange_timezone or "UTC") == exchange.timezone
    submitted = theirs.format_path(theirs.submitted_directory, "ada", "ps1")
    assert str(ours.path("submitted", "ps1", "ada")) == submitted


@pytest.mark.parametrize(
    ("order", "message"),
    [("'hw1'", "must be a list"), ("[1, 2]", "must be a list"), ("['a', 'a']", "names a twice")],
)
def test_a_mistake_in_the_order_is_named(tmp_path, order, message):
    configure(tmp_path, f"c.Gradelab.order = {order}")
    with pytest.raises(GradelabError, match=message):
        Course.open(tmp_path)


def test_an_outdated_db_url_gives_one_gradebook(tmp_path):
    course = new_course(tmp_path / "course", built=False)
    configure(course, "c.NbGrader.db_url = 'sqlite:///old.db'")
    command(course, "build", EXAMPLE)
    hand_in(course, "ada")
    command(course, "grade", EXAMPLE)
    assert nbgrader_exported(course) == {"ada": 3}
    assert [path.name for path in course.glob("*.db")] == ["old.db"]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["100%25 sure", "why?", "[a] {b} #$'\"*;:é\\"])
def test_any_path_works_in_gradelab(tmp_path, name):
    course = new_course(tmp_path / name, built=False)
    as_first_released(course)
    command(course, "release", EXAMPLE)
    hand_in(course, "ada")
    for step in ("collect", "grade", "feedback", "report"):
        command(course, step, EXAMPLE)
    command(course, "doctor")
    assert exported(course) == {"ada": ("graded", 3)}
    assert nbgrader_exported(course) == {"ada": 3}
    assert list(tmp_path.iterdir()) == [course]


@pytest.mark.slow
def test_the_starters_config_keeps_nbgrader_inside_the_course(tmp_path):
    course = new_course(tmp_path / "100%25 sure?", built=False)
    run(course, "nbgrader", "generate_assignment", EXAMPLE)
    run(course, "nbgrader", "db", "student", "add", "bo")
    hand_in(course, "ada")
    run(course, "nbgrader", "autograde", EXAMPLE)
    assert exported(course) == {"ada": ("graded", 3), "bo": ("missing", None)}
    assert list(tmp_path.iterdir()) == [course]


def test_a_gradebook_that_nbgrader_put_outside_is_not_abandoned(tmp_path):
    course = new_course(tmp_path / "why?not")
    as_first_released(course)
    shutil.move(course / "gradebook.db", tmp_path / "why")
    message = command(course, "build", EXAMPLE, status=1).stderr
    assert f"keeps its gradebook in {tmp_path / 'why'}" in message
    shutil.move(tmp_path / "why", course / "gradebook.db")
    configure(course, message[message.index("c.CourseDirectory") :])
    assert EXAMPLE in run(course, "nbgrader", "db", "assignment", "list").stdout
