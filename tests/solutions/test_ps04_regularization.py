import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics import log_loss, mean_squared_error

from solutions import ps04_regularization as ps04

LAMBDA = 0.7


@pytest.fixture
def problem(rng):
    return rng.normal(size=(30, 4)), rng.integers(0, 2, 30), rng.normal(size=4), 0.3


def test_costs_agree_with_scikit_learn(problem):
    X, y, w, b = problem
    penalty = LAMBDA * np.sum(w**2) / 60
    linear = mean_squared_error(y, X @ w + b) / 2 + penalty
    logistic = log_loss(y, ps04.sigmoid(X @ w + b)) + penalty
    assert ps04.compute_cost_linear_reg(*problem, LAMBDA) == pytest.approx(linear)
    assert ps04.compute_cost_logistic_reg(*problem, LAMBDA) == pytest.approx(logistic)


@pytest.mark.parametrize(
    ("cost", "gradient"),
    [
        (ps04.compute_cost_linear_reg, ps04.compute_gradient_linear_reg),
        (ps04.compute_cost_logistic_reg, ps04.compute_gradient_logistic_reg),
    ],
)
def test_gradients_agree_with_finite_differences(problem, finite_differences, cost, gradient):
    X, y, w, b = problem
    dj_db, dj_dw = gradient(X, y, w, b, LAMBDA)
    assert_allclose(dj_dw, finite_differences(lambda v: cost(X, y, v, b, LAMBDA), w), atol=1e-7)
    assert_allclose(dj_db, finite_differences(lambda v: cost(X, y, w, v, LAMBDA), b), atol=1e-7)


@pytest.mark.parametrize(
    ("model", "gradient"),
    [
        (Ridge(alpha=LAMBDA), ps04.compute_gradient_linear_reg),
        (LogisticRegression(C=1 / LAMBDA, tol=1e-12), ps04.compute_gradient_logistic_reg),
    ],
)
def test_gradients_vanish_at_scikit_learns_optimum(problem, model, gradient):
    X, y, _, _ = problem
    model.fit(X, y)
    dj_db, dj_dw = gradient(X, y, model.coef_.ravel(), np.ravel(model.intercept_)[0], LAMBDA)
    assert_allclose([dj_db, *dj_dw], 0, atol=1e-6)


def test_the_lessons_worked_examples():
    linear = np.array([[1, 2], [3, 0]]), np.array([1, 5]), np.array([2, -1]), 0, 0.4
    logistic = np.array([[0], [1]]), np.array([0, 1]), np.array([2]), 0, 0.4
    assert ps04.compute_cost_linear_reg(*linear) == pytest.approx(1)
    assert_allclose(np.hstack(ps04.compute_gradient_linear_reg(*linear)), [0, 1.4, -1.2])
    assert ps04.compute_cost_logistic_reg(*logistic) == pytest.approx(0.810, abs=5e-4)
    gradient = np.hstack(ps04.compute_gradient_logistic_reg(*logistic))
    assert_allclose(gradient, [0.190, 0.340], atol=5e-4)
    errors = np.array([0.02, 0.05, 0.11, 0.30]), np.array([0.41, 0.19, 0.19, 0.35])
    assert ps04.choose_lambda(np.array([0.01, 0.1, 1, 10]), *errors) == 1
