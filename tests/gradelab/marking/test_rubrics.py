"""Marks by rubric, as nbgrader and the other commands see them."""

import math

import pytest

from gradelab.authoring.scaffold import EXAMPLE
from gradelab.errors import GradelabError
from gradelab.marking.desk import Desk
from gradelab.marking.marks import Change, Conflict
from gradelab.model.rubrics import MarkState, Scoring
from tests.helpers.commands import command
from tests.helpers.gradebook import mark_by_hand, stored
from tests.helpers.marking import (
    ABSOLUTE,
    CANCEL,
    CODE,
    CONTRADICTS,
    EXAMPLE_GIVEN,
    FIRST,
    KEY,
    SCHEME,
    SECOND,
    give,
    item,
    mark_of,
    seen,
    write_scheme,
)
from tests.helpers.starter_course import ESSAY, exported, gradebook


def page(root, student):
    command(root, "feedback", EXAMPLE, status=0)
    return (root / "feedback" / student / EXAMPLE / f"{EXAMPLE}.html").read_text()


def test_nbgrader_and_the_export_have_the_mark(graded, desk):
    give(desk, "same1", items=(CANCEL, ABSOLUTE), comment="Good.")
    with gradebook(graded) as book:
        grade = book.find_grade(ESSAY, EXAMPLE, EXAMPLE, "same1")
        assert (grade.manual_score, grade.extra_credit, grade.needs_manual_grade) == (
            0.75,
            0.5,
            False,
        )
        assert book.find_comment(ESSAY, EXAMPLE, EXAMPLE, "same1").comment == "Good."
    scores = exported(graded)
    assert (scores["same1"], scores["same2"]) == (("graded", 4.25), ("unmarked", None))


def test_what_items_add_up_to(desk):
    for change, state, score, extra in [
        ({"comment": "Later."}, MarkState.UNMARKED, None, 0),
        ({"items": (CONTRADICTS,)}, MarkState.MARKED, 0, 0),
        ({"items": (CANCEL, EXAMPLE_GIVEN, CONTRADICTS)}, MarkState.MARKED, 0.5, 0),
        ({"adjustment": 5}, MarkState.MARKED, 1, 0),
        ({"items": (), "adjustment": 0}, MarkState.UNMARKED, None, 0),
        ({"items": (ABSOLUTE,)}, MarkState.MARKED, 0, 0.5),
        ({"score": 0.3}, MarkState.MARKED, 0.3, 0.5),
        ({"items": ()}, MarkState.MARKED, 0.3, 0),
        ({"extra_credit": 2}, MarkState.MARKED, 0.3, 2),
        ({"items": (CANCEL,)}, MarkState.MARKED, 0.75, 2),
        ({"clear": True}, MarkState.UNMARKED, None, 0),
    ]:
        mark = give(desk, "wrong", **change)
        assert (mark.state, mark.score, mark.extra_credit) == (state, score, extra), change
        assert mark == mark_of(desk, "wrong")
    assert mark.comment == "Later."


def test_bad_input_changes_nothing(desk):
    before = mark_of(desk, "wrong"), desk.rubric(KEY)
    for change in [
        *({"score": score} for score in (1.5, -1, math.nan)),
        {"adjustment": math.inf},
        {"extra_credit": -1},
        {"items": (99,)},
        {"items": (CANCEL,), "comment": "x" * 30_001},
    ]:
        with pytest.raises(GradelabError):
            give(desk, "wrong", **change)
    for text, points in [(" ", 1), ("Words", math.nan)]:
        with pytest.raises(GradelabError):
            desk.add_item(KEY, text, points, FIRST)
    with pytest.raises(GradelabError, match="reason"):
        desk.override(KEY, seen(desk, "wrong"), 1, FIRST, " ")
    assert (mark_of(desk, "wrong"), desk.rubric(KEY)) == before
    assert give(desk, "wrong", comment="half \ud83d\0").comment == "half ?"


def test_an_edit_of_the_rubric_reaches_everyone_and_can_be_undone(graded, desk):
    def scores():
        by_hand = stored(graded, "manual_score")
        return [by_hand[student][ESSAY] for student in ("same1", "formula", "wrong")]

    give(desk, "same1", items=(CANCEL,))
    give(desk, "formula", items=(CANCEL, EXAMPLE_GIVEN))
    give(desk, "wrong", score=0.75)
    outdated, versions = item(desk, CANCEL), seen(desk, "same1")
    desk.edit_item(KEY, outdated, "Cancelling", 0.5, SECOND)
    assert scores() == [0.5, 0.75, 0.75]
    assert seen(desk, "same1") == versions  # Whoever has it open can go on.
    with pytest.raises(Conflict, match="Cancelling"):
        desk.edit_item(KEY, outdated, "Other", 1, FIRST)
    desk.set_scoring(KEY, Scoring.DEDUCT, SECOND)
    assert scores() == [1, 1, 0.75]
    desk.undo(SECOND)
    desk.delete_item(KEY, item(desk, CANCEL), SECOND)
    assert scores() == [None, 0.25, 0.75]
    assert mark_of(desk, "same1").state is MarkState.UNMARKED
    desk.undo(SECOND)
    assert scores() == [0.5, 0.75, 0.75]
    desk.undo(SECOND)
    assert (scores(), item(desk, CANCEL)) == ([0.75, 1, 0.75], outdated)
    assert desk.undo(SECOND) is None
    assert [i.id for i in desk.move_item(KEY, ABSOLUTE, 0, SECOND).items] == [4, 1, 2, 3]


def test_an_item_that_another_has_used_is_not_undone(desk):
    added = desk.add_item(KEY, "New", 0.1, FIRST).items[-1]
    give(desk, "wrong", SECOND, items=(added.id,))
    with pytest.raises(Conflict):
        desk.undo(FIRST)
    assert mark_of(desk, "wrong").score == 0.1


def test_feedback_shows_the_items_that_were_applied_and_no_others(graded, desk):
    give(desk, "same1", items=(CANCEL, ABSOLUTE), adjustment=-0.125)
    desk.edit_item(KEY, item(desk, CANCEL), "Errors <script>x()</script> **cancel**", 0.5, FIRST)
    html = page(graded, "same1")
    assert "<strong>cancel</strong>" in html
    assert "<script>x" not in html
    assert "Extra credit" in html
    assert "Names the absolute value" in html
    assert "−0.125" in html
    for secret in ("Gives an example", "Contradicts", "SECRET-GUIDANCE", "MODEL-ANSWER", "first<"):
        assert secret not in html


def test_a_mark_changed_in_formgrader_wins(graded, desk):
    give(desk, "same1", items=(CANCEL, ABSOLUTE))
    versions = seen(desk, "same1")
    mark_by_hand(graded, "same1", ESSAY, 0.1, extra=0.5, comment="From formgrader.")
    with pytest.raises(Conflict, match="formgrader") as refused:
        desk.save(KEY, versions, Change(items=(EXAMPLE_GIVEN,)), FIRST)
    desk.edit_item(KEY, item(desk, CANCEL), "Says that errors cancel", 1, FIRST)
    mark = mark_of(desk, "same1")
    assert list(refused.value.current.values()) == [mark]
    assert (mark.score, mark.items, mark.marker) == (0.1, (ABSOLUTE,), "")
    assert [each.id for each in mark.overruled] == [CANCEL]
    assert (desk.history("same1")[-1].kind, desk.history("same1")[-1].summary) == (
        "outside",
        "0.75 → 0.1; comment “From formgrader.”",
    )
    html = page(graded, "same1")
    assert "errors cancel" not in html
    assert "Names the absolute value" in html
    assert give(desk, "same1", items=(CANCEL,)).overruled == ()


def test_one_comment_and_one_adjustment_serve_a_group_of_code(graded, desk):
    versions = seen(desk, "wrong", "same1", key=CODE)
    desk.save(CODE, versions, Change(adjustment=0.5, comment="Take the root."), FIRST)
    assert [mark_of(desk, s, CODE).score for s in ("wrong", "same1")] == [0.5, 1]
    with gradebook(graded) as book:
        assert (
            book.find_comment("typical_error", EXAMPLE, EXAMPLE, "wrong").comment
            == "Take the root."
        )
    assert "Take the root." in page(graded, "wrong")
    assert len(desk.undo(FIRST).labels) == 2
    assert mark_of(desk, "wrong", CODE).state is MarkState.AUTOMATIC


def test_the_history_names_who_when_and_why(graded, desk):
    give(desk, "wrong", items=(CANCEL,))
    for typed in ("Re", "Read", "Read on."):
        give(desk, "wrong", comment=typed)
    desk.override(KEY, seen(desk, "wrong"), 1, SECOND, "Regrade request")
    with pytest.raises(Conflict, match="second"):
        desk.undo(FIRST)
    Desk(desk.course, EXAMPLE).undo(SECOND)
    events = desk.history("wrong")
    assert [(e.marker, e.kind, e.reason) for e in events] == [
        ("first", "mark", ""),
        ("first", "comment", ""),
        ("second", "override", "Regrade request"),
        ("second", "undo", ""),
    ]
    assert events[0].summary == "unmarked → 0.75; added “Says that errors cancel” (+0.75)"
    assert [e.time for e in events] == sorted(e.time for e in events)
    assert mark_of(desk, "wrong").items == (CANCEL,)


def test_edits_of_the_source_are_followed_and_those_of_markers_stay(graded, desk, caplog):
    give(desk, "same1", items=(CANCEL,))
    give(desk, "wrong", items=(CONTRADICTS,))
    desk.edit_item(KEY, item(desk, EXAMPLE_GIVEN), "Any example", 0.2, FIRST)
    desk.add_item(KEY, "Added while marking", 0, FIRST)
    scheme = SCHEME.replace("- +0.75: Says that", "- 0: Blank\n- +0.6: Says that the")
    write_scheme(graded, "\n".join(s for s in scheme.split("\n") if "0.5" not in s))
    assert [(each.text, each.points) for each in desk.rubric(KEY).items] == [
        ("Blank", 0),
        ("Says that the errors cancel", 0.6),
        ("Any example", 0.2),
        ("Contradicts itself", -0.5),
        ("Added while marking", 0),
    ]
    assert "has changed in the source" in caplog.text
    assert "gone from the source" in caplog.text
    assert exported(graded)["same1"] == ("graded", 3.6)
