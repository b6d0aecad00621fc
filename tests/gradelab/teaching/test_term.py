"""Lateness, and a week with a learning platform."""

import csv
import zipfile
from datetime import datetime

import pytest

from gradelab.course.files import read_folder
from gradelab.course.layout import Course
from gradelab.course.timestamps import instant
from gradelab.errors import GradelabError
from gradelab.gradebook.deadlines import Deadline
from gradelab.teaching.collect import collect_download
from gradelab.teaching.intake import Event
from tests.helpers.commands import command, edit, submit
from tests.helpers.frozen_course import (
    BIAS_PENALIZED,
    COST,
    NOTEBOOK,
    PS04,
    RIGHT,
    WRITTEN,
    answered,
)
from tests.helpers.gradebook import mark_by_hand, stored
from tests.helpers.regrading import records, regrade

DEADLINES = f"""\
timezone = "America/Los_Angeles"
grace_minutes = 15
percent_per_day = 10
max_percent = 25

[{PS04}]
due = "2027-02-01 23:59"

[{PS04}.extensions]
"excused" = 2027-02-05
"""
UNWRITTEN = answered(**{WRITTEN: "YOUR ANSWER HERE"})


@pytest.mark.parametrize(
    "text",
    [
        "2027-02-02 08:00:00.000000 UTC",
        "2027-02-02 08:00:00\n",
        "2027-02-02T08:00:00Z",
        "2027-02-02 00:00:00 -0800",
        "2027-02-02 13:30:00+05:30",
        "2027-02-02 00:00:00 PST",
        "2027-02-02 09:00:00 Europe/Paris",
    ],
)
def test_timestamps_mean_the_right_instant(text):
    assert instant(text, ["America/Los_Angeles"]) == datetime(2027, 2, 2, 8)


@pytest.mark.parametrize(
    ("text", "cause"), [("2027-02-02 08:00 CST", "ambiguous"), ("02/01/2027", "not a time")]
)
def test_an_ambiguous_timestamp_is_named(text, cause):
    with pytest.raises(ValueError, match=cause):
        instant(text, ["America/Los_Angeles"])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('timezone = "America/Los_Angeles"', "", "needs a timezone"),
        ("America/Los_Angeles", "Pacific", "timezone must be"),
        ("grace_minutes", "grace_minute", "Did you mean grace_minutes"),
        (f"[{PS04}]", "[ps04_regularisation]", f"Did you mean {PS04}"),
        ("= 10", '= "10%"', "percent_per_day must be a number"),
        ("2027-02-01 23:59", "01/02/2027", "due must be a time"),
        ('"excused"', "first.last", "quotes"),
        ("max_percent = 25", "max_percent 25", "line 4"),
    ],
)
def test_a_mistake_in_the_deadlines_is_named(course, old, new, message):
    (course / "deadlines.toml").write_text(DEADLINES.replace(old, new))
    with pytest.raises(GradelabError, match=message):
        Deadline.load(Course.open(course), PS04)


def test_penalties_follow_the_file_and_the_marks_without_regrading(course):
    (course / "deadlines.toml").write_text(DEADLINES)
    times = {
        "in_grace": "2027-02-02 00:10:00 -0800",
        "one_day": "2027-02-02 00:30:00 PST",
        "capped": "2027-02-20 00:00:00 UTC",
        "undated": "2027-02-02 00:30:00 CST",
    }
    for student, time in times.items():
        submit(course, student, {NOTEBOOK: UNWRITTEN, "timestamp.txt": time.encode()})
    assert "extension for excused" in regrade(course).notices[0]
    submit(course, "excused", {NOTEBOOK: UNWRITTEN, "timestamp.txt": b"2027-02-05 23:00:00 PST"})
    regrade(course)
    totals = {student: record.total for student, record in records(course).items()}
    assert totals == {"in_grace": 10, "one_day": 9, "capped": 7.5, "excused": 10, "undated": None}
    assert stored(course, "extension")["excused"][WRITTEN] is not None

    mark_by_hand(course, "one_day", WRITTEN, 2)
    edit(course / "deadlines.toml", '"excused"', '"capped" = 2027-03-01\n"x"')
    assert regrade(course).regraded == 0
    totals = {student: record.total for student, record in records(course).items()}
    assert (totals["one_day"], totals["capped"], totals["excused"]) == (10.8, 10, 7.5)
    command(course, "feedback", PS04)
    assert "−1.2" in (course / "feedback" / "one_day" / PS04 / f"{PS04}.html").read_text()


def zipped(path, files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def test_a_week_with_canvas(course):
    odd = RIGHT[COST].replace("errors @ errors", "np.abs(errors).sum()")
    blank_essay = {WRITTEN: "YOUR ANSWER HERE"}
    download = zipped(
        course / "submissions.zip",
        {
            f"exampleada_1001_71_{NOTEBOOK}": answered(**{COST: BIAS_PENALIZED}, **blank_essay),
            f"samplebo_LATE_1002_72_{PS04}-1.ipynb": answered(**{COST: odd}, **blank_essay),
            f"trialcy_1003_73_{NOTEBOOK}": answered(**{COST: odd}),
            "mockdi_1004_74_<script>.pdf": b"%PDF",
            "notes.txt": b"",
        },
    )
    output = command(course, "collect", PS04, download, status=1).stdout
    assert "Not placed: notes.txt" in output
    assert "Marked late: canvas_1002" in output
    before = read_folder(course / "submitted", [])
    assert collect_download(Course.open(course), PS04, download).intake.changed == 0
    assert read_folder(course / "submitted", []) == before

    command(course, "grade", PS04, status=1)
    names = ["Example, Ada", "Sample, Bo", "Trial, Cy", "Mock, Di", "Absent, Ed"]
    rows = [f'"{name}",{1001 + i},,login{i},A,' for i, name in enumerate(names)]
    head = [
        f"Student,ID,SIS User ID,SIS Login ID,Section,{PS04} (55)",
        "    Points Possible,,,,,24",
    ]
    (course / "sheet.csv").write_text("\n".join([*head, *rows]) + "\n")
    output = command(
        course, "export", PS04, "--sheet", "sheet.csv", "--output", "filled.csv", status=1
    ).stdout
    cells = [row[-1] for row in csv.reader((course / "filled.csv").read_text().splitlines())][2:]
    assert cells == ["16.5", "16", "", "", ""]
    assert all(word in output for word in ("unmarked", "unreadable", "missing"))

    command(course, "feedback", PS04, "--zip")
    with zipfile.ZipFile(course / "reports" / f"{PS04}-feedback.zip") as pages:
        assert len(pages.namelist()) == 4
    command(course, "report", PS04)
    report = (course / "reports" / f"{PS04}.html").read_text()
    sections = dict(part.split("</h2>", 1) for part in report.split("<h2>")[1:])
    assert "bias_penalized" in sections["Mistakes, the most common first"]
    assert "canvas_1002, canvas_1003" in sections["Wrong answers that no mistake explains"]
    assert "3 of 3" in sections["Checks that almost everyone fails"]
    assert "canvas_1004" in sections["Needs a person"]
    assert "<script" not in report

    (course / "deadlines.toml").write_text(DEADLINES)
    assert records(course)["canvas_1002"].status == "undated"


def test_platform_times_are_local_and_an_older_download_loses_nothing(course):
    (course / "deadlines.toml").write_text(DEADLINES)
    for time in ("2027-02-02-01-00-00", "2027-02-01-09-00-00"):
        files = {f"Homework_ada_attempt_{time}_{NOTEBOOK}": time}
        collected = collect_download(Course.open(course), PS04, zipped(course / "all.zip", files))
    assert [notice.event for notice in collected.intake.notices] == [Event.NEWER_WAS_KEPT]
    assert (
        course / "submitted" / "ada" / PS04 / "timestamp.txt"
    ).read_text() == "2027-02-02 09:00:00 UTC"


def test_a_penalty_that_moodle_cannot_support_is_not_passed_over(course):
    files = {f"Ada Example_501_assignsubmission_file/{NOTEBOOK}": UNWRITTEN}
    collect_download(Course.open(course), PS04, zipped(course / "all.zip", files))
    regrade(course)
    assert [record.total for record in records(course).values()] == [10]
    (course / "deadlines.toml").write_text(DEADLINES)
    assert [record.status for record in records(course).values()] == ["undated"]
