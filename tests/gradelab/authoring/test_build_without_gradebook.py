import pytest

from gradelab.authoring.scaffold import EXAMPLE
from tests.helpers.commands import command, edit, grade
from tests.helpers.starter_course import NOTEBOOK, gradebook, hand_in


@pytest.mark.parametrize("content", [None, b"not a database"])
def test_a_lost_gradebook_stops_no_build_and_is_not_replaced(root, caplog, content):
    database = root / "gradebook.db"
    database.unlink()
    if content:
        database.write_bytes(content)
    edit(root / "source" / EXAMPLE / NOTEBOOK, "why_square", "why_squared")
    command(root, "build", EXAMPLE)
    assert "why_squared" in (root / "release" / EXAMPLE / NOTEBOOK).read_text()
    assert "gradelab doctor --restore" in caplog.text
    assert (database.read_bytes() if database.exists() else None) == content

    command(root, "doctor", "--restore", status=0)
    hand_in(root, "ada")
    assert grade(root, assignment=EXAMPLE)["ada"]["score"] == 3
    with gradebook(root) as book:
        assert book.find_grade("why_squared", EXAMPLE, EXAMPLE, "ada").max_score == 1
