import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import linregress
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_squared_error

from solutions import ps01_linear_regression as ps01


@pytest.fixture
def data(rng):
    x = rng.uniform(-1, 2, 30)
    return x, 2 * x + 0.5 + rng.normal(0, 0.3, 30)


def test_predictions_and_cost_agree_with_scikit_learn(data):
    x, y = data
    model = LinearRegression().fit(x[:, None], y)
    line, predictions = (model.coef_[0], model.intercept_), model.predict(x[:, None])
    assert_allclose(ps01.predict_line(x, *line), predictions)
    assert ps01.compute_cost(x, y, *line) == pytest.approx(mean_squared_error(y, predictions) / 2)


def test_gradient_agrees_with_finite_differences(data, finite_differences):
    slopes = finite_differences(lambda v: ps01.compute_cost(*data, w=v[1], b=v[0]), [-0.4, 0.7])
    assert_allclose(ps01.compute_gradient(*data, w=0.7, b=-0.4), slopes, atol=1e-7)


def test_descent_reaches_the_least_squares_line(data):
    w, b, costs = ps01.gradient_descent(*data, 0.0, 0.0, alpha=0.3, steps=300)
    best = linregress(*data)
    assert_allclose([w, b], [best.slope, best.intercept])
    assert costs.shape == (301,)
    assert (np.diff(costs) < 1e-15).all()


def test_descent_diverges_just_past_the_largest_stable_rate(data):
    x, y = data
    curvature = np.linalg.eigvalsh([[np.mean(x**2), x.mean()], [x.mean(), 1]]).max()
    below, above = (ps01.gradient_descent(x, y, 0, 0, k / curvature, 50)[2] for k in (1.95, 2.05))
    assert below[-1] < below[0] < above[-1]


def test_the_lessons_worked_examples():
    kinds = ["regression", "classification", "unsupervised", "reinforcement"]
    assert ps01.classify_problems(["rent", "spam", "shoppers", "chess"]) == kinds
    x, y = np.array([1, 2, 3]), np.array([4, 6, 11])
    assert_allclose(ps01.predict_line(x, 2, 1), [3, 5, 7])
    assert ps01.compute_cost(x, y, 2, 1) == pytest.approx(3)
    assert_allclose(ps01.compute_gradient(x, y, 2, 1), [-2, -5])
    w, b, costs = ps01.gradient_descent(x, y, 2, 1, alpha=0.1, steps=1)
    assert_allclose([w, b, *costs], [2.5, 1.2, 3, 0.903], atol=5e-4)
    # Moving w first, and only then taking the derivative for b.
    assert 1 - 0.1 * ps01.compute_gradient(x, y, 2.5, 1)[0] == pytest.approx(1.1)
