"""Each written question ships with a rubric that adds up, and that the release lacks."""

import pytest

from gradelab.course.layout import Course
from gradelab.course.schemes import parse_scheme, split_scheme
from gradelab.notebooks.read import read_notebook
from tests.helpers.commands import REPOSITORY

LESSONS = [
    *sorted(REPOSITORY.glob("source/*/*.ipynb")),
    REPOSITORY / "src/gradelab/starter/lesson.ipynb",
]


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)
def test_the_items_add_up_to_the_points(lesson):
    cells = read_notebook(lesson.name, lesson.read_bytes())
    written = [cell for cell in cells if cell.is_graded and not cell.is_test]
    released = "".join(
        path.read_text() for path in REPOSITORY.glob(f"release/{lesson.stem}/*.ipynb")
    )
    assert written
    for cell in written:
        rubric = parse_scheme(split_scheme(Course.open(REPOSITORY), cell.source).scheme)
        assert sum(i.points for i in rubric.items if i.points > 0 and not i.extra) == cell.points
        assert len(rubric.items) <= 9  # One for each number key.
        assert not rubric.guidance
        assert not any(item.text in released for item in rubric.items)
