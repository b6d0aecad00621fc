import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit
from scipy.stats import bernoulli
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, log_loss

from solutions import ps03_logistic_regression as ps03


@pytest.fixture
def problem(rng):
    return rng.normal(size=(30, 4)), rng.integers(0, 2, 30), rng.normal(size=4), 0.3


@pytest.mark.parametrize("shape", [(), (5,), (2, 3)])
def test_sigmoid_agrees_with_scipy(rng, shape):
    z = rng.uniform(-30, 30, shape)
    assert np.shape(ps03.sigmoid(z)) == shape
    assert_allclose(ps03.sigmoid(z), expit(z))


def test_predictions_agree_with_scikit_learn(problem):
    X, y, _, _ = problem
    model = LogisticRegression(C=3).fit(X, y)
    w, b = ps03.fit_logistic_with_sklearn(X, y, 3)
    assert_allclose(ps03.predict_proba(X, w, b), model.predict_proba(X)[:, 1])
    labels = ps03.predict_label(X, w, b)
    assert_array_equal(labels, model.predict(X))
    assert ps03.accuracy(y, labels) == pytest.approx(accuracy_score(y, labels))


def test_loss_is_the_negative_log_likelihood(problem):
    X, y, w, b = problem
    f = expit(X @ w + b)
    assert_allclose(ps03.logistic_loss(f, y), -bernoulli.logpmf(y, f))
    assert ps03.compute_cost_logistic(*problem) == pytest.approx(log_loss(y, f))


def test_gradient_agrees_with_finite_differences(problem, finite_differences):
    X, y, w, b = problem
    cost = ps03.compute_cost_logistic
    dj_db, dj_dw = ps03.compute_gradient_logistic(*problem)
    assert_allclose(dj_dw, finite_differences(lambda v: cost(X, y, v, b), w), atol=1e-7)
    assert_allclose(dj_db, finite_differences(lambda v: cost(X, y, w, v), b), atol=1e-7)


def test_gradient_vanishes_at_scikit_learns_optimum(problem):
    X, y, _, _ = problem
    w, b = ps03.fit_logistic_with_sklearn(X, y, 1e9)
    assert_allclose(np.hstack(ps03.compute_gradient_logistic(X, y, w, b)), 0, atol=2e-4)


@pytest.mark.parametrize("threshold", [0.1, 0.5, 0.8])
def test_probability_on_the_boundary_is_the_threshold(rng, threshold):
    x1, w = rng.normal(size=5), rng.normal(size=2)
    points = np.column_stack([x1, ps03.decision_boundary(x1, w, 0.7, threshold)])
    assert_allclose(expit(points @ w + 0.7), threshold)


def test_the_lessons_worked_examples():
    X, y, w, b = np.array([[2, 1], [1, 3], [1, 1]]), np.array([1, 1, 0]), np.array([2, -1]), -1
    f = ps03.predict_proba(X, w, b)
    assert_allclose(ps03.sigmoid(np.array([2, -2, 0])), [0.881, 0.119, 0.5], atol=5e-4)
    assert_allclose(f, [0.881, 0.119, 0.5], atol=5e-4)
    assert_array_equal(ps03.predict_label(X, w, b), [1, 0, 1])
    assert_array_equal(ps03.predict_label(X, w, b, 0.8), [1, 0, 0])
    assert_allclose(ps03.logistic_loss(f, y), [0.127, 2.127, 0.693], atol=5e-4)
    cost = ps03.compute_cost_logistic(X, y, w, b)
    assert_allclose([cost, np.exp(-3 * cost)], [0.982, 0.052], atol=5e-4)
    gradient = np.hstack(ps03.compute_gradient_logistic(X, y, w, b))
    assert_allclose(gradient, [-0.167, -0.206, -0.754], atol=5e-4)
    assert_allclose(ps03.decision_boundary(np.array([1, 2]), w, b), [1, 3])
    assert_allclose(ps03.decision_boundary(np.array([1, 2]), w, b, 0.8), [-0.386, 1.614], atol=5e-4)
    assert ps03.accuracy(y, ps03.predict_label(X, w, b)) == pytest.approx(1 / 3)
    assert ps03.accuracy(y, ps03.predict_label(X, w, b, 0.8)) == pytest.approx(2 / 3)
    fitted = ps03.fit_logistic_with_sklearn(np.arange(4)[:, None], np.array([0, 1, 0, 1]), 1)
    assert_allclose(np.hstack(fitted), [0.45, -0.68], atol=5e-3)
