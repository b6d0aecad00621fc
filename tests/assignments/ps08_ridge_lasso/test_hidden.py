"""The checks that run only in grading."""

import numpy as np
import pytest

from .test_public import LASSO_ROOM, regression_problem

SEED = 0xAD9AFDBE130E054C7109AC1BD495DF53


def mixed_signs(rng, count):
    """Return a vector whose entry of the largest size is negative."""
    return rng.permutation(np.append(rng.uniform(0.3, 3, count - 1), -rng.uniform(3.5, 5)))


@pytest.mark.exercise("p_norm", weight=2)
def test_norms_for_whole_p(matches_reference, rng):
    """The norm is right for odd and for even p."""
    for count, p in ((7, 2), (4, 1), (5, 5)):
        matches_reference(mixed_signs(rng, count), p)


@pytest.mark.exercise("p_norm")
def test_norm_for_fractional_p(matches_reference, rng):
    """p need not be a whole number."""
    matches_reference(mixed_signs(rng, 6), 1.5)


@pytest.mark.exercise("p_norm")
def test_norm_at_infinity_for_either_sign(matches_reference, rng):
    """With p = np.inf, the entry of the largest size may be positive or negative."""
    matches_reference(-mixed_signs(rng, 3), np.inf)
    matches_reference(mixed_signs(rng, 6), np.inf)


@pytest.mark.exercise("p_norm")
def test_norms_of_the_smallest_vectors(matches_reference, rng):
    """The norm is right for a single entry, and for a vector of zeros."""
    matches_reference(mixed_signs(rng, 1), 3)
    matches_reference(np.zeros(4), 2)


@pytest.mark.exercise("least_squares", weight=2)
def test_least_squares_on_any_shape(matches_reference, rng):
    """The weights are right for many examples, and for as few as there are features."""
    matches_reference(*regression_problem(rng, examples=12, features=5))
    matches_reference(*regression_problem(rng, examples=3, features=3))


@pytest.mark.exercise("least_squares", weight=2)
def test_least_squares_for_several_targets(matches_reference, rng):
    """There may be more targets than features, or just as many."""
    for features, targets in ((2, 4), (3, 3)):
        X, _ = regression_problem(rng, 9, features)
        matches_reference(X, rng.normal(size=(9, targets)))


@pytest.mark.exercise("least_squares")
def test_least_squares_on_the_smallest_data(matches_reference, rng):
    """The result keeps its shape for one feature, and for a y with one column."""
    matches_reference(*regression_problem(rng, examples=5, features=1))
    X, y = regression_problem(rng, examples=5, features=2)
    matches_reference(X, y[:, None])


@pytest.mark.exercise("ridge_regression", weight=2)
@pytest.mark.parametrize(
    ("examples", "features", "lambda_"), [(11, 4, 3.5), (4, 5, 0.4)], ids=["tall", "wide"]
)
def test_ridge_on_any_shape(matches_reference, rng, examples, features, lambda_):
    """The weights are right whether there are more examples or more features."""
    matches_reference(*regression_problem(rng, examples, features), lambda_)


@pytest.mark.exercise("ridge_regression")
def test_ridge_with_dependent_features(matches_reference, rng):
    """One feature may be the sum of two others."""
    X, y = regression_problem(rng, examples=8, features=3)
    matches_reference(np.column_stack([X, X[:, 0] + X[:, 2]]), y, 0.3)


@pytest.mark.exercise("ridge_regression")
def test_ridge_on_the_smallest_data(matches_reference, rng):
    """The weights are right for one feature, and for one example."""
    matches_reference(*regression_problem(rng, examples=6, features=1), 1.5)
    matches_reference(*regression_problem(rng, examples=1, features=2), 1.5)


@pytest.mark.exercise("soft_threshold")
def test_threshold_of_any_number(matches_reference, rng):
    """A single number may lie above, below or between the thresholds."""
    t = rng.uniform(1, 2)
    for multiple in (2.7, -1.6, 0.5, -0.8):
        matches_reference(multiple * t, t)


@pytest.mark.exercise("soft_threshold", weight=2)
def test_threshold_of_any_array(matches_reference, rng):
    """An array keeps its shape, whether it has one dimension or two."""
    z = rng.permutation(np.linspace(-3, 3, 12) + rng.uniform(-0.2, 0.2, 12))
    matches_reference(z, 1.3)
    matches_reference(z.reshape(3, 4), 0.6)


@pytest.mark.exercise("soft_threshold")
def test_threshold_at_the_edges(matches_reference, rng):
    """The threshold itself becomes 0, and a threshold of 0 changes nothing."""
    t = rng.uniform(1, 2)
    matches_reference(t * np.array([1, -1, 0, 3]), t)
    matches_reference(mixed_signs(rng, 4), 0.0)


@pytest.mark.exercise("lasso_regression", weight=3)
def test_lasso_with_more_examples_than_features(matches_reference, rng):
    """The solver reaches the minimiser, whose weights are positive, negative and zero."""
    X, _ = regression_problem(rng, examples=10, features=5)
    y = X @ np.array([2.5, 0, -2, 1.5, 0]) + rng.normal(0, 0.1, 10)
    matches_reference(X, y, 3.5, atol=LASSO_ROOM)


@pytest.mark.exercise("lasso_regression", weight=2)
def test_lasso_with_more_features_than_examples(matches_reference, rng):
    """The solver does not rely on least squares having one answer."""
    # Random wide problems can be nearly tied, and slow for any solver. This one has clear winners.
    X = np.array([[2, 1, 0, 0.5, 0.5], [1, 2, 0.5, -0.5, 0], [0, -1, 1, 0, -0.5]])
    X += rng.uniform(-0.05, 0.05, X.shape)
    y = rng.uniform(2.5, 3) * X[:, 0] - rng.uniform(2.5, 3) * X[:, 1]
    matches_reference(X, y, 2.5, atol=LASSO_ROOM)


@pytest.mark.exercise("lasso_regression")
def test_lasso_at_either_extreme(matches_reference, rng):
    """With lambda_ = 0 the lasso is least squares, and a large lambda_ leaves no weight."""
    X, y = regression_problem(rng, examples=6, features=3)
    matches_reference(X, y, 0.0, atol=LASSO_ROOM)
    matches_reference(X, y, 3 * np.abs(X.T @ y).max(), atol=LASSO_ROOM)


@pytest.mark.exercise("lasso_regression")
def test_lasso_with_one_useful_feature(matches_reference, rng):
    """The weights are right for a single feature, alone or after a column of zeros."""
    X, y = regression_problem(rng, examples=5, features=1)
    matches_reference(X, y, 6.0, atol=LASSO_ROOM)
    matches_reference(np.column_stack([np.zeros(5), X]), -y, 4.0, atol=LASSO_ROOM)
