"""The closer look on the feedback page."""

import json
import shutil
import subprocess
import sys
import zipfile

import pytest
from bs4 import BeautifulSoup

from gradelab import api
from gradelab.errors import GradelabError
from gradelab.grading.pool import Worker
from tests.helpers import module_lab
from tests.helpers.browser import needs_chromium, open_browser, picture
from tests.helpers.commands import command, configure, edit, grade, run
from tests.helpers.lab import LAB, Lab
from tests.helpers.wrong_class import HIDDEN_NUMBER, REFERENCE_NAME, WRONG, cost, wrong_class

UNEXPLAINED = "matches no mistake"


@pytest.fixture(scope="module")
def returned(tmp_path_factory):
    lab = wrong_class(tmp_path_factory.mktemp("closer") / "course")
    command(lab.root, "feedback", LAB)
    return lab


@pytest.fixture
def lab(returned, tmp_path):
    return Lab(shutil.copytree(returned.root, tmp_path / "course"))


@pytest.fixture
def looks(monkeypatch):
    """The tasks that workers are given, apart from grading."""
    tasks, real = [], Worker.run
    monkeypatch.setattr(Worker, "run", lambda self, task: tasks.append(task) or real(self, task))
    return tasks


def path(lab, student):
    return lab.root / "feedback" / student / LAB / "lab.html"


def page(lab, student):
    return BeautifulSoup(path(lab, student).read_text(), "html.parser").body


def marked(lab, student):
    return {int(m["data-line"]): m.text.strip() for m in page(lab, student).select("pre mark")}


def test_the_suspect_line_is_marked_in_the_students_code(returned):
    for student in ("bracket", "twin"):
        assert marked(returned, student) == {6: "return total / 2 * m"}
        text = page(returned, student).text
        assert "Look at line 6" in text
        assert "Work this one by hand: cost(np.array(" in text
        assert UNEXPLAINED not in text
    assert marked(returned, "right") == {}


def test_a_hidden_known_mistake_and_the_shapes_of_a_crash(returned):
    assert "One of them: You forgot the half." in page(returned, "two_slips").text
    crash = page(returned, "crash").text
    assert "line 2: return v @ X" in crash
    assert "X has shape (5, 3)" in crash


def test_nothing_of_a_reference_or_a_hidden_input_is_on_a_page(returned):
    for student in WRONG:
        text = page(returned, student).text
        for secret in (HIDDEN_NUMBER[:4], REFERENCE_NAME, "(17, 11)"):
            assert secret not in text
    assert not page(returned, "noisy").select("pre b")


def test_only_what_is_new_is_looked_at(lab, looks):
    before = path(lab, "bracket").read_bytes()
    command(lab.root, "feedback", LAB)
    assert (looks, path(lab, "bracket").read_bytes()) == ([], before)

    moved = "# Mine.\n" + WRONG["bracket"]["cost"]
    notebooks = {"new": moved, "new_twin": moved, "copy": WRONG["bracket"]["cost"], "ok": cost()}
    lab.grade({student: lab.notebook(cost=text) for student, text in notebooks.items()})
    assert looks == []
    command(lab.root, "feedback", LAB)
    assert len(looks) == 1
    assert [list(marked(lab, student)) for student in notebooks] == [[7], [7], [6], []]

    edit(lab.root / "tests/assignments/lab/mistakes.py", "forgot the half", "lost the half")
    command(lab.root, "feedback", LAB)
    assert "One of them: You lost the half." in page(lab, "two_slips").text


def test_from_a_script(lab):
    shutil.rmtree(lab.root / "feedback")
    folders = api.feedback(LAB, course=lab.root)
    assert folders == {student: path(lab, student).parent for student in WRONG}
    assert list(marked(lab, "bracket")) == [6]


def test_without_line_hints_no_line_is_shown(lab):
    configure(lab.root, 'c.Gradelab.line_hints = {"lab": False}')
    command(lab.root, "feedback", LAB)
    for student in WRONG:
        assert not page(lab, student).select("mark")
    assert "Work this one by hand" in page(lab, "bracket").text


def test_a_failed_look_costs_only_the_hint_and_is_tried_again(lab, monkeypatch, caplog):
    def fail(self, task):
        raise GradelabError("a grading process ended with status -9")

    before = grade(lab.root, assignment=LAB)
    (lab.root / ".gradelab/lab/closer_look.json").write_text("damaged")
    with monkeypatch.context() as patch:
        patch.setattr(Worker, "run", fail)
        command(lab.root, "feedback", LAB)
    assert "The closer look failed" in caplog.text
    assert UNEXPLAINED in page(lab, "bracket").text
    assert grade(lab.root, assignment=LAB) == before
    run(lab.root, "nbgrader", "generate_feedback", LAB, "--student", "bracket", "--force")
    assert list(marked(lab, "bracket")) == [6]


def test_a_line_is_marked_in_an_added_cell(lab):
    notebook = lab.notebook(cost=cost())
    notebook.add("\n\n" + WRONG["bracket"]["cost"], after="cost")
    lab.grade({"added": notebook})
    command(lab.root, "feedback", LAB)
    assert marked(lab, "added") == {8: "return total / 2 * m"}


def test_a_line_is_marked_in_a_module(tmp_path):
    lab = module_lab.make_module_lab(tmp_path / "course")
    lab.build()
    text = module_lab.layers("- by) * 2.5", "- by) / 2.5")
    lab.grade({"ada": module_lab.work(lab, text)})
    command(lab.root, "feedback", LAB)
    line = "return relu(given(z) - by) / 2.5"
    assert marked(lab, "ada") == {text.split("\n").index(f"    {line}") + 1: line}


@pytest.mark.parametrize("line_hints", [True, False])
def test_gradescope_carries_it_too(lab, tmp_path, line_hints):
    configure(lab.root, f"c.Gradelab.line_hints = {line_hints}")
    command(lab.root, "bundle", LAB, "--gradescope")
    with zipfile.ZipFile(lab.root / "bundles" / f"{LAB}-gradescope.zip") as bundle:
        bundle.extractall(tmp_path / "source")
    (tmp_path / "venv").symlink_to(sys.prefix)
    shutil.copytree(lab.root / "submitted/bracket" / LAB, tmp_path / "submission")
    subprocess.run(["bash", tmp_path / "source/run_autograder"], check=True)
    output = json.loads((tmp_path / "results/results.json").read_text())["tests"][0]["output"]
    assert "Work this one by hand" in output
    assert ("Look at line 6: return total / 2 * m" in output) == line_hints


@needs_chromium
def test_the_mark_shows_in_a_browser(returned):
    with open_browser() as browser:
        tab = browser.new_page()
        for student in ("bracket", "two_slips", "crash"):
            tab.goto(path(returned, student).as_uri())
            mark = tab.locator("pre mark").first
            assert mark.is_visible()
            assert mark.evaluate("m => getComputedStyle(m).backgroundColor") != "rgba(0, 0, 0, 0)"
            picture(tab, f"closer-look-{student}")
