"""Feedback and the class report in Chromium, on a phone's screen.

Set GRADELAB_SCREENSHOTS to a folder to keep a picture of each.
"""

import csv
import os
import shutil
from decimal import Decimal
from pathlib import Path

import pytest
from bs4 import BeautifulSoup
from nbconvert import HTMLExporter
from nbformat.v4 import new_markdown_cell
from nbgrader.api import Gradebook
from playwright.sync_api import sync_playwright

from gradelab.folders import write_files
from tests.helpers.commands import command, submit
from tests.helpers.notebooks import Notebook, cell, notebook_of
from tests.helpers.prose import PIXEL, raw_tex

CHROMIUM = shutil.which("chromium")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="no `chromium` on PATH")

PHONE = 390
LONG = "test_compute_gradient_of_the_regularized_logistic_cost_function"
STUDENT = "a_student_with_a_very_long_account_name_at_the_university"
ESSAY = r"""Since $ x \in \R $ and $\big\lVert w \big\rVert_2 < 1$, <b>both</b> hold:
\begin{align}
J(w) &= \frac{1}{2m} \sum_{i=1}^m (f(x_i) - y_i)^2 \\
     &= \begin{cases} 1 & \text{if $x>0$} \\ \hat{y} & \text{otherwise} \end{cases}
\end{align}
$$a + b + c + d + e + f + g + h + i + j + k + l + m + n + o + p + q + r + s + t + u + v$$
I loop with `for w in ws[1:]:` and call `x[i](2)`.

```python
if a<b and c>d: print("a line that is a good deal wider than the screen of any telephone")
```

![plot](attachment:plot.png) <img src="attachment:plot.png" width="900" height="20">
<script>console.log("ran")</script><img src="x" onerror="console.log('ran')" alt="gone">
"""
COMMENT = r"Good, but see \(\lambda^2\) and `ws[1:]:`."


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    command(folder, "init", "course")
    root = folder / "course"
    shares = {LONG: 0.875, "b": 7.25, "c": 1 / 3, "d": 1 / 3, "e": 1 / 3, "f": 0}
    cells = [new_markdown_cell(r"$\newcommand{\R}{\mathbb{R}}$")]
    for name, share in shares.items():
        test = f"{share!r}" if share else "assert False"
        cells += [cell("x = 1", f"{name}_answer", solution=True), cell(test, name, points=8)]
    question = r"Why is $\nabla J \in \R^n$? ![](attachment:q.png) ![](figures/q.svg)"
    cells += [
        new_markdown_cell(question, attachments={"q.png": {"image/png": PIXEL}}),
        cell("Because.", "why", new_markdown_cell, solution=True, points=2),
    ]
    figure = b'<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><circle r="9"/></svg>'
    write_files(root / "source/hw1", {"hw1.ipynb": notebook_of(*cells), "figures/q.svg": figure})
    command(root, "build", "hw1")
    work = Notebook((root / "release/hw1/hw1.ipynb").read_bytes())
    for name in shares:
        work.change(f"{name}_answer", source="x = 2")
    work.change("why", source=ESSAY, attachments={"plot.png": {"image/png": PIXEL}})
    for student in (STUDENT, "bo"):
        submit(root, student, {"hw1.ipynb": bytes(work)}, "hw1")
    command(root, "grade", "hw1")
    with Gradebook(f"sqlite:///{root}/gradebook.db") as gradebook:
        for student in (STUDENT, "bo"):
            mark = gradebook.find_grade("why", "hw1", "hw1", student)
            mark.manual_score, mark.needs_manual_grade = 1.125, False
            gradebook.find_comment("why", "hw1", "hw1", student).manual_comment = COMMENT
        gradebook.db.commit()
    command(root, "feedback", "hw1")
    command(root, "report", "hw1", "--output", "report.html")
    command(root, "export", "hw1", "--output", "grades.csv")
    return root


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=CHROMIUM)
        yield chromium
        chromium.close()


def opened(browser, path):
    """Everything unfolded, after no script has run and nothing has been fetched."""
    page, events = browser.new_page(viewport={"width": PHONE, "height": 800}), []
    page.on("console", lambda message: events.append(message.text))
    page.on("request", lambda request: events.append(request.url))
    page.goto(path.as_uri())
    page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
    if folder := os.environ.get("GRADELAB_SCREENSHOTS"):
        page.screenshot(path=Path(folder, f"phone-{path.stem}.png"), full_page=True)
    assert [event for event in events if not event.startswith("data:")] == [path.as_uri()]
    return page


@pytest.fixture(scope="module")
def feedback(browser, course):
    return opened(browser, course / "feedback" / STUDENT / "hw1" / "hw1.html")


def test_both_pages_fit(browser, course, feedback):
    for page in (feedback, opened(browser, course / "report.html")):
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE
        boxes = [number.bounding_box() for number in page.locator(".number").all()]
        assert boxes
        assert all(box["x"] + box["width"] <= PHONE for box in boxes)


def test_rows_add_up_to_the_exported_score(course, feedback):
    rows = feedback.locator(".scores td.number").all_inner_texts()
    total = feedback.locator(".score").inner_text()
    with (course / "grades.csv").open(encoding="utf-8-sig") as file:
        [exported] = {row["score"] for row in csv.DictReader(file)}
    assert rows[:2] == ["0.875 / 8", "7.25 / 8"]
    assert sum(Decimal(row.split()[0]) for row in rows) == Decimal(exported) == Decimal("10.25")
    assert total == "10.25 / 50"


def test_question_answer_and_comment_read_as_in_jupyterlab(feedback):
    assert raw_tex(BeautifulSoup(feedback.content(), "html.parser")) == []
    answer = feedback.locator(".answer")
    assert answer.locator("math").count() == 4
    assert answer.locator("b").inner_text() == "both"
    assert answer.locator("p code").all_inner_texts() == ["for w in ws[1:]:", "x[i](2)"]
    assert answer.locator("pre").inner_text().startswith("if a<b and c>d:")
    assert feedback.locator(".comment math").count() == 1
    widths = feedback.evaluate("[...document.images].map(image => image.naturalWidth)")
    assert widths == [1, 9, 1, 1]
    assert feedback.get_by_text("A picture that cannot be shown here").count() == 1


def test_formgraders_copy_shows_the_same_and_runs_nothing(browser, course):
    path = course / "autograded" / STUDENT / "hw1" / "hw1.ipynb"
    assert "<script" not in path.read_text()
    page, logged = browser.new_page(), []
    page.on("console", lambda message: logged.append(message.text))
    page.route("**/*", lambda route: route.abort())
    page.set_content(HTMLExporter(template_name="basic").from_filename(path)[0])
    assert "ran" not in logged
    assert page.locator("p code").all_inner_texts() == ["for w in ws[1:]:", "x[i](2)"]
    assert r"$\big\lVert w \big\rVert_2 < 1$" in page.inner_text("body")
    assert page.get_by_alt_text("plot").evaluate("image => image.naturalWidth") == 1
