"""Moodle's times, and Brightspace's names with a username."""

import shutil
from datetime import datetime

import pytest

from gradelab.archive import Refused
from gradelab.authoring.scaffold import EXAMPLE
from gradelab.course.layout import Course
from gradelab.folders import write_files
from gradelab.platforms.downloads import read_download
from gradelab.platforms.filenames import english_time
from tests.helpers.commands import command
from tests.helpers.handing_in import set_deadline
from tests.helpers.starter_course import NOTEBOOK, new_course, solved

HEADER = (
    '\ufeffIdentifier,"Full name","Email address",Status,Group,Grade,"Maximum Grade",'
    '"Grade can be changed","Last modified (submission)","Last modified (grade)"\n'
)
FRIDAY, SATURDAY = "Friday, 10 October 2025, 11:58 PM", "Saturday, 11 October 2025, 12:05 AM"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    root = new_course(tmp_path_factory.mktemp("worksheet") / "course")
    (root / "deadlines.toml").write_text('timezone = "Europe/Berlin"\n')
    return root


@pytest.fixture
def root(built, tmp_path):
    return shutil.copytree(built, tmp_path / "course")


def row(number, name, time, group=""):
    who = f'"Participant {number}","{name}",{name.split()[0].lower()}@example.edu'
    return f'{who},Submitted,{group},,4.00,Yes,"{time}",-\n'


def collect(root, rows, folders=("Ada Example_501",), status=0, extra=b"", header=HEADER):
    shutil.rmtree(root / "zip", ignore_errors=True)
    work = solved(root) + extra
    write_files(
        root / "zip", {f"{name}_assignsubmission_file/{NOTEBOOK}": work for name in folders}
    )
    (root / "sheet.csv").write_text(header + "".join(rows), encoding="utf-8")
    done = command(
        root, "collect", EXAMPLE, "zip", *(["--sheet", "sheet.csv"] if rows else []), status=status
    )
    return done.stdout + done.stderr


def time_of(root, any_id):
    course = Course.open(root)
    path = course.path("submitted", EXAMPLE, course.people.resolve(any_id, EXAMPLE))
    assert (path / NOTEBOOK).is_file()
    return (path / "timestamp.txt").read_text() if (path / "timestamp.txt").exists() else None


@pytest.mark.parametrize(
    "text",
    [
        "Friday, 10 October 2025, 10:05 PM",
        "Friday, October 10, 2025, 10:05\u202fpm",
        "Friday,  10 October 2025, 22:05",
        "Friday, 10 October 2025, 22:05 PM",
        "2025-10-10 22:05:00",
        "Oct 10, 2025 1005 PM",
    ],
)
def test_times_as_they_are_written(text):
    assert english_time(text) == datetime(2025, 10, 10, 22, 5)


@pytest.mark.parametrize(
    "text", ["10/11/2025 22:05", "Freitag, 10. Oktober 2025, 22:05", "45940.9"]
)
def test_a_time_that_would_be_a_guess(text):
    with pytest.raises(Refused):
        english_time(text)


def test_the_worksheet_dates_work_that_was_collected_without_it(root):
    folders = ["Ada Example_501", "Bo Sample_502"]
    collect(root, [], folders)
    rows = [row(501, "Ada Example", FRIDAY), row(502, "Bo Sample", SATURDAY), row(503, "Cy", "-")]
    collect(root, rows, folders)
    assert "0 new or changed" in collect(root, [], folders)
    assert time_of(root, "ada@example.edu") == "2025-10-10 21:58:00 UTC"
    assert time_of(root, "bo_sample_502") == "2025-10-10 22:05:00 UTC"


def test_an_old_worksheet_does_not_date_new_work(root):
    collect(root, [row(501, "Ada Example", FRIDAY)])
    output = collect(root, [row(501, "Ada Example", FRIDAY)], extra=b"\n", status=1)
    assert "gives new work the time of the old" in output
    assert time_of(root, "ada@example.edu") is None
    collect(root, [row(501, "Ada Example", SATURDAY)], extra=b"\n")
    assert time_of(root, "ada@example.edu") == "2025-10-10 22:05:00 UTC"


def test_a_groups_number_is_not_taken_for_a_participants(root):
    rows = [row(number, name, SATURDAY, "Team 1") for number, name in [(8, "Bob"), (9, "Cyd")]]
    collect(root, [row(7, "Ada Example", FRIDAY, "Team 2"), *rows], ["Team 1_7"], status=1)
    assert time_of(root, "bob@example.edu") == "2025-10-10 22:05:00 UTC"
    course = Course.open(root)
    [student] = course.students(EXAMPLE)
    assert len(course.people.group_of(student, EXAMPLE)) == 2


@pytest.mark.parametrize(
    ("header", "line", "words"),
    [
        (
            HEADER,
            row(501, "Ada Example", "Freitag, 10. Oktober 2025, 23:58"),
            "Line 2 of the sheet",
        ),
        (HEADER, row(601, "Ada Example", FRIDAY), "dates nobody"),
        (HEADER, row(501, "Bo Sample", FRIDAY), "dates nobody"),
        (
            "ID,Name,E-Mail,Status,Gruppe,Note,Beste,Offen,Zuletzt (Abgabe),Zuletzt (Note)\n",
            row(501, "Ada Example", FRIDAY),
            "to English",
        ),
    ],
)
def test_a_worksheet_that_cannot_be_used_collects_nothing(root, header, line, words):
    assert words in collect(root, [line], header=header, status=1)
    assert Course.open(root).students(EXAMPLE) == []


@pytest.mark.parametrize(
    ("name", "login", "person"),
    [
        (
            "12-34 - N0123456 - Ada Example- Oct 10, 2025 1022 AM - a - 2025.txt",
            "N0123456",
            "Ada Example",
        ),
        (
            "12-34 - aexample - Ada Ex-Ample - 10 October 2025 1022/a - 2025.txt",
            "aexample",
            "Ada Ex-Ample",
        ),
        ("12-34 - ada - Oct 10, 2025 1022 AM - a - 2025.txt", "", "ada"),
    ],
)
def test_brightspace_names_with_a_username(tmp_path, name, login, person):
    write_files(tmp_path / "zip", {name: b"work"})
    [handin] = read_download(tmp_path / "zip", tmp_path).handins
    assert (handin.login, handin.person.name, list(handin.files)) == (
        login,
        person,
        ["a - 2025.txt"],
    )
    assert handin.submitted == datetime(2025, 10, 10, 10, 22)


def test_brightspace_usernames_tell_namesakes_apart(root):
    names = (f"{n}-34 - N0{n} - Ada Example- Oct 10, 2025 1022 AM - {NOTEBOOK}" for n in (11, 12))
    write_files(root / "zip", dict.fromkeys(names, solved(root)))
    command(root, "collect", EXAMPLE, "zip")
    people = Course.open(root).people
    assert people.resolve("N011", EXAMPLE) == people.resolve("brightspace_11", EXAMPLE)
    assert len(Course.open(root).students(EXAMPLE)) == 2


def test_work_that_the_download_lacks_is_listed_and_is_no_0(root):
    rows = [row(501, "Ada Example", FRIDAY), row(502, "Ben Sample", FRIDAY), row(503, "Cy C", "-")]
    said = collect(root, rows, status=1)
    assert [line.split()[2] for line in said.splitlines() if "no work" in line] == [
        "ben_sample_502:"
    ]
    set_deadline(root, "2025-10-11")
    assert "last taken from Moodle" in command(root, "export", status=1).stdout
