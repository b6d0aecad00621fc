"""The checks that you can run yourself: type `pytest` in this folder."""

import numpy as np
import pytest

pytestmark = pytest.mark.forbid("sklearn")

# Solvers stop at different points. This is twice the distance that the docstring allows.
LASSO_ROOM = 2e-3


def regression_problem(rng, examples, features):
    """Return X and y. X is well conditioned, so that every sound method converges quickly."""
    left, stretch, right = np.linalg.svd(rng.normal(size=(examples, features)), full_matrices=False)
    X = left * np.linspace(4, 1.5, len(stretch)) @ right
    w = rng.uniform(1, 3, features) * rng.choice([-1, 1], features)
    w[1::3] = 0
    return X, X @ w + rng.normal(0, 0.2, examples)


@pytest.mark.forbid("numpy.linalg.norm", "numpy.linalg.vector_norm", "scipy")
@pytest.mark.exercise("p_norm")
def test_norms_one_and_two(matches_reference):
    """The 1-norm adds the sizes of the entries, and the 2-norm is the usual length."""
    matches_reference(np.array([2.0, -6.0, 3.0]), 2)
    matches_reference(np.array([2.0, -6.0, 3.0]), 1)


@pytest.mark.exercise("p_norm")
def test_norm_three(matches_reference):
    """The same formula serves for any other finite p."""
    matches_reference(np.array([3.0, -4.0, 0.0, 5.0]), 3)


@pytest.mark.exercise("p_norm")
def test_norm_at_infinity(matches_reference):
    """With p = np.inf the norm is the largest size of an entry."""
    matches_reference(np.array([1.5, -7.0, 4.0]), np.inf)


@pytest.mark.forbid("numpy.linalg.lstsq", "scipy.linalg.lstsq")
@pytest.mark.exercise("least_squares")
def test_least_squares_for_one_target(matches_reference, rng):
    """One target gives one weight for each feature."""
    matches_reference(*regression_problem(rng, examples=6, features=3))


@pytest.mark.exercise("least_squares")
def test_least_squares_for_two_targets(matches_reference, rng):
    """Each column of y gets its own column of weights."""
    X, _ = regression_problem(rng, examples=6, features=3)
    matches_reference(X, rng.normal(size=(6, 2)))


@pytest.mark.exercise("ridge_regression")
def test_ridge_without_a_penalty(matches_reference, rng):
    """With lambda_ = 0 ridge regression is least squares."""
    matches_reference(*regression_problem(rng, examples=6, features=3), 0.0)


@pytest.mark.exercise("ridge_regression")
def test_ridge_with_a_penalty(matches_reference, rng):
    """The penalty shrinks the weights."""
    matches_reference(*regression_problem(rng, examples=6, features=3), 2.5)


@pytest.mark.exercise("ridge_regression")
def test_ridge_with_a_redundant_feature(matches_reference, rng):
    """There is one answer even when a feature is twice another, so that XᵀX is singular."""
    X, y = regression_problem(rng, examples=5, features=2)
    matches_reference(np.column_stack([X, 2 * X[:, 0]]), y, 0.7)


@pytest.mark.exercise("soft_threshold")
def test_threshold_of_a_number(matches_reference):
    """A single number moves towards 0 from either side, and does not pass it."""
    for z in (3.5, -2.0, 0.4):
        matches_reference(z, 1.5)


@pytest.mark.exercise("soft_threshold")
def test_threshold_of_an_array(matches_reference):
    """Each element of an array is treated on its own."""
    matches_reference(np.array([-3.0, -0.5, 0.0, 0.25, 0.75, 2.0]), 0.75)


@pytest.mark.exercise("lasso_regression")
def test_lasso_with_perpendicular_features(matches_reference):
    """When the columns of X are perpendicular, each weight is settled at its first visit."""
    X = np.array([[2.0, 0.0, 1.0], [0.0, 3.0, 0.0], [2.0, 0.0, -1.0], [0.0, 1.0, 0.0]])
    matches_reference(X, np.array([4.0, -5.0, 3.5, -1.0]), 3.0, atol=LASSO_ROOM)


@pytest.mark.exercise("lasso_regression")
def test_lasso_with_correlated_features(matches_reference, rng):
    """When the features are correlated, the weights need many sweeps to settle."""
    matches_reference(*regression_problem(rng, examples=7, features=4), 2.5, atol=LASSO_ROOM)


@pytest.mark.exercise("lasso_regression")
def test_lasso_with_a_column_of_zeros(matches_reference):
    """A feature that is always 0 gets the weight 0."""
    X = np.array([[2.0, 0.0, 1.0], [1.0, 0.0, 2.0], [1.0, 0.0, -1.0], [0.0, 0.0, 1.0]])
    matches_reference(X, np.array([3.0, -1.0, 4.0, -2.0]), 1.5, atol=LASSO_ROOM)
