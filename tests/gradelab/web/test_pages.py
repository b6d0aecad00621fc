"""The other pages, in Chromium."""

import csv
import io

import pytest
from playwright.sync_api import expect

from gradelab.authoring.scaffold import EXAMPLE
from gradelab.web.addresses import Address
from tests.gradelab.web.serving import expect_saved, open_question, type_keys
from tests.gradelab.web.small_class import MARKUP, MARKUP_NAME
from tests.helpers.browser import picture
from tests.helpers.starter_course import gradebook

pytestmark = pytest.mark.slow

EXERCISE = "mean_squared_error"


def checking_cell(server, exercise):
    with gradebook(server.root) as book:
        cells = book.find_notebook(EXAMPLE, EXAMPLE).grade_cells
        return next(cell.name for cell in cells if cell.name.endswith(exercise))


def test_the_overview_leads_to_work_that_needs_a_person(server, marker):
    page = marker("Looker")
    page.goto(server.url(Address.OVERVIEW))
    concerns = page.locator(".concerns li")
    expect(concerns.filter(has_text="stale")).to_contain_text(f"gradelab grade {EXAMPLE}")
    picture(page, "overview")
    concerns.filter(has_text="unreadable").get_by_text("See the work").click()
    expect(page.locator(".notice")).to_contain_text(["cut off"])
    expect(page.locator("article pre")).to_contain_text("half of the work")
    assert "quillfeather" not in page.content().lower()
    page.get_by_role("button", name="Show names").click()
    expect(page.locator("h1")).to_have_text("Work of Quillfeather (student_cut)")


def test_late_cards_in_view_are_read_first(server, marker):
    page, asked = marker("Scroller"), []
    page.goto(server.url(Address.OVERVIEW))
    page.route(
        "**/late-*",
        lambda route: asked.append(route.request.url[-1]) or route.fulfill(json={"html": "Read."}),
    )
    cards = [f'<div data-load="late-{n}" style="height: 200vh"></div>' for n in range(3)]
    page.evaluate("(html) => fill(byId('main'), html)", "".join(cards))
    page.evaluate("scrollTo(0, document.body.scrollHeight); loadLateParts()")
    assert asked == ["2", "0", "1"]


def test_one_comment_and_one_mark_serve_a_group_of_wrong_code(server, marker):
    page, cell = marker("Coder"), checking_cell(server, EXERCISE)
    page.goto(server.url(Address.ASSIGNMENT))
    page.get_by_label(f"Review {EXERCISE}").click()
    expect(page.locator(".choices a")).to_contain_text(["3 students", "1 student"])
    expect(page.locator(".failure").first).to_contain_text("Expected")
    expect(page.locator("main")).to_contain_text("What turns a sum into a mean?")
    picture(page, "wrong-code")
    page.get_by_text("3 students", exact=True).click()
    page.get_by_label(f"Include {server.label('student_late')}").uncheck()
    type_keys(page, "cDivide by m.\t0,5")
    page.reload()  # Neither the text nor the choice is lost.
    page.get_by_role("button", name="Save for the group").click()
    expect(page.locator("#toast")).to_have_text("Saved for 2 students.")
    for student in ("student_same1", "student_same2"):
        assert server.stored(cell, student, EXERCISE) == (0.5, "Divide by m.")
    assert server.stored(cell, "student_late", EXERCISE) == (None, "")

    page.keyboard.press("u")
    expect(page.locator("#toast")).to_contain_text("Undone")
    assert server.stored(cell, "student_same1", EXERCISE) == (None, "")


def test_a_regrade_request_is_settled_on_the_students_page(server, marker):
    page, cell = marker("Judge"), checking_cell(server, "typical_error")
    page.goto(server.url(Address.ASSIGNMENT))
    page.keyboard.type("/STUDENT_late\n")
    expect(page.locator("h1")).to_have_text(server.label("student_late"))
    expect(page.locator("main .facts.padded")).to_contain_text("1 day 1 hour")
    expect(page.locator(".rows")).to_contain_text("Attempt 1 counts")
    expect(page.locator(".failure").first).to_contain_text("Called")

    with gradebook(server.root) as book:  # As formgrader does, while the page is open.
        book.find_grade(cell, EXAMPLE, EXAMPLE, "student_late").manual_score = 0.75
        book.db.commit()
    page.locator("details.card", has_text="typical_error").evaluate("part => part.open = true")
    form = page.get_by_role("form", name="Override typical_error")
    form.get_by_label("Reason").fill("Asked by mail.")
    form.get_by_label("New score").fill("a quarter")
    page.keyboard.press("Enter")
    expect(form).to_contain_text("Not saved. “a quarter” is no number.")
    form.get_by_label("New score").fill("0,25")
    page.keyboard.press("Enter")
    expect(form).to_contain_text("perhaps in formgrader")
    form.get_by_role("button", name="Save mine over it").click()
    expect(page.locator(".history li").first).to_contain_text("Asked by mail.")
    expect(page.locator(".history li").first).to_contain_text("Judge")
    picture(page, "student")
    assert server.stored(cell, "student_late", "typical_error")[0] == 0.25


def test_marks_go_out_to_a_sheet_and_come_back(server, marker):
    page = marker("Remote")
    page.goto(server.url(Address.ASSIGNMENT))
    with page.expect_download() as download:
        page.get_by_text("Download the answers").click()
    rows = list(csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines(True)))
    wanted = {server.label("student_right"): "1.5", server.label("student_late"): MARKUP}
    for row in rows:
        if "sheet" in row.values() and (label := wanted.keys() & row.values()):
            row["mark"] = wanted[label.pop()]
    writer = csv.DictWriter(sheet := io.StringIO(), list(rows[0]))
    writer.writeheader()
    writer.writerows(rows)
    upload = {"name": "marks.csv", "mimeType": "text/csv", "buffer": sheet.getvalue().encode()}
    page.get_by_label("The sheet with the marks").set_input_files(upload)
    page.get_by_role("button", name="Read the marks").click()
    expect(page.locator("main")).to_contain_text("1 saved")
    expect(page.locator(".rows li")).to_have_count(1)
    assert_inert(page)
    assert server.stored("sheet", "student_right") == (1.5, "")
    page.goto(server.url(Address.STUDENT, student="student_right"))
    expect(page.locator(".history")).to_contain_text("From marks.csv")


def test_pictures_formulas_and_outputs_are_shown(server, marker):
    page = marker("Viewer")
    open_question(page, server, "markup", "student_right")
    expect(page.locator("#answer math")).to_be_visible()
    expect(page.locator("#answer img")).to_have_js_property("naturalWidth", 1)

    open_question(page, server, "plot", "student_right")
    assert (
        page.locator("#answer img").evaluate("plot => plot.decode().then(() => plot.width)") > 200
    )
    picture(page, "plot")

    open_question(page, server, "plot", "student_markup")
    expect(page.locator(".asked")).to_contain_text("print('the model plot')")
    expect(page.locator("#answer td")).to_have_text("tabled")
    expect(page.locator("#answer math")).to_be_visible()
    expect(page.locator("#answer img[src*=svg]")).to_have_js_property("naturalWidth", 40)
    expect(page.locator("#answer img[src*=png]")).to_have_js_property("naturalWidth", 1)
    picture(page, "outputs")
    assert_inert(page)

    open_question(page, server, "tidy", "student_right")
    expect(page.locator(".asked")).to_contain_text("Keep the notebook tidy.")
    page.keyboard.type("f")
    expect_saved(page, "1")
    page.keyboard.type("w")
    expect(page.locator("#asked")).to_be_in_viewport()
    expect(page.locator("article")).to_contain_text("def typical_error")


def assert_inert(page):
    """The policy alone would stop it running, so this asks that it is not even there."""
    active = "main :is(script, iframe, style, [onerror], [onload], [href^=javascript], b[id])"
    assert page.locator(active).count() == 0
    assert page.locator("form[action='/'], img[src=x], main svg").count() == 0
    assert page.evaluate("window.ran") is None


def test_markup_in_every_field_stays_inert(server, marker):
    page, student = marker(MARKUP_NAME), "student_markup"
    page.get_by_role("button", name="Show names").click()
    open_question(page, server, "markup", student)
    expect(page.locator("#answer h2")).to_contain_text(MARKUP_NAME)
    page.keyboard.type("a")
    page.get_by_label("What it says").fill(MARKUP)
    type_keys(page, "\t1\n3")
    expect_saved(page, "1")
    page.locator("#comment").fill(f"</textarea>{MARKUP}")
    page.keyboard.press("Escape")
    page.keyboard.type("f")
    expect_saved(page, "2")
    assert_inert(page)

    page.goto(server.url(Address.STUDENT, student=student))
    form = page.get_by_role("form", name=f"Override {EXERCISE}")
    form.get_by_label("New score").fill("0.5")
    form.get_by_label("Reason").fill(MARKUP)
    page.keyboard.press("Enter")
    expect(page.locator(".history")).to_contain_text(MARKUP)
    expect(page.locator(".failure").first).to_contain_text("<script>")
    assert_inert(page)

    cell = checking_cell(server, EXERCISE)
    page.goto(server.url(Address.WRONG_CODE, cell, group=server.label(student)))
    page.get_by_label("Comment for the students").fill(f"</textarea>{MARKUP}")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#toast")).to_have_text("Saved.")
    expect(page.locator(".failure").first).to_contain_text("<script>")
    expect(page.locator("textarea")).to_have_value(f"</textarea>{MARKUP}")
    assert_inert(page)

    page.goto(server.url(Address.WORK, student=student))
    expect(page.locator(".choices")).to_contain_text(f"{MARKUP_NAME}.html")
    files = page.locator(".choices a").evaluate_all("links => links.map(link => link.href)")
    others = (Address.OVERVIEW, Address.ASSIGNMENT, Address.STUDENTS, Address.ANSWERS)
    for address in [
        *files,
        *(server.url(each, "markup") for each in others),
        server.url(Address.STUDENT, student="student_cut"),
        server.url(Address.MARKER, back=MARKUP_NAME),
    ]:
        assert page.goto(address).ok
        assert_inert(page)
    assert page.goto(server.url(Address.ASSIGNMENT, assignment=MARKUP_NAME)).status == 404
    assert_inert(page)


def test_a_browser_without_the_token_meets_jupyters_login(server, browser):
    with browser.new_context() as context:
        page = context.new_page()
        page.goto(server.question("keyboard"))
        page.locator("#password_input").fill(server.token)
        assert "/login" in page.url
        page.keyboard.press("Enter")
        expect(page.locator("h1")).to_have_text("Who is marking?")
        page.goto(server.printed)
        assert server.token not in page.url + page.content()
