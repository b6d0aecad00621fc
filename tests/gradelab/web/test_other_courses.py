"""Every page of courses in other states and shapes, with the views called in this process."""

import base64
import html
import re
from contextlib import closing
from dataclasses import replace
from urllib.parse import parse_qsl, unquote, urlsplit

import pytest

from gradelab.authoring.scaffold import EXAMPLE
from gradelab.course.layout import Course
from gradelab.demo.classroom import with_answers
from gradelab.gradebook.changes import Marker
from gradelab.marking.names import Names
from gradelab.web import class_views
from gradelab.web.addresses import Address
from gradelab.web.extension import routes
from gradelab.web.site import Site
from gradelab.web.visit import Visit
from tests.gradelab.web.small_class import PNG
from tests.helpers.commands import command, submit
from tests.helpers.marking import give
from tests.helpers.plain_course import RIGHT, write_plain_course
from tests.helpers.starter_course import ESSAY, NOTEBOOK, gradebook, hand_in, solved

_LINK = re.compile(r'(?:href|data-load)=\\?"(/gradelab/a/[^"\\#]*)')


def pages_of(root, *, names=False):
    """The text at each address that can be reached from the overview. A view that fails raises."""
    found, waiting, table = {}, ["/gradelab"], routes()
    with closing(Site(root)) as site:
        while waiting:
            if (link := waiting.pop()) in found or "/explanation" in link:
                continue
            url = urlsplit(link)
            [(address, match)] = [
                (each, m) for each in Address if (m := re.fullmatch(f"/{each.pattern}", url.path))
            ]
            parts = {name: unquote(part) for name, part in match.groupdict().items()}
            fields = dict(parse_qsl(url.query))
            visit = Visit(site, "/", link, parts, fields, b"", Marker("M"), False, names, "x", "n")
            content = table[address]["GET"].view(visit).content
            found[link] = content.decode() if isinstance(content, bytes) else ""
            waiting += map(html.unescape, _LINK.findall(found[link]))
    return found


def ending_in(pages, end):
    return [text for link, text in pages.items() if re.search(f"{end}$", link)]


def test_a_course_before_anything_is_graded(root):
    assert "Nothing handed in" in pages_of(root)["/gradelab"]
    hand_in(root, "early")
    pages = pages_of(root)
    assert f"gradelab grade {EXAMPLE}" in pages["/gradelab"]
    [work] = ending_in(pages, "/work")
    assert "mean_squared_error" in work


def test_a_broken_assignment_hides_no_other(root):
    hand_in(root, "early")
    (root / "source" / "ps00").mkdir()
    (root / "source" / "ps00" / "lesson.ipynb").write_text("{")
    submit(root, "early", {"lesson.ipynb": b"{}"}, "ps00")
    with closing(Site(root)) as site:
        visit = Visit(site, "/", "", {}, {}, b"", Marker(""), False, False, "x", "n")
        page = class_views.overview(visit).content.decode()
    assert all(f">{name}</a></h2>" in page for name in ("ps00", EXAMPLE))


def test_a_course_that_takes_long_to_read_is_shown_a_card_at_a_time(root, monkeypatch):
    monkeypatch.setattr(class_views, "_SECONDS_BEFORE_SHOWING", 0)
    pages = pages_of(root)
    assert "Nothing handed in" not in pages["/gradelab"]
    assert "Nothing handed in" in ending_in(pages, "/card")[0]


def test_each_member_of_a_team_has_a_page_with_its_work(root):
    (root / "people.toml").write_text(
        "[students]\nfirst = {}\nsecond = {}\nabsent = {}\n"
        f'[groups.{EXAMPLE}]\nteam = ["first", "second"]\n'
    )
    wrong = {"typical_error": "def typical_error(y, predictions):\n    return 0.0"}
    hand_in(root, "second", {NOTEBOOK: solved(root, **wrong, **{ESSAY: "Our own words."})})
    command(root, "grade", EXAMPLE)
    pages = pages_of(root, names=True)
    students = ending_in(pages, r"/s/[^/]+")
    assert len(students) == 2
    assert all("Our own words." in page and "Attempt 1" in page for page in students)
    assert "1 wrong, in 1 group" in ending_in(pages, f"/a/{EXAMPLE}")[0]


def test_assert_cells_group_answers_that_fail_in_the_same_way(tmp_path):
    root = write_plain_course(tmp_path)
    command(root, "build", "ps1")
    released = (root / "release" / "ps1" / "first.ipynb").read_bytes()
    bodies = {"s1": "return []", "s2": "return [0]", "s3": "return 1 / 0"}
    for student, body in bodies.items():
        work = with_answers(released, RIGHT | {"squares": f"def squares(n):\n    {body}"})
        submit(root, student, {"first.ipynb": work}, "ps1")
    command(root, "grade", "ps1", status=1)  # Flagged: the second notebook is missing.
    pages = pages_of(root)
    [page] = ending_in(pages, "/test_squares/code")
    assert re.findall(r"(\d) students? ·", page) == ["2", "1"]
    assert "their results were not compared" in page
    assert "HIDDEN-SCHEME" in ending_in(pages, "/tidy")[0]


@pytest.mark.parametrize(
    ("student", "name", "text", "shown"),
    [
        ("ab12", "", "AB12_final.ipynb", "[name]_final.ipynb"),
        ("canvas_7", "Given Family", "familygiven_7_1_hw.pdf", "[name]_7_1_hw.pdf"),
        ("canvas_7", "Li Wu", "wuli_7.pdf, Li.py, list.py", "[name]_7.pdf, [name].py, list.py"),
        ("a", "", "a.ipynb was graded", "[name].ipynb was graded"),
        ("x.y+z", "Éva", "éva (x.y+z).zip", "[name] ([name]).zip"),
    ],
)
def test_names_are_hidden_within_file_names(released_starter, student, name, text, shown):
    names = Names(Course.open(released_starter), EXAMPLE, shown=False)
    assert names.within(text, student, name) == shown


def test_a_signature_shows_on_no_page_and_in_no_sheet(root):
    (root / "people.toml").write_text('[students]\nqf12 = { name = "Given Quillfeather" }\n')
    signed = {
        ESSAY: "They cancel. ![](qf12.png)\n\n*Given Quillfeather*",
        "typical_error": "def typical_error(y, predictions):\n    return 0.0  # By qf12",
    }
    files = {NOTEBOOK: solved(root, **signed), "qf12.png": base64.b64decode(PNG)}
    hand_in(root, "qf12", files | {"notes.txt": b"Quillfeather"})
    command(root, "grade", EXAMPLE)
    pages = pages_of(root)
    assert not [link for link, text in pages.items() if re.search("qf12|Quillfeather", text)]
    for end in ("/answers", "/sheet", "/work", "/code", r"/s/[^/]+"):
        assert "[name]" in ending_in(pages, end)[0]
    assert PNG in ending_in(pages, r"/s/[^/]+")[0]
    assert "<em>Given Quillfeather" in ending_in(pages_of(root, names=True), r"/s/[^/]+")[0]


def test_a_mark_that_formgrader_replaced_is_listed(root):
    hand_in(root, "early", {NOTEBOOK: solved(root, **{ESSAY: "They cancel."})})
    command(root, "grade", EXAMPLE)
    with closing(Site(root)) as site:
        give(site.desk(EXAMPLE), "early", score=0.75)
    assert "Changed in formgrader" not in ending_in(pages_of(root), f"/a/{EXAMPLE}")[0]
    with gradebook(root) as book:  # As a tab does that was opened while it was unmarked.
        book.find_grade(ESSAY, EXAMPLE, EXAMPLE, "early").manual_score = None
        book.db.commit()
    assert "0.75, from first → <b>no mark" in ending_in(pages_of(root), f"/a/{EXAMPLE}")[0]


def test_a_card_that_takes_long_is_first_shown_as_it_last_was(root):
    hand_in(root, "early")

    def overview(names):
        visit = Visit(site, "/", "", {}, {}, b"", Marker(""), False, names, "x", "n")
        return class_views.overview(visit).content.decode()

    with closing(Site(root)) as site:
        assert ">early<" in overview(names=True)
        site.cards[True][EXAMPLE] = replace(site.cards[True][EXAMPLE], seconds=60)
        assert all(part in overview(names=True) for part in (">early<", "Updating", "data-load"))
        assert ">early<" not in overview(names=False)
