"""The checks that you can run yourself: type `pytest` in this folder."""

import numpy as np
import pytest

pytestmark = pytest.mark.forbid("sklearn")

# Leaves room for the small number that some people add inside a logarithm.
LOG_LOSS_ROOM = 2e-4


def regression_problem(rng, examples, features):
    """Return X, y, w and b. No weight is near 0, and |Xw + b| stays below 3."""
    X = rng.uniform(-1, 1, (examples, features))
    w = rng.uniform(0.5, 1, features) * rng.choice([-1, 1], features)
    b = round(rng.uniform(0.4, 0.9), 2)
    X *= min(1, 2 / np.abs(X @ w).max())
    return X, rng.normal(size=examples), w, b


def binary_problem(rng, examples, features):
    X, _, w, b = regression_problem(rng, examples, features)
    return X, rng.permutation(np.arange(examples) % 2), w, b


@pytest.mark.exercise("compute_cost_linear_reg")
def test_linear_cost_without_a_penalty(matches_reference, rng):
    """With lambda_ = 0 the cost is half the mean squared error."""
    matches_reference(*regression_problem(rng, examples=5, features=3), 0.0)


@pytest.mark.exercise("compute_cost_linear_reg")
def test_linear_cost_with_a_penalty(matches_reference, rng):
    """The penalty is added to the cost of the errors."""
    matches_reference(*regression_problem(rng, examples=5, features=3), 0.7)


@pytest.mark.exercise("compute_gradient_linear_reg")
def test_linear_gradient_without_a_penalty(matches_reference, rng):
    """With lambda_ = 0 the gradient is that of plain linear regression."""
    matches_reference(*regression_problem(rng, examples=5, features=3), 0.0)


@pytest.mark.exercise("compute_gradient_linear_reg")
def test_linear_gradient_with_a_penalty(matches_reference, rng):
    """The penalty pulls on each weight, and not on b."""
    matches_reference(*regression_problem(rng, examples=5, features=3), 0.7)


@pytest.mark.exercise("compute_cost_logistic_reg")
def test_logistic_cost_without_a_penalty(matches_reference, rng):
    """With lambda_ = 0 the cost is the mean log loss."""
    matches_reference(*binary_problem(rng, examples=5, features=3), 0.0, atol=LOG_LOSS_ROOM)


@pytest.mark.exercise("compute_cost_logistic_reg")
def test_logistic_cost_with_a_penalty(matches_reference, rng):
    """The penalty is added to the mean log loss."""
    matches_reference(*binary_problem(rng, examples=5, features=3), 0.7, atol=LOG_LOSS_ROOM)


@pytest.mark.exercise("compute_gradient_logistic_reg")
def test_logistic_gradient_without_a_penalty(matches_reference, rng):
    """With lambda_ = 0 the gradient is that of plain logistic regression."""
    matches_reference(*binary_problem(rng, examples=5, features=3), 0.0)


@pytest.mark.exercise("compute_gradient_logistic_reg")
def test_logistic_gradient_with_a_penalty(matches_reference, rng):
    """The penalty pulls on each weight, and not on b."""
    matches_reference(*binary_problem(rng, examples=5, features=3), 0.7)


@pytest.mark.exercise("choose_lambda")
def test_choice_on_a_typical_curve(matches_reference):
    """The chosen model is the one that generalises best."""
    lambdas = np.array([0.01, 0.1, 0.5, 10.0])
    matches_reference(lambdas, np.array([0.1, 0.2, 0.4, 0.9]), np.array([1.5, 0.8, 0.6, 1.0]))


@pytest.mark.exercise("choose_lambda")
def test_choice_in_a_tie(matches_reference):
    """A tie goes to the largest lambda."""
    lambdas = np.array([0.3, 30.0, 3.0, 100.0])
    matches_reference(lambdas, np.array([0.1, 0.3, 0.2, 0.7]), np.array([0.5, 0.5, 0.5, 0.8]))
