"""Rubric items and their history follow a student to their one id, and a group to its work."""

from gradelab import api
from gradelab.authoring.scaffold import EXAMPLE
from tests.helpers.class_lists import roster
from tests.helpers.marking import CANCEL, EXAMPLE_GIVEN, give, mark_of


def test_items_and_history_move_with_the_marks(graded, desk):
    give(desk, "same1", items=(CANCEL,), comment="Yes.")
    give(desk, "wrong", items=(EXAMPLE_GIVEN,))
    give(desk, "blank1", items=(CANCEL, EXAMPLE_GIVEN))
    rows = "one,same1 wrong,Pair\nblank2,,Pair\nother,blank1,\n"
    (graded / "submitted" / "same1" / EXAMPLE / "timestamp.txt").write_text("2027-02-03 10:00")
    (graded / "submitted" / "wrong" / EXAMPLE / "timestamp.txt").write_text("2027-02-02 10:00")
    (graded / "submitted" / "blank2" / EXAMPLE / "timestamp.txt").write_text("2027-02-01 10:00")
    roster(graded, f"login,aliases,group\n{rows}", "--groups", EXAMPLE)
    assert mark_of(desk, "one").items == (CANCEL,)
    assert mark_of(desk, "other").items == (CANCEL, EXAMPLE_GIVEN)
    assert len(desk.history("one")) >= 2
    grades = api.read_grades(EXAMPLE, course=graded)
    assert [grades[s].total for s in ("one", "blank2", "other")] == [3.75, 3.75, 4]
