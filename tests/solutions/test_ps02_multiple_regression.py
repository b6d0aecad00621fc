import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.linalg import lstsq
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_squared_error
from sklearn.preprocessing import MinMaxScaler, PolynomialFeatures, StandardScaler

from solutions import ps02_multiple_regression as ps02


@pytest.fixture
def problem(rng):
    return rng.normal(size=(30, 4)), rng.normal(size=30), rng.normal(size=4), 0.3


@pytest.fixture
def table(rng):
    """Columns of different sizes. The last is constant, at a value whose mean is rounded."""
    return np.column_stack([rng.uniform(1, 5, (30, 3)) * [0.01, 1, 1000], np.full(30, 0.1)])


def test_predictions_cost_and_optimum_agree_with_scikit_learn(problem):
    X, y, _, _ = problem
    model = LinearRegression().fit(X, y)
    best, predictions = (model.coef_, model.intercept_), model.predict(X)
    assert_allclose(ps02.predict(X, *best), predictions)
    assert_allclose(ps02.compute_cost_linear(X, y, *best), mean_squared_error(y, predictions) / 2)
    assert_allclose(np.hstack(ps02.compute_gradient_linear(X, y, *best)), 0, atol=1e-12)


def test_gradient_agrees_with_finite_differences(problem, finite_differences):
    X, y, w, b = problem
    cost = ps02.compute_cost_linear
    dj_db, dj_dw = ps02.compute_gradient_linear(X, y, w, b)
    assert_allclose(dj_dw, finite_differences(lambda v: cost(X, y, v, b), w), atol=1e-7)
    assert_allclose(dj_db, finite_differences(lambda v: cost(X, y, w, v), b), atol=1e-7)


def test_mean_normalization_is_centred_min_max_scaling(table):
    scaler = MinMaxScaler().fit(table)
    expected = scaler.transform(table)
    X_norm, mu, spread = ps02.mean_normalize_features(table)
    assert_allclose(X_norm, expected - expected.mean(axis=0), atol=1e-12)
    assert_allclose(spread, 1 / scaler.scale_)
    assert_allclose(X_norm * spread + mu, table)


def test_zscores_agree_with_scikit_learn(table):
    scaler = StandardScaler().fit(table)
    X_norm, mu, sigma = ps02.zscore_normalize_features(table)
    assert_allclose(X_norm, scaler.transform(table), atol=1e-12)
    assert_allclose([mu, sigma], [scaler.mean_, scaler.scale_])


def test_powers_agree_with_scikit_learn():
    x = np.arange(-5, 20)
    expected = PolynomialFeatures(16, include_bias=False).fit_transform(x[:, None].astype(float))
    assert_allclose(ps02.polynomial_features(x, 16), expected)


def test_the_library_fit_is_the_least_squares_fit(problem, rng):
    X, y, _, _ = problem
    X_new = rng.normal(size=(5, 4))
    *w, b = lstsq(np.column_stack([X, np.ones(30)]), y)[0]
    assert_allclose(ps02.fit_with_sklearn(X, y, X_new), X_new @ w + b)


def test_the_lessons_worked_model():
    X, y, w = np.array([[1, 2], [2, 0], [3, 1]]), np.array([2, 3, 4]), np.array([2, -1])
    assert_allclose(ps02.predict(X, w, 1), [1, 5, 6])
    assert ps02.compute_cost_linear(X, y, w, 1) == pytest.approx(1.5)
    assert_allclose(np.hstack(ps02.compute_gradient_linear(X, y, w, 1)), [1, 3, 0])
    assert_allclose(ps02.fit_with_sklearn(X, y, np.array([[4, 2]])), [5])


def test_the_lessons_worked_scalings():
    sizes = np.array([[50], [50], [90], [130]])
    normalized = np.vstack(ps02.mean_normalize_features(sizes)).ravel()
    assert_allclose(normalized, [-0.375, -0.375, 0.125, 0.625, 80, 80])
    zscores = np.vstack(ps02.zscore_normalize_features(sizes)).ravel()
    assert_allclose(zscores, [-0.90, -0.90, 0.30, 1.51, 80, 33.17], atol=5e-3)
    assert_allclose(ps02.polynomial_features(np.array([2, -3]), 3), [[2, 4, 8], [-3, 9, -27]])


def test_the_lessons_worked_runs():
    assert not ps02.has_converged(np.array([9, 4, 3.5]), 0.01)
    assert ps02.has_converged(np.array([9, 4, 3.5, 3.496]), 0.01)
    assert not ps02.has_converged(np.array([9, 4, 6]), 0.01)
    histories = np.array([[8, 7.5, 7.1, 6.7], [8, 5, 3.5, 3], [8, 2, 2.2, 2.6], [8, 20, 90, 500]])
    assert ps02.choose_learning_rate(np.array([0.01, 0.1, 0.3, 1]), histories) == 0.1
