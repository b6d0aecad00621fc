"""The checks that run only in grading."""

import numpy as np
import pytest

from .test_public import QUIZ, line_problem

SEED = 0xC02B1E97424F80F9C0A1CF71EC673100

sizes = pytest.mark.parametrize("examples", [1, 4, 17])


def scattered_problem(rng):
    """Return x, y, w and b, with features and errors of both signs and a falling line."""
    x = rng.uniform(0.5, 3, 8) * np.tile([1, -1], 4)
    w, b = -rng.uniform(1.5, 2.5), rng.uniform(2, 3)
    return x, w * x + b + rng.uniform(0.5, 2, 8) * np.tile([1, 1, 1, -1], 2), w, b


@pytest.mark.exercise("classify_problems", weight=2)
@pytest.mark.parametrize("problem", QUIZ)
def test_a_quiz_problem(matches_reference, problem):
    """This quiz problem is given its right kind."""
    # Asked between two worked problems, so that one word for everything earns nothing.
    matches_reference(["spam", problem, "rent"])


@pytest.mark.exercise("predict_line")
@sizes
def test_predictions_for_any_number_of_examples(matches_reference, rng, examples):
    """There is one prediction for each example, however many there are."""
    x, _, w, b = line_problem(rng, examples)
    matches_reference(x, w, b)


@pytest.mark.exercise("predict_line")
def test_predictions_of_falling_and_flat_lines(matches_reference, rng):
    """The weight may be negative or 0, and x may hold integers of either sign."""
    x = rng.permutation(np.arange(-3, 4))
    matches_reference(x, -rng.uniform(1.2, 1.8), rng.uniform(0.2, 0.8))
    matches_reference(x, 0.0, rng.uniform(2.2, 2.8))


@pytest.mark.exercise("compute_cost")
@sizes
def test_cost_for_any_number_of_examples(matches_reference, rng, examples):
    """The cost is right for one example, for a few, and for many."""
    matches_reference(*line_problem(rng, examples))


@pytest.mark.exercise("compute_cost")
def test_cost_with_errors_of_both_signs(matches_reference, rng):
    """Errors above and below the line do not cancel, and only a perfect fit costs 0."""
    x, y, w, b = scattered_problem(rng)
    matches_reference(x, y, w, b)
    matches_reference(x, w * x + b, w, b)


@pytest.mark.exercise("compute_gradient")
@sizes
def test_gradient_for_any_number_of_examples(matches_reference, rng, examples):
    """The gradient is right for one example, for a few, and for many."""
    matches_reference(*line_problem(rng, examples))


@pytest.mark.exercise("compute_gradient")
def test_gradient_with_errors_of_both_signs(matches_reference, rng):
    """Errors and features keep their signs, and a perfect fit has a gradient of 0."""
    x, y, w, b = scattered_problem(rng)
    matches_reference(x, y, w, b)
    matches_reference(x, w * x + b, w, b)


@pytest.mark.exercise("gradient_descent", weight=2)
@pytest.mark.parametrize(("examples", "alpha", "steps"), [(9, 0.08, 15), (1, 0.03, 3)])
def test_descent_from_any_start(matches_reference, rng, examples, alpha, steps):
    """The line and all the costs are right for any start, rate and number of steps."""
    matches_reference(*line_problem(rng, examples), alpha, steps)


@pytest.mark.exercise("gradient_descent")
def test_descent_with_a_rate_too_large(matches_reference, rng):
    """Every step is taken, even when the cost rises."""
    matches_reference(*scattered_problem(rng), 2.5, 4)


@pytest.mark.exercise("gradient_descent")
def test_descent_that_goes_nowhere(matches_reference, rng):
    """No steps give the start and its one cost. From a perfect fit, every step is still taken."""
    x, y, w, b = scattered_problem(rng)
    matches_reference(x, y, w, b, 0.1, 0)
    matches_reference(x, w * x + b, w, b, 0.1, 3)
