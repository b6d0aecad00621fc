from itertools import pairwise

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import expit, softmax
from sklearn.metrics import log_loss
from sklearn.neural_network import MLPClassifier

from solutions import ps12_neural_networks as ps12

COSTS = {"softmax": ps12.softmax_cross_entropy, "sigmoid": ps12.multilabel_cross_entropy}
tasks = pytest.mark.parametrize(
    ("output", "k"),
    [("sigmoid", 1), ("softmax", 3), ("sigmoid", 3)],
    ids=["binary", "multi-class", "multi-label"],
)


def problem(rng, sizes, output, m=11):
    k = sizes[-1]
    Y = np.eye(k)[np.arange(m) % k] if output == "softmax" else rng.integers(0, 2, (m, k))
    weights = [rng.normal(0, 0.7, shape) for shape in pairwise(sizes)]
    return rng.normal(size=(m, sizes[0])), Y, weights, [rng.normal(0, 0.3, n) for n in sizes[1:]]


def assert_all_close(got, expected, **tolerance):
    for own, other in zip(got, expected, strict=True):
        assert_allclose(own, np.asarray(other, dtype=float), strict=True, **tolerance)


@pytest.mark.parametrize("scale", [1, 1000])
def test_softmax_agrees_with_scipy(rng, scale):
    Z = rng.normal(0, scale, (7, 4))
    assert_allclose(ps12.softmax(Z), softmax(Z, axis=1))


def test_costs_agree_with_scikit_learn(rng):
    Z, y, Y = rng.normal(size=(20, 4)), np.arange(20) % 4, rng.integers(0, 2, (20, 4))
    one_class = log_loss(y, softmax(Z, axis=1))
    each_label = sum(log_loss(Y[:, c], expit(Z[:, c])) for c in range(4))
    assert ps12.softmax_cross_entropy(Z, np.eye(4)[y]) == pytest.approx(one_class)
    assert ps12.multilabel_cross_entropy(Z, Y) == pytest.approx(each_label)


@tasks
@pytest.mark.parametrize("hidden", [[], [5], [4, 4, 6]], ids=["linear", "shallow", "deep"])
def test_backward_agrees_with_finite_differences(rng, finite_differences, output, k, hidden):
    X, Y, weights, biases = problem(rng, [2, *hidden, k], output)

    def slopes(array):
        def cost(value):
            network = ([value if a is array else a for a in part] for part in (weights, biases))
            return COSTS[output](ps12.forward(X, *network)[-1], Y)

        return finite_differences(cost, array)

    dj_db, dj_dw = ps12.backward(X, Y, weights, biases, output)
    assert_all_close(dj_db, map(slopes, biases), atol=1e-7)
    assert_all_close(dj_dw, map(slopes, weights), atol=1e-7)


@tasks
def test_training_follows_scikit_learns_path(rng, output, k):
    X, Y, weights, biases = problem(rng, [2, 5, 4, k], output)
    y = Y.argmax(axis=1) if output == "softmax" else Y.squeeze()
    plain = {"solver": "sgd", "momentum": 0, "alpha": 0, "shuffle": False}
    theirs = MLPClassifier((5, 4), learning_rate_init=0.1, batch_size=4, **plain)
    theirs.partial_fit(X, y, classes=np.arange(max(k, 2)))
    for array, start in zip(theirs.coefs_ + theirs.intercepts_, weights + biases, strict=True):
        array[...] = start
    for _ in range(3):
        theirs.partial_fit(X, y)

    weights, biases = ps12.train_network(X, Y, weights, biases, output, 0.1, 3, 4)
    assert_all_close(weights + biases, theirs.coefs_ + theirs.intercepts_)
    P = getattr(ps12, output)(ps12.forward(X, weights, biases)[-1])
    assert_allclose(P, theirs.predict_proba(X)[:, -k:])


def test_the_lessons_activation_and_cost_examples():
    totals = np.array([0, 1, 1, 2])
    assert_allclose(ps12.relu(totals - 1), [0, 0, 0, 1])
    assert_allclose(ps12.relu(totals) - 2 * ps12.relu(totals - 1), [0, 1, 1, 0])

    Z = np.array([[2, 1, 0], [1002, 1001, 1000]])
    assert_allclose(ps12.softmax(Z), [[0.665, 0.245, 0.090]] * 2, atol=5e-4)
    cost = ps12.softmax_cross_entropy(Z[[0, 0]], np.eye(3)[[0, 2]])
    assert cost == pytest.approx(1.408, abs=5e-4)
    cost = ps12.multilabel_cross_entropy(Z[:1], np.array([[1, 1, 0]]))
    assert cost == pytest.approx(1.133, abs=5e-4)


def test_the_lessons_small_network():
    X, Y = np.array([[1.0, 2.0]]), np.array([[1.0, 0.0]])
    weights = [np.array([[1, -1], [1, 0]]), np.array([[1, 0.5], [-1, 2]])]
    biases = [np.array([-1, 0.5]), np.array([0, 1])]
    assert_all_close(ps12.forward(X, weights, biases), [[[1, 2]], [[2, 0]], [[2, 2]]])

    dj_db, dj_dw = ps12.backward(X, Y, weights, biases, "softmax")
    assert_all_close(dj_db, [[-0.25, 0], [-0.5, 0.5]])
    assert_all_close(dj_dw, [[[-0.25, 0], [-0.5, 0]], [[-1, 1], [0, 0]]])

    trained = ps12.train_network(X, Y, weights, biases, "softmax", 0.1, 1, 1)
    assert_allclose(trained[0][1], [[1.1, 0.4], [-1, 2]])
    scores = ps12.forward(X, *trained)[-1]
    assert_allclose(scores, [[2.415, 1.81]])
    assert ps12.softmax_cross_entropy(scores, Y) == pytest.approx(0.436, abs=5e-4)
