"""The checks that you can run yourself: type `pytest` in this folder."""

import numpy as np
import pytest

pytestmark = pytest.mark.forbid("sklearn", "scipy")

KINDS = ("regression", "classification", "unsupervised", "reinforcement")
QUIZ = [
    "birds",
    "delivery",
    "junction",
    "loan",
    "news",
    "payments",
    "postcode",
    "robot",
    "sensors",
    "steering",
]


def line_problem(rng, examples):
    """Return x, y, w and b. Neither w nor b is near 0 or 1, and the line fits badly."""
    x = rng.uniform(0.2, 2.5, examples)
    y = 3 * x + 1 + rng.uniform(-1, 1, examples)
    return x, y, round(rng.uniform(1.3, 1.9), 2), round(rng.uniform(-0.9, -0.4), 2)


@pytest.mark.exercise("classify_problems")
def test_the_worked_problems(matches_reference):
    """The lesson's worked problems get its answers, in the order in which they are asked for."""
    matches_reference(["rent", "spam", "shoppers", "chess"])
    matches_reference(["shoppers", "rent"])


@pytest.mark.exercise("classify_problems")
def test_every_quiz_problem_has_an_answer(student):
    """Each quiz problem gets one of the four words. Only grading says whether it is right."""
    answers = student(QUIZ)
    assert isinstance(answers, list | tuple | np.ndarray), "the result should be a list."
    assert len(answers) == len(QUIZ), "the list should hold one word for each id."
    for problem, answer in zip(QUIZ, answers, strict=True):
        assert answer in KINDS, f"the answer for {problem!r} should be one of {KINDS}."


@pytest.mark.exercise("predict_line")
def test_predictions_on_a_line(matches_reference, rng):
    """Each example gets its own prediction."""
    x, _, w, b = line_problem(rng, examples=4)
    matches_reference(x, w, b)


@pytest.mark.exercise("predict_line")
def test_predictions_for_whole_numbers(matches_reference):
    """Predictions keep their fractions when x holds integers."""
    matches_reference(np.array([1, 2, 5]), 0.75, 0.1)


@pytest.mark.exercise("compute_cost")
def test_cost_of_the_worked_example(matches_reference):
    """The cost is the one that the lesson works out by hand."""
    matches_reference(np.array([1.0, 2.0, 3.0]), np.array([4.0, 6.0, 11.0]), 2.0, 1.0)


@pytest.mark.exercise("compute_cost")
def test_cost_of_a_poor_line(matches_reference, rng):
    """The cost is half the mean of the squared errors."""
    matches_reference(*line_problem(rng, examples=5))


@pytest.mark.exercise("compute_gradient")
def test_gradient_of_the_worked_example(matches_reference):
    """The gradient is the one that the lesson works out by hand."""
    matches_reference(np.array([1.0, 2.0, 3.0]), np.array([4.0, 6.0, 11.0]), 2.0, 1.0)


@pytest.mark.exercise("compute_gradient")
def test_gradient_of_a_poor_line(matches_reference, rng):
    """Both derivatives are means over all the examples."""
    matches_reference(*line_problem(rng, examples=5))


@pytest.mark.exercise("gradient_descent")
def test_the_worked_step(matches_reference):
    """One step moves w and b as in the lesson, and gives two costs: before and after."""
    matches_reference(np.array([1.0, 2.0, 3.0]), np.array([4.0, 6.0, 11.0]), 2.0, 1.0, 0.1, 1)


@pytest.mark.exercise("gradient_descent")
def test_several_steps(matches_reference, rng):
    """Each step starts where the last one ended."""
    matches_reference(*line_problem(rng, examples=5), 0.05, 4)
