"""`gradelab roster` gives each student one id, and never takes two students for one."""

import csv
import shutil
import zipfile

import pytest

from gradelab.authoring.scaffold import EXAMPLE
from tests.helpers.class_lists import (
    CANVAS,
    CANVAS_HEADER,
    folders,
    roster,
    saved,
    students,
    worksheet,
)
from tests.helpers.commands import command, edit, run
from tests.helpers.handing_in import collect, download, listing, put_in_exchange, work
from tests.helpers.starter_course import NOTEBOOK, exported, hand_in

ADA = {"name": "Ada Example"}
LISTS = {
    "canvas": (
        CANVAS_HEADER + f'"Example, Ada",1000,0041,ada,A,\n"Student, Test",9,,{"a" * 40},A,\n',
        ["canvas_1000", "0041"],
    ),
    "moodle": (worksheet((501, "Ada Example", "ada")), ["ada@uni.example"]),
    "moodle, translated": (
        "ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,Bestwertung\n"
        "Teilnehmer/in 501,Ada Example,ada@uni.example,,,4\n",
        ["ada@uni.example"],
    ),
    "blackboard": (
        '"Last Name","First Name","Username","Student ID","PS [Total Pts: 4 Score] |13"\n'
        '"Example","Ada","ada","0041",""\n',
        ["0041"],
    ),
    "brightspace": (
        "OrgDefinedId,Username,Last Name,First Name,PS Points Grade,End-of-Line Indicator\n"
        "#0041,#ada,Example,Ada,,#\n",
        ["0041"],
    ),
    "plain": ("id,name,canvas_id\nada,Ada Example,1000\n", ["canvas_1000"]),
    "with the group first": (
        "group,name,email,section,year,notes\nPair 1,Ada Example,ada@uni.example,A,1,\n",
        ["ada@uni.example"],
    ),
    "with a seat first": ("seat,room,login,name,year,notes\nSeat 1,B,ada,Ada Example,1,\n", []),
    "from a spreadsheet": (
        '\ufeffOur class, term 1;;\r\n;;\r\n Name ;NetID;Student No.\r\nAda  Example; ada ;="0041"'
        "\r\n;;\r\nAda Example;ada;0041\r\n",
        ["0041"],
    ),
}


def moodle(root, *people, assignment=EXAMPLE, status=0):
    files = {
        f"{name}_{n}_assignsubmission_file/{NOTEBOOK}": work(root, name + n) for n, name in people
    }
    zipped = download(root, files)
    return command(root, "collect", assignment, zipped, "--force", status=status).stdout


@pytest.mark.parametrize("kind", LISTS)
def test_every_kind_of_list_gives_the_same_student(root, kind):
    text, ids = LISTS[kind]
    roster(root, text)
    assert students(root) == {"ada": ADA | {"ids": ids} if ids else ADA}
    assert "New" not in roster(root, text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("name\nDee Other\n", "No column has students' ids"),
        ("id,name\n", "no students"),
        ("id,name\n,Dee Other\n", "Line 2 has no id"),
        ("id,name\ndee,Other, Dee\n", "more cells than the header"),
        ("id,name\n1.23457E+11,Dee Other\n", "spreadsheet has changed the id on line 2"),
        ("id,name\n41,Dee Other\n", "dropped the zeros"),
        ("id,name\ndee,Dee Other\nDEE,Eve Else\n", "(line 2) and Eve Else (line 3) both have"),
        ("id,name\nada,Dee Other\n", "gives to Ada Example"),
        ("id,canvas_id\nada,1001\n", "ids of both ada and ben"),
        ("id\nada\ncanvas_1000\n", "each have an id that people.toml gives to ada"),
        ("id\n../up\n", "can name a folder"),
    ],
)
def test_a_doubtful_list_is_refused_and_changes_nothing(root, text, cause):
    roster(root, CANVAS)
    before = (root / "people.toml").read_bytes()
    assert cause in roster(root, text, status=1)
    assert (root / "people.toml").read_bytes() == before


def test_joiners_and_leavers_with_the_instructors_notes_kept(root):
    assert "nothing was written" in roster(root, CANVAS, "--dry-run")
    assert not (root / "people.toml").exists()
    roster(root, CANVAS)
    edit(root / "people.toml", "\nben =", "\n# Audits the course.\nben =")
    later = CANVAS.replace('"Case, Cy",1002,0043,cy', '"Other, Dee",1003,0044,dee')
    said = roster(root, later.replace(",0041,", ",41,"))
    assert "New: dee" in said
    assert "--drop): cy" in said
    assert "3 students in the class" in roster(root, later, "--drop")
    assert students(root)["cy"]["dropped"]
    assert "Back in the class: cy" in roster(root, CANVAS)
    assert students(root)["ada"]["ids"] == ["canvas_1000", "0041"]
    assert "# Audits the course.\nben =" in (root / "people.toml").read_text()


def test_a_name_alone_joins_nobody_unless_that_is_asked_for(root):
    roster(root, CANVAS)
    roster(root, "login,name\nada2,Ada Example\n")
    assert "ada2" in students(root)
    other = worksheet((7, "Ben Sample", "b.sample"), (8, "Cy Case", "cy"))
    assert "has the name of ben, but no id in common" in roster(root, other, status=1)
    assert len(students(root)) == 4
    assert "cy@uni.example" in students(root)["cy"]["ids"]
    roster(root, other, "--by-name")
    assert "b.sample@uni.example" in students(root)["ben"]["ids"]


def test_a_row_with_the_ids_of_two_lines_joins_them(root):
    roster(root, "canvas_id\n1000\n")
    roster(root, "login\nada\n")
    collect(root, {f"ada_1000_1_{NOTEBOOK}": work(root)})
    roster(root, "login,canvas_id\nada,1000\n")
    assert students(root) == {"ada": {"ids": ["canvas_1000"]}}
    assert folders(root) == ["ada"]


def test_moodles_numbers_hold_for_one_assignment(root):
    shutil.copytree(root / "source" / EXAMPLE, root / "source" / "second")
    first = worksheet((1, "Alex Kim", "ak1"), (2, "Alex Kim", "ak2"), (3, "Ada Example", "ada"))
    second = worksheet((1, "Ada Example", "ada"), (2, "Alex Kim", "ak1"), (3, "Alex Kim", "ak2"))
    roster(root, first, "--assignment", EXAMPLE)
    moodle(root, ("2", "Alex Kim"), ("3", "Ada Example"))
    said = moodle(root, ("1", "Ada Example"), ("2", "Alex Kim"), assignment="second", status=1)
    assert "Several students are called Alex Kim" in said
    assert folders(root) == ["ada", "ak2", "alex_kim_2"]
    roster(root, second, "--assignment", "second")
    held = sorted(p.relative_to(root / "submitted").parts for p in root.glob("submitted/*/*"))
    assert held == [("ada", EXAMPLE), ("ada", "second"), ("ak1", "second"), ("ak2", EXAMPLE)]


def test_brightspace_is_recognised_by_a_name_that_one_student_has(root):
    roster(root, "login,name\nada,Ada Example\nak1,Alex Kim\nak2,Alex Kim\n")
    names = ("7-9 - Example Ada", "8-9 - Alex Kim", "5-9 - Dee Other")
    files = {f"{name} - Jan 1, 2027 900 AM/{NOTEBOOK}": work(root) for name in names}
    said = collect(root, files, status=1).stdout
    assert 'Add "brightspace_8"' in said
    assert "brightspace_5 is not in people.toml" in said
    edit(root / "people.toml", "ak2 = {", 'ak2 = {ids = ["brightspace_8"], ')
    assert (
        "still stored as brightspace_8"
        in command(root, "grade", EXAMPLE, "--dry-run", status=1).stderr
    )
    command(root, "roster")
    assert folders(root) == ["ada", "ak2", "brightspace_5"]


def test_every_route_and_every_id_lead_to_the_one_student(root):
    roster(root, CANVAS)
    put_in_exchange(root, "0042", work(root), "2027-02-02 10:00:00.0 UTC")
    command(root, "collect", EXAMPLE)
    collect(root, {f"ada_1000_1_{NOTEBOOK}": work(root)})
    by_hand = root / "submitted" / "canvas_1002" / EXAMPLE  # As nbgrader's zip_collect leaves it.
    shutil.copytree(root / "submitted" / "ada" / EXAMPLE, by_hand)
    rules = f'timezone = "UTC"\npercent_per_day = 10\n[{EXAMPLE}]\ndue = "2027-02-01"\n'
    (root / "deadlines.toml").write_text(rules + 'extensions = { 1001 = "2027-02-03" }\n')
    assert "1 graded" in command(root, "grade", EXAMPLE, "--student", "canvas_1000").stdout
    command(root, "grade", EXAMPLE)
    assert folders(root) == ["ada", "ben", "cy"]
    assert exported(root) == dict.fromkeys(["ada", "ben", "cy"], ("graded", 3))
    assert [row["student"] for row in listing(root, "CANVAS_1001")] == ["ben"]
    assert command(root, "explain", EXAMPLE, "0041").stdout.startswith("ada: 3")

    sheet = CANVAS.replace(",ben,", ",,").replace("ps01", EXAMPLE)
    command(root, "export", EXAMPLE, "--sheet", saved(root, sheet), "-o", "filled.csv")
    rows = list(csv.reader((root / "filled.csv").read_text().splitlines()))[2:]
    assert [row[-1] for row in rows] == ["3", "3", "3"]
    assert "Released to 1 student" in command(root, "feedback", EXAMPLE, "--zip").stdout
    with zipfile.ZipFile(root / "reports" / f"{EXAMPLE}-feedback.zip") as upload:
        assert f"ada_1000_1_{EXAMPLE}.html" in upload.namelist()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[students]\nada = {ids = ["x"]}\nben = {ids = ["X"]}', "to both ada and ben"),
        ("[students]\nada = {ids = [42]}", "at ada"),
        ('[groups.nothing]\na = ["ada"]', "nothing, which is no assignment"),
        (f'[groups.{EXAMPLE}]\na = ["ada"]\nb = ["ada"]', "ada in several groups"),
    ],
)
def test_a_slip_in_the_file_is_named(root, text, cause):
    (root / "people.toml").write_text(text)
    assert cause in command(root, "roster", status=1).stderr


@pytest.mark.slow
def test_nbgraders_own_commands_know_the_students_too(root):
    roster(root, CANVAS)
    put_in_exchange(root, "0041", work(root))
    run(root, "nbgrader", "collect", EXAMPLE)
    hand_in(root, "canvas_1001")
    run(root, "nbgrader", "autograde", EXAMPLE, "--student", "canvas_1001")
    assert folders(root) == ["ada", "ben"]
    assert exported(root, status=1)["ben"] == ("graded", 3)
