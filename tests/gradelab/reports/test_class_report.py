"""What the class report says to teach again, and which answers it takes to be alike."""

import pytest
from bs4 import BeautifulSoup

from gradelab.authoring.scaffold import EXAMPLE
from gradelab.model.feedback import Wording
from gradelab.model.results import CellScore, Result
from gradelab.model.states import GradingState, Outcome
from gradelab.reports.topics import WrongAnswer, to_teach_again, topics
from tests.helpers.commands import command, grade
from tests.helpers.small_course import SmallCourse, answer, asserts
from tests.helpers.starter_course import NOTEBOOK, hand_in, new_course, solved

MSE, TYPICAL = "mean_squared_error", "typical_error"
SHARED = """

@mistake("typical_error", "Your result grows with the number of examples.", name="not_averaged")
def root_of_the_sum(y, predictions):
    return np.sqrt(np.sum((predictions - y) ** 2))
"""
SUM, ROOT = "np.sum((predictions - y) ** 2)", "np.sqrt(np.sum((predictions - y) ** 2))"
CLASS = {
    "both": {MSE: SUM, TYPICAL: ROOT},
    "first": {MSE: SUM},
    "second": {TYPICAL: ROOT},
    "cube_a": {MSE: "np.mean(abs(predictions - y) ** 3) # <script>alert(1)</script>"},
    "cube_b": {MSE: "sum(abs(a - b) ** 3 / len(y) for a, b in zip(y[::-1], predictions[::-1]))"},
    "fourth": {MSE: "np.mean((predictions - y) ** 4)"},
    "array": {MSE: "(predictions - y) ** 2"},
    "list": {MSE: "[float(each) ** 2 for each in predictions - y]"},
    "other_shape": {TYPICAL: "abs(predictions - y)"},
    "crash_a": {MSE: "y.avg()"},
    "crash_b": {MSE: "y.length"},
    "right": {},
}


def cards(root, assignment, heading):
    command(root, "report", assignment, "--output", "report.html")
    page = BeautifulSoup((root / "report.html").read_text(), "html.parser")
    assert not page.script
    assert page.h2.text == "Teach again"
    found = [c for c in page.select(".topic") if c.find_previous("h2").text.startswith(heading)]
    return [" ".join(card.text.split()) for card in found]


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    root = new_course(tmp_path_factory.mktemp("report") / "course", built=False)
    with (root / "tests/assignments" / EXAMPLE / "mistakes.py").open("a") as file:
        file.write(SHARED)
    command(root, "build", EXAMPLE)
    for student, results in CLASS.items():
        code = {n: f"def {n}(y, predictions):\n    return {text}" for n, text in results.items()}
        hand_in(root, student, {NOTEBOOK: solved(root, **code)})
    command(root, "grade", EXAMPLE)
    return root


def test_a_mistake_counts_each_student_once_across_exercises(course):
    first, *others = cards(course, EXAMPLE, "Teach again")
    entries = grade(course, assignment=EXAMPLE)
    lost = sum(3 - entries[student]["score"] for student in ("both", "first", "second"))
    assert first.startswith(f"not_averaged 3 of 12 students, {lost:g} points lost")
    assert f"{MSE} (2), {TYPICAL} (2)" in first
    assert "What turns a sum into a mean?" in first
    assert "grows with the number of examples" in first
    assert [card.startswith("The same wrong answer") for card in others] == [True, True]


def test_answers_are_grouped_by_what_they_do(course):
    groups = cards(course, EXAMPLE, "Wrong answers")
    members = [{name for name in CLASS if name in card.replace(",", "").split()} for card in groups]
    assert sorted(map(sorted, members)) == [
        ["array", "list"],
        ["crash_a"],
        ["crash_b"],
        ["cube_a", "cube_b"],
        ["fourth"],
        ["other_shape"],
    ]
    assert CLASS["cube_a"][MSE] in groups[members.index({"cube_a", "cube_b"})]


@pytest.mark.slow
def test_a_class_of_three_with_only_assert_cells(tmp_path):
    cells = [answer("double", "x = 2"), asserts("is_two", "assert x == 2", points=2)]
    small = SmallCourse(tmp_path, {"hw": cells})
    small.grade({f"s{x}": small.notebook(double=f"x = {x}") for x in (1, 2, 3)})
    [card] = cards(tmp_path, "hw", "Teach again")
    assert "is_two does not pass" in card
    assert "2 of 3 students, 4 points lost" in card
    assert "x = 1" in card


def test_each_member_of_a_group_counts(tmp_path):
    cells = [answer("double", "x = 2"), asserts("is_two", "assert x == 2", points=2)]
    small = SmallCourse(tmp_path, {"hw": cells})
    (tmp_path / "people.toml").write_text(
        '[students]\ns1 = {}\ns2 = {}\nmate = {}\n[groups.hw]\nteam = ["s1", "mate"]\n'
    )
    small.grade({f"s{x}": small.notebook(double=f"x = {x}") for x in (1, 2)})
    [card] = cards(tmp_path, "hw", "Teach again")
    assert "2 of 3 students, 4 points lost" in card
    assert card.endswith("mate, s1")


def wrong(student, exercise, name, hint):
    feedback = [Wording.KNOWN_MISTAKE.filled(hint=hint)]
    score = CellScore("n", exercise, exercise, 1, 0, Outcome.FAILED, False, name, feedback)
    return WrongAnswer(Result(student, GradingState.GRADED), exercise, score)


def test_unrelated_mistakes_stay_apart_under_one_name():
    answers = [
        wrong("a", "top_k", "off_by_one", "One item too few."),
        wrong("b", "leap_year", "off_by_one", "A year late."),
        wrong("c", "pages", "off_by_one", "One item too few."),
        wrong("d", "quiz_1", "wrong_choice", "Not the mean."),
        wrong("e", "quiz_1", "wrong_choice", "Not the mode."),
    ]
    ranked = topics(answers, {"top_k": ["items", "k"], "leap_year": ["year"], "pages": ["text"]})
    assert [topic.students for topic in ranked] == [["a", "c"], ["b"], ["d"], ["e"]]
    assert len(to_teach_again(ranked, class_size=5)) == 3
    assert to_teach_again(ranked, class_size=2000) == ranked[:1]
