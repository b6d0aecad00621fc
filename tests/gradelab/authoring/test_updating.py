"""`gradelab update`."""

import json
import random
import shutil

import nbformat
import pytest

from gradelab.authoring.adopting.merging import merge
from gradelab.course.files import read_folder
from gradelab.course.layout import Course
from tests.helpers.adopting import (
    EARLY,
    LATE,
    OTHER,
    add_cell,
    cell,
    cells,
    change_cells,
    commit,
    notebook_path,
    source_course,
    texts,
)
from tests.helpers.commands import command, configure, edit

HIDDEN, ROWS = f"tests/assignments/{LATE}/test_hidden.py", f"source/{LATE}/rows.csv"
NOTEBOOK, SOLUTIONS = f"source/{LATE}/{LATE}.ipynb", f"solutions/{EARLY}.py"


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return source_course(tmp_path_factory.mktemp("updating") / "theirs")


@pytest.fixture
def source(original, tmp_path):
    return shutil.copytree(original, tmp_path / "theirs")


@pytest.fixture
def root(source, tmp_path):
    command(tmp_path, "init", "mine", "--from", source.as_uri(), LATE, OTHER)
    return tmp_path / "mine"


@pytest.fixture
def update(source, root):
    def run(*arguments, status=0):
        commit(source)
        done = command(root, "update", *arguments, status=status)
        return done.stdout + done.stderr

    return run


def as_jupyter_saves(cells):
    for number, each in enumerate(cells):
        each["id"] = f"saved{number}"
        each["metadata"] |= {"editable": True, "scrolled": True}
        if each["cell_type"] == "code":
            each["execution_count"] = number


def test_fixes_come_in_and_edits_and_seeds_stay(source, root, update):
    seed = next(line for line in (root / HIDDEN).read_text().splitlines() if "SEED" in line)
    edit(source / HIDDEN, "SEED = 0x", "SEED = 0x1")
    edit(source / HIDDEN, "[3, 20]", "[3, 21]")
    edit(root / HIDDEN, "[1, 4, 25]", "[1, 4, 26]")
    (root / HIDDEN).write_bytes((root / HIDDEN).read_bytes().replace(b"\n", b"\r\n"))
    edit(source / SOLUTIONS, "x / 2", "x * 0.5")
    edit(source / NOTEBOOK, "First.", "Fixed.")
    add_cell(source, LATE, "Their new cell", at=3)
    edit(root / NOTEBOOK, "Third.", "Mine.")
    add_cell(root, LATE, "My new cell", at=3)
    change_cells(root, LATE, as_jupyter_saves)
    edit(source / "nbgrader_config.py", "cpu_seconds = 7", "cpu_seconds = 9")
    configure(root, "c.Gradelab.memory_mb = 900")
    (source / ROWS).rename(source / f"{ROWS}.txt")

    before = read_folder(root, [])
    planned = update("--dry-run")
    assert read_folder(root, []) == before
    assert update().splitlines()[:6] == planned.splitlines()[:6]

    hidden = (root / HIDDEN).read_bytes().decode()
    assert all(part in hidden for part in (f"{seed}\r\n", "[3, 21]", "[1, 4, 26]"))
    assert "x * 0.5" in (root / SOLUTIONS).read_text()
    assert texts(root, LATE)[1].endswith("Fixed.\n\nSecond.\n\nMine.")
    assert {"My new cell", "Their new cell"} == set(texts(root, LATE)[3:5])
    assert len(cells(root, LATE)) == len(cells(source, LATE)) + 1
    nbformat.validate(json.loads((root / NOTEBOOK).read_bytes()))
    assert Course.open(root).settings.limits == {"cpu_seconds": 9, "memory_mb": 900}
    assert [(root / name).exists() for name in (ROWS, f"{ROWS}.txt")] == [False, True]
    after = read_folder(root, [])
    assert "Up to date" in update()
    assert read_folder(root, []) == after


@pytest.mark.parametrize("take_theirs", [False, True])
def test_a_conflict_keeps_your_version_and_is_listed_until_settled(
    source, root, update, take_theirs
):
    edit(source / NOTEBOOK, "Second.", "Theirs.")
    add_cell(source, LATE, "A fix elsewhere", at=4)
    edit(root / NOTEBOOK, "Second.", "Mine.")
    add_cell(root, LATE, "An edit elsewhere", at=0)
    assert f"conflict   {NOTEBOOK}: both changed the cell '![A plot]" in update(status=1)
    theirs = root / "update-conflicts" / NOTEBOOK
    for path, word in ((root / NOTEBOOK, "Mine."), (theirs, "Theirs.")):
        text = "".join("".join(each["source"]) for each in json.loads(path.read_bytes())["cells"])
        assert all(part in text for part in (word, "A fix elsewhere", "An edit elsewhere"))
    add_cell(source, LATE, "A later fix", at=6)
    assert "its conflict is open" in update(status=1)
    if take_theirs:
        theirs.replace(root / NOTEBOOK)
    theirs.unlink(missing_ok=True)
    update()
    text = "".join(texts(root, LATE))
    assert ("A later fix" in text, "Theirs." in text, "Mine." in text) == (
        True,
        take_theirs,
        not take_theirs,
    )


def test_no_kind_of_conflict_loses_a_local_file(source, root, update):
    picture, added = f"source/{OTHER}/plot.png", f"source/{LATE}/new.txt"
    removed = f"tests/assignments/{LATE}/mistakes.py"
    for folder, word in ((source, "theirs"), (root, "mine")):
        (folder / picture).write_text(f"\0{word}")
        (folder / added).write_text(word)
        edit(folder / SOLUTIONS, "x / 2", f"x / 2  # {word}")
    (source / ROWS).unlink()
    edit(root / ROWS, "3", "33")
    (root / removed).unlink()
    (source / removed).write_text('"""Mended."""\n')
    before = read_folder(root, [".adopted.zip"])
    assert "5 conflicts" in update(status=1)
    assert read_folder(root, [".adopted.zip", "update-conflicts"]) == before
    assert set(read_folder(root / "update-conflicts", [])) == {picture, added, removed, SOLUTIONS}


def test_what_is_broken_at_the_source_waits_until_it_is_mended(source, root, update):
    whole = (source / NOTEBOOK).read_text()
    (source / NOTEBOOK).write_text(whole[:200])
    edit(source / HIDDEN, "[3, 20]", "[3, 20")
    before = read_folder(root, [])
    assert update(status=1).count("held back") == 2
    assert read_folder(root, []) == before
    (source / NOTEBOOK).write_text(whole.replace("First.", "Fixed."))
    edit(source / HIDDEN, "[3, 20", "[3, 22]")
    update()
    assert "Fixed." in texts(root, LATE)[1]


def test_a_change_that_would_give_an_answer_away_in_this_order_waits(source, root, update):
    add_cell(source, LATE, f"from solutions.{OTHER} import mean_squared_error", "code")
    assert f"would give away mean_squared_error, an answer of {OTHER}" in update(status=1)
    assert f"solutions.{OTHER}" not in (root / NOTEBOOK).read_text()
    configure(root, f"c.Gradelab.order = {[OTHER, LATE]}")
    update()
    assert f"solutions.{OTHER}" in (root / NOTEBOOK).read_text()


def test_a_renamed_notebook_takes_your_edits_along(source, root, update):
    edit(source / NOTEBOOK, "First.", "Fixed.")
    (source / NOTEBOOK).rename(source / "source" / LATE / "lesson.ipynb")
    edit(root / NOTEBOOK, "Third.", "Mine.")
    update()
    [notebook] = Course.open(root).notebooks(LATE)
    assert notebook.name == "lesson.ipynb"
    assert all(word in notebook.read_text() for word in ("Fixed.", "Mine."))


def test_a_lesson_that_either_side_has_dropped_is_left_alone(source, root, update):
    notebook_path(root, OTHER).unlink()
    add_cell(source, OTHER, "A fix")
    shutil.rmtree(source / "source" / LATE)
    before = read_folder(root, [])
    assert "Up to date" in update()
    assert read_folder(root, []) == before


def test_the_source_can_move_and_a_missing_record_is_explained(source, root, tmp_path):
    moved = source.rename(tmp_path / "moved")
    assert "could not fetch" in command(root, "update", status=1).stderr
    command(root, "update", "--from", "../moved")
    assert str(moved) in command(root, "update").stdout
    (root / ".adopted.zip").write_bytes(b"cut")
    assert "is damaged" in command(root, "update", status=1).stderr
    assert "no source to update from" in command(moved, "update", status=2).stderr


@pytest.mark.parametrize("has_ids", [False, True])
def test_random_edits_are_never_lost(has_ids):
    rng = random.Random(16)

    def edited(cells, side):
        cells, marks = [dict(each) for each in cells], [f"<{side}{n}>" for n in range(3)]
        del cells[rng.randrange(len(cells))]
        if rng.random() < 0.3:
            cells.insert(0, cells.pop())
        for mark in marks:
            at = rng.randrange(len(cells))
            if rng.random() < 0.5:
                cells[at]["source"] += f" {mark}"
            else:
                cells.insert(at, cell(mark) | ({"id": mark[1:-1]} if has_ids else {}))
        return cells, marks

    def saved(cells):
        minor = 5 if has_ids else 2
        return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": minor})

    base = [cell(f"a{n} b{n} c{n} d{n}") | ({"id": f"c{n}"} if has_ids else {}) for n in range(8)]
    for _ in range(40):
        (ours, mine), (theirs, yours) = edited(base, "ours"), edited(base, "theirs")
        merged = merge("a.ipynb", *(saved(each).encode() for each in (base, ours, theirs)))
        nbformat.validate(json.loads(merged.content))
        for mark in mine if merged.conflicts else mine + yours:
            assert merged.content.decode().count(mark) == 1
