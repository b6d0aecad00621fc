"""`gradelab similar`, as an instructor runs it."""

import io
import json
import shutil
import zipfile

import pytest
from bs4 import BeautifulSoup

from gradelab.authoring.scaffold import EXAMPLE
from gradelab.course.files import read_folder
from gradelab.folders import write_files
from tests.gradelab.similarity.classes import (
    DISGUISED,
    ESSAY,
    FILE,
    QUESTION,
    UNUSUAL,
    A,
    fill,
    hand_in,
    honest,
    make_course,
    notebook,
    page,
    pairs,
    similar,
)
from tests.helpers import starter_course
from tests.helpers.browser import needs_chromium, open_browser
from tests.helpers.commands import command, configure, edit, gradelab, submit
from tests.helpers.notebooks import Notebook

ORIGINAL, COPY = honest("ada") | UNUSUAL, honest("bob") | DISGUISED


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    return make_course(tmp_path_factory.mktemp("lists"))


@pytest.fixture
def lists(released, tmp_path):
    return shutil.copytree(released, tmp_path / "now")


@pytest.mark.parametrize("size", [6, 40, 250])
def test_two_disguised_exercises_of_five_stand_out_in_a_class_of_any_size(lists, size):
    fill(lists, size)
    hand_in(lists, ada=ORIGINAL, bob=COPY)
    [found] = json.loads(gradelab(lists, "similar", A, "--json").stdout)
    assert list(found) == ["students", "score", "evidence"]
    assert found["students"] == ["ada", "bob"]
    assert 0.5 <= found["score"] <= 1
    strongest = {(e["exercise"], e["likeness"], e["others"]) for e in found["evidence"][:2]}
    assert strongest == {("search", 1, 0), ("top", 1, 0)}


def test_dozens_who_write_the_same_short_answers_are_not_listed(lists):
    fill(lists, 60)
    hand_in(lists, **{f"t{n}": {"mean": honest(0)["mean"]} for n in range(60)})
    assert "None are more alike" in command(lists, "similar", A).stdout


@pytest.mark.parametrize(
    "answers",
    [{}, {"why": "I don't know"} | {name: f"def {name}(x):\n    pass" for name in UNUSUAL}],
)
def test_blank_notebooks_are_not_listed_even_if_the_handout_has_changed(lists, answers):
    hand_in(lists, **{f"s{n}": answers for n in range(100)})
    edit(lists / "source" / A / FILE, QUESTION, "Compare the two.")
    assert pairs(lists) == set()


def test_300_identical_notebooks_are_one_ring(root):
    for number in range(300):
        starter_course.hand_in(root, f"s{number:03}")
    printed = command(root, "similar", EXAMPLE).stdout
    assert "0 pairs and 1 ring" in printed
    assert len(printed.splitlines()) == 4
    text = (root / "reports" / f"{EXAMPLE}-similar.html").read_text()
    assert "A ring of 300" in text
    assert len(text) < 50_000
    assert len({s for each in similar(root, assignment=EXAMPLE) for s in each["students"]}) == 300


def test_a_ring_does_not_hide_by_being_common(lists):
    fill(lists, 30)
    ring = {f"r{n}": ORIGINAL | (DISGUISED if n % 2 else {}) for n in range(8)}
    hand_in(lists, **ring)
    assert pairs(lists) == {f"{a} {b}" for a in ring for b in ring if a < b}
    assert "0 pairs and 1 ring" in command(lists, "similar", A).stdout


def test_shared_prose_and_comments_count_but_not_a_quoted_question(lists):
    fill(lists, 20)
    remark = "\n# NB Priya says the grader feeds us tuples here, so never ever call sort in place"
    hand_in(
        lists,
        ada=honest(101) | {"why": ESSAY},
        bob=honest(102) | {"why": ESSAY.replace("grandmother", "uncle").upper()},
        cat=honest(103) | {"why": f"{QUESTION} {QUESTION} Halving."},
        dan=honest(104) | {"why": f"{QUESTION} {QUESTION} Logarithms."},
        eve={name: text + remark for name, text in honest(105).items() if name != "why"},
        fay={name: text + remark for name, text in honest(105).items() if name != "why"},
    )
    kinds = {" ".join(p["students"]): p["evidence"][0]["kind"] for p in similar(lists)}
    assert kinds == {"ada bob": "prose", "eve fay": "comments"}


def test_a_rare_shared_mistake_adds_to_the_score_once_graded(root):
    slip = "def mean_squared_error(y, predictions):\n    return np.mean(abs(y - predictions)) * {}"
    for student, factor in zip(["ada", "bob", "cat", "dan", "eve"], [7, 7, 2, 3, 4], strict=True):
        essay = {starter_course.ESSAY: ESSAY} if factor == 7 else {}
        work = starter_course.solved(root, mean_squared_error=slip.format(factor), **essay)
        starter_course.hand_in(root, student, {starter_course.NOTEBOOK: work})
    [before] = similar(root, assignment=EXAMPLE)
    command(root, "grade", EXAMPLE)
    stored = read_folder(root, ["reports"])
    [after] = similar(root, assignment=EXAMPLE)
    [mistakes] = [each for each in after["evidence"] if each["kind"] == "mistakes"]
    assert "mean_squared_error" in mistakes["shared"]
    assert mistakes["others"] == 0
    assert read_folder(root, ["reports"]) == stored
    assert before["students"] == after["students"] == ["ada", "bob"]


def test_damaged_work_is_compared_and_unreadable_work_is_named(lists):
    fill(lists, 40)
    hand_in(lists, ada=ORIGINAL)
    copy = Notebook(notebook(lists, ORIGINAL | DISGUISED))
    submit(lists, "script", {"mine.py": Notebook(bytes(copy)).as_script()}, A)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("hw/Copy (2).ipynb", bytes(copy.move_to_end("search").without_metadata()))
    submit(lists, "zipped", {"hw.zip": packed.getvalue()}, A)
    broken = {name: text.replace("):", ")", 1) for name, text in ORIGINAL.items()}
    hand_in(lists, broken=ORIGINAL | {"mean": broken["mean"]})
    submit(lists, "cut", {FILE: notebook(lists, ORIGINAL)[:500]}, A)
    assert {p for p in pairs(lists) if "ada" in p} == {"ada broken", "ada script", "ada zipped"}
    assert "Could not read cut." in command(lists, "similar", A).stdout
    assert f"cut: {FILE}" in page(lists).read_text()


def test_modules_are_compared_without_what_was_handed_out(lists):
    given = "def given(rows):\n    return [sum(r) / len(r) for r in rows if len(r) > 2 * min(r)]\n"
    stub = "def {}(x):\n    ### BEGIN SOLUTION\n    return x\n    ### END SOLUTION\n"
    (lists / "source" / A / "mine.py").write_text(given + stub.format("a") + stub.format("b"))
    configure(lists, f"c.Autograde.exclude_overwriting = {{{A!r}: ['mine.py']}}")
    command(lists, "release", A)
    handout = read_folder(lists / "release" / A, [])
    work = {f"s{n}": honest(n) for n in range(6)} | {"ada": UNUSUAL, "bob": DISGUISED}
    for student, answers in work.items():
        text = f"{given}{answers['top']}\n{answers['search']}"
        text = text.replace("def top", "def a").replace("def search", "def b")
        submit(lists, student, handout | {"mine.py": text.encode()}, A)
    for number in range(20):
        submit(lists, f"blank{number}", handout, A)
    assert pairs(lists) == {"ada bob"}


@pytest.mark.parametrize(
    ("place", "given", "name"),
    [
        (f"submitted/{{}}/{A}/{FILE}", "", "ada"),
        (f"submitted/{{}}/{A}/{FILE}", "submitted", "ada"),
        ("submitted/{}/homework_3/work.ipynb", "", "ada"),
        ("{}.ipynb", "", "ada.ipynb"),
    ],
)
def test_an_earlier_term_is_compared_with_this_one_only(lists, place, given, name):
    fill(lists, 10)
    hand_in(lists, bob=COPY)
    old = {"ada": ORIGINAL, "x": honest(50) | {"why": ESSAY}, "y": honest(50) | {"why": ESSAY}}
    write_files(
        lists.parent / "2026", {place.format(s): notebook(lists, a) for s, a in old.items()}
    )
    assert pairs(lists, "--earlier", f"../2026/{given}") == {f"bob 2026/{name}"}


@pytest.mark.parametrize(
    ("folder", "words"),
    [("nowhere", "There is no folder"), (".", "this term's"), (".gradelab", "no readable work")],
)
def test_a_wrong_earlier_folder_is_refused(lists, folder, words):
    assert words in command(lists, "similar", A, "--earlier", folder, status=2).stderr


def test_unreadable_earlier_work_is_named_with_its_cause(lists):
    write_files(lists.parent / "2026", {"cut.ipynb": notebook(lists, ORIGINAL)[:500]})
    assert "cut.ipynb" in command(lists, "similar", A, "--earlier", "../2026", status=2).stderr
    write_files(lists.parent / "2026", {"ada.ipynb": notebook(lists, ORIGINAL)})
    printed = command(lists, "similar", A, "--earlier", "../2026").stdout
    assert "Could not read 2026/cut.ipynb" in printed


def test_a_group_is_not_compared_with_itself(lists):
    fill(lists, 10)
    hand_in(lists, ada=ORIGINAL, bob=ORIGINAL)
    assert pairs(lists) == {"ada bob"}
    (lists / "people.toml").write_text(f'[groups.{A}]\nteam = ["ada", "bob"]\n')
    assert pairs(lists) == set()


@pytest.mark.parametrize("size", [0, 1, 2])
def test_the_smallest_classes(lists, size):
    fill(lists, size)
    assert pairs(lists) == set()


@needs_chromium
def test_the_page_shows_both_sides_and_runs_nothing(lists):
    fill(lists, 10)
    markup = "<script>document.title='ran'</script><img src=x.png></pre></div>"
    trap = f"\nopen({str(lists / 'ran')!r}, 'w')  # {markup}"
    extra = {"why": ESSAY + markup, "mean": honest(0)["mean"] + trap}
    hand_in(lists, **{"<b>ada": ORIGINAL | extra, "bob": COPY | extra})
    command(lists, "similar", A)
    assert not (lists / "ran").exists()
    soup = BeautifulSoup(page(lists).read_text(), "html.parser")
    assert not soup.select("script, img, b, link")
    assert not any(word in soup.text.lower() for word in ("cheat", "plagiar", "copied", "suspect"))
    with open_browser() as browser:
        tab = browser.new_page()
        tab.goto(page(lists).as_uri())
        left, right = tab.locator("details", has_text="def search").locator("pre").all()
        assert left.bounding_box()["y"] == right.bounding_box()["y"]
        assert "while low <= high" in "".join(left.locator("mark").all_inner_texts())
        assert "spare" in right.inner_text()
        assert "spare" not in "".join(right.locator("mark").all_inner_texts())
        assert markup in tab.locator(".text").first.inner_text()
