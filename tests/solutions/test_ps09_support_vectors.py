import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import metrics
from sklearn.svm import SVC, SVR

from solutions import ps09_support_vectors as ps09


@pytest.fixture
def classes(rng):
    y = np.resize([1, -1, -1], 40)
    return rng.normal(size=(40, 3)) + 0.6 * y[:, None] + 0.5, y


@pytest.fixture
def curve(rng):
    X = rng.uniform(-2, 2, (30, 2))
    return X, 3 + np.sin(2 * X[:, 0]) + X[:, 1] + rng.normal(0, 0.2, 30)


def multipliers_of(model, examples):
    beta = np.zeros(examples)
    beta[model.support_] = model.dual_coef_[0]
    return beta.clip(min=0), (-beta).clip(min=0)


def test_hinge_loss_and_objective_agree_with_scikit_learn(classes, rng):
    (X, y), w = classes, rng.normal(size=3)
    mean = metrics.hinge_loss(y, X @ w + 0.3)
    assert ps09.hinge_loss(y, X @ w + 0.3).mean() == pytest.approx(mean)
    assert ps09.svm_objective(X, y, w, 0.3, 2.5) == pytest.approx(w @ w / 2 + 2.5 * 40 * mean)


def test_subgradient_agrees_with_finite_differences(classes, rng, finite_differences):
    (X, y), w = classes, rng.normal(size=3)
    dj_db, dj_dw = ps09.svm_subgradient(X, y, w, 0.3, 2.5)
    by_w = finite_differences(lambda v: ps09.svm_objective(X, y, v, 0.3, 2.5), w)
    by_b = finite_differences(lambda v: ps09.svm_objective(X, y, w, v, 2.5), 0.3)
    assert_allclose([dj_db, *dj_dw], [by_b, *by_w], atol=1e-6)


@pytest.mark.parametrize("C", [0.1, 1, 5])
def test_linear_svm_reaches_scikit_learns_objective(classes, C):
    model = SVC(kernel="linear", C=C, tol=1e-8).fit(*classes)
    best = ps09.svm_objective(*classes, model.coef_[0], model.intercept_[0], C)
    reached = ps09.svm_objective(*classes, *ps09.fit_linear_svm(*classes, C), C)
    assert reached == pytest.approx(best, rel=1e-3)


def test_a_hard_margin_is_one_over_the_length_of_w(classes):
    X, y = classes
    X = X + 2 * y[:, None]
    model = SVC(kernel="linear", C=1e4, tol=1e-8).fit(X, y)
    margin = ps09.geometric_margin(X, y, model.coef_[0], model.intercept_[0])
    assert margin == pytest.approx(1 / np.linalg.norm(model.coef_), rel=1e-5)


def test_kernel_agrees_with_scikit_learn(rng):
    A, B = rng.normal(size=(5, 3)), rng.normal(size=(7, 3))
    assert_allclose(ps09.rbf_kernel(A, B, 0.7), metrics.pairwise.rbf_kernel(A, B, gamma=0.7))


def test_slacks_add_up_to_the_loss(rng):
    y, predictions = rng.normal(size=(2, 30))
    xi, xi_star = ps09.svr_slacks(y, predictions, 0.4)
    assert_allclose(xi + xi_star, ps09.epsilon_insensitive_loss(y, predictions, 0.4))
    absolute = ps09.epsilon_insensitive_loss(y, predictions, 0).mean()
    assert absolute == pytest.approx(metrics.mean_absolute_error(y, predictions))


@pytest.mark.parametrize("kernel", ["linear", "rbf"])
@pytest.mark.parametrize(("C", "epsilon"), [(0.1, 0.3), (1, 0), (10, 0.1), (1, 10)])
@pytest.mark.parametrize(
    ("examples", "steps", "shortfall"),
    [(12, {}, 1e-2), (30, {"steps": 20_000}, 1e-8)],
    ids=["default steps", "converged"],
)
def test_svr_dual_reaches_scikit_learns_objective(
    curve, kernel, C, epsilon, examples, steps, shortfall
):
    X, y = (values[:examples] for values in curve)
    X[1] = X[0]  # A pair with no curvature.
    K = X @ X.T if kernel == "linear" else ps09.rbf_kernel(X, X, 0.7)
    model = SVR(kernel=kernel, gamma=0.7, C=C, epsilon=epsilon, tol=1e-8).fit(X, y)
    best = ps09.svr_dual_objective(K, y, *multipliers_of(model, examples), epsilon)
    found = np.array(ps09.fit_svr_dual(K, y, C, epsilon, **steps))
    assert_allclose(found, found.clip(0, C), atol=1e-12)
    assert found[0].sum() == pytest.approx(found[1].sum())
    assert ps09.svr_dual_objective(K, y, *found, epsilon) == pytest.approx(best, rel=shortfall)


def test_predictions_agree_with_scikit_learn(curve, rng):
    (X, y), X_new = curve, rng.uniform(-2, 2, (9, 2))
    K = ps09.rbf_kernel(X, X, 0.7)
    beta = np.subtract(*ps09.fit_svr_dual(K, y, 2, 0.2, steps=20_000))
    residuals = y - K @ beta
    b = np.median([residuals - 0.2, residuals + 0.2])
    expected = SVR(C=2, epsilon=0.2, gamma=0.7, tol=1e-8).fit(X, y).predict(X_new)
    assert_allclose(ps09.predict_svr(X_new, X, beta, b, 0.7), expected, atol=1e-4)


def test_the_dual_rises_until_it_meets_the_primal(curve):
    X, y = curve
    K, model = X @ X.T, SVR(kernel="linear", C=0.5, epsilon=0.2, tol=1e-8).fit(X, y)
    primal = ps09.svr_primal_objective(X, y, model.coef_[0], model.intercept_[0], 0.5, 0.2)
    duals = [
        ps09.svr_dual_objective(K, y, *ps09.fit_svr_dual(K, y, 0.5, 0.2, steps), 0.2)
        for steps in (*range(20), 20_000)
    ]
    assert duals == sorted(duals)
    assert duals[-1] == pytest.approx(primal, rel=1e-5)


def test_the_lessons_slopes_agree_with_finite_differences(curve, rng, finite_differences):
    (X, y), u = curve, rng.uniform(0, 1, 60) * np.repeat([1, -1], 30)
    K = ps09.rbf_kernel(X, X, 0.7)
    residuals = y - K @ (u[:30] + u[30:])
    slopes = finite_differences(lambda v: ps09.svr_dual_objective(K, y, v[:30], -v[30:], 0.2), u)
    assert_allclose(slopes, np.append(residuals - 0.2, residuals + 0.2), atol=1e-6)


def test_the_lessons_classification_examples():
    points = np.array([[2, 1], [0, 0], [1, 1]]), np.array([1, -1, 1])
    assert ps09.geometric_margin(*points, np.array([3, 4]), -5) == pytest.approx(0.4)
    losses = ps09.hinge_loss(np.array([1, -1, 1, -1]), np.array([2.5, -1, 0.4, 0.5]))
    assert_allclose(losses, [0, 0, 0.6, 1.5])
    model = np.array([0.6, 0.8]), -1, 2
    assert ps09.svm_objective(*points, *model) == pytest.approx(1.7)
    assert_allclose(np.hstack(ps09.svm_subgradient(*points, *model)), [-2, -1.4, -1.2])
    assert_allclose(np.hstack(ps09.svm_subgradient(*points, np.zeros(2), 0, 2)), [-2, -6, -4])
    first_step = np.hstack(ps09.fit_linear_svm(*points, 2, steps=1))
    assert_allclose(first_step, [0.802, 0.535, 0.267], atol=5e-4)
    fitted = ps09.fit_linear_svm(*points, 2)
    assert_allclose(np.hstack(fitted), [1, 1, -1], atol=1e-3)
    assert ps09.svm_objective(*points, *fitted, 2) == pytest.approx(1, abs=1e-3)


def test_the_lessons_kernel_examples():
    origin, X = np.zeros((1, 2)), np.array([[0, 0], [1, 0], [1, 2]])
    assert_allclose(ps09.rbf_kernel(origin, X, 0.5), [[1, 0.607, 0.082]], atol=5e-4)
    assert_allclose(ps09.predict_svr(origin, X, np.array([1, 0, -1]), 2, 0.5), [2.918], atol=5e-4)


def test_the_lessons_regression_examples():
    tube = np.array([2.3, 3.5, 1.1]), np.full(3, 2), 0.5
    assert_allclose(ps09.epsilon_insensitive_loss(*tube), [0, 1, 0.4])
    assert_allclose(ps09.svr_slacks(*tube), [[0, 1, 0], [0, 0, 0.4]])
    X, y = np.array([[1], [3]]), np.array([1, 4])
    assert ps09.svr_primal_objective(X, y, np.array([0.5]), 1.5, 2, 0.5) == pytest.approx(2.125)
    tried = np.array([0, 0.25]), np.array([0.25, 0])
    assert ps09.svr_dual_objective(X @ X.T, y, *tried, 0.5) == pytest.approx(0.375)
    for steps in (1, 500):
        found = ps09.fit_svr_dual(X @ X.T, y, 2, 0.5, steps)
        assert_allclose(found, [[0, 0.5], [0.5, 0]])
    assert ps09.svr_dual_objective(X @ X.T, y, *found, 0.5) == pytest.approx(0.5)
    assert ps09.svr_primal_objective(X, y, np.ones(1), 0.5, 2, 0.5) == pytest.approx(0.5)
