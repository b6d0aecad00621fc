"""Known mistakes: each tests the checks, and gives its hint to students who make it."""

import numpy as np

from gradelab.checks import mistake
from solutions.ps05_nearest_neighbors import (
    error_rate,
    euclidean_distances,
    k_fold_indices,
    knn_predict,
)

NO_ROOT = "Your result is the square of the distance. Which step of the formula is missing?"
ORDER_IGNORED = """You cut up 0, 1, 2, ... as they come, so data that is sorted by class would stay
    sorted. The rows must be taken from `order`."""


def neighbours_labels(X_train, y_train, X_new):
    """Each new point's row holds all the training labels, nearest first."""
    return y_train[np.argsort(euclidean_distances(X_new, X_train), axis=1)]


def vote(rows):
    return np.array([np.bincount(row).argmax() for row in rows])


def cut(order, n_validation, n_test):
    return tuple(np.split(order, [len(order) - n_validation - n_test, len(order) - n_test]))


def rounds_of(order, folds):
    return [(np.setdiff1d(order, fold), fold) for fold in folds]


def rates(X, y, ks, rounds):
    return np.array(
        [[error_rate(y[v], knn_predict(X[t], y[t], X[v], k)) for k in ks] for t, v in rounds]
    )


@mistake("euclidean_distances", NO_ROOT, name="no_square_root")
def squared_distances(A, B):
    return ((A[:, None] - B) ** 2).sum(axis=2)


@mistake(
    "euclidean_distances",
    """Your result adds up the absolute differences, which is the Manhattan distance. Is the square
    root taken before the sum, or after it?""",
)
def root_before_sum(A, B):
    return np.sqrt((A[:, None] - B) ** 2).sum(axis=2)


@mistake(
    "euclidean_distances",
    "You add the differences and then square, so they can cancel. Square each one first.",
)
def sum_before_square(A, B):
    return np.sqrt((A[:, None] - B).sum(axis=2) ** 2)


@mistake(
    "euclidean_distances",
    """Your result matches one that uses only the first two features. A point may have any number
    of them.""",
)
def two_features_only(A, B):
    return np.sqrt(((A[:, None, :2] - B[:, :2]) ** 2).sum(axis=2))


@mistake("mahalanobis_distance", NO_ROOT, name="no_square_root")
def squared_mahalanobis(u, v, M):
    return (u - v) @ M @ (u - v)


@mistake(
    "mahalanobis_distance",
    "You invert M, but it is the inverse of the covariance matrix already.",
)
def inverted_again(u, v, M):
    return np.sqrt((u - v) @ np.linalg.inv(M) @ (u - v))


@mistake(
    "mahalanobis_distance",
    """Your result uses only the diagonal of M, so it ignores how the features vary together. Every
    pair of features has a term.""",
)
def diagonal_only(u, v, M):
    return np.sqrt(np.diag(M) @ (u - v) ** 2)


@mistake(
    "mahalanobis_distance",
    "Your result is the length of M(u - v), in which M counts twice. The formula has it once.",
)
def matrix_used_twice(u, v, M):
    return np.linalg.norm(M @ (u - v))


@mistake(
    "knn_predict",
    "Your voters are the k farthest examples. At which end of a sorted array are the small values?",
)
def farthest_vote(X_train, y_train, X_new, k):
    return vote(neighbours_labels(X_train, y_train, X_new)[:, -k:])


@mistake(
    "knn_predict",
    "You leave out the nearest example. It votes too, even if it is at distance 0.",
)
def nearest_skipped(X_train, y_train, X_new, k):
    return vote(neighbours_labels(X_train, y_train, X_new)[:, 1 : k + 1])


@mistake(
    "knn_predict",
    """You average the neighbours' labels. Labels are only names: a class 0 and a class 2 do not
    make a class 1. Count the votes.""",
)
def labels_averaged(X_train, y_train, X_new, k):
    return np.round(neighbours_labels(X_train, y_train, X_new)[:, :k].mean(axis=1))


@mistake(
    "knn_predict",
    """In a tied vote you take the label that you met first, as `Counter.most_common` and `max` do.
    Which label does the docstring ask for?""",
)
def tie_goes_to_nearest(X_train, y_train, X_new, k):
    rows = neighbours_labels(X_train, y_train, X_new)[:, :k].tolist()
    return np.array([max(row, key=row.count) for row in rows])


@mistake(
    "knn_predict",
    "In a tied vote you take the largest label. Which label does the docstring ask for?",
)
def tie_goes_to_largest(X_train, y_train, X_new, k):
    rows = neighbours_labels(X_train, y_train, X_new)[:, :k].tolist()
    return np.array([max((row.count(label), label) for label in row)[1] for row in rows])


@mistake(
    "knn_predict",
    "You returned where the winner stands in the list of counts. Which label is at that place?",
)
def position_returned(X_train, y_train, X_new, k):
    rows = neighbours_labels(X_train, y_train, X_new)[:, :k]
    return np.array([np.unique(row, return_counts=True)[1].argmax() for row in rows])


@mistake("knn_predict", "You return how many votes the winner has. Which label received them?")
def vote_count_returned(X_train, y_train, X_new, k):
    nearest = np.argsort(euclidean_distances(X_new, X_train), axis=1, kind="stable")[:, :k]
    return np.array([np.unique(y_train[row], return_counts=True)[1].max() for row in nearest])


@mistake("error_rate", "You returned the accuracy, the share of the predictions that are right.")
def accuracy_returned(y, predictions):
    return np.mean(y == predictions)


@mistake("error_rate", "You returned how many predictions are wrong. Out of how many?")
def count_returned(y, predictions):
    return np.sum(y != predictions)


@mistake(
    "error_rate",
    """You measure how far apart the labels are, which works only for 0 and 1. Labels are names: a
    prediction is either right or wrong.""",
)
def labels_subtracted(y, predictions):
    return np.mean(np.abs(y - predictions))


@mistake("train_validation_test_split", ORDER_IGNORED, name="order_ignored")
def split_unshuffled(order, validation_fraction, test_fraction):
    m = len(order)
    return cut(np.arange(m), int(m * validation_fraction), int(m * test_fraction))


@mistake(
    "train_validation_test_split",
    "You round the sizes to the nearest whole number. Which way does the docstring round them?",
)
def rounded_to_nearest(order, validation_fraction, test_fraction):
    m = len(order)
    return cut(order, round(m * validation_fraction), round(m * test_fraction))


@mistake(
    "train_validation_test_split",
    """You round the training size down, so the spare rows land in the test part. Work out the two
    held-out sizes first, and give training the rest.""",
)
def spare_rows_to_test(order, validation_fraction, test_fraction):
    n_train = int(len(order) * (1 - validation_fraction - test_fraction))
    return tuple(np.split(order, [n_train, n_train + int(len(order) * validation_fraction)]))


@mistake(
    "train_validation_test_split",
    """When the test part should be empty, yours holds every row. -0 is 0, so what is `order[-0:]`?
    Count from the start instead.""",
)
def minus_zero(order, validation_fraction, test_fraction):
    n_validation, n_test = int(len(order) * validation_fraction), int(len(order) * test_fraction)
    held_out = n_validation + n_test
    return order[:-held_out], order[-held_out:-n_test], order[-n_test:]


@mistake("k_fold_indices", ORDER_IGNORED, name="order_ignored")
def folds_unshuffled(order, n_folds):
    return rounds_of(order, np.array_split(np.arange(len(order)), n_folds))


@mistake(
    "k_fold_indices",
    """When the rows do not divide evenly, the last few are never validated. Which folds should get
    them?""",
)
def spare_rows_dropped(order, n_folds):
    size = len(order) // n_folds
    return rounds_of(order, [order[i * size : (i + 1) * size] for i in range(n_folds)])


@mistake(
    "k_fold_indices",
    "Your last fold takes all the spare rows. The docstring shares them out, one to a fold.",
)
def spare_rows_to_last_fold(order, n_folds):
    return rounds_of(order, np.split(order, np.arange(1, n_folds) * (len(order) // n_folds)))


@mistake(
    "k_fold_indices",
    "Your folds are right, but each pair is the wrong way round. Which array comes first?",
)
def validation_first(order, n_folds):
    return [pair[::-1] for pair in rounds_of(order, np.array_split(order, n_folds))]


@mistake(
    "k_fold_indices",
    """Your training rows overlap your validation rows. `np.delete` removes by position, and a fold
    holds values.""",
)
def deleted_by_position(order, n_folds):
    return [(np.delete(order, fold), fold) for fold in np.array_split(order, n_folds)]


@mistake(
    "k_fold_indices",
    """Your row numbers are floats, which cannot index an array. Joining an array to an empty list
    does that, as does filling one made by `np.zeros`.""",
)
def float_row_numbers(order, n_folds):
    folds = np.array_split(order, n_folds)
    return [(np.concatenate([[], *folds[:i], *folds[i + 1 :]]), folds[i]) for i in range(n_folds)]


@mistake(
    "cross_validate_k",
    """Your validation rows are among the neighbours, so each one votes for itself. Which rows may
    the model see?""",
)
def validation_rows_seen(X, y, ks, order, n_folds):
    return rates(X, y, ks, [(order, v) for _, v in k_fold_indices(order, n_folds)]).mean(axis=0)


@mistake(
    "cross_validate_k",
    "Your result is the training error, which favours k = 1. Which rows should be predicted?",
)
def training_error(X, y, ks, order, n_folds):
    return rates(X, y, ks, [(t, t) for t, _ in k_fold_indices(order, n_folds)]).mean(axis=0)


@mistake(
    "cross_validate_k",
    """You divide all the wrong predictions by m, so larger folds count for more. Take each fold's
    error rate first, and then their mean.""",
)
def folds_pooled(X, y, ks, order, n_folds):
    rounds = k_fold_indices(order, n_folds)
    return np.average(rates(X, y, ks, rounds), axis=0, weights=[len(v) for _, v in rounds])


@mistake(
    "cross_validate_k",
    "Your result is the last fold's error alone. Does each round overwrite the one before?",
)
def last_fold_only(X, y, ks, order, n_folds):
    return rates(X, y, ks, k_fold_indices(order, n_folds))[-1]


@mistake("cross_validate_k", "You returned the best k. This function returns the error of every k.")
def best_k_returned(X, y, ks, order, n_folds):
    return ks[rates(X, y, ks, k_fold_indices(order, n_folds)).mean(axis=0).argmin()]
