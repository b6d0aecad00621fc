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


def test_a_number_too_large_for_a_float_is_only_a_wrong_answer(tmp_path):
    solutions = """
        from gradelab.checks import quiz
        count = quiz.number("How many?", answer=4, hints={2: "Count both."})
        pick = quiz.one_choice("Which?", {"1": "A", "2": "B"}, answer="1", hints={"2": "No."})
    """
    lab = make_lab(tmp_path, solutions, "", exercises=["count", "pick"])
    lab.build()
    work = {
        "count": lab.notebook(count="count = 2**2000"),
        "pick": lab.notebook(pick="pick = 9**9999"),
    }
    results = lab.grade(work)
    assert [results[student]["score"] for student in work] == [1, 1]
