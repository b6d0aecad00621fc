"""Markdown and formulas read as in JupyterLab, and run nothing in feedback or in formgrader."""

import re

import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st
from nbconvert.filters import strip_files_prefix
from nbconvert.filters.markdown_mistune import markdown2html_mistune

from gradelab.grading.inert import inert_markdown
from gradelab.reports.markup import Prose
from gradelab.reports.numbers import adding_up, number
from tests.helpers.prose import PIXEL, in_feedback, raw_tex


def in_formgrader(text):
    html = strip_files_prefix(markdown2html_mistune(inert_markdown(text, {})))
    return BeautifulSoup(html, "html.parser")


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("$ x $", "x"),
        ("$a_1 * b_2 * c$", "a1∗b2∗c"),
        ("$a<b$", "a<b"),
        ("so$$x\n= 1\n- y$$and", "x=1−y"),
        (r"\(x\)", "x"),
        (r"\\(x\\)", "x"),
        (r"\\[x\\]", "x"),
        (r"\[x^2\]", "x2"),
        ("\\begin{align}\na &= b \\\\\nc &= d \\nonumber\n\\end{align}", "a=bc=d"),
        (r"$$\begin{aligned}a&=b\\c&=d\end{aligned}$$", "a=bc=d"),
        (r"\begin{equation}\begin{split}a&=b\\&=c\end{split}\label{e}\end{equation}", "a=b=c"),
        (r"\begin{eqnarray*}a&=&b\end{eqnarray*}", "a=b"),
        (r"\begin{alignat}{2}a&=b\end{alignat}", "a=b"),
        (r"\begin{gather*}a\\b\end{gather*}", "ab"),
        (r"$$a \tag{3}$$", "a(3)"),
        (r"$\big\lVert x\big\rVert$", "‖x‖"),
        (r"$\text{if $x$ is_a} \mbox{b}$", "ifxis_ab"),
        (r"$\sum_{\substack{i\\j}} \bullet$", "∑ij∙"),
        (r"$\newcommand{\n}[1]{\lVert#1\rVert}\def\R{\mathbb R}$ $\n{x}\in\R$", "‖x‖∈ℝ"),
        (r"$\DeclareMathOperator*{\best}{best}\best_x$", "bestx"),
        ("| a |\n|---|\n| $|x|$ |", "|x|"),
    ],
)
def test_formulas(text, shown):
    page = in_feedback(text)
    assert raw_tex(page) == []
    typeset = "".join(math.get_text() for math in page.select("math"))
    assert re.sub(r"[\s\u2061-\u2064\ufe00]", "", typeset) == shown


@pytest.mark.parametrize(
    "latex",
    [
        r"\sqrt" * 1100 + " x",
        "{" * 2500 + "}" * 2500,
        r"\def\a{\a\a}\a",
        r"\def\a#1{#1#1}" + r"\a{" * 40 + "x" + "}" * 40,
        r"\gdef\a{" + r"\sqrt" * 500 + "}" + r"\a" * 500 + " x",
        "x^{" * 490 + "x" + "}" * 490,
        r"\frac{",
    ],
    ids=range(7),
)
def test_a_formula_out_of_all_bounds_spares_the_rest(latex):
    assert in_feedback(f"${latex}$\n\nand $y$").select("math")[-1].get_text() == "y"


@pytest.mark.parametrize("show", [in_feedback, in_formgrader])
@pytest.mark.parametrize(
    "code",
    ["ws[1:]:", "x[i](2)", "if a<b and c>d:", "<class 'int'>", "<script>", "$a$ & $b$", r"\(x\)"],
)
def test_code_is_unaltered(show, code):
    fenced, indented = f"```python\n{code}\n```", f"    {code}"
    for text in (f"See `{code}`.", f"<b>See</b> ``{code}``.", fenced, indented):
        assert show(text).select_one("code, pre").get_text().strip() == code


@pytest.mark.parametrize(
    "text", ["`ws[1:]:` and x[i](2)", "$a<b$, $c>d$", "1 < 2", "[a](https://example.org/?a&b)"]
)
def test_text_that_cannot_run_is_stored_as_typed(text):
    assert inert_markdown(text, {}) == text


def test_prose_that_only_looks_like_markup():
    text = "ws[1:]: then x[i](2) costs $5 if a<b and c>d, or <unk>"
    assert in_feedback(text).get_text().strip() == text
    assert in_feedback(r"\$1 and \$2 \[3\]").get_text().strip() == "$1 and $2 [3]"


@pytest.mark.parametrize("show", [in_feedback, in_formgrader])
def test_harmless_html(show):
    page = show('<b>a</b><br>x<sub>1</sub> <span style="color:red;position:fixed">b</span> ~~c~~')
    assert [tag.name for tag in page.p.find_all()] == ["b", "br", "sub", "span", "s"]
    assert page.span["style"].replace(" ", "").rstrip(";") == "color:red"


def test_pictures(tmp_path):
    (tmp_path / "work").mkdir()
    for name in ("work/a b.png", "outside.png"):
        (tmp_path / name).write_bytes(b"png")
    pasted = {"a b.png": {"image/png": [PIXEL[:8], PIXEL[8:]]}, "bad": {"image/png": '"><b>'}}
    text = """![](attachment:a%20b.png) <img src="attachment:a b.png" width=9> ![](<a b.png>)
        ![](../outside.png) ![](attachment:bad) ![](attachment:gone) ![](https://example.org/a.png)"""
    page = BeautifulSoup(Prose(folder=tmp_path / "work")(text, pasted), "html.parser")
    found = [image.get("src", ",").partition(",")[2] for image in page.select("img")]
    assert found == [PIXEL, PIXEL, "cG5n"]
    assert page.text.count("A picture that cannot be shown here") == 4


@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
def test_a_picture_that_is_a_link_to_itself(tmp_path):
    (tmp_path / "loop.png").symlink_to("loop.png")
    assert "A picture that cannot be shown here" in Prose(folder=tmp_path)("![](loop.png)")


@pytest.mark.parametrize("show", [in_feedback, in_formgrader])
def test_a_large_picture_in_the_text_itself(show):
    url = "data:image/png;base64," + "AAAA" * 100_000
    page = show(f"![plot]({url})\n\nSo it overfits.")
    assert page.img["src"] == url
    assert page.get_text().strip() == "So it overfits."


PIECES = [
    *("<script>", "</script>", "<img src=x onerror=f()>", "<div$ onclick=f() ", "<p\n", "<!--"),
    *("<a href='javascript:f()'>", "<a title='", "[a]", "(javascript:f())", ": javascript:f()"),
    *("(files/javascript:f())", "(java&#115;cript&colon;f())", "(<javascript:f()>)", "[a]:"),
    *("<javascript:f()>", "javascript:f()", "!", "(attachment:x)", "(//example.org/x)", "<svg/"),
    *("`", "```", "$", "$$", "\\", r"\begin{x}", r"\end{x}", r"\text{", "}", "'", '"', ">", "<"),
    *("\n", "\n\n", "\r", "    ", "- ", "- [x] ", "> ", "|", "x", " ", "1."),
]


@settings(max_examples=1000)
@given(st.lists(st.sampled_from(PIECES), max_size=9).map("".join))
def test_nothing_can_run(text):
    for page in (in_feedback(text), in_formgrader(text)):
        for tag in page.find_all():
            assert re.fullmatch(r"(?!script|svg)\w+", tag.name)
            assert not any(name.startswith("on") for name in tag.attrs)
            assert not tag.get("href", "").lower().startswith("javascript:")
            assert tag.get("src", "data:").startswith("data:")


@given(st.lists(st.fractions(0, 2000, max_denominator=64).map(float), max_size=30))
def test_shown_rows_add_up(scores):
    rows = adding_up(scores)
    assert number(sum(float(number(row)) for row in rows)) == number(sum(scores))
    assert rows == pytest.approx(scores, abs=1.01e-4)
