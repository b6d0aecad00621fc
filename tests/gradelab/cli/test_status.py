"""`gradelab status`, and long lists."""

import shutil
import subprocess
import sys
from datetime import timedelta

import pytest

from gradelab.gradebook.attempts import now
from gradelab.teaching import grades
from tests.gradelab.teaching.three_assignments import (
    DUE,
    FIRST,
    SECOND,
    THIRD,
    graded,
    mark_essay,
    set_rules,
    set_time,
)
from tests.helpers.commands import command, configure, edit, submit
from tests.helpers.starter_course import new_course

WITHOUT_NBGRADER = """
import sys
sys.modules["nbgrader"] = None
from gradelab.cli.main import main
main(["status"])
"""


@pytest.fixture
def root(tmp_path):
    root = shutil.copytree(graded(), tmp_path / "course")
    set_rules(root)
    return root


def line_of(root, name, *options):
    lines = command(root, "status", *options).stdout.splitlines()
    return " ".join(next(line for line in lines if line.startswith(f"{name} ")).split()[3:])


def test_a_new_course_is_told_to_release(tmp_path):
    root = new_course(tmp_path / "new", built=False)
    assert command(root, "status").stdout.endswith(f"Next: gradelab release {FIRST}\n")


def test_it_writes_nothing_and_needs_no_nbgrader(root):
    def files():
        return {path: path.stat().st_ctime_ns for path in root.rglob("*")}

    set_rules(root, "slip_days = 1", DUE | {THIRD: now() + timedelta(days=9)})
    configure(root, 'c.AssignLatePenalties.plugin_class = "own.Plugin"')
    set_time(root, "ada", FIRST, 100)
    set_time(root, "ben", FIRST, "last Tuesday")
    mark_essay(root, "ada", FIRST, 1)
    edit(root / "source" / SECOND / f"{SECOND}.ipynb", '"points": 2', '"points": 5')
    before = files()
    done = subprocess.run(
        [sys.executable, "-c", WITHOUT_NBGRADER], cwd=root, capture_output=True, text=True
    )
    lines = [" ".join(line.split()) for line in done.stdout.splitlines()]
    assert lines[1:3] == [
        f"{FIRST} 2025-02-01 12:00 look 2 graded, 1 undated, 1 late",
        f"{SECOND} 2025-02-08 12:00 grade 3 stale",
    ], done.stderr
    assert lines[3].endswith("wait 3 graded")
    assert lines[5:] == [f"{FIRST}, undated: ben", f"Next: gradelab export {FIRST}"]
    assert files() == before


def test_it_reads_only_the_work_that_has_changed_since_grading(root, monkeypatch):
    command(root, "grade", FIRST)
    read, read_submission = [], grades.read_submission

    def noting(course, spec, student):
        read.append((spec.assignment, student))
        return read_submission(course, spec, student)

    monkeypatch.setattr(grades, "read_submission", noting)
    edit(root / "submitted" / "ben" / FIRST / f"{FIRST}.ipynb", "** 0.5", "** 0.6")
    assert line_of(root, FIRST) == "grade 2 graded, 1 stale"
    assert [student for name, student in read if name == FIRST] == ["ben"]
    edit(root / "tests" / "assignments" / FIRST / "test_hidden.py", "[3, 20]", "[3, 10]")
    assert line_of(root, FIRST) == "grade 3 stale"


def test_work_is_missing_only_once_its_time_is_up(root):
    (root / "people.toml").write_text("[students]\ndee = {}\neve = {}\n")
    due = DUE | {THIRD: now() + timedelta(days=9)}
    set_rules(root, due=due, **{SECOND: 'extensions = {dee = "9999-12-31"}'})
    assert line_of(root, FIRST).endswith("3 graded, 2 missing")
    assert line_of(root, SECOND).endswith("3 graded, 1 missing, 1 not handed in yet")
    assert line_of(root, THIRD) == "wait 3 graded, 2 not handed in yet"


def test_doctor_warns_of_a_student_whom_nobody_knows(root):
    set_rules(root, **{SECOND: 'extensions = {adda = "2025-03-01", ben = "2025-03-01"}'})
    said = command(root, "doctor").stdout
    assert "deadlines  warning deadlines.toml has an extension for adda," in said
    assert "Did you mean ada?" in said
    assert "for ben" not in said
    edit(root / "deadlines.toml", "adda", "ada")
    assert "deadlines  ok" in command(root, "doctor").stdout


def test_feedback_is_due_again_when_a_mark_moves(root):
    command(root, "feedback", FIRST)
    assert line_of(root, FIRST) == "done 3 graded"
    mark_essay(root, "ada", FIRST, 1)
    assert line_of(root, FIRST) == "feedback 3 graded"


def test_one_broken_assignment_does_not_hide_the_others(root):
    (root / "gradelab-records" / "attempts" / SECOND / "ada").mkdir(parents=True)
    (root / "gradelab-records" / "attempts" / SECOND / "ada" / "standing.json").write_text("{")
    said = command(root, "status", status=1).stdout
    assert said.count("3 graded") == 2
    assert "standing.json is damaged" in said


@pytest.mark.parametrize("arguments", [["export"], ["export", FIRST], ["feedback", FIRST]])
def test_a_long_list_is_summed_up_unless_all_is_asked_for(root, arguments):
    for number in range(40):
        submit(root, f"s{number:02}", {"notes.txt": b""}, FIRST)
    said = command(root, *arguments, status=1).stdout
    assert "s00, s01, s02, s03 and 36 more; --all" in said
    assert len(said.splitlines()) < 6
    assert "s38, s39" in command(root, *arguments, "--all", status=1).stdout


def test_grading_a_large_class_prints_what_needs_a_look(root):
    listed = "".join(f"s{number:02} = {{}}\n" for number in range(60))
    (root / "people.toml").write_text(f"[students]\n{listed}")
    submit(root, "s59", {"scan.pdf": b"%PDF"}, FIRST)
    set_time(root, "ben", FIRST, "last Tuesday")
    said = command(root, "grade", FIRST, status=1).stdout
    assert len(said.splitlines()) < 15
    assert "3 with a score out of 3" in said
    looks = [line for line in said.splitlines() if line.startswith("Needs a look")]
    assert [line.rpartition(" (")[2] for line in looks] == [
        "s00, s01, s02, s03 and 55 more; --all lists them)",
        "ben)",
        "s59)",
    ]
    assert "\ns58 " in command(root, "grade", FIRST, "--all", status=1).stdout
