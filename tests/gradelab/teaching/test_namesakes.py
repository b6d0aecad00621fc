"""A download from someone whom the class list lacks must not pass for a namesake's work."""

import pytest

from gradelab.authoring.scaffold import EXAMPLE
from tests.helpers.class_lists import CANVAS, folders, roster, saved, students, worksheet
from tests.helpers.commands import command, edit
from tests.helpers.gradebook import mark_by_hand
from tests.helpers.handing_in import collect, put_in_exchange, work
from tests.helpers.starter_course import ESSAY, NOTEBOOK, exported

MOODLE = f"Ada Example_9_assignsubmission_file/{NOTEBOOK}"
BRIGHTSPACE = f"9-1 - Ada Example - Jan 1, 2027 900 AM/{NOTEBOOK}"


@pytest.mark.parametrize(
    ("file", "own"), [(MOODLE, "ada_example_9"), (BRIGHTSPACE, "brightspace_9")]
)
def test_a_name_replaces_nobodys_work(root, file, own):
    roster(root, CANVAS)
    put_in_exchange(root, "ada", work(root))
    command(root, "collect", EXAMPLE)
    said = collect(root, {file: work(root, right=False)}, status=1).stdout
    assert "Ada Example has handed in already" in said
    command(root, "roster", status=1)
    assert folders(root) == ["ada", own]


def test_a_name_is_not_that_of_someone_who_has_left(root):
    (root / "people.toml").write_text('[students]\nada = {name = "Ada Example", dropped = true}')
    assert "has left the class" in collect(root, {MOODLE: work(root)}, status=1).stdout
    assert folders(root) == ["ada_example_9"]


def taken_for_ada(root, file):
    assert "by name alone: ada" in collect(root, {file: work(root, "An essay.")}).stdout
    command(root, "grade", EXAMPLE)
    mark_by_hand(root, "ada", ESSAY, 1)


@pytest.mark.parametrize("rows", [[(8, "Ada Example", "ada")], []])
def test_a_worksheet_gives_the_work_and_its_marks_back(root, rows):
    roster(root, "login,name,email\nada,Ada Example,ada@uni.example\n")
    taken_for_ada(root, MOODLE)
    said = roster(root, worksheet(*rows, (9, "Ada Example", "ada2")), status=1)
    assert "is the work of ada2, and has moved" in said
    assert "ada2@uni.example" not in students(root)["ada"]["ids"]
    assert exported(root) == {"ada": ("missing", None), "ada2": ("graded", 4)}


def test_a_namesake_who_joins_is_asked_about_and_the_work_follows_its_id(root):
    roster(root, "login,name\nada,Ada Example\n")
    taken_for_ada(root, BRIGHTSPACE)
    said = roster(root, "login,name\nada,Ada Example\nada2,Ada Example\n", status=1)
    assert "may have given brightspace_9" in said
    (root / "people.toml").write_text('[students]\nada = {}\nada2 = {ids = ["brightspace_9"]}')
    command(root, "roster", status=1)
    assert exported(root) == {"ada": ("missing", None), "ada2": ("graded", 4)}
    command(root, "roster")


def test_work_of_two_people_under_one_id_is_named(root):
    roster(root, "login,name\nada,Ada Example\n")
    put_in_exchange(root, "ada", work(root), "2026-01-01 10:00:00 UTC")
    taken_for_ada(root, BRIGHTSPACE)
    assert "a namesake can be" in command(root, "collect", EXAMPLE, status=1).stdout
    edit(root / "people.toml", '"brightspace_9"]}', ']}\nada2 = {ids = ["brightspace_9"]}')
    assert "but is the work of ada2" in command(root, "roster", status=1).stdout


def test_collect_asks_for_attention_when_a_worksheet_leaves_someone_in_doubt(root):
    roster(root, "login,name\nada,Ada Example\nada2,Ada Example\n")
    sheet = (
        "Identifier,Full name,Email address,Grade,Last modified (submission)\n"
        "Participant 8,Ada Example,a.e@uni.example,,-\n"
        "Participant 9,Ben Sample,ben@uni.example,,2027-01-01 10:00\n"
    )
    files = {f"Ben Sample_9_assignsubmission_file/{NOTEBOOK}": work(root)}
    assert "Left out: Ada" in collect(root, files, "--sheet", saved(root, sheet), status=1).stdout


def test_a_match_by_name_says_what_can_go_wrong_however_long_the_list(root):
    names = [f"Ada {letter * 3}" for letter in "abcdefghij"]
    roster(root, "login,name\n" + "".join(f"s{n},{name}\n" for n, name in enumerate(names)))
    files = {
        f"{name}_{n}_assignsubmission_file/{NOTEBOOK}": work(root) for n, name in enumerate(names)
    }
    said = collect(root, files).stdout
    assert "by name alone: s0" in said
    assert "a namesake whom people.toml lacks" in said
    assert "namesake" not in collect(root, files).stdout


def test_a_worksheet_without_addresses_does_not_match_by_name_in_silence(root):
    roster(root, "login,name\nada,Ada Example\nben,Ben Sample\n")
    sheet = (
        "Identifier,Full name,Grade,Last modified (submission)\n"
        "Participant 8,Ben Sample,,-\n"
        "Participant 9,Ada Example,,2027-01-01 10:00\n"
    )
    said = collect(root, {MOODLE: work(root)}, "--sheet", saved(root, sheet)).stdout
    assert "by name alone: ada" in said
    assert "a namesake whom people.toml lacks" in said
    assert "ben" not in said
