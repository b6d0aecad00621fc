"""A student and an instructor in a real JupyterLab, in headless Chromium."""

import getpass
import re

import pytest
from playwright.sync_api import expect

from tests.helpers.browser import needs_chromium, open_browser, picture, serve_lab
from tests.helpers.commands import command
from tests.helpers.frozen_course import (
    BIAS_PENALIZED,
    CHOICE,
    COST,
    NOTEBOOK,
    PS04,
    WRITTEN,
    copy_of_ps04,
)
from tests.helpers.gradebook import stored
from tests.helpers.notebooks import Notebook

pytestmark = [needs_chromium, pytest.mark.slow]

ATTACK = "<script>console.log('PWNED')</script><img src=x onerror=\"console.log('PWNED')\">"
ESSAY = f"It overfits, so raise $\\lambda$. {ATTACK}\n\n[x](javascript:console.log('PWNED'))"
SHOWING = f"""\
from IPython.display import HTML, SVG, Javascript, Markdown
attack = {ATTACK!r}
print(attack)
display(HTML(attack), Markdown(attack), Javascript("console.log('PWNED')"))
display(SVG('<svg xmlns="http://www.w3.org/2000/svg" onload="console.log(`PWNED`)"/>'))
raise ValueError(attack)"""


@pytest.fixture
def course(tmp_path, monkeypatch):
    # The list of submissions comes from here, and must not hold other tests'.
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "data"))
    root = copy_of_ps04(tmp_path / "course", settings="")
    command(root, "release", PS04)
    return root


@pytest.fixture
def lab(course, tmp_path):
    with serve_lab(course, tmp_path) as address_and_token:
        yield address_and_token


@pytest.fixture
def browser():
    with open_browser() as context:
        yield context


def test_from_fetching_to_feedback(course, lab, browser):
    address, token = lab
    logged = []
    browser.on("console", lambda message: logged.append(message.text))
    page = browser.new_page()
    page.goto(f"{address}/lab?token={token}")
    open_assignment_list(page)
    # nbgrader draws its list twice when two refreshes overlap, hence `first`.
    page.get_by_role("button", name="Fetch", exact=True).first.click()
    expect(page.get_by_role("button", name="Submit").first).to_be_visible()
    picture(page, "1-fetched")

    answer_in_the_notebook(browser.new_page(), address, course / PS04 / NOTEBOOK)
    page.locator("#fetched_assignments_list").get_by_text(PS04).first.click()
    page.get_by_role("button", name="Validate").first.click()
    expect(page.get_by_text("also penalises b").first).to_be_visible()
    picture(page, "4-validate")
    page.get_by_role("button", name="OK").click()
    saved = Notebook((course / PS04 / NOTEBOOK).read_bytes())
    saved.change(WRITTEN, source=ESSAY).add(SHOWING, after=CHOICE)
    saved.cells[saved.at(COST)]["outputs"] = [
        {"output_type": "display_data", "data": {"text/html": ATTACK}, "metadata": {}}
    ]
    (course / PS04 / NOTEBOOK).write_bytes(bytes(saved))
    page.get_by_role("button", name="Submit").first.click()
    expect(page.get_by_role("button", name="Fetch Feedback").first).to_be_visible()

    mark_in_formgrader(browser.new_page(), address, course)
    page.get_by_role("button", name="Fetch Feedback").first.click()
    expect(page.get_by_text("view feedback").first).to_be_visible()
    picture(page, "7-feedback-fetched")
    page.goto(next(course.glob(f"{PS04}/feedback/*/*.html")).as_uri())
    expect(page.locator(".score")).to_have_text("1.75 / 12")
    expect(page.get_by_text("Say more about")).to_be_visible()
    expect(page.locator(".answer math")).to_be_visible()
    picture(page, "8-feedback")
    assert not [text for text in logged if "PWNED" in text]


def open_assignment_list(page):
    page.get_by_role("menuitem", name="Nbgrader").click()
    page.get_by_role("menuitem", name="Assignment List").click()


def answer_in_the_notebook(page, address, path):
    page.goto(f"{address}/lab/workspaces/student/tree/{PS04}/{NOTEBOOK}")
    expect(page.get_by_text("| Idle")).to_be_visible()
    cells = page.locator(".jp-CodeCell")
    cells.first.locator(".cm-content").click()
    page.keyboard.press("Control+Enter")
    cells.filter(has_text=f"def {COST}").locator(".cm-content").click()
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(re.sub(r'(?s)    """.*"""\n', "", BIAS_PENALIZED))
    page.keyboard.press("Shift+Enter")
    page.keyboard.press("Control+Enter")
    panel = cells.filter(has_text=f'check("{COST}")').locator(".jp-OutputArea")
    expect(panel).to_contain_text("also penalises b")
    panel.evaluate("node => node.scrollIntoView({block: 'end'})")
    picture(page, "2-check")
    page.keyboard.press("Control+s")
    expect(page.get_by_text("Saving completed")).to_be_visible()
    assert "b * b" in path.read_text()
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).to_have_attribute("data-jp-theme-light", "false")
    expect(panel).to_be_visible()
    picture(page, "3-check-dark")
    page.close()


def mark_in_formgrader(page, address, course):
    def press(column):
        page.goto(f"{address}/formgrader/manage_assignments")
        page.locator(f"td.{column} a").click()
        expect(page.locator(".modal-title")).to_have_text("Success")

    press("collect")
    page.goto(f"{address}/formgrader/manage_submissions/{PS04}")
    page.locator("td.autograde a").click()
    expect(page.locator(".modal-title")).to_have_text("Success")
    picture(page, "5-autograded")
    assert stored(course)[getpass.getuser()][f"test_{COST}"] == 0.25

    page.goto(f"{address}/formgrader/gradebook/{PS04}/{PS04}")
    page.get_by_role("link", name="Submission #1").click()
    expect(page.get_by_text("ValueError").first).to_be_visible()
    expect(page.locator("a[href^='javascript:console']")).to_have_count(0)
    expect(page.locator(f"#test_{COST}")).to_have_attribute("placeholder", "0.25")
    for field, value in ((f"#{WRITTEN}", "1.5"), (f"#{WRITTEN}-comment", "Say more about $b$.")):
        with page.expect_response(lambda response: response.request.method == "PUT"):
            page.locator(field).fill(value)
            page.locator(field).blur()
    picture(page, "6-marking")
    press("generate-feedback")
    press("release-feedback")
