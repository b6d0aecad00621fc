"""The checks that you can run yourself: type `pytest` in this folder."""

import numpy as np
import pytest

from gradelab.checks import assert_close

pytestmark = pytest.mark.forbid("sklearn", "scipy", except_in=["fit_with_sklearn"])

# Leaves room for a descent that stops short. It is a share of the targets' standard deviation.
DESCENT_ROOM = 0.15


def regression_problem(rng, examples, features):
    """Return X, y, w and b. Neither b nor any weight is near 0."""
    X = rng.uniform(-2, 2, (examples, features))
    w = rng.uniform(0.5, 2, features) * rng.choice([-1, 1], features)
    return X, rng.normal(size=examples), w, round(rng.uniform(1.2, 1.9), 2)


def worked_example():
    X = np.array([[1.0, 2.0], [2.0, 0.0], [3.0, 1.0]])
    return X, np.array([2.0, 3.0, 4.0]), np.array([2.0, -1.0]), 1.0


def unscaled_features(rng, examples, features):
    """Return columns of very different sizes, none of them centred."""
    return rng.uniform(1, 5, (examples, features)) * 10.0 ** (np.arange(features) % 4 - 1)


def unscaled_problem(rng, examples, features, new):
    """Return X, y and X_new. The new examples lie to one side, so their own mean would mislead."""
    sizes = 30.0 ** ((np.arange(features) + 2) % 3)
    centred = rng.uniform(-1, 1, (examples, features))
    y = 20 + centred @ rng.uniform(20, 40, features) + rng.normal(0, 3, examples)
    return (centred + 2) * sizes, y, (rng.uniform(0, 1, (new, features)) + 2) * sizes


@pytest.mark.exercise("predict")
def test_predictions_of_the_worked_example(matches_reference):
    """The predictions are those that the lesson works out by hand."""
    X, _, w, b = worked_example()
    matches_reference(X, w, b)


@pytest.mark.exercise("predict")
def test_predictions_with_three_features(matches_reference, rng):
    """Each row of X gets one prediction, which uses all its features."""
    X, _, w, b = regression_problem(rng, examples=5, features=3)
    matches_reference(X, w, b)


@pytest.mark.exercise("compute_cost_linear")
def test_cost_of_the_worked_example(matches_reference):
    """The cost is the one that the lesson works out by hand."""
    matches_reference(*worked_example())


@pytest.mark.exercise("compute_cost_linear")
def test_cost_with_three_features(matches_reference, rng):
    """The cost is half the mean of the squared errors."""
    matches_reference(*regression_problem(rng, examples=5, features=3))


@pytest.mark.exercise("compute_gradient_linear")
def test_gradient_of_the_worked_example(matches_reference):
    """The gradient is the one that the lesson works out by hand."""
    matches_reference(*worked_example())


@pytest.mark.exercise("compute_gradient_linear")
def test_gradient_with_three_features(matches_reference, rng):
    """There is one derivative for b, and one for each weight."""
    matches_reference(*regression_problem(rng, examples=5, features=3))


@pytest.mark.exercise("mean_normalize_features")
def test_mean_normalization_by_column(matches_reference, rng):
    """Each column is scaled by its own mean and range."""
    matches_reference(unscaled_features(rng, examples=5, features=3))


@pytest.mark.exercise("mean_normalize_features")
def test_mean_normalization_of_a_constant_column(matches_reference):
    """Integers become floats, and a column that never changes becomes zeros, with a spread of 1."""
    matches_reference(np.array([[50, 3], [50, 3], [90, 3], [130, 3]]))


@pytest.mark.exercise("zscore_normalize_features")
def test_zscores_by_column(matches_reference, rng):
    """Each column is scaled by its own mean and standard deviation."""
    matches_reference(unscaled_features(rng, examples=5, features=3))


@pytest.mark.exercise("zscore_normalize_features")
def test_zscores_of_a_constant_column(matches_reference):
    """Integers become floats, and a column that never changes becomes zeros, with a sigma of 1."""
    matches_reference(np.array([[50, 3], [50, 3], [90, 3], [130, 3]]))


@pytest.mark.exercise("has_converged")
def test_convergence_of_a_falling_cost(matches_reference):
    """A run has converged when its latest step changed the cost by very little."""
    matches_reference(np.array([9.0, 4.0, 3.5]), 0.01)
    matches_reference(np.array([9.0, 4.0, 3.5, 3.496]), 0.01)
    matches_reference(np.array([9.0, 8.999, 7.0]), 0.01)
    matches_reference(np.array([900.0, 400.0, 399.5]), 0.01)


@pytest.mark.exercise("has_converged")
def test_convergence_of_a_rising_cost(matches_reference):
    """A large rise is not convergence, and a tiny one is."""
    matches_reference(np.array([9.0, 4.0, 6.0]), 0.01)
    matches_reference(np.array([9.0, 4.0, 4.002]), 0.01)


@pytest.mark.exercise("has_converged")
def test_convergence_at_the_edges(matches_reference):
    """One cost is too few to tell, and a change of exactly epsilon is small enough."""
    matches_reference(np.array([9.0]), 0.01)
    matches_reference(np.array([9.0, 4.0, 3.75]), 0.25)


@pytest.mark.exercise("choose_learning_rate")
def test_rate_of_the_worked_example(matches_reference):
    """A run whose cost rose is ruled out, even if it ends lowest."""
    histories = np.array([[8, 7.5, 7.1, 6.7], [8, 5, 3.5, 3], [8, 2, 2.2, 2.6], [8, 20, 90, 500]])
    matches_reference(np.array([0.01, 0.1, 0.3, 1.0]), histories)


@pytest.mark.exercise("choose_learning_rate")
def test_rate_in_a_tie(matches_reference):
    """A flat stretch is not a rise, and a tie goes to the smallest rate."""
    histories = np.array([[6.0, 2, 1, 1], [6, 3, 1, 1], [6, 5, 4, 3], [6, 1, 1, 1]])
    matches_reference(np.array([0.4, 0.2, 0.02, 0.5]), histories)


@pytest.mark.exercise("choose_learning_rate")
def test_rate_beside_an_overflow(matches_reference):
    """A run that ends in nan is ruled out."""
    histories = np.array([[6, 1e200, np.inf, np.nan], [6, 5, 4, 3], [6, 3, 2, 1]])
    matches_reference(np.array([50.0, 0.003, 0.03]), histories)


@pytest.mark.exercise("polynomial_features")
def test_powers_of_the_worked_example(matches_reference):
    """Each example is a row, and its powers rise from left to right."""
    matches_reference(np.array([2.0, -3.0]), 3)


@pytest.mark.exercise("polynomial_features")
def test_powers_of_large_integers(matches_reference):
    """High powers of integers do not overflow."""
    matches_reference(np.array([100_000, 3]), 5)


@pytest.mark.exercise("fit_with_sklearn")
def test_fit_to_one_feature(matches_reference, rng):
    """The model is fitted to the training examples, and predicts the new ones."""
    X, y, X_new = unscaled_problem(rng, examples=150, features=1, new=4)
    matches_reference(X, y, X_new, atol=DESCENT_ROOM * y.std())


@pytest.mark.exercise("fit_with_sklearn")
def test_fit_to_features_of_different_sizes(student, reference, rng):
    """The fit is right when one feature is hundreds of times larger than another."""
    X, y, X_new = unscaled_problem(rng, examples=150, features=2, new=3)
    predictions = np.asarray(student(X, y, X_new), dtype=float)
    assert not (np.abs(predictions) > 1e6).any(), "these are enormous. Did a descent diverge?"
    expected = reference(X, y, X_new)
    assert_close(
        predictions, expected, "these are not the best fit's.", atol=DESCENT_ROOM * y.std()
    )
