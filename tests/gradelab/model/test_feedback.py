"""Notes and hints are data until they are shown."""

from contextlib import closing
from enum import unique

import msgspec
import pytest

from gradelab.grading.pool import Worker
from gradelab.model.feedback import Damage, Fault, Note, Place
from gradelab.model.feedback.message import WordingTable
from gradelab.model.results import Result
from tests.helpers.frozen_course import COST, NOTEBOOK, RIGHT, answered
from tests.helpers.notebooks import Notebook
from tests.helpers.small_course import SmallCourse, answer, asserts


def test_notes_keep_their_fields_through_the_stored_form(ps04_spec):
    work = Notebook(answered(**{COST: f"{{0: 1}}['{{a}}']\n{RIGHT[COST]}"})).delete("setup")
    with closing(Worker(ps04_spec)) as worker:
        graded = worker.grade("ada", {"mine.ipynb": bytes(work), NOTEBOOK: b""})
    result = msgspec.json.decode(msgspec.json.encode(graded.result), type=Result)
    assert result == graded.result
    cell = Place.NAMED_CELL.filled(grade_id=COST)
    assert result.notes == [
        Note.UNREADABLE.filled(cause=Damage.EMPTY_FILE.filled(file=NOTEBOOK)),
        Note.GRADED_AS.filled(file="mine.ipynb", expected=NOTEBOOK),
        Note.PUT_BACK.filled(cells=["setup"]),
        Fault.ERROR_AT.filled(
            error=Fault.ERROR_WITH_MESSAGE.filled(kind="KeyError", message="'{a}'"),
            place=Place.LINE.filled(within=cell, line=1, text="{0: 1}['{a}']"),
        ),
    ]
    assert result.review_flags == result.notes[:1]
    assert str(result.notes[-1]) == (
        f"KeyError ('{{a}}') in the {COST} cell, line 1: {{0: 1}}['{{a}}']"
    )


def test_lists_are_joined_as_their_wording_says():
    causes = [
        Damage.NO_NOTEBOOK.filled(expected=["a", "b"], found=Damage.NO_FILES.filled()),
        Damage.LINK.filled(path="c"),
    ]
    words = str(Damage.SEVERAL_CAUSES.filled(causes=causes))
    assert words == "expected a, b but found no files; 'c' is a link"


def test_two_tables_cannot_share_a_code():
    with pytest.raises((ValueError, RuntimeError), match="REORDERED"):

        @unique
        class Another(WordingTable):
            REORDERED = "Other words."


def test_a_notebooks_name_is_not_looked_for_in_the_words_of_a_message(tmp_path):
    course = SmallCourse(tmp_path, {"notebook": [answer("x", "x = 1"), asserts("t", "assert x")]})
    work = {"notebook.ipynb": course.notebook("notebook", x="x = 1"), "scan.ipynb": b"%PDF"}
    result = course.grade({"ada": work})["ada"]
    assert (result["score"], result["notes"]) == (1, [])
