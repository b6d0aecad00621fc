import json
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from gradelab.errors import Unreadable
from gradelab.notebooks.choose import choose
from gradelab.notebooks.code import Program
from tests.helpers.frozen_course import EXERCISES, NOTEBOOK, RIGHT, answered
from tests.helpers.notebooks import Notebook

JSON = st.recursive(
    st.none() | st.integers() | st.text(max_size=8),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["nbgrader", "grade_id", "tags"]), inner)
    ),
    max_leaves=5,
)


def is_answer(cell):
    return "".join(cell["source"]) in RIGHT.values()


@settings(max_examples=60)
@given(st.randoms(use_true_random=True))
def test_answers_survive_any_mix_of_accidents(ps04_spec, chance):
    notebook = Notebook(answered())
    cells = notebook.cells
    for _ in range(chance.randrange(12)):
        index = chance.randrange(len(cells))
        match chance.randrange(6):
            case 0:
                cells.insert(chance.randrange(len(cells)), dict(cells[index]))
            case 1:
                cells.insert(chance.randrange(len(cells)), cells.pop(index))
            case 2 if not is_answer(cells[index]):
                del cells[index]
            case 3:
                cells[index] = cells[index] | {"metadata": {}, "id": "new"}
            case 4:
                cells[index] = cells[index] | {"cell_type": chance.choice(["raw", "markdown"])}
            case 5 if chance.random() < 0.3:
                notebook.without_metadata()
    [choice] = choose(ps04_spec.templates, {NOTEBOOK: bytes(notebook)})
    rebuilt = choice.notebook
    assert (
        tuple(
            rebuilt_cell.template_cell
            for rebuilt_cell in rebuilt.cells
            if rebuilt_cell.template_cell
        )
        == rebuilt.template.cells
    )
    assert all(RIGHT[name] in rebuilt.code for name in EXERCISES)
    assert not any(map(Program(rebuilt.code).is_blank, EXERCISES))


@settings(max_examples=60)
@given(
    st.integers(0, len(Notebook(answered()).cells) - 1),
    st.sampled_from(["cell_type", "source", "metadata", "id", "attachments"]),
    JSON,
)
def test_no_field_can_break_the_repair(ps04_spec, index, field, value):
    notebook = Notebook(answered())
    notebook.cells[index][field] = value
    [choice] = choose(ps04_spec.templates, {NOTEBOOK: bytes(notebook)})
    assert len(choice.notebook.attempts) >= len(RIGHT) - 1


@given(st.binary(max_size=30) | JSON.map(lambda value: json.dumps({"cells": value}).encode()))
def test_anything_else_is_unreadable(ps04_spec, content):
    chosen = None
    with suppress(Unreadable):
        chosen = choose(ps04_spec.templates, {NOTEBOOK: content})
    assert chosen is None


def test_added_cells_keep_their_places(ps04_spec):
    notebook = (
        Notebook(answered()).add("first = 1", after="setup").add("last = 2", after=EXERCISES[-1])
    )
    [choice] = choose(ps04_spec.templates, {NOTEBOOK: bytes(notebook)})
    assert [cell.source for cell in choice.notebook.cells] == [
        "".join(c["source"]) for c in notebook.cells
    ]
