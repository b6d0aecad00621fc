"""Answers out to a CSV file, and marks back from it."""

import csv
import io

import pytest

from gradelab.authoring.scaffold import EXAMPLE
from gradelab.errors import GradelabError
from gradelab.marking.sheet_in import read_marks
from gradelab.marking.sheet_out import answers_sheet
from tests.helpers.commands import command
from tests.helpers.gradebook import mark_by_hand
from tests.helpers.marking import (
    ABSOLUTE,
    CANCEL,
    ESSAYS,
    FIRST,
    SECOND,
    give,
    hand_in_essay,
    mark_of,
)
from tests.helpers.starter_course import ESSAY, exported


def rows_of(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"), newline="")))


def row_of(desk, rows, student):
    return next(row for row in rows if desk.label(student) in row["key"])


def saved(rows, encoding="utf-8", **dialect):
    text = io.StringIO()
    writer = csv.DictWriter(text, rows[0], **dialect)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue().encode(encoding)


def test_the_round_trip_through_the_command(graded, desk):
    sheet = graded / "answers.csv"
    command(graded, "mark", EXAMPLE, "--export", sheet)
    rows = rows_of(sheet.read_bytes())
    assert not any(student in sheet.read_text() for student in ("same1", "blank1", "formula"))
    assert "A (+0.75): Says that errors cancel" in rows[2]["answer"]
    assert row_of(desk, rows, "formula")["answer"] == f"'{ESSAYS['formula']}"
    row_of(desk, rows, "same1").update(items="a, D", comment="Good;\nvery good.")
    row_of(desk, rows, "formula").update(items="A", mark="0,5")
    row_of(desk, rows, "wrong").update({"mark": "0", "extra credit": ",25"})
    sheet.write_bytes(saved(rows[::-1], "utf-8-sig", delimiter=";"))
    assert "exists" in command(graded, "mark", EXAMPLE, "--export", sheet, status=1).stderr
    done = command(graded, "mark", EXAMPLE, "--import", sheet, "--marker", "second")
    assert "Entered 4 answers; 2 unchanged." in done.stdout
    scores = {student: score for student, (_, score) in exported(graded).items()}
    assert [scores[s] for s in ("same1", "same2", "formula", "wrong")] == [4.25, 4.25, 3.5, 0.25]
    assert mark_of(desk, "same2").comment == "Good;\nvery good."
    assert (mark_of(desk, "formula").items, mark_of(desk, "formula").marker) == (
        (CANCEL,),
        "second",
    )
    assert "Entered 0" in command(graded, "mark", EXAMPLE, "--import", sheet).stdout
    assert len(desk.undo(SECOND).labels) == 4
    assert mark_of(desk, "wrong").score is None


@pytest.mark.parametrize("delimiter", ",;\t")
def test_cells_that_the_marker_left_alone_change_nothing(desk, delimiter):
    give(desk, "wrong", items=(CANCEL, ABSOLUTE), comment="- One,\n-two; =3 ")
    rows = rows_of(answers_sheet(desk, names=True))
    assert sorted(row["student"] for row in rows if row["key"]) == sorted(ESSAYS)
    for row in rows:
        row["mark"] = row["mark"].replace(".", ",")
        row["comment"] = row["comment"].removeprefix("'").replace("\n", "\r\n")
    later = give(desk, "wrong", score=0.1, comment="Later.")
    entered = read_marks(desk, b"Marks\n\n" + saved(rows, delimiter=delimiter), SECOND)
    assert (entered.saved, entered.unchanged, entered.problems) == (0, 6, [])
    assert mark_of(desk, "wrong") == later


def test_conflicts_are_listed_and_the_rest_is_entered(graded, desk):
    rows = rows_of(answers_sheet(desk))
    for student in ("same1", "formula", "wrong"):
        row_of(desk, rows, student)["mark"] = "1"
    give(desk, "same1", score=0.5)
    mark_by_hand(graded, "wrong", ESSAY, 0.25)
    hand_in_essay(graded, "formula", "x" * 40_000 + ";=1+1\n@SUM(1)")
    hand_in_essay(graded, "new", 'a;=1+1\n@SUM(1)\t"+2\0')
    command(graded, "grade", EXAMPLE)
    (graded / "back.csv").write_bytes(saved(rows))
    listed = command(graded, "mark", EXAMPLE, "--import", "back.csv", status=1).stdout
    assert all(why in listed for why in ("from first", "formgrader", "handed in other work"))
    scores = [mark_of(desk, student).score for student in ("same1", "same2", "wrong", "formula")]
    assert scores == [0.5, 1, 0.25, None]
    content = answers_sheet(desk)
    assert "cut short" in row_of(desk, rows_of(content), "formula")["note"]
    for delimiter in ",;\t":
        table = csv.reader(io.StringIO(content.decode("utf-8-sig")), delimiter=delimiter)
        assert not any(cell.startswith(tuple("=+-@")) for row in table for cell in row)


def test_a_bad_row_is_named_and_enters_nothing(desk):
    rows = rows_of(answers_sheet(desk))
    row, other = row_of(desk, rows, "wrong"), row_of(desk, rows, "formula")
    for bad, why in [
        ([row | {"mark": "01. Mai"}], "no number"),
        ([row | {"mark": "2", "items": "A"}], "more than"),
        ([row | {"mark": "-1"}], "from 0"),
        ([row | {"items": "1 3"}], "letters"),
        ([row | {"mark": "1", "comment": "#NAME?"}], "took it for a formula"),
        ([row | {"mark": "1", "comment": "Err:510"}], "took it for a formula"),
        ([row | {"items": "Z"}], "no item Z"),
        ([row | {"mark": "1", "key": ""}], "key is missing"),
        ([row | {"mark": "1", "key": other["key"]}], "Sort whole rows"),
        ([row | {"mark": "1", "key": "q00000000" + row["key"][9:]}], "no question"),
        ([row | {"mark": "1"}, row | {"mark": "0"}], "differently"),
    ]:
        entered = read_marks(desk, saved(bad), SECOND)
        [problem] = entered.problems
        assert problem.startswith("Line 2")
        assert why in problem
        assert not entered.saved
    for content, why in [
        (b"", "header"),
        (saved(rows, "utf-16"), "UTF-8"),
        (b"key,mark,Mark", "two"),
        (saved(rows).replace(b",comment,", b",Feedback,", 1), '"feedback" would not be read'),
    ]:
        with pytest.raises(GradelabError, match=why):
            read_marks(desk, content, SECOND)


def test_emptying_a_mark_takes_it_away(desk):
    give(desk, "wrong", score=1, comment="Stays.")
    rows = rows_of(answers_sheet(desk))
    row_of(desk, rows, "wrong")["mark"] = ""
    read_marks(desk, saved(rows), SECOND)
    assert (mark_of(desk, "wrong").score, mark_of(desk, "wrong").comment) == (None, "Stays.")


def test_emptying_the_items_leaves_the_mark_that_the_row_shows(desk):
    give(desk, "wrong", items=(CANCEL,))
    rows = rows_of(answers_sheet(desk))
    row_of(desk, rows, "wrong")["items"] = ""
    read_marks(desk, saved(rows), SECOND)
    assert (mark_of(desk, "wrong").score, mark_of(desk, "wrong").items) == (0.75, ())


def filled_in(desk, rows, marker=SECOND, name="answers.csv", **cells):
    row = row_of(desk, rows, "wrong") | cells
    return read_marks(desk, saved([row]), marker, name)


def test_a_row_can_be_corrected_and_imported_again(desk):
    rows = rows_of(answers_sheet(desk))
    for cells, wanted in [
        ({"mark": "1", "comment": "Good."}, (1, (), "Good.")),
        ({"mark": "0.5", "comment": "Good."}, (0.5, (), "Good.")),
        ({"items": "A", "comment": "Fair."}, (0.75, (CANCEL,), "Fair.")),
    ]:
        for count in (1, 0):
            entered = filled_in(desk, rows, **cells)
            assert (entered.saved, entered.problems) == (count, [])
        mark = mark_of(desk, "wrong")
        assert (mark.score, mark.items, mark.comment) == wanted
    desk.undo(SECOND)
    assert filled_in(desk, rows, mark="0.25", comment="Weak.").saved == 1


@pytest.mark.parametrize("cells", [{"comment": "Unsure."}, {"mark": "0.5"}])
def test_another_copy_of_an_imported_sheet_takes_nothing_away(desk, cells):
    rows = rows_of(answers_sheet(desk))
    filled_in(desk, rows, mark="1", comment="Good.")
    assert "earlier import" in filled_in(desk, rows, **cells).problems[0]
    assert (mark_of(desk, "wrong").score, mark_of(desk, "wrong").comment) == (1, "Good.")


def test_only_the_same_marker_and_file_correct_an_import(graded, desk):
    rows = rows_of(answers_sheet(desk))
    filled_in(desk, rows, mark="1")
    assert filled_in(desk, rows, FIRST, mark="0.5").problems
    assert filled_in(desk, rows, name="other.csv", mark="0.5").problems
    assert not filled_in(desk, rows, name="other.csv").problems
    assert "earlier import" in filled_in(desk, rows).problems[0]
    assert mark_of(desk, "wrong").score == 1
    give(desk, "wrong", SECOND, score=0.75)
    assert filled_in(desk, rows, mark="0.5").problems
    mark_by_hand(graded, "wrong", ESSAY, 0.25)
    assert filled_in(desk, rows, mark="0.5").problems
    assert mark_of(desk, "wrong").score == 0.25
