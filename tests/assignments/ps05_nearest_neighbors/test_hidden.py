"""The checks that run only in grading."""

import numpy as np
import pytest

from .test_public import assert_integers, labelled_points, sorted_parts, sorted_rounds

SEED = 0xA9D82A8E578A557DCCA71649276B529E


def inverse_covariance(rng, features):
    mixing = rng.uniform(0.3, 1.5, (features, features))
    return mixing @ mixing.T + 1.5 * np.eye(features)


@pytest.mark.exercise("euclidean_distances", weight=2)
@pytest.mark.parametrize(("p", "m", "features"), [(6, 4, 3), (2, 5, 7)], ids=["tall", "wide"])
def test_distances_on_any_shape(matches_reference, rng, p, m, features):
    """The distances are right for any numbers of points and of features."""
    matches_reference(rng.normal(size=(p, features)), rng.normal(size=(m, features)))


@pytest.mark.exercise("euclidean_distances")
def test_distances_on_the_smallest_data(matches_reference, rng):
    """The result is a matrix for one point too, and for one feature."""
    matches_reference(rng.normal(size=(1, 3)), rng.normal(size=(4, 3)))
    matches_reference(rng.normal(size=(3, 1)), rng.normal(size=(1, 1)))


@pytest.mark.exercise("euclidean_distances")
def test_distances_within_one_set(matches_reference, rng):
    """A point is at distance 0 from itself."""
    # Whole numbers keep the zeros exact for those who expand the square.
    A = rng.integers(-9, 10, (4, 3)).astype(float)
    matches_reference(A, A, atol=1e-5)


@pytest.mark.exercise("mahalanobis_distance", weight=2)
@pytest.mark.parametrize("features", [2, 5])
def test_mahalanobis_with_any_matrix(matches_reference, rng, features):
    """The distance is right for any inverse covariance matrix."""
    matches_reference(*rng.normal(size=(2, features)), inverse_covariance(rng, features))


@pytest.mark.exercise("mahalanobis_distance")
def test_mahalanobis_on_the_smallest_data(matches_reference, rng):
    """The distance is right for one feature, and is 0 from a point to itself."""
    matches_reference(rng.uniform(-3, -1, 1), rng.uniform(1, 3, 1), inverse_covariance(rng, 1))
    point = rng.integers(1, 9, 3).astype(float)
    matches_reference(point, point, inverse_covariance(rng, 3), atol=1e-5)


@pytest.mark.exercise("knn_predict", weight=2)
@pytest.mark.parametrize(
    ("examples", "features", "labels", "k"),
    [(40, 2, [0, 1], 7), (15, 18, [1, 4, 6, 12], 3)],
    ids=["tall", "wide"],
)
def test_predictions_on_any_shape(matches_reference, rng, examples, features, labels, k):
    """The predictions are right for any numbers of features and classes, and any labels."""
    X, y = labelled_points(rng, examples + 30, features, labels)
    matches_reference(X[:examples], y[:examples], X[examples:], k)


@pytest.mark.exercise("knn_predict", weight=2)
def test_predictions_with_many_tied_votes(matches_reference, rng):
    """With an even k, each tie goes to the smallest of the tied labels."""
    X, y = labelled_points(rng, examples=24, features=3, labels=[7, 0, 3])
    for k in (2, 4):
        matches_reference(X, y, rng.normal(0.5, 1, (30, 3)), k)


@pytest.mark.exercise("knn_predict")
def test_predictions_for_the_training_examples(matches_reference, rng):
    """With k = 1, each training example is its own nearest neighbour."""
    X = rng.permutation(18).reshape(9, 2).astype(float)
    matches_reference(X, rng.permutation(9) % 4, X, 1)


@pytest.mark.exercise("knn_predict")
def test_predictions_with_every_neighbour(matches_reference, rng):
    """With k = m the commonest class wins, and one example or one new point is enough."""
    X, y = labelled_points(rng, examples=7, features=1, labels=[4, 2, 8])
    matches_reference(X, y, rng.normal(size=(3, 1)), 7)
    matches_reference(rng.normal(size=(1, 2)), np.array([3]), rng.normal(size=(1, 2)), 1)


@pytest.mark.exercise("error_rate", weight=2)
@pytest.mark.parametrize(("examples", "classes"), [(13, 2), (31, 5)])
def test_error_rate_of_any_predictions(matches_reference, rng, examples, classes):
    """Every wrong label counts once, and the share is not rounded."""
    y = rng.integers(0, classes, examples)
    wrong = rng.permutation(examples) < rng.integers(3, examples // 2)
    matches_reference(y, np.where(wrong, (y + classes // 2) % classes, y))


@pytest.mark.exercise("error_rate")
def test_error_rate_at_the_extremes(matches_reference):
    """The error rate is right when no prediction is wrong, and for one wrong example."""
    matches_reference(np.array([2, 0, 5]), np.array([2, 0, 5]))
    matches_reference(np.array([1]), np.array([4]))


@pytest.mark.exercise("train_validation_test_split", weight=2)
@pytest.mark.parametrize(
    ("examples", "fractions"), [(32, (0.125, 0.375)), (23, (0.25, 0.12))], ids=["whole", "rounded"]
)
def test_split_of_any_size(matches_reference, student, rng, examples, fractions):
    """The parts hold the right row numbers, whether or not their sizes need rounding."""
    order = rng.permutation(examples)
    matches_reference(order, *fractions, up_to=sorted_parts)
    assert_integers(student(order, *fractions))


@pytest.mark.exercise("train_validation_test_split")
@pytest.mark.parametrize("fractions", [(0.0, 0.35), (0.35, 0.05)], ids=["validation", "test"])
def test_split_with_an_empty_part(matches_reference, rng, fractions):
    """A part is empty if its fraction is 0, or if its size is rounded down to 0."""
    matches_reference(rng.permutation(9), *fractions, up_to=sorted_parts)


@pytest.mark.exercise("k_fold_indices", weight=2)
@pytest.mark.parametrize(("examples", "n_folds"), [(12, 4), (18, 5)], ids=["even", "uneven"])
def test_folds_of_any_size(matches_reference, student, rng, examples, n_folds):
    """The rounds hold the right row numbers, whether or not the rows divide evenly."""
    order = rng.permutation(examples)
    matches_reference(order, n_folds, up_to=sorted_rounds)
    assert_integers(part for pair in student(order, n_folds) for part in pair)


@pytest.mark.exercise("k_fold_indices")
@pytest.mark.parametrize("n_folds", [2, 7], ids=["two", "leave_one_out"])
def test_the_fewest_and_the_most_folds(matches_reference, rng, n_folds):
    """There may be only two folds, or one for each row."""
    matches_reference(rng.permutation(7), n_folds, up_to=sorted_rounds)


@pytest.mark.exercise("cross_validate_k", weight=2)
@pytest.mark.parametrize(
    ("examples", "labels", "ks", "n_folds"),
    [(30, [0, 1], [1, 5, 9], 2), (23, [1, 4, 6], [7, 2, 11, 1, 4], 4)],
    ids=["even", "uneven"],
)
def test_cross_validation_on_any_data(matches_reference, rng, examples, labels, ks, n_folds):
    """The errors are right for any labels and any ks, whether or not the rows divide evenly."""
    X, y = labelled_points(rng, examples, 3, labels)
    matches_reference(X, y, ks, rng.permutation(examples), n_folds)


@pytest.mark.exercise("cross_validate_k")
def test_leave_one_out(matches_reference, rng):
    """Each row may be a fold of its own, and the result is a vector for one k too."""
    X, y = labelled_points(rng, examples=9, features=1, labels=[0, 1, 2])
    matches_reference(X, y, [3], rng.permutation(9), 9)
