"""Slip days: how many each piece of work takes, wherever that is read."""

import shutil
from datetime import timedelta

import pytest

from gradelab import api
from tests.gradelab.teaching.three_assignments import (
    DUE,
    FIRST,
    NAMES,
    SECOND,
    THIRD,
    graded,
    penalties_in_gradebook,
    set_rules,
    set_time,
)
from tests.helpers.commands import command, configure

RULES = "percent_per_day = 10\nslip_days = 3"


@pytest.fixture
def root(tmp_path):
    return shutil.copytree(graded(), tmp_path / "course")


def spent(root, student="ada"):
    """Slip days and the total, for each assignment."""
    grades = [api.read_grades(name, course=root)[student] for name in NAMES]
    return [(grade.slip_days, grade.total) for grade in grades]


def late(root, *hours):
    for name, each in zip(NAMES, hours, strict=True):
        set_time(root, "ada", name, each)


@pytest.mark.parametrize(
    ("top", "first", "hours", "expected"),
    [
        ("", "", (1, 25, 1), [(1, 3), (2, 3), (0, 2.7)]),
        ("", "", (24, 100, 0), [(1, 3), (2, 2.1), (0, 3)]),
        ("grace_minutes = 30", "", (0.5, 24.5, 25), [(0, 3), (1, 3), (2, 3)]),
        ("max_slip_days = 1", "max_slip_days = 0", (1, 25, 1), [(0, 2.7), (1, 2.7), (1, 3)]),
        ("max_percent = 20", "", (240, 25, 0), [(0, 2.4), (2, 3), (0, 3)]),
        ("", "percent_per_day = 0", (72, 72, 0), [(0, 3), (3, 3), (0, 3)]),
        ("", 'excused = ["ada"]', (72, 72, 0), [(0, 3), (3, 3), (0, 3)]),
        ("", 'extensions.ada = "2025-02-03 12:00"', (72, 72, 0), [(1, 3), (2, 2.7), (0, 3)]),
        ("extra_slip_days.ada = 1", "", (72, 25, 0), [(3, 3), (1, 2.7), (0, 3)]),
    ],
    ids=["order", "beyond", "grace", "most", "capped", "free", "excused", "extended", "extra"],
)
def test_days_are_spent_in_order_and_only_where_they_help(root, top, first, hours, expected):
    set_rules(root, f"{RULES}\n{top}", **{FIRST: first})
    late(root, *hours)
    assert spent(root) == expected
    assert spent(root, "ben") == [(0, 3)] * 3


def test_the_order_is_that_of_the_due_dates(root):
    set_rules(root, RULES, due=DUE | {FIRST: DUE[THIRD] + timedelta(days=1)})
    late(root, 15 * 24 + 1, 72, 0)
    assert spent(root) == [(0, 2.7), (3, 3), (0, 3)]


def test_where_late_work_earns_nothing_days_go_only_to_work_that_they_save(root):
    configure(root, 'c.LateSubmissionPlugin.penalty_method = "zero"')
    set_rules(root, "slip_days = 2")
    late(root, 49, 47, 1)
    assert spent(root) == [(0, 0), (2, 3), (0, 0)]


def test_earlier_work_counts_before_it_is_graded_and_the_gradebook_follows(root):
    set_rules(root, RULES)
    late(root, 0, 0, 48)
    command(root, "grade", THIRD)
    assert penalties_in_gradebook(root) == {}
    (root / "submitted" / "ada" / FIRST / "again.txt").write_text("Handed in again.")
    set_time(root, "ada", FIRST, 48)
    assert spent(root) == [(0, None), (0, 3), (1, 2.7)]
    command(root, "grade", THIRD)
    assert penalties_in_gradebook(root) == {("ada", THIRD): 0.3}
    set_time(root, "ada", FIRST, 72)
    command(root, "grade", FIRST)
    assert penalties_in_gradebook(root) == {("ada", THIRD): 0.6}


def test_an_unknown_time_holds_up_only_what_depends_on_it(root):
    set_rules(root, RULES, **{FIRST: "max_slip_days = 2"})
    late(root, "last Tuesday", 24, 24)
    assert [total for _, total in spent(root)] == [None, 3, None]
    grade = api.read_grades(THIRD, course=root)["ada"]
    assert (grade.status, grade.slip_days_left) == ("undated", None)
    assert FIRST in grade.reason
    assert api.read_grades(SECOND, course=root)["ben"].slip_days_left == 3


@pytest.mark.parametrize(
    ("top", "first", "message"),
    [
        ("slip_days = 1.5", "", "slip_days must be a whole number"),
        ("slip_day = 1", "", "Did you mean slip_days"),
        ("", "slip_days = 1", "slip_days belongs at the top"),
        ("[extra_slip_days]\ndrop_lowest = 1", "", "drop_lowest belongs at the top"),
        ("[extra_slip_days]\nada.b = 1", "", "quotes around a student id"),
        ('excused = ["ada"]', "", "excused belongs under an assignment"),
        ("", 'excused = "ada"', "a list of ids in quotes"),
        ("", "excused = [42]", "a list of ids in quotes"),
        ("", 'weight = "20%"', "weight must be a number"),
        ("", "weight = -1", "weight must be a number"),
        ("", "weight = nan", "weight must be a number"),
        ("", f"[{FIRST}.extensions]\nweight = 2", "move it above the extensions"),
    ],
)
def test_a_mistake_in_the_rules_is_named(root, top, first, message):
    set_rules(root, top, **{FIRST: first})
    assert message in command(root, "export", status=1).stderr


def test_extra_days_can_name_a_platforms_number(root):
    (root / "people.toml").write_text('[students]\nada = {ids = ["canvas_1000"]}')
    set_rules(root, "percent_per_day = 10\nextra_slip_days.1000 = 1")
    late(root, 1, 1, 0)
    assert spent(root) == [(1, 3), (0, 2.7), (0, 3)]
