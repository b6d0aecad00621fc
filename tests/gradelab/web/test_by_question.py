"""Marking written answers in Chromium, against the real `gradelab mark`."""

import pytest
from playwright.sync_api import expect

from gradelab.web.addresses import Address
from tests.gradelab.web.serving import expect_saved, open_question, shown_label, type_keys
from tests.gradelab.web.small_class import ESSAYS, SAME
from tests.helpers.browser import picture

pytestmark = pytest.mark.slow


def test_a_question_is_marked_by_keyboard_alone(server, marker):
    page = marker("Keys")
    open_question(page, server, "keyboard")
    expect(page.locator(".asked")).to_contain_text("The model answer: errors of both signs")
    expect(page.locator(".asked math")).to_be_visible()
    expect(page.locator("#counts")).to_have_text("1 of 6 marked")  # The blank one.
    first = shown_label(page)
    page.keyboard.type("12")
    expect_saved(page, "1.5")
    picture(page, "question")
    page.keyboard.type("u")
    expect_saved(page, "1")

    # Nothing waits here: each key must reach the answer that it was meant for.
    page.keyboard.type("n2cNot 1, but 2.")
    page.keyboard.press("Control+Enter")
    page.keyboard.type("s0.25\nnfn")
    expect(page.locator("#finished")).to_contain_text("Every answer is marked.")

    stored = {server.label(student): server.stored("keyboard", student) for student in ESSAYS}
    assert stored[first] == (1, "")
    assert set(stored.values()) == {(1, ""), (0.5, "Not 1, but 2."), (0.25, ""), (2, "")}
    assert server.stored("keyboard", "student_same1") == server.stored("keyboard", "student_same2")

    for _ in range(4):
        page.keyboard.press("ArrowLeft")
    expect(page.locator("#answer h2")).to_have_text(first)
    expect(page.locator("#items [aria-pressed=true]")).to_contain_text("would cancel")
    page.keyboard.press("ArrowLeft")  # Past this page's own steps.
    expect(page.locator("#answer h2")).not_to_have_text(first)


def test_two_markers_get_different_answers_and_never_overwrite_in_silence(server, marker):
    one, other = marker("One"), marker("Other")
    open_question(one, server, "together", "student_same1")
    expect(one.locator("#answer")).to_contain_text("2 identical, marked together")
    one.keyboard.type("w")  # A look at the whole notebook does not give the answer up.
    expect(one.locator("#asked")).to_be_visible()
    open_question(other, server, "together")
    given = set()
    while shown_label(other) not in given:
        given.add(label := shown_label(other))
        expect(other.locator("#answer")).not_to_contain_text(SAME)
        other.keyboard.press("n")
        expect(other.locator("#answer h2")).not_to_have_text(label)
    assert len(given) == 3
    one.go_back()
    expect(one.locator("#answer")).to_contain_text(SAME)

    open_question(other, server, "together", "student_same2")
    expect(other.locator("#warning")).to_have_text("One has this answer open.")
    one.keyboard.type("1")
    expect_saved(one, "1")
    other.keyboard.type("2n")
    expect(other.locator("#unsaved")).to_be_focused()
    expect(other.locator("#unsaved-theirs")).to_contain_text("1, from One")
    picture(other, "conflict")
    assert server.stored("together", "student_same1") == (1, "")

    other.get_by_role("button", name="Save mine over it").click()
    expect_saved(other, "0.5")
    one.keyboard.type("f")
    one.get_by_role("button", name="Keep theirs").click()
    expect(one.locator("#state")).to_have_text("Marked by Other")
    assert server.stored("together", "student_same1") == (0.5, "")


def test_a_change_to_the_rubric_reaches_everyone_who_has_the_item(server, marker):
    editor, other = marker("Editor"), marker("Other")
    open_question(other, server, "rubric", "student_late")
    other.keyboard.type("1")
    expect_saved(other, "1")
    open_question(editor, server, "rubric", "student_right")
    type_keys(editor, "aGives a formula\t0.25\n3")
    expect_saved(editor, "0.25")
    editor.keyboard.type("1")
    expect_saved(editor, "1.25")

    editor.keyboard.type("e1")
    editor.get_by_label("What it says").fill("Names the cancelling")
    editor.get_by_label("Points").fill("1.5")
    editor.keyboard.press("Enter")
    expect_saved(editor, "1.75")
    assert server.stored("rubric", "student_late") == (1.5, "")
    expect(other.locator("#items [aria-pressed=true]")).to_contain_text("Names the cancelling")
    other.keyboard.type("2")  # No conflict: what this marker decided has not changed.
    expect_saved(other, "2")

    editor.keyboard.type("e3")
    editor.get_by_role("button", name="Delete the item").click()
    expect_saved(editor, "1.5")
    editor.keyboard.type("2")
    expect_saved(editor, "2")
    editor.keyboard.type("e2")
    editor.get_by_label("Number").fill("1")
    editor.keyboard.type("\n1")  # Now the item on large errors.
    expect_saved(editor, "1.5")
    editor.goto(server.url(Address.ASSIGNMENT))
    expect(editor.locator(".history")).to_contain_text("Names the cancelling")


def test_a_server_killed_in_mid_save_loses_nothing(server, marker):
    page = marker("Unlucky")
    open_question(page, server, "killed", "student_right")

    def die_before_replying(route):
        route.fetch()
        server.kill()
        route.abort()

    page.route("**/save", die_before_replying, times=1)
    try:
        page.keyboard.type("1")
        expect(page.locator("#unsaved")).to_contain_text("The server cannot be reached.")
        page.keyboard.type("2cTyped in the dark.")
        page.keyboard.press("Control+Enter")
        expect(page.locator("#unsaved")).to_be_focused()
        expect(page.locator("#state")).to_have_text("Not saved")
        expect(page.locator("#comment")).to_have_value("Typed in the dark.")
        picture(page, "failed")
        assert server.stored("killed", "student_right") == (1, "")
        context, address = page.context, page.url
        page.close()
    finally:
        server.kill()
        server.start()

    page = context.new_page()
    page.goto(address)
    expect_saved(page, "1.5")
    expect(page.locator("#comment")).to_have_value("Typed in the dark.")
    expect(page.locator("#unsaved")).to_be_hidden()
    assert server.stored("killed", "student_right") == (1.5, "Typed in the dark.")


def test_what_was_not_saved_is_still_there_after_a_reload(server, marker):
    page = marker("Patient")
    open_question(page, server, "refused", "student_right")
    page.keyboard.type("s7\n")
    expect(page.locator("#unsaved")).to_contain_text("more than the question's 2")
    page.keyboard.type("s2\n")
    expect_saved(page, "2")

    for path in ("**/save", "**/item"):
        page.route(path, lambda route: route.fulfill(status=500, body="Oh."))
    page.keyboard.type("cKeep this.")
    page.keyboard.press("Escape")
    type_keys(page, "aAnd this.\t1\n")
    expect(page.locator("#editor")).to_contain_text("Not saved. The server failed")
    page.reload()
    expect(page.get_by_label("What it says")).to_have_value("And this.")
    page.keyboard.press("Escape")
    expect(page.locator("#comment")).to_have_value("Keep this.")
    expect(page.locator("#unsaved")).to_contain_text("Not saved")

    page.unroute("**/save")
    expect_saved(page, "2")
    assert server.stored("refused", "student_right") == (2, "Keep this.")


def test_two_people_who_give_one_name_get_different_answers(server, marker):
    pages = marker("TA"), marker("TA")
    for page in pages:
        open_question(page, server, "namesakes")
    assert shown_label(pages[0]) != shown_label(pages[1])
    pages[0].keyboard.type("1")
    expect_saved(pages[0], "1")
    pages[1].keyboard.type("u")
    expect(pages[1].locator("#toast")).to_contain_text("nothing of yours")


def test_undo_keeps_the_label_of_identical_answers(server, marker):
    page = marker("Undoer")
    for student in ("student_same1", "student_same2"):
        open_question(page, server, "undone", student)
        page.keyboard.type("1u")
        expect(page.locator("#toast")).to_contain_text("Undone")
        assert shown_label(page) == server.label(student)


def test_a_mistyped_number_takes_nothing_away(server, marker):
    page = marker("Typist")
    open_question(page, server, "mistyped", "student_right")
    page.keyboard.type("1")
    expect_saved(page, "1")
    page.get_by_text("More", exact=True).click()
    for field in ("#adjustment", "#extra-credit"):
        page.locator(field).select_text()
        page.keyboard.type("0.5\n")
        expect_saved(page, "1.5")
        page.locator(field).select_text()
        page.keyboard.type("1e\n")
        expect(page.locator("#toast")).to_contain_text("no number")
        expect_saved(page, "1.5")
    expect(page.locator("#extra")).to_have_text("+0.5 extra")


def test_a_decimal_comma_is_a_point_and_a_doubtful_number_changes_nothing(server, marker):
    page = marker("Comma")
    open_question(page, server, "commas", "student_right")
    for typed, score in [("1,5", "1.5"), (" ,25", "0.25"), ("1.125", "1.125"), ("0,125", "0.125")]:
        page.keyboard.type(f"s{typed}\n")
        expect_saved(page, score)
    for typed in ("1,000", "1.000", "1,2,5", "1.0,5", "1 5", "0x1", "1/2", "one", "-"):
        page.keyboard.type(f"s{typed}\n")
        expect(page.locator("#toast")).to_contain_text(f"“{typed}”")
        expect_saved(page, "0.125")
    page.keyboard.type("s1,250")
    page.keyboard.press("Control+Enter")
    expect(page.locator("#score")).to_be_focused()
    expect_saved(page, "0.125")
    page.keyboard.press("Escape")
    assert server.stored("commas", "student_right") == (0.125, "")

    type_keys(page, "aGives a formula\t1,500\n")
    expect(page.locator("#item-form .problem")).to_contain_text("could mean 1.5 or 1500")
    expect(page.locator("body.busy")).to_have_count(0)  # Keys typed during a failure are dropped.
    page.get_by_label("Points").fill("1,5")
    page.keyboard.type("\n3")
    expect_saved(page, "1.5")
    page.get_by_text("More", exact=True).click()
    for field, typed in [("#adjustment", "−0,25"), ("#extra-credit", "0,5")]:
        page.locator(field).select_text()
        page.keyboard.type(f"{typed}\n")
        expect_saved(page, "1.25")
    expect(page.locator("#extra")).to_have_text("+0.5 extra")
    page.keyboard.type("e3")
    page.get_by_label("Number").fill("1,5")
    page.keyboard.press("Enter")
    expect(page.locator("#item-form .problem")).to_contain_text("1, 2, 3 and so on")
