"""Several markers, `grade`, new attempts and mishaps, all at one gradebook."""

import os
import shutil
import time
from concurrent.futures import ThreadPoolExecutor, wait

import pytest

from gradelab.authoring.scaffold import EXAMPLE
from gradelab.errors import GradelabError
from gradelab.gradebook import scores
from gradelab.gradebook.changes import Marker
from gradelab.gradebook.entries import Entries
from gradelab.gradebook.snapshot import read_snapshot
from gradelab.marking import claims, queue
from gradelab.marking.desk import Desk
from gradelab.marking.marks import Change, Conflict
from gradelab.model.rubrics import MarkState
from tests.helpers.commands import command, run
from tests.helpers.handing_in import UNWRITTEN, work
from tests.helpers.marking import (
    CANCEL,
    CODE,
    ESSAYS,
    EXAMPLE_GIVEN,
    FIRST,
    KEY,
    SECOND,
    give,
    hand_in_essay,
    item,
    mark_of,
    seen,
)
from tests.helpers.notebooks import Notebook
from tests.helpers.starter_course import ESSAY, NOTEBOOK, exported, hand_in


def test_identical_and_blank_answers_are_marked_together(desk):
    groups = {desk.answer(KEY, each.label).students for each in desk.answers(KEY)}
    assert sorted(map(sorted, groups)) == [
        ["blank1", "blank2"],
        ["formula"],
        ["same1", "same2"],
        ["wrong"],
    ]
    blank = desk.answer(KEY, desk.label("blank1"))
    assert (blank.blank, blank.mark.state, blank.mark.score) == (True, MarkState.AUTOMATIC, 0)
    steps = 0
    while answer := desk.next_answer(KEY, FIRST):
        assert answer.cells[0].cell.source == ESSAYS[answer.student]
        desk.save(KEY, answer.seen, Change(items=(CANCEL,)), FIRST)
        steps += 1
    progress = desk.progress(KEY)
    assert (steps, progress.marked, progress.left) == (3, 6, 0)
    give(desk, "same2", score=0)
    assert desk.answer(KEY, desk.label("same1")).students == ("same1",)
    for step in (1, -1):
        labels = [desk.label("wrong")]
        for _ in range(5):
            labels.append(desk.neighbour(KEY, labels[-1], step).label)
        assert labels[0] == labels[-1]
        assert sorted(labels[1:]) == sorted(each.label for each in desk.answers(KEY))
        assert desk.neighbour(KEY, labels[1], -step).label == labels[0]


def test_answers_that_only_look_alike_are_apart(graded, desk):
    def with_cell_below(essay, text):
        notebook = Notebook(work(graded, essay))
        cell = {"cell_type": "markdown", "source": text, "metadata": {}}
        notebook.cells.insert(notebook.at(ESSAY) + 1, cell)
        return {NOTEBOOK: bytes(notebook)}

    hand_in(graded, "goes_on", with_cell_below(ESSAYS["same1"], "Or not."))
    hand_in(graded, "beside", with_cell_below(UNWRITTEN, "They cancel."))
    hand_in(graded, "unreadable", {NOTEBOOK: b"\0"})
    for student in ("picture1", "picture2"):
        hand_in_essay(graded, student, "![](mine.png)")
    command(graded, "grade", EXAMPLE, status=1)
    for student, last in [("goes_on", "Or not."), ("beside", "They cancel."), ("picture1", "mine")]:
        answer = desk.answer(KEY, desk.label(student))
        assert answer.students == (student,)
        assert not answer.blank
        assert last in answer.cells[-1].cell.source
    assert desk.progress(KEY).total == 10


def test_markers_get_different_answers_until_a_claim_expires(desk, monkeypatch):
    desks = [Desk(desk.course, EXAMPLE) for _ in range(4)]
    markers = [Marker("one name", browser) for browser in "abcd"]
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda d, marker: d.next_answer(KEY, marker), desks, markers))
    held = {marker: answer for marker, answer in zip(markers, found, strict=True) if answer}
    assert sorted(s for a in held.values() for s in a.students) == [
        "formula",
        "same1",
        "same2",
        "wrong",
    ]
    marker, answer = next(iter(held.items()))
    assert desk.answer(KEY, answer.label, Marker("late")).held_by == marker.name
    assert desk.next_answer(KEY, marker).label == answer.label
    desk.release(marker)
    assert desk.next_answer(KEY, Marker("late")).label == answer.label
    assert desk.next_answer(KEY, Marker("later")) is None
    then = time.time() + claims.SECONDS_HELD + 1
    monkeypatch.setattr(claims.time, "time", lambda: then)
    first = desk.next_answer(KEY, Marker("later"))
    assert desk.next_answer(KEY, Marker("later"), after=first.label).label != first.label


def test_of_two_saves_at_once_one_is_refused_and_a_repeat_is_not(desk):
    versions = seen(desk, "same1", "same2")

    def save(number):
        try:
            return desk.save(KEY, versions, Change(items=(number,)), Marker(f"marker {number}"))
        except Conflict as conflict:
            return str(conflict)

    with ThreadPoolExecutor(2) as pool:
        outcomes = list(pool.map(save, [CANCEL, EXAMPLE_GIVEN]))
    [winner] = mark_of(desk, "same1").items
    [refusal] = [each for each in outcomes if isinstance(each, str)]
    assert f"marker {winner}" in refusal
    assert mark_of(desk, "same2").items == (winner,)
    assert save(winner) in outcomes
    assert len(desk.history("same1")) == 1


def test_two_people_of_one_name_undo_only_their_own(desk):
    here, there = Marker("TA", "one browser"), Marker("TA", "another")
    give(desk, "wrong", here, score=0)
    give(desk, "formula", there, score=1)
    assert desk.undo(here).labels == (desk.label("wrong"),)
    assert desk.undo(here) is None
    assert (mark_of(desk, "formula").score, mark_of(desk, "formula").marker) == (1, "TA")


def test_a_look_that_claims_nothing_leaves_the_claim_of_another_tab(desk):
    held = desk.answer(KEY, desk.label("wrong"), FIRST)
    assert not desk.answer(KEY, held.label, FIRST, claim=False).held_by
    idle = desk.answer(KEY, desk.label("formula"), FIRST, claim=False)
    assert [desk.answer(KEY, each.label).held_by for each in (held, idle)] == ["first", ""]


def test_the_next_answer_reads_no_marks_beyond_it(desk, monkeypatch):
    asked, states = [], Entries.states
    monkeypatch.setattr(queue, "_NEAR", 4)
    monkeypatch.setattr(Entries, "states", lambda e, some: asked.append(some) or states(e, some))
    assert desk.next_answer(KEY, FIRST)
    assert list(map(len, asked)) == [4]
    monkeypatch.setattr(queue, "_NEAR", 0)
    assert desk.next_answer(KEY, SECOND)


def test_work_that_is_graded_after_a_quiet_spell_is_seen(graded, desk):
    os.utime(graded / ".gradelab" / EXAMPLE / "results", (1, 1))
    assert desk.progress(KEY).total == 6
    hand_in_essay(graded, "newcomer", ESSAYS["same1"])
    command(graded, "grade", EXAMPLE)
    assert "newcomer" in desk.answer(KEY, desk.label("same1")).students


def test_a_group_is_saved_whole_or_not_at_all(desk):
    versions = seen(desk, "same1", "same2")
    give(desk, "same2", SECOND, comment="Mine.")
    with pytest.raises(Conflict):
        desk.save(KEY, versions, Change(score=1, comment="Ours."), FIRST)
    assert mark_of(desk, "same1").score is None


def test_marks_and_items_stay_with_their_attempt(graded, desk):
    def hand_in_again(essay):
        hand_in_essay(graded, "formula", essay)
        command(graded, "grade", EXAMPLE)
        return mark_of(desk, "formula")

    give(desk, "formula", items=(CANCEL,))
    versions = seen(desk, "formula")
    mark = hand_in_again("Second thoughts.")
    assert (mark.state, mark.items) == (MarkState.TO_CONFIRM, (CANCEL,))
    assert desk.answer(KEY, mark.label).cells[0].cell.source == "Second thoughts."
    with pytest.raises(Conflict, match="handed in other work") as refused:
        desk.save(KEY, versions, Change(score=1), FIRST)
    assert not refused.value.current  # With these versions, a page could insist.
    with pytest.raises(Conflict, match="handed in other work"):
        desk.undo(FIRST)
    desk.edit_item(KEY, item(desk, CANCEL), "Cancel", 0.7, FIRST)
    assert give(desk, "formula", items=(CANCEL,), comment="Hm.").state is MarkState.TO_CONFIRM
    assert (desk.progress(KEY).to_confirm, exported(graded)["formula"]) == (1, ("unmarked", None))
    assert give(desk, "formula", confirm=True).state is MarkState.MARKED
    give(desk, "formula", items=(EXAMPLE_GIVEN,))
    mark = hand_in_again(ESSAYS["formula"])
    assert (mark.state, mark.items, mark.score) == (MarkState.MARKED, (CANCEL,), 0.7)


def test_what_grade_does_to_a_mark_is_not_blamed_on_formgrader(graded, desk):
    give(desk, "formula", items=(CANCEL,))
    give(desk, "same1", score=1)
    give(desk, "wrong", key=CODE, score=0.5)
    hand_in_essay(graded, "formula", UNWRITTEN)
    hand_in_essay(graded, "same1", "Second thoughts.")
    hand_in(graded, "wrong", {NOTEBOOK: work(graded, "Mended.")})
    command(graded, "grade", EXAMPLE)
    assert desk.replaced() == []


def test_work_that_is_taken_out_and_put_back_has_todays_points(graded, desk):
    give(desk, "formula", items=(CANCEL,))
    versions = seen(desk, "formula")
    shutil.move(graded / "submitted/formula", graded / "aside")
    command(graded, "grade", EXAMPLE)
    with pytest.raises(Conflict, match="no longer"):
        desk.save(KEY, versions, Change(score=1), FIRST)
    desk.edit_item(KEY, item(desk, CANCEL), "Cancel", 0.7, FIRST)
    shutil.move(graded / "aside", graded / "submitted/formula")
    command(graded, "grade", EXAMPLE)
    assert exported(graded)["formula"] == ("graded", 3.7)


def is_locked_for_other_processes(root):
    begin = "import sqlite3; sqlite3.connect('gradebook.db', timeout=0).execute('BEGIN IMMEDIATE')"
    return "locked" in run(root, "python", "-c", begin, status=None).stderr


def test_no_mark_comes_between_what_grade_reads_and_what_it_writes(graded, desk, monkeypatch):
    versions, record_cells, saving = seen(desk, "wrong"), scores.record_cells, []

    def first_step(*arguments):
        saving.append(pool.submit(desk.save, KEY, versions, Change(score=1), FIRST))
        assert is_locked_for_other_processes(graded)
        return record_cells(*arguments)

    monkeypatch.setattr(scores, "record_cells", first_step)
    (graded / ".gradelab" / EXAMPLE / "sync.json").unlink()
    with ThreadPoolExecutor(1) as pool:
        command(graded, "grade", EXAMPLE)
        saving[0].result()
    assert exported(graded)["wrong"] == ("graded", 1)


def test_a_page_that_is_read_meanwhile_does_not_unlock_a_save(graded, desk):
    with ThreadPoolExecutor(1) as pool, desk.writing():
        reading = pool.submit(read_snapshot, desk.course, EXAMPLE)
        wait([reading], timeout=0.2)
        assert is_locked_for_other_processes(graded)
    assert sorted(reading.result().entered) == sorted(ESSAYS)


def test_a_restored_gradebook_has_marks_rubric_and_history(graded, desk):
    added = desk.add_item(KEY, "New", 0.1, FIRST).items[-1]
    before = give(desk, "wrong", items=(added.id,), comment="Kept.")
    desk.close()
    (graded / "gradebook.db").unlink()
    with pytest.raises(GradelabError, match="doctor"):
        give(desk, "wrong", score=1)
    assert not (graded / "gradebook.db").exists()
    command(graded, "doctor", "--restore")
    assert (mark_of(desk, "wrong"), item(desk, added.id)) == (before, added)
    assert desk.undo(FIRST).labels == (before.label,)


def test_a_group_is_marked_once_for_all_its_members(graded, desk):
    (graded / "people.toml").write_text(f'[groups.{EXAMPLE}]\npair = ["formula", "partner"]\n')
    command(graded, "grade", EXAMPLE)
    assert (desk.progress(KEY).total, desk.marks(KEY, ["partner"])) == (6, {})
    give(desk, "formula", items=(CANCEL,))
    assert exported(graded)["partner"] == ("graded", 3.75)
    command(graded, "feedback", EXAMPLE)
    [page] = (graded / "feedback" / "partner" / EXAMPLE).glob("*.html")
    assert "Says that errors cancel" in page.read_text()
