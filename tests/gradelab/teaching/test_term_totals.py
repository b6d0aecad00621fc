"""What never counts as 0, and the term in each platform's sheet."""

import csv
import io
import os
import shutil
from datetime import timedelta

import pytest

from gradelab.errors import GradelabError
from gradelab.gradebook.attempts import now
from gradelab.teaching.intake import Intake
from tests.gradelab.teaching.three_assignments import (
    DUE,
    FIRST,
    SECOND,
    THIRD,
    built,
    column,
    exported_term,
    graded,
    set_rules,
    set_time,
)
from tests.helpers.commands import command, submit
from tests.helpers.handing_in import download, put_in_exchange, work
from tests.helpers.notebooks import Notebook
from tests.helpers.starter_course import ESSAY, gradebook

# Out of 8, with a place for each of Ada's, Ben's and Cy's three cells.
SHEETS = {
    "Canvas": """\
Student,ID,SIS User ID,SIS Login ID,Section,PS3 (73),Quiz (70),PS1 (71),Homework B (72)
    Points Possible,,,,,8,5,8,8
"Éxample, Ada",1001,,ada,A,{2},4,{0},{1}
"Sample, Ben",1002,,ben,A,{5},4,{3},{4}
"Trial, Cy",1003,,cy,A,{8},4,{6},{7}
""",
    "Blackboard": """\
Last Name,First Name,Username,PS1 [Total Pts: 8 Score] |1,Homework B [Total Pts: 8 Score] |2,\
PS3 [Total Pts: 8 Score] |3
Éxample,Ada,ada,{},{},{}
Sample,Ben,ben,{},{},{}
Trial,Cy,cy,{},{},{}
""",
    "Brightspace": """\
OrgDefinedId,Username,PS1 Points Grade <Numeric MaxPoints:8>,Homework B Points Grade \
<Numeric MaxPoints:8>,PS3 Points Grade <Numeric MaxPoints:8>,End-of-Line Indicator
#1,#ada,{},{},{},#
#2,#ben,{},{},{},#
#3,#cy,{},{},{},#
""",
    "Moodle": """\
First name,Last name,ID number,Email address,Assignment: PS1 (Real),Assignment: Homework B (Real),\
Assignment: PS3 (Real),Course total (Real),Last downloaded from this course
Ada,Éxample,,ada@example.org,{},{},{},-,1740000000
Ben,Sample,,ben@example.org,{},{},{},-,1740000000
Cy,Trial,,cy@example.org,{},{},{},-,1740000000
""",
}
EMPTY = [""] * 9
ATTEMPT = f"attempt_2025-02-01-10-00-00_{FIRST}.ipynb"


@pytest.fixture
def root(tmp_path):
    root = shutil.copytree(graded(), tmp_path / "course")
    set_rules(root)
    return root


def remove(root, student, name):
    shutil.rmtree(root / "submitted" / student / name)


def standing(root, name, status=0):
    rows = exported_term(root, status)
    return {s: (row[f"{name}_status"], row[name], row["total"]) for s, row in rows.items()}


def test_work_that_waits_for_someone_has_no_score_and_holds_up_the_total(root):
    submit(root, "ada", {f"{FIRST}.ipynb": work(root, "An essay.")}, FIRST)
    submit(root, "ben", {"scan.pdf": b"%PDF"}, FIRST)
    command(root, "grade", FIRST, status=1)
    set_time(root, "cy", FIRST, "last Tuesday")
    submit(root, "dee", {f"{FIRST}.ipynb": work(root)}, FIRST)
    states = {"ada": "unmarked", "ben": "unreadable", "cy": "undated", "dee": "stale"}
    assert standing(root, FIRST, status=1) == {s: (state, "", "") for s, state in states.items()}
    assert exported_term(root, status=1)["ada"]["so_far"] == "75.0"
    assert f"To mark: gradelab mark {FIRST}" in command(root, "export", status=1).stdout


def test_work_is_missing_only_once_it_can_no_longer_come_free(root):
    due = DUE | {THIRD: now() - timedelta(hours=30)}
    extension = f'extensions.ada = "{now() + timedelta(days=1)}"'
    set_rules(root, "percent_per_day = 10\nslip_days = 2", due, **{THIRD: extension})
    submit(root, "dee", {f"{THIRD}.ipynb": work(root, assignment=THIRD)}, THIRD)
    for student in ("ada", "ben", "cy"):
        remove(root, student, THIRD)
    set_time(root, "cy", FIRST, 1)
    command(root, "grade", THIRD)
    found = standing(root, THIRD)
    assert found["ada"] == found["ben"] == ("not_due", "", "")
    assert found["cy"] == ("missing", "0.0", "50.0")


def test_work_that_waits_in_the_exchange_is_not_missing(root):
    remove(root, "cy", FIRST)
    command(root, "release", FIRST)
    assert standing(root, FIRST)["cy"] == ("missing", "0.0", "50.0")
    put_in_exchange(root, "cy", work(root))
    assert standing(root, FIRST, status=1)["cy"] == ("not_collected", "", "")
    assert f"Next: gradelab collect {FIRST}" in command(root, "status").stdout
    command(root, "collect", FIRST)
    command(root, "grade", FIRST)
    assert standing(root, FIRST)["cy"] == ("graded", "3.0", "75.0")


def test_a_download_from_before_an_extension_ended_does_not_make_a_0(root, monkeypatch):
    remove(root, "ada", FIRST)
    remove(root, "cy", FIRST)
    files = {f"hw_ada_{ATTEMPT}": work(root)}
    command(root, "collect", FIRST, download(root, files))
    command(root, "grade", FIRST)
    set_rules(root, **{FIRST: f'extensions.cy = "{now() + timedelta(days=1)}"'})
    monkeypatch.setattr("gradelab.teaching.term_entries.now", lambda: now() + timedelta(days=2))
    assert standing(root, FIRST, status=1)["cy"] == ("not_collected", "", "")


@pytest.mark.parametrize("deleted", [".gradelab", "gradelab-records/collected"])
def test_what_was_collected_too_early_is_known_without_the_caches(root, monkeypatch, deleted):
    remove(root, "ada", FIRST)
    remove(root, "cy", FIRST)
    command(root, "collect", FIRST, download(root, {f"hw_ada_{ATTEMPT}": work(root)}))
    shutil.rmtree(root / deleted)
    command(root, "grade", FIRST)
    set_rules(root, **{FIRST: f'extensions.cy = "{now() + timedelta(days=1)}"'})
    monkeypatch.setattr("gradelab.teaching.term_entries.now", lambda: now() + timedelta(days=2))
    assert standing(root, FIRST, status=1)["cy"] == ("not_collected", "", "")


def test_neither_an_old_download_nor_another_route_makes_a_0(root):
    for student in ("ada", "ben", "cy"):
        remove(root, student, FIRST)
    zipped = download(root, {f"hw_ada_{ATTEMPT}": work(root)})
    os.utime(zipped, (0, (DUE[FIRST] - timedelta(days=1)).timestamp()))
    command(root, "collect", FIRST, zipped)
    command(root, "release", FIRST)
    put_in_exchange(root, "ben", work(root))
    for step in ("collect", "grade"):
        command(root, step, FIRST)
    assert "last taken from Blackboard" in command(root, "export", status=1).stdout
    zipped.touch()
    command(root, "collect", FIRST, zipped)
    assert standing(root, FIRST)["cy"] == ("missing", "0.0", "50.0")


def test_a_collect_that_was_cut_short_makes_no_0(root, monkeypatch):
    def take_only_ada(intake, student, arrivals):
        if student != "ada":
            raise GradelabError("The disk is full.")
        take(intake, student, arrivals)

    remove(root, "cy", FIRST)
    take = Intake.take
    monkeypatch.setattr(Intake, "take", take_only_ada)
    files = {f"hw_{student}_{ATTEMPT}": work(root) for student in ("ada", "cy")}
    command(root, "collect", FIRST, download(root, files), status=1)
    assert standing(root, FIRST, status=1)["cy"] == ("not_collected", "", "")


def test_with_no_due_date_nothing_is_missing(root):
    remove(root, "cy", THIRD)
    set_rules(root, due={FIRST: DUE[FIRST]})
    assert standing(root, THIRD)["cy"] == ("not_due", "", "")
    assert f"write due under [{THIRD}]" in command(root, "export").stdout


def test_one_student_under_two_ids_gets_no_0_under_either(root):
    remove(root, "cy", FIRST)
    command(root, "collect", FIRST, download(root, {f"trialcy_1003_9_{FIRST}.ipynb": work(root)}))
    command(root, "grade", FIRST)
    rows = exported_term(root, status=1)
    assert rows["cy"][f"{FIRST}_status"] == rows["canvas_1003"][f"{THIRD}_status"] == "unmatched"
    assert column(rows, "total") == {"ada": "75.0", "ben": "75.0", "canvas_1003": "", "cy": ""}
    _, said = filled(root, SHEETS["Blackboard"].format(*EMPTY))
    assert "no row in the sheet (trialcy (canvas_1003))\n" in said


@pytest.mark.filterwarnings("ignore:Object of type")  # From nbgrader's add_submission.
def test_work_on_paper_that_has_marks_is_no_0(root):
    with gradebook(root) as book:
        book.add_student("dee")
        for grade in book.add_submission(FIRST, "dee").notebooks[0].grades:
            grade.manual_score, grade.needs_manual_grade = 1, False
        book.db.commit()
    assert standing(root, FIRST, status=1)["dee"] == ("not_collected", "", "")
    submit(root, "dee", {"scan.pdf": b"%PDF"}, FIRST)
    command(root, "grade", FIRST, status=1)
    assert standing(root, FIRST)["dee"] == ("graded", "3.0", "25.0")


def test_an_assignment_that_is_left_out_and_a_student_who_left_hold_up_nothing(root):
    command(root, "new", "ps04_draft")
    (root / "people.toml").write_text("[students]\nben = { dropped = true }\ndee = {}")
    assert set(column(exported_term(root, status=1), "status").values()) == {"provisional"}
    set_rules(root, "[ps04_draft]\nweight = 0")
    assert column(exported_term(root), "total") == {"ada": "75.0", "cy": "75.0", "dee": "0.0"}


def test_a_term_that_has_not_begun_has_a_row_for_each_student(tmp_path):
    root = shutil.copytree(built(), tmp_path / "course")
    (root / "gradebook.db").unlink()
    shutil.rmtree(root / "gradelab-records", ignore_errors=True)
    assert "gradelab roster" in command(root, "export", status=1).stderr
    (root / "people.toml").write_text("[students]\nada = {}")
    assert standing(root, FIRST, status=1) == {"ada": ("not_collected", "", "")}


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    """Ben's third is stale. Cy is excused from the first, and missed the second."""
    root = shutil.copytree(graded(), tmp_path_factory.mktemp("mixed") / "course")
    set_rules(root, **{FIRST: 'excused = ["cy"]', SECOND: 'column = "Homework B"'})
    remove(root, "cy", SECOND)
    (root / "submitted" / "ben" / THIRD / "again.txt").write_text("Handed in again.")
    return root


def filled(root, text, *options):
    (root / "sheet.csv").write_bytes(text.encode())
    done = command(root, "export", "--sheet", "sheet.csv", *options, status=1)
    return (root / "grades-term-filled.csv").read_bytes().decode(), done.stdout


def with_semicolons(text):
    out = io.StringIO()
    csv.writer(out, delimiter=";").writerows(csv.reader(io.StringIO(text)))
    return f"\ufeffAutumn term\r\n{out.getvalue()};;\r\n"


@pytest.mark.parametrize("platform", SHEETS)
@pytest.mark.parametrize("save", [str, with_semicolons])
def test_every_column_is_filled_however_the_sheet_was_saved(mixed, platform, save):
    full = "3" if platform == "Moodle" else "6"
    excused = "EX" if platform == "Canvas" else ""
    text, said = filled(mixed, save(SHEETS[platform].format(*EMPTY)))
    assert text == save(SHEETS[platform].format(*[full] * 5, "", excused, "0", full))
    assert "Needs a look, stale: " in said
    assert ("exempt them" in said) == (platform != "Canvas")
    assert ("no maximum" in said) == (platform == "Moodle")


def test_a_0_replaces_no_grade_and_only_final_totals_are_written(mixed):
    sheet = SHEETS["Canvas"].format(*[""] * 7, "7", "").replace(",4,", ",,")
    text, said = filled(mixed, sheet, "--column", "Quiz")
    rows = [row[5:] for row in csv.reader(text.splitlines())][2:]
    assert rows == [["6", "3.75", "6", "6"], ["", "", "6", "6"], ["6", "1.88", "EX", "7"]]
    assert "missing; kept the sheet's 7" in said
    assert said.count("Wrote") == 1


@pytest.mark.parametrize("assignment", [[], [FIRST]])
def test_a_filled_sheet_leaves_the_table_and_both_give_one_next_step(root, assignment):
    path = root / "submitted" / "ada" / FIRST / f"{FIRST}.ipynb"
    path.write_bytes(bytes(Notebook(path.read_bytes()).change(ESSAY, source="They would cancel.")))
    set_rules(root)
    assert "For the other point, run:" in command(root, "grade", FIRST).stdout
    (root / "sheet.csv").write_text(SHEETS["Canvas"].format(*EMPTY))
    name = assignment[0] if assignment else "term"
    options = ["--column", "PS1", "--output", f"grades-{name}-filled.csv"] if assignment else []
    said = [command(root, "export", *assignment).stdout]
    table = (root / f"grades-{name}.csv").read_bytes()
    said += [
        command(root, "export", *assignment, "--sheet", "sheet.csv", *options, status=1).stdout
    ]
    assert (root / f"grades-{name}.csv").read_bytes() == table
    assert (root / f"grades-{name}-filled.csv").exists()
    for text in said:
        assert f"{ESSAY} is waiting. (" in text
        assert "formgrader" not in text
        assert text.endswith(f"To mark: gradelab mark {FIRST}\n")


def test_an_assignment_without_a_column_is_named_and_the_rest_are_filled(mixed):
    text, said = filled(mixed, SHEETS["Canvas"].replace("PS3", "Project").format(*EMPTY))
    assert "ada,A,,4,6,6" in text
    assert f'column = "..." under [{THIRD}]' in said


def test_a_sheet_that_cannot_take_the_term_is_refused(root):
    def refusal(text):
        (root / "sheet.csv").write_text(text)
        return command(root, "export", "--sheet", "sheet.csv", status=1).stderr

    assert "one assignment" in refusal("Identifier,Full name,Grade\nParticipant 1,Ada,\n")
    set_rules(root, **{SECOND: 'column = "PS1"'})
    assert f"fits both {FIRST} and {SECOND}" in refusal(SHEETS["Canvas"].format(*EMPTY))
    assert not (root / "grades-term-filled.csv").exists()
