"""An instructor's laptop, in a folder with spaces and Chinese letters. Grading needs Linux."""

import csv
import io
import shutil

import pytest
from playwright.sync_api import expect

from gradelab.authoring.scaffold import EXAMPLE
from gradelab.web.addresses import Address
from tests.gradelab.web.serving import Server, expect_saved, log_in, open_question
from tests.helpers.browser import needs_chromium, open_browser
from tests.helpers.commands import command
from tests.helpers.handing_in import work
from tests.helpers.starter_course import ESSAY, NOTEBOOK, hand_in, new_course, read_export

STUDENT, ESSAY_TEXT = "学生 one", "大的误差 matter more."


@pytest.fixture(scope="module")
def graded_on_linux(tmp_path_factory):
    root = new_course(tmp_path_factory.mktemp("linux") / "course")
    hand_in(root, STUDENT, {NOTEBOOK: work(root, ESSAY_TEXT)})
    command(root, "grade", EXAMPLE)
    return root


@pytest.fixture
def root(graded_on_linux, folder):
    return shutil.copytree(graded_on_linux, folder / "课程")


def test_a_course_is_started_built_and_bundled(instructor, folder):
    assert "Started a course in 课程" in instructor.run(folder, "gradelab", "init", "课程")
    root = folder / "课程"
    assert "Built" in instructor.run(root, "gradelab", "build")
    instructor.run(root, "gradelab", "bundle", EXAMPLE, "--notebook")
    assert (root / "bundles" / NOTEBOOK).stat().st_size > 100_000
    # Back on Linux it is the same release, and can be graded.
    command(root, "build", "--check")
    hand_in(root, "one")
    assert "3/3" in command(root, "grade", EXAMPLE).stdout


def exported(instructor, root):
    instructor.run(root, "gradelab", "export", EXAMPLE)
    return read_export(root / f"grades-{EXAMPLE}.csv")


def test_an_answer_is_marked_in_a_sheet_and_exported(instructor, root):
    assert exported(instructor, root) == {STUDENT: ("unmarked", None)}
    sheet = root / "答案 1.csv"
    instructor.run(root, "gradelab", "mark", EXAMPLE, "--export", sheet.name)
    text = sheet.read_text("utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(text)))
    [row] = [row for row in rows if row["answer"] == ESSAY_TEXT]
    row["mark"] = "0.5"
    with sheet.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows([row.keys(), *(each.values() for each in rows)])
    said = instructor.run(root, "gradelab", "mark", EXAMPLE, "--import", sheet.name, "--marker=M")
    assert "Entered 1 answer" in said
    assert exported(instructor, root) == {STUDENT: ("graded", 3.5)}


@needs_chromium
def test_an_answer_is_marked_in_the_browser(instructor, root):
    server = Server(root)
    options = f"--port={server.port}", "--no-browser"
    with instructor.start(root, "gradelab", "mark", EXAMPLE, *options) as process:
        try:
            line = process.stdout.readline()
            assert line.startswith("Mark at "), line + process.stdout.read()
            server.printed = line.split()[-1]
            with open_browser() as context:
                page = log_in(context, server, "老师")
                open_question(page, server, ESSAY)
                expect(page.locator("#answer")).to_contain_text(ESSAY_TEXT)
                page.keyboard.type("s0.25\n")
                expect_saved(page, "0.25")
                for address in (Address.OVERVIEW, Address.STUDENT, Address.WORK):
                    assert page.goto(server.url(address, student=STUDENT)).ok
        finally:
            process.kill()
    assert exported(instructor, root) == {STUDENT: ("graded", 3.25)}
