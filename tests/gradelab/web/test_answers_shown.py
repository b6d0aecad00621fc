"""An answer reads as its author meant it."""

import pytest

from gradelab.reports.markup import Prose


@pytest.mark.parametrize(
    ("typed", "told"),
    [
        ("![](https://example.invalid/a.png)", ': <a href="https://example.invalid/a.png">'),
        ("![My plot](../plots/a%20b.png)", ": My plot, ../plots/a b.png]"),
        ("![](attachment:gone.png)", ": attachment:gone.png]"),
        ('<img src="file:///a.png">', "]"),
        ('<img alt="<b> src=" src="x><script>">', ": &lt;b&gt; src=, x&gt;&lt;script&gt;]"),
    ],
)
def test_a_picture_that_cannot_be_shown_is_named(typed, told):
    shown = Prose()(typed)
    assert f"[A picture that cannot be shown here{told}" in shown
    assert "<img" not in shown


def test_right_to_left_text_starts_on_the_right(browser):
    with browser.new_context() as context:
        page = context.new_page()
        page.set_content(Prose()("אחד $x$ שתיים.\n\n- שלוש") + Prose()("One."))
        directions = page.eval_on_selector_all(
            "p, li, math", "all => all.map((each) => getComputedStyle(each).direction)"
        )
    assert directions == ["rtl", "ltr", "rtl", "ltr"]
