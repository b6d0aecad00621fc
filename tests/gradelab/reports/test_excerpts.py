"""What "From the lesson" quotes, on a page that has none of the notebook's plots."""

import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell

from tests.helpers.commands import command
from tests.helpers.notebooks import cell
from tests.helpers.small_course import SmallCourse, answer

PLOT, NOTE = "def later():\n    plt.plot([1])", "[Your notebook draws a plot here.]"
CASES = [  # The code above the lesson's text, that text, and what the page quotes of it.
    (PLOT, "Links steigt sie.\n\n## Kosten\n\nSchreibe `f`.", "Kosten Schreibe f."),
    (PLOT, "It bends.\n\n```\n# no heading\n```\n\nCost\n---\nWrite it.", "Cost Write it."),
    ("x = 1", "A mean is a sum.\n\n## Task\n\nWrite it.", "A mean is a sum. Task Write it."),
    (PLOT, "## Task\n\nThe plot\nabove is flat. Write it. See the two plots!", "Task Write it."),
    (PLOT, "On the left it bends.\n\nWrite it.\n\n### Your code", "Write it. Your code"),
    (PLOT, "Fit that line.", f"{NOTE} Fit that line."),
    ("x = 1", "Return a figure. The plot has a legend.", "Return a figure. The plot has a legend."),
    ("x = 1", "Keep the curve above the axis.", "Keep the curve above the axis."),
]
WRITTEN = "Why is the plot above flat?\n\n### Hint\n\nThink of the slope."


@pytest.mark.slow
def test_no_excerpt_points_at_a_plot_that_is_not_there(tmp_path):
    cells = []
    for number, (code, text, _) in enumerate(CASES):
        cells += [new_code_cell(code), new_markdown_cell(text), answer(f"a{number}")]
    cells += [new_code_cell(PLOT), new_markdown_cell(WRITTEN)]
    cells.append(cell("Because.", "why", new_markdown_cell, solution=True, points=1))
    course = SmallCourse(tmp_path, {"hw": cells})
    course.grade({"ada": course.notebook(why="It is.")})
    command(course.root, "feedback", "hw", "--no-release")
    page = BeautifulSoup((course.root / "feedback/ada/hw/hw.html").read_text(), "html.parser")
    texts = (" ".join(details.text.split()) for details in page.select("details"))
    quoted = [t.removeprefix("From the lesson ") for t in texts if t.startswith("From the lesson")]
    question = f"{NOTE} Why is the plot above flat? Hint Think of the slope."
    assert quoted == [*(expected for _, _, expected in CASES), question]
