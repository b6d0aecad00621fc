"""Feedback pages can typeset the lessons."""

import json
import re

from tests.helpers.commands import REPOSITORY
from tests.helpers.prose import in_feedback, raw_tex


def test_every_formula_of_the_lessons():
    lessons = sorted(REPOSITORY.glob("source/*/*.ipynb"))
    assert lessons
    for path in lessons:
        cells = json.loads(path.read_bytes())["cells"]
        texts = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "markdown"]
        pages = [in_feedback(text) for text in texts]
        assert [tex for page in pages for tex in raw_tex(page)] == [], path.name
        delimiters = sum(len(re.findall(r"\$\$?", text)) for text in texts)
        assert sum(len(page.select("math")) for page in pages) == delimiters / 2, path.name
