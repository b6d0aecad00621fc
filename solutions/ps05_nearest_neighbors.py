"""Nearest neighbours, and the splits of the data that choose k."""

import numpy as np


def euclidean_distances(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    """Return the Euclidean distance from every row of A to every row of B.

    D[i, j] = sqrt(sum over the features l of (A[i, l] - B[j, l])^2)

    Args:
        A: shape (p, n), one point a row, with p >= 1 and n >= 1.
        B: shape (m, n), one point a row, with m >= 1. It may share points with A.

    Returns:
        D, of shape (p, m): a row for each point of A, and a column for each point of B.
    """
    ### BEGIN SOLUTION
    differences = A[:, np.newaxis, :] - B[np.newaxis, :, :]
    return np.asarray(np.sqrt((differences**2).sum(axis=2)))
    ### END SOLUTION


def mahalanobis_distance(u: np.ndarray, v: np.ndarray, M: np.ndarray) -> float:
    """Return sqrt((u - v)^T M (u - v)), the Mahalanobis distance between two points.

    Args:
        u: shape (n,), a point, with n >= 1.
        v: shape (n,), another point, or the same one.
        M: shape (n, n), the inverse of the covariance matrix: it has been inverted already.
            It is symmetric and positive definite.

    Returns:
        The distance, a single number.
    """
    ### BEGIN SOLUTION
    difference = u - v
    return float(np.sqrt(difference @ M @ difference))
    ### END SOLUTION


def knn_predict(X_train: np.ndarray, y_train: np.ndarray, X_new: np.ndarray, k: int) -> np.ndarray:
    """Return, for each new point, the commonest label among its k nearest training examples.

    Distance is Euclidean, on the features as they are given. Each neighbour has one vote, even
    one at distance 0. If labels tie for the most votes, the smallest of those labels wins.
    If examples at the same distance compete for the k-th place, take any: the checks avoid that.

    Write it from scratch: scikit-learn and SciPy earn nothing here.

    Args:
        X_train: shape (m, n), one example a row, with m >= 1 and n >= 1.
        y_train: shape (m,), integer labels, 0 or more. There may be any number of classes, and
            their labels may have gaps, as in 2, 5, 9.
        X_new: shape (p, n), the points to classify, with p >= 1.
        k: the number of neighbours, from 1 to m.

    Returns:
        Shape (p,), one label for each row of X_new.
    """
    ### BEGIN SOLUTION
    nearest = np.argsort(euclidean_distances(X_new, X_train), axis=1, kind="stable")[:, :k]
    labels = np.unique(y_train)
    votes = np.count_nonzero(y_train[nearest][:, :, np.newaxis] == labels, axis=1)
    # The labels are sorted and argmax takes the first maximum, so the smallest wins a tie.
    return np.asarray(labels[votes.argmax(axis=1)])
    ### END SOLUTION


def error_rate(y: np.ndarray, predictions: np.ndarray) -> float:
    """Return the share of the examples whose label is predicted wrongly.

    Args:
        y: shape (m,), the true labels, with m >= 1. They are integers, of any number of classes.
        predictions: shape (m,), the predicted labels.

    Returns:
        A single number from 0 to 1, not a percentage, and not rounded.
    """
    ### BEGIN SOLUTION
    return float(np.mean(y != predictions))
    ### END SOLUTION


def train_validation_test_split(
    order: np.ndarray, validation_fraction: float, test_fraction: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Cut shuffled row numbers into a training, a validation and a test part.

    The validation part has m * validation_fraction rows, and the test part m * test_fraction,
    each rounded down as int(m * fraction) gives. The training part has all the rest. It is taken
    from the start of order, the validation part comes next, and the test part is last.

    Args:
        order: shape (m,), the row numbers 0 to m - 1, shuffled already. Do not shuffle them again.
        validation_fraction: 0 or more.
        test_fraction: 0 or more. The two fractions add up to less than 1.

    Returns:
        (train, validation, test), in that order: three 1-D integer arrays of values from order.
        A part with no rows is an empty array. Within a part, any order will do.
    """
    ### BEGIN SOLUTION
    m = len(order)
    test_start = m - int(m * test_fraction)
    validation_start = test_start - int(m * validation_fraction)
    return order[:validation_start], order[validation_start:test_start], order[test_start:]
    ### END SOLUTION


def k_fold_indices(order: np.ndarray, n_folds: int) -> list[tuple[np.ndarray, np.ndarray]]:
    """Return the training and the validation rows for each round of cross-validation.

    Cut order into n_folds consecutive blocks, the folds. Each has m // n_folds rows, and the
    first m % n_folds of them have one row more. Round i validates on fold i, and trains on all
    the other folds.

    Args:
        order: shape (m,), the row numbers 0 to m - 1, shuffled already. Do not shuffle them again.
        n_folds: from 2 to m.

    Returns:
        A list of n_folds pairs (train, validation), with the first fold's round first. Both are
        1-D integer arrays of values from order. Within an array, any order will do.
    """
    ### BEGIN SOLUTION
    folds = np.array_split(order, n_folds)
    return [(order[~np.isin(order, fold)], fold) for fold in folds]
    ### END SOLUTION


def cross_validate_k(
    X: np.ndarray, y: np.ndarray, ks: list[int], order: np.ndarray, n_folds: int
) -> np.ndarray:
    """Return the cross-validation error of nearest neighbours for each k in ks.

    The rounds are those of k_fold_indices(order, n_folds), the same for every k. In each round,
    predict the validation rows from the training rows by the rules of knn_predict, and take the
    error rate. A k's result is the plain mean of its n_folds error rates: every fold counts the
    same, even if their sizes differ.

    Args:
        X: shape (m, n), one example a row. Use the features as they are given.
        y: shape (m,), integer labels, 0 or more.
        ks: one or more numbers of neighbours, in no particular order. None of them is larger
            than a round's number of training rows.
        order: shape (m,), the row numbers 0 to m - 1, shuffled already.
        n_folds: from 2 to m.

    Returns:
        Shape (len(ks),), the mean error rate of each k, in the order of ks.
    """
    ### BEGIN SOLUTION
    rates = [
        [error_rate(y[held_out], knn_predict(X[train], y[train], X[held_out], k)) for k in ks]
        for train, held_out in k_fold_indices(order, n_folds)
    ]
    return np.asarray(np.mean(rates, axis=0))
    ### END SOLUTION
