"""The whole loop, through the real commands of gradelab and of nbgrader."""

import csv
import json
import re
from pathlib import Path
from urllib.parse import urlparse

import pytest

from gradelab.course.files import read_folder
from tests.helpers.commands import command, grade, gradelab, run, submit
from tests.helpers.frozen_course import (
    BIAS_PENALIZED,
    COST,
    NOTEBOOK,
    PS04,
    WRITTEN,
    answered,
    copy_of_ps04,
)
from tests.helpers.gradebook import mark_by_hand


def test_release_to_feedback(tmp_path):
    course, home = copy_of_ps04(tmp_path / "course"), tmp_path / "home"
    home.mkdir()
    (home / "nbgrader_config.py").write_text(
        f"c.CourseDirectory.course_id = 'course'\nc.Exchange.root = '{course}/exchange'\n"
    )
    assert "gradelab release" in command(course, "collect", PS04, status=1).stderr
    gradelab(course, "release", PS04)
    run(home, "nbgrader", "fetch_assignment", PS04)
    (home / PS04 / NOTEBOOK).unlink()
    (home / PS04 / "mine.ipynb").write_bytes(answered(**{COST: BIAS_PENALIZED}))
    run(home, "nbgrader", "submit", PS04, "--student=s1")
    [inbound] = course.glob("exchange/*/inbound/*")
    (inbound / "stolen.py").symlink_to(course / "solutions" / f"{PS04}.py")
    (inbound.parent / f"s2+{PS04}+no date+x").symlink_to(course / "source" / PS04)

    assert "s2 was not collected" in gradelab(course, "collect", PS04, status=1).stdout
    assert not list(course.glob("submitted/**/stolen.py"))
    table = gradelab(course, "grade", PS04).stdout
    assert re.search(r"s1 +8.25/10 .*bias_penalized", table)
    assert grade(course)["s1"]["exercises"][COST] == {
        "outcome": "failed",
        "score": 0.25,
        "max_score": 2,
        "mistake": "bias_penalized",
    }

    mark_by_hand(course, "s1", WRITTEN, 1.5, comment="Say what $b$ does. <b>")
    gradelab(course, "feedback", PS04)
    run(home, "nbgrader", "fetch_feedback", PS04, "--student=s1")
    page = next(home.glob(f"{PS04}/feedback/*/mine.html")).read_text()
    for part in (
        "9.75 / 12",
        "also penalises b",
        "more examples or more features",
        "<math",
        "&lt;b&gt;",
    ):
        assert part in page
    assert not re.search(r"<script|<link|src=|test_linear|matches_reference", page)

    gradelab(course, "export", PS04)
    [row] = csv.DictReader((course / f"grades-{PS04}.csv").read_text("utf-8-sig").splitlines())
    assert (row["status"], row["score"], row[WRITTEN]) == ("graded", "9.75", "1.5")


@pytest.mark.slow
def test_nbgraders_own_commands(built_course, tmp_path):
    course = copy_of_ps04(tmp_path / "course")
    run(course, "nbgrader", "generate_assignment", PS04, "--force")
    assert read_folder(course / "release", []) == read_folder(built_course / "release", [])
    for student in ("Adams, Jr.", "changed"):
        submit(course, student, answered(**{COST: BIAS_PENALIZED}))
    run(course, "nbgrader", "autograde", PS04)
    run(course, "nbgrader", "generate_feedback", PS04)
    page = (course / "feedback" / "changed" / PS04 / f"{PS04}.html").read_text()
    assert "also penalises b" in page
    assert "matches_reference" not in page
    submit(course, "changed", answered())
    run(course, "nbgrader", "export")
    rows = csv.DictReader((course / "grades.csv").read_text().splitlines())
    assert {row["student_id"]: row["score"] for row in rows} == {
        "Adams, Jr.": "8.25",
        "changed": "",
    }


@pytest.mark.slow
def test_demo_leaves_the_real_course_alone(course, tmp_path):
    before = read_folder(course, [])
    output = run(course, "gradelab", "demo", environment={"TMPDIR": str(tmp_path)}).stdout
    rows = re.findall(r"^s\d\d_(\w+) +([\d.]+)/10(.*)", output, re.MULTILINE)
    assert len(rows) == 30
    for kind, score, remarks in rows:
        assert float(score) == {"right": 10, "blank": 0, "looping": 8}.get(
            kind, min(float(score), 9.9)
        )
        assert kind != "wrong" or "failed" not in remarks
    feedback, report = (Path(urlparse(url).path) for url in re.findall(r"file://\S+", output))
    assert "checks failed" in feedback.read_text()
    assert "position_returned" in report.read_text()
    assert output.rstrip().endswith(f"/course && gradelab mark {PS04}")
    assert len(list(tmp_path.glob("*/students/*/*/feedback/*/*.html"))) == 30
    assert read_folder(course, []) == before


@pytest.mark.parametrize(
    ("arguments", "status", "step"),
    [
        (["grade", "ps04_regularisation"], 2, f"Did you mean {PS04}?"),
        (["build", "nothing"], 2, f"The course has: {PS04}"),
        (["grade", f"source/{PS04}/"], 1, f"gradelab collect {PS04}"),
        (["feedback", PS04], 1, f"gradelab collect {PS04}"),
        (["export", PS04, "--sheet", "none.csv"], 2, "no file none.csv"),
        (["collect", PS04, "none.zip"], 2, "none.zip"),
        (["new", "ps-1"], 2, "Use a name such as"),
        (["new", PS04], 2, "already has"),
        (["init", "."], 2, "not an empty folder"),
    ],
)
def test_a_bad_call_gets_one_line(course, arguments, status, step):
    done = gradelab(course, *arguments, status=status)
    assert step in done.stderr
    assert len(done.stderr.splitlines()) == 1


def test_bad_calls_about_places_students_and_settings(course, tmp_path):
    assert "no course here" in gradelab(tmp_path, "grade", PS04, status=2).stderr
    assert str(course) in gradelab(course / "source", "grade", PS04, status=2).stderr
    submit(course, "student", answered())
    assert (
        "Did you mean student?"
        in gradelab(course, "grade", PS04, "--student", "studnet", status=2).stderr
    )
    assert f"gradelab grade {PS04}" in gradelab(course, "export", PS04, status=1).stderr
    with (course / "nbgrader_config.py").open("a") as config:
        config.write("c.Gradelab.cpu_second = 5\n")
    assert "Did you mean cpu_seconds?" in gradelab(course, "grade", PS04, status=1).stderr


def imports_of(folder, *arguments):
    done = run(folder, "gradelab", *arguments, environment={"PYTHONPROFILEIMPORTTIME": "1"})
    return {line.split("|")[-1].strip() for line in done.stderr.splitlines()}, done.stdout


def test_help_imports_nothing_heavy(tmp_path):
    assert not imports_of(tmp_path, "--help")[0] & {"nbgrader", "numpy"}


def test_when_nothing_changed_nothing_heavy_starts(course):
    submit(course, "s1", answered())
    first = grade(course)
    modules, output = imports_of(course, "grade", PS04, "--json")
    assert json.loads(output) == [first["s1"]]
    assert not modules & {"nbgrader", "numpy", "IPython"}


def test_doctor(course):
    assert command(course, "doctor").stdout.count(" ok ") == 6
    (course / "gradebook.db").write_text("not a database, though long enough to look like one")
    (course / "exchange").rmdir()
    (course / "exchange").touch()
    problems = re.findall(
        r"^(\w+) +PROBLEM", command(course, "doctor", status=1).stdout, re.MULTILINE
    )
    assert problems == ["exchange", "gradebook"]
