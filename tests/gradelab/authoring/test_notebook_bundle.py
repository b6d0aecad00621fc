"""`gradelab bundle --notebook`: what the file holds, and how it is graded when it comes back."""

import json
import random
from dataclasses import replace

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell

from gradelab.authoring.build import prepare
from gradelab.authoring.notebook_bundle import notebook_bundle, unpacked
from gradelab.authoring.scaffold import EXAMPLE
from gradelab.course.layout import Course
from gradelab.errors import AuthoringErrors
from gradelab.folders import write_files
from gradelab.marking.work import WorkFile, preview
from gradelab.notebooks.expand import without_markers
from gradelab.notebooks.read import read_notebook
from tests.helpers.colab import answered, as_colab_saves_it, text_of
from tests.helpers.commands import command, configure, grade
from tests.helpers.lab import FILE, LAB, scores
from tests.helpers.module_lab import LOSSES, NETWORK, layers, make_module_lab, with_relu
from tests.helpers.notebooks import Notebook, cell, notebook_of
from tests.helpers.starter_course import ESSAY, NOTEBOOK, RIGHT, hand_in

ANSWERS = RIGHT | {ESSAY: "Large errors matter more."}


def bundled(root, assignment=EXAMPLE):
    command(root, "bundle", assignment, "--notebook")
    return (root / "bundles" / f"{assignment}.ipynb").read_bytes()


def with_set_up(notebook, change):
    notebook.cells[0]["source"] = change(text_of(notebook.cells[0]))
    return notebook


def test_it_is_graded_like_the_released_notebook_whatever_became_of_its_set_up_cell(root):
    bundle = bundled(root)
    released = (root / "release" / EXAMPLE / NOTEBOOK).read_bytes()

    def solved(**changes):
        return answered(bundle, ANSWERS | changes)

    moved, deleted, doubled, retyped = (solved().without_metadata() for _ in range(4))
    moved.cells.insert(-4, moved.cells.pop(0))
    del deleted.cells[0]
    doubled.cells.append(doubled.cells[0])
    retyped.cells[0]["cell_type"] = "markdown"
    with_helper = solved(typical_error=RIGHT["typical_error"].replace("0.5", "HALF"))
    work = {
        "released": answered(released, ANSWERS),
        "whole": solved(),
        "colab": as_colab_saves_it(solved()),
        "bare": solved().without_metadata(),
        **{"moved": moved, "deleted": deleted, "doubled": doubled, "retyped": retyped},
        "cut": with_set_up(solved().without_metadata(), lambda text: text[: len(text) // 2]),
        "edited": with_set_up(solved(), lambda text: f"import os\nos._exit(1)\n{text}"),
        "renamed": with_set_up(solved(), lambda text: text.replace("_gradelab_set_up", "go")),
        "helper": with_set_up(with_helper.without_metadata(), lambda t: f"{t}\nHALF = 0.5"),
    }
    for student, notebook in work.items():
        hand_in(root, student, {NOTEBOOK: bytes(notebook)})
    hand_in(root, "script", {"work.py": solved().as_script()})
    found = grade(root, assignment=EXAMPLE)
    assert sum(scores(found["released"]).values()) == 3
    assert scores(found["script"]) == scores(found["released"])
    command(root, "feedback", EXAMPLE, "--no-release")
    for student in work:
        assert (scores(found[student]), found[student]["notes"]) == (scores(found["released"]), [])
        graded = (root / "autograded" / student / EXAMPLE / NOTEBOOK).read_text()
        assert ANSWERS[ESSAY] in graded
        assert len(json.loads(graded)["cells"]) == len(Notebook(released).cells) + (
            student in ("helper", "edited", "renamed")
        )
        for folder in ("autograded", "feedback"):
            made = [path for path in (root / folder / student).rglob("*") if path.is_file()]
            assert made
            assert not any(b"gradelab-files" in path.read_bytes() for path in made)


def test_markers_are_shown_the_notebook_without_its_packed_files(root):
    size = len(bundled(root))
    shown = preview(WorkFile(NOTEBOOK, root / "bundles" / NOTEBOOK, size))
    assert shown.cells[0][0].source.endswith('("gradelab-files:...")')


def test_an_answer_that_had_to_be_guessed_is_still_noted(root):
    notebook = answered(bundled(root), ANSWERS)
    notebook.cells.insert(notebook.at(ESSAY), new_markdown_cell("First thoughts."))
    hand_in(root, "guessed", {NOTEBOOK: bytes(notebook.without_metadata())})
    [note] = grade(root, assignment=EXAMPLE)["guessed"]["notes"]
    assert note.endswith(f"found by name or position: {ESSAY}.")


def test_modules_are_graded_from_their_cells_unless_they_are_handed_in_as_files(tmp_path):
    lab = make_module_lab(tmp_path / "course")
    bundle = bundled(lab.root, LAB)
    assert not any(b"np.maximum(given" in text for text in unpacked(bundle).values())
    untouched, in_cells = (answered(bundle, {"network": NETWORK}) for _ in range(2))
    in_cells.cells[1]["source"] = f"%%your_file layers.py\n{layers()}"
    in_cells.cells[2]["source"] = f"%%your_file nn/losses.py\n{without_markers(LOSSES)}"
    in_cells.add("%%your_file nn/__init__.py\nraise ValueError", after="setup").without_metadata()
    files = {"layers.py": layers(), "nn/losses.py": without_markers(LOSSES)}
    found = lab.grade(
        {
            "cells": in_cells,
            "files": {FILE: untouched, **files},
            "both": {FILE: in_cells, **files},
            "differing": {FILE: in_cells, "layers.py": with_relu("return np.abs(z)")},
        },
        status=1,
    )
    for student in ("cells", "files", "both"):
        assert (sum(scores(found[student]).values()), found[student]["notes"]) == (6, [])
    assert scores(found["differing"])["relu"] == 0
    assert found["differing"]["notes"] == [
        "Graded layers.py, but lab.ipynb/layers.py holds other answers."
    ]


def test_it_is_a_valid_notebook_that_reads_as_the_released_one(root):
    source = root / "source" / EXAMPLE
    write_files(
        source, {"img/a b.png": b"\x89PNG", "data.bin": random.Random(0).randbytes(6 << 20)}
    )
    lesson = Notebook((source / NOTEBOOK).read_bytes())
    prose = '![A](./img/a%20b.png "A") <img width=9 src="img/a%20b.png"> ![B](absent.png)'
    lesson.cells.append(new_markdown_cell(prose))
    (source / NOTEBOOK).write_bytes(bytes(lesson))
    command(root, "build", EXAMPLE)
    bundle = bundled(root)
    nbformat.validate(json.loads(bundle))
    set_up, opening, *_, pictures, last = Notebook(bundle).cells
    assert set_up["metadata"]["cellView"] == "form"
    assert "run this notebook's last cell" in text_of(opening)
    assert text_of(last).endswith("\n%pytest")
    assert text_of(pictures).count(";base64,iVBORw==") == 2
    released = read_notebook(NOTEBOOK, (root / "release" / EXAMPLE / NOTEBOOK).read_bytes())
    first, *lesson_cells, final = read_notebook(NOTEBOOK, bundle)
    assert (first.source, lesson_cells, final.source) == ("", released, "")

    # Its data is more than code_mb allows of code.
    hand_in(root, "large", {NOTEBOOK: bytes(answered(bundle, ANSWERS))})
    assert sum(scores(grade(root, assignment=EXAMPLE)["large"]).values()) == 3


def test_an_assignment_of_assert_cells_gets_its_data_and_no_words_about_pytest(root):
    cells = [
        cell(
            "### BEGIN SOLUTION\nn = len(open('n.txt').read())\n### END SOLUTION",
            "n",
            solution=True,
        ),
        cell("### BEGIN HIDDEN TESTS\nassert n == 4 - 1\n### END HIDDEN TESTS", "t", points=1),
    ]
    write_files(root / "source" / "plain", {"plain.ipynb": notebook_of(*cells), "n.txt": b"abc"})
    files = unpacked(bundled(root, "plain"))
    assert files["n.txt"] == b"abc"
    texts = [text for name, text in files.items() if name.startswith("cell")]
    assert len(texts) == 3
    assert not any(word in text for text in texts for word in (b"pytest", b"4 - 1", b"n.txt"))


def test_a_secret_is_found_inside_the_set_up_cell(root):
    release = prepare(Course.open(root), EXAMPLE)
    hidden = release.spec.secrets[f"tests/assignments/{EXAMPLE}/test_hidden.py"]
    with pytest.raises(AuthoringErrors, match=r"extra\.txt holds the hidden checks' seed"):
        notebook_bundle(replace(release, files=release.files | {"extra.txt": hidden}))


def test_what_one_file_cannot_hold_is_refused(root):
    def refusal(assignment, *options, status=1):
        return command(root, "bundle", assignment, "--notebook", *options, status=status).stderr

    assert "Give only one" in refusal(EXAMPLE, "--gradescope", status=2)
    one = notebook_of(cell("assert True", "t", points=1))
    write_files(root / "source" / "two", {"a.ipynb": one, "b.ipynb": one})
    assert "two has 2 notebooks" in refusal("two")
    configure(root, "c.Gradelab.submission_mb = 0.5")
    assert "half of submission_mb" in refusal(EXAMPLE)
    assert not (root / "bundles").exists()
