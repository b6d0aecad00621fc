import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.linalg import norm
from scipy.optimize import minimize_scalar
from sklearn.datasets import load_diabetes
from sklearn.linear_model import Lasso, LinearRegression, Ridge

from solutions import ps08_ridge_lasso as ps08

shapes = pytest.mark.parametrize("shape", [(30, 6), (8, 12)], ids=["tall", "wide"])


def scikit_learns_lasso(X, y, lambda_, **options):
    return Lasso(alpha=lambda_ / (2 * len(y)), tol=1e-12, max_iter=100_000, **options).fit(X, y)


@pytest.mark.parametrize("p", [1, 1.5, 2, 3, np.inf])
def test_norms_agree_with_scipy(rng, p):
    w = rng.normal(size=7)
    assert ps08.p_norm(w, p) == pytest.approx(norm(w, p))


@pytest.mark.parametrize("targets", [(), (1,), (3,)])
def test_least_squares_agrees_with_scikit_learn(rng, targets):
    X, y = rng.normal(size=(20, 4)), rng.normal(size=(20, *targets))
    w = ps08.least_squares(X, y)
    assert w.shape == (4, *targets)
    assert_allclose(w, LinearRegression(fit_intercept=False).fit(X, y).coef_.T)


@shapes
def test_ridge_agrees_with_scikit_learn(rng, shape):
    X, y = rng.normal(size=shape), rng.normal(size=shape[0])
    expected = Ridge(alpha=0.7, fit_intercept=False).fit(X, y).coef_
    assert_allclose(ps08.ridge_regression(X, y, 0.7), expected)


@pytest.mark.parametrize("z", [-3.0, -0.4, 0.9, 2.5])
def test_soft_threshold_minimises_the_cost_of_one_weight(z):
    best = minimize_scalar(lambda w: (w - z) ** 2 + 2.4 * abs(w), tol=1e-10).x
    assert ps08.soft_threshold(z, 1.2) == pytest.approx(best, abs=1e-6)


@shapes
@pytest.mark.parametrize("lambda_", [1.5, 6, 500])
def test_lasso_agrees_with_scikit_learn(rng, shape, lambda_):
    X, y = rng.normal(size=shape), rng.normal(size=shape[0])
    X[:, 2] = 0
    w = ps08.lasso_regression(X, y, lambda_)
    expected = scikit_learns_lasso(X, y, lambda_, fit_intercept=False).coef_
    assert_allclose(w, expected, atol=1e-6)
    assert_array_equal(w == 0, expected == 0)


@pytest.mark.parametrize("lambda_", [30, 1000, 10_000])
def test_lasso_on_centred_data_agrees_with_scikit_learns_intercept(lambda_):
    X, y = load_diabetes(return_X_y=True, scaled=False)
    X = X / X.std(axis=0)
    w = ps08.lasso_regression(X - X.mean(axis=0), y - y.mean(), lambda_)
    model = scikit_learns_lasso(X, y, lambda_)
    assert_allclose(w, model.coef_, atol=1e-5)
    assert y.mean() - X.mean(axis=0) @ w == pytest.approx(model.intercept_, abs=1e-4)


def test_the_lasso_keeps_nothing_from_the_lambda_that_the_lesson_gives(rng):
    X, y = rng.normal(size=(20, 5)), rng.normal(size=20)
    largest = 2 * np.abs(X.T @ y).max()
    assert np.count_nonzero(ps08.lasso_regression(X, y, 1.001 * largest)) == 0
    assert np.count_nonzero(ps08.lasso_regression(X, y, 0.999 * largest)) == 1


def test_the_lessons_worked_examples():
    assert_allclose([ps08.p_norm(np.array([3, -4]), p) for p in (1, 2, np.inf)], [7, 5, 4])
    X, y = np.array([[1, 0], [1, 1], [0, 1]]), np.array([4, 3, 2])
    assert_allclose(ps08.least_squares(X, y), [3, 1])
    both = np.column_stack([y, [1, 0, 2]])
    assert_allclose(ps08.least_squares(X, both), [[3, 0], [1, 1]], atol=1e-12)
    twins = np.array([[1, 1], [2, 2]]), np.array([2, 4])
    assert_allclose(ps08.ridge_regression(*twins, 2.5), [0.8, 0.8])
    assert_allclose(ps08.soft_threshold(np.array([5, -3, 1.5]), 2), [3, -1, 0])
    assert_allclose(ps08.lasso_regression(X, y, 2, max_sweeps=1), [3, 0.5])
    assert_allclose(ps08.lasso_regression(X, y, 2, max_sweeps=2), [2.75, 0.625])
    assert_allclose(ps08.lasso_regression(X, y, 2), [8 / 3, 2 / 3])
    assert_array_equal(ps08.lasso_regression(X, y, 8), [1.5, 0])
