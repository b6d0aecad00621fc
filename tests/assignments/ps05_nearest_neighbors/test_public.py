"""The checks that you can run yourself: type `pytest` in this folder."""

import numpy as np
import pytest

pytestmark = pytest.mark.forbid("sklearn", "scipy")


def labelled_points(rng, examples, features, labels):
    """Return X and y. The classes overlap, so that neighbours often disagree."""
    classes = rng.permutation(examples) % len(labels)
    return rng.normal(size=(examples, features)) + 0.5 * classes[:, None], np.array(labels)[classes]


def sorted_parts(parts):
    """The order of the row numbers within a part is free."""
    return tuple(np.sort(part) for part in parts)


def sorted_rounds(rounds):
    return tuple(sorted_parts(pair) for pair in rounds)


def assert_integers(parts):
    integers = all(np.asarray(part).dtype.kind in "iu" for part in parts if len(part))
    assert integers, "Row numbers must be integers, or X[rows] fails."


@pytest.mark.exercise("euclidean_distances")
def test_distances_between_two_sets(matches_reference):
    """There is a row for each point of A, and a column for each point of B."""
    A = np.array([[0.0, 0.0], [1.0, 2.0]])
    matches_reference(A, np.array([[3.0, 4.0], [1.0, 0.0], [-4.0, 14.0]]))


@pytest.mark.exercise("euclidean_distances")
def test_distances_in_more_dimensions(matches_reference, rng):
    """Every feature counts towards a distance."""
    matches_reference(rng.normal(size=(3, 4)), rng.normal(size=(2, 4)))


@pytest.mark.exercise("mahalanobis_distance")
def test_mahalanobis_with_the_identity(matches_reference):
    """When M is the identity matrix, the distance is the Euclidean one."""
    matches_reference(np.array([4.0, 1.0]), np.array([1.0, 5.0]), np.eye(2))


@pytest.mark.exercise("mahalanobis_distance")
def test_mahalanobis_with_correlated_features(matches_reference):
    """Every entry of M counts, not only its diagonal."""
    M = np.array([[2.0, -1.0, 0.0], [-1.0, 3.0, 0.5], [0.0, 0.5, 1.0]])
    matches_reference(np.array([1.0, 2.0, 0.0]), np.array([3.0, -1.0, 1.0]), M)


@pytest.mark.exercise("knn_predict")
def test_one_neighbour(matches_reference, rng):
    """With k = 1, a point gets the label of the closest training example."""
    X, y = labelled_points(rng, examples=12, features=2, labels=[0, 1])
    matches_reference(X, y, rng.normal(size=(6, 2)), 1)


@pytest.mark.exercise("knn_predict")
def test_a_vote_among_three_classes(matches_reference, rng):
    """The commonest label among the k neighbours wins, whatever numbers the labels are."""
    X, y = labelled_points(rng, examples=30, features=3, labels=[2, 5, 9])
    matches_reference(X, y, rng.normal(0.5, 1, (40, 3)), 5)


@pytest.mark.exercise("knn_predict")
def test_a_tied_vote(matches_reference):
    """A tie goes to the smallest of the tied labels, not to the nearest."""
    X, y = np.array([[0.0], [1.0], [5.0], [6.0], [20.0]]), np.array([3, 1, 2, 4, 0])
    matches_reference(X, y, np.array([[0.2], [0.9], [5.8]]), 2)


@pytest.mark.exercise("error_rate")
def test_error_rate_with_two_classes(matches_reference):
    """The error rate is the share of the predictions that are wrong."""
    matches_reference(np.array([0, 1, 1, 0, 1]), np.array([0, 0, 1, 1, 1]))


@pytest.mark.exercise("error_rate")
def test_error_rate_with_more_classes(matches_reference):
    """Every wrong label counts once, however far it is from the right one."""
    matches_reference(np.array([0, 3, 2, 1, 3, 0, 2, 1]), np.array([3, 3, 0, 1, 2, 0, 2, 1]))


@pytest.mark.exercise("train_validation_test_split")
def test_split_into_whole_numbers(matches_reference, student):
    """The three parts are consecutive pieces of order: training, validation, test."""
    order = np.array([5, 2, 7, 0, 3, 6, 1, 4])
    matches_reference(order, 0.25, 0.125, up_to=sorted_parts)
    assert_integers(student(order, 0.25, 0.125))


@pytest.mark.exercise("train_validation_test_split")
def test_split_with_rounding(matches_reference, rng):
    """The two held-out sizes are rounded down, and training gets the rest."""
    matches_reference(rng.permutation(13), 0.3, 0.2, up_to=sorted_parts)


@pytest.mark.exercise("train_validation_test_split")
def test_split_with_no_test_part(matches_reference, rng):
    """A fraction of 0 gives an empty part."""
    matches_reference(rng.permutation(8), 0.25, 0.0, up_to=sorted_parts)


@pytest.mark.exercise("k_fold_indices")
def test_folds_of_one_size(matches_reference, student):
    """Each fold is the validation set once, and the other folds are then the training set."""
    order = np.array([4, 0, 5, 2, 1, 3])
    matches_reference(order, 3, up_to=sorted_rounds)
    assert_integers(part for pair in student(order, 3) for part in pair)


@pytest.mark.exercise("k_fold_indices")
def test_folds_of_two_sizes(matches_reference, rng):
    """When the rows do not divide evenly, the first folds have one row more."""
    matches_reference(rng.permutation(11), 3, up_to=sorted_rounds)


@pytest.mark.exercise("cross_validate_k")
def test_cross_validation_with_even_folds(matches_reference, rng):
    """Each k gets the mean of its validation error rates."""
    X, y = labelled_points(rng, examples=24, features=2, labels=[0, 1])
    matches_reference(X, y, [1, 3, 7], rng.permutation(24), 3)


@pytest.mark.exercise("cross_validate_k")
def test_cross_validation_with_uneven_folds(matches_reference, rng):
    """Every fold counts the same, whatever its size, and the results follow the order of ks."""
    X, y = labelled_points(rng, examples=22, features=3, labels=[0, 1, 2])
    matches_reference(X, y, [5, 1, 9, 3, 2], rng.permutation(22), 4)
