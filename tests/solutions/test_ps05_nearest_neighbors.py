import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist, mahalanobis
from sklearn.metrics import zero_one_loss
from sklearn.model_selection import KFold, LeaveOneOut, cross_val_score
from sklearn.neighbors import KNeighborsClassifier

from solutions import ps05_nearest_neighbors as ps05


@pytest.fixture
def data(rng):
    return rng.normal(size=(23, 4)), rng.choice([2, 5, 9], 23)


def test_distances_agree_with_scipy(rng, data):
    X, _ = data
    A, M = rng.normal(size=(6, 4)), np.linalg.inv(np.cov(X.T))
    assert_allclose(ps05.euclidean_distances(A, X), cdist(A, X))
    assert ps05.mahalanobis_distance(A[0], A[1], M) == pytest.approx(mahalanobis(A[0], A[1], M))


@pytest.mark.parametrize("k", [1, 2, 5, 23])
def test_predictions_agree_with_scikit_learn(rng, data, k):
    X_new, y_new = rng.normal(size=(50, 4)), rng.choice([2, 5, 9], 50)
    predictions = ps05.knn_predict(*data, X_new, k)
    assert_array_equal(predictions, KNeighborsClassifier(k).fit(*data).predict(X_new))
    assert ps05.error_rate(y_new, predictions) == pytest.approx(zero_one_loss(y_new, predictions))


@pytest.mark.parametrize(
    ("fractions", "sizes"),
    [((0.25, 0.12), [16, 5, 2]), ((0, 0.5), [12, 0, 11]), ((0, 0), [23, 0, 0])],
)
def test_split_uses_every_row_once(rng, fractions, sizes):
    order = rng.permutation(23)
    parts = ps05.train_validation_test_split(order, *fractions)
    assert list(map(len, parts)) == sizes
    assert_array_equal(np.concatenate(parts), order)


@pytest.mark.parametrize("n_folds", [2, 5, 23])
def test_folds_agree_with_scikit_learn(rng, n_folds):
    order = rng.permutation(23)
    rounds = zip(ps05.k_fold_indices(order, n_folds), KFold(n_folds).split(order), strict=True)
    for (train, validation), (train_positions, validation_positions) in rounds:
        assert_array_equal(train, order[train_positions])
        assert_array_equal(validation, order[validation_positions])


@pytest.mark.parametrize(("n_folds", "splitter"), [(5, KFold(5)), (23, LeaveOneOut())])
def test_cross_validation_agrees_with_scikit_learn(rng, data, n_folds, splitter):
    (X, y), order, ks = data, rng.permutation(23), [4, 1, 7]
    scores = [cross_val_score(KNeighborsClassifier(k), X[order], y[order], cv=splitter) for k in ks]
    assert_allclose(ps05.cross_validate_k(X, y, ks, order, n_folds), 1 - np.mean(scores, axis=1))


def test_the_lessons_worked_distances_and_votes():
    X, y = np.array([[2, 1], [1, 3], [4, 1], [4, 5], [7, 9]]), np.array([1, 0, 0, 1, 1])
    new = np.array([[1, 1]])
    assert_allclose(ps05.euclidean_distances(new, X), [[1, 2, 3, 5, 10]])
    assert [ps05.knn_predict(X, y, new, k)[0] for k in (1, 2, 3, 5)] == [1, 0, 0, 1]
    M = np.linalg.inv([[2, 1], [1, 1]])
    assert_allclose(M, [[1, -1], [-1, 2]])
    assert ps05.mahalanobis_distance(np.array([1, 1]), np.zeros(2), M) == pytest.approx(1)
    assert ps05.mahalanobis_distance(np.array([1, -1]), np.zeros(2), M) == pytest.approx(5**0.5)
    assert ps05.error_rate(np.array([0, 2, 1, 1, 2]), np.array([0, 0, 1, 2, 2])) == 0.4


def test_the_lessons_worked_splits():
    order = np.array([3, 6, 0, 5, 1, 4, 2])
    parts = ps05.train_validation_test_split(order, 0.4, 0.25)
    assert [part.tolist() for part in parts] == [[3, 6, 0, 5], [1, 4], [2]]
    assert [[part.tolist() for part in pair] for pair in ps05.k_fold_indices(order, 3)] == [
        [[5, 1, 4, 2], [3, 6, 0]],
        [[3, 6, 0, 4, 2], [5, 1]],
        [[3, 6, 0, 5, 1], [4, 2]],
    ]
    X, y = np.array([[0], [1], [3], [7], [12], [18], [25]]), np.array([0, 0, 0, 0, 1, 1, 1])
    rounds = ps05.k_fold_indices(order, 3)
    predictions = [ps05.knn_predict(X[t], y[t], X[v], 1).tolist() for t, v in rounds]
    assert predictions == [[0, 1, 0], [1, 0], [0, 0]]
    assert_allclose(ps05.cross_validate_k(X, y, [1], order, 3), [1 / 6])
