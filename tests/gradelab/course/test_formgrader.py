"""Formgrader's buttons in headless Chromium, on a course straight out of `gradelab init`."""

import getpass
import shutil

import pytest
from playwright.sync_api import expect

from gradelab.authoring.scaffold import EXAMPLE
from gradelab.course.files import read_folder
from tests.helpers.browser import needs_chromium, open_browser, picture, serve_lab
from tests.helpers.commands import command, edit, gradelab, run
from tests.helpers.handing_in import put_in_exchange
from tests.helpers.starter_course import NOTEBOOK, exported, hand_in, new_course, solved

pytestmark = [needs_chromium, pytest.mark.slow]

RULES = 'timezone = "UTC"\npercent_per_day = 10\n'


class Formgrader:
    def __init__(self, page, address):
        self.page, self._address = page, address

    def open(self, where="manage_assignments"):
        self.page.goto(f"{self._address}/formgrader/{where}")

    def row(self, student=None):
        self.open(f"manage_submissions/{EXAMPLE}" if student else "manage_assignments")
        name = self.page.get_by_text(student or EXAMPLE, exact=True)
        return self.page.locator("#main-table tr").filter(has=name)

    def press(self, column, student=None, outcome="Success"):
        """Returns the first line of the log."""
        self.row(student).locator(f"td.{column} a").click()
        expect(self.page.locator(".modal-title")).to_have_text(outcome)
        picture(self.page, f"formgrader-{column}-{outcome}")
        return self.page.locator(".modal-body pre").first.text_content().splitlines()[0]

    def set_due_date(self, time):
        self.row().locator("td.edit a").click()
        self.page.locator(".modal-duedate").fill(time)
        self.save()

    def save(self):
        with self.page.expect_response(lambda response: response.request.method == "PUT"):
            self.page.get_by_role("button", name="Save").click()


@pytest.fixture
def course(tmp_path):
    return new_course(tmp_path / "course", built=False)


@pytest.fixture
def formgrader(course, tmp_path):
    with serve_lab(course, tmp_path) as (address, token), open_browser() as browser:
        page = browser.new_page()
        page.goto(f"{address}/formgrader/manage_assignments?token={token}")
        yield Formgrader(page, address)


def test_a_first_assignment_from_generate_to_feedback(course, formgrader):
    expect(formgrader.row().locator("td.assign a")).to_be_visible()
    expect(formgrader.page.locator("#warning-exchange")).to_have_count(0)
    (course / "exchange").rmdir()  # As in a clone, since git ignores it.
    formgrader.press("assign")
    formgrader.press("release")
    me = getpass.getuser()
    run(course, "nbgrader", "fetch_assignment", EXAMPLE)
    (course / EXAMPLE / NOTEBOOK).unlink()
    (course / EXAMPLE / f"{EXAMPLE} (1).ipynb").write_bytes(solved(course))
    run(course, "nbgrader", "submit", EXAMPLE)
    formgrader.press("collect")
    formgrader.press("autograde", me)
    expect(formgrader.row(me)).to_contain_text("3 / 4")
    formgrader.press("generate-feedback", me)
    formgrader.press("release-feedback", me)
    run(course, "nbgrader", "fetch_feedback", EXAMPLE)
    assert "3 / 4" in next(course.glob(f"{EXAMPLE}/feedback/*/{EXAMPLE} (1).html")).read_text()

    def outputs():
        return [read_folder(course / step, []) for step in ("release", "autograded", "feedback")]

    before = outputs()
    edit(course / "solutions" / f"{EXAMPLE}.py", "import numpy", "import import")
    for button in (("assign",), ("autograde", me), ("generate-feedback",)):
        assert f"{EXAMPLE}.py" in formgrader.press(*button, outcome="Error")
    assert outputs() == before

    formgrader.open()
    formgrader.page.get_by_role("link", name="Add new assignment").click()
    formgrader.page.locator("#add-assignment-modal .name").fill("ps02")
    formgrader.save()
    command(course, "new", "ps02")
    command(course, "build", "ps02")
    formgrader.open()
    expect(formgrader.page.locator("td.preview a")).to_have_count(2)


def test_dates_and_states_agree_with_the_export(course, formgrader):
    command(course, "build", EXAMPLE)
    time = "2027-02-01 22:00:00 -0500"
    (course / "exchange" / "course" / "inbound").mkdir(parents=True)
    put_in_exchange(course, "bo", solved(course), time)
    command(course, "collect", EXAMPLE)
    for student in ("ada", "gone"):
        hand_in(course, student, time=time)
    hand_in(course, "damaged", {NOTEBOOK: b"{"})
    formgrader.set_due_date("2027-02-02T00:00")
    extension = f'[{EXAMPLE}.extensions]\nada = "2027-02-03"\n'
    (course / "deadlines.toml").write_text(RULES + extension)
    command(course, "grade", EXAMPLE, status=1)
    shutil.rmtree(course / "submitted" / "gone")
    assert exported(course, status=1) == {
        "ada": ("graded", 3),
        "bo": ("graded", 2.7),
        "damaged": ("unreadable", None),
        "gone": ("missing", None),
    }
    command(course, "grade", EXAMPLE, status=1)
    # Its time was written by hand, in a form that formgrader misreads.
    expect(formgrader.row("ada").locator("td.status")).to_have_text("needs autograding")
    expect(formgrader.row("bo").locator("td.timestamp")).to_have_text("2027-02-02 03:00:00 UTC")
    expect(formgrader.row("bo").locator("td.status")).to_have_text("graded")
    expect(formgrader.row("damaged").locator("td.status")).to_have_text("needs manual grading")
    expect(formgrader.page.locator("td.student-id")).to_have_text(["ada", "bo", "damaged"])
    picture(formgrader.page, "formgrader-submissions")
    formgrader.open(f"manage_students/damaged/{EXAMPLE}")
    formgrader.page.locator("td.name a").click()
    expect(formgrader.page.get_by_text("This submission is unreadable")).to_be_visible()
    expect(formgrader.page.locator(f"textarea[placeholder*='{NOTEBOOK}']")).to_have_count(3)
    picture(formgrader.page, "formgrader-unreadable")

    (course / "deadlines.toml").write_text(f'{RULES}[{EXAMPLE}]\ndue = "2027-02-02 00:00"\n')
    formgrader.set_due_date("2027-03-01T00:00")
    assert "deadlines.toml decides" in gradelab(course, "grade", EXAMPLE, status=1).stderr
    formgrader.set_due_date("2027-03-01T00:00")
    assert "deadlines.toml decides" in formgrader.press("autograde", "bo")
    expect(formgrader.row().locator("td.duedate")).to_have_text("2027-02-02 00:00:00 UTC")
