"""Quizzes that cannot be asked, and answers that cannot be right."""

import pytest

from tests.helpers.lab import make_lab


@pytest.mark.parametrize(
    ("declaration", "words"),
    [
        ('quiz.one_choice("Q", {"a": "A", "b": "B"}, answer="c")', "among its choices"),
        ('quiz.number("Q", answer=1 / 3)', "must be written out"),
        ('quiz.one_choice("Q", {"a": "A", "b": "B"})', "answer"),
    ],
)
def test_a_quiz_that_cannot_be_asked_is_refused(tmp_path, declaration, words):
    solutions = f"from gradelab.checks import quiz\nquestion = {declaration}"
    assert words in make_lab(tmp_path, solutions, "", exercises=["question"]).build(status=1)
