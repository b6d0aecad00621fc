"""Right answers, written unlike the references. Each must earn everything."""

import math
from collections import Counter

import numpy as np

from gradelab.checks import right_answer
from solutions.ps05_nearest_neighbors import euclidean_distances


def classify(examples, labels, point, k):
    by_distance = sorted(zip((math.dist(point, row) for row in examples), labels, strict=True))
    counts = Counter(label for _, label in by_distance[:k])
    return min(counts, key=lambda label: (-counts[label], label))


@right_answer("euclidean_distances")
def distances_as_lists(points, others):
    return [[math.dist(point, other) for other in others] for point in points]


@right_answer("euclidean_distances")
def distances_by_expanding_the_square(A, B):
    squares = np.sum(A**2, axis=1)[:, None] + np.sum(B**2, axis=1) - 2 * A @ B.T
    return np.sqrt(np.maximum(squares, 0))


@right_answer("euclidean_distances", loop_mistakes=True)
def distances_feature_by_feature(A, B):
    distances = np.zeros((len(A), len(B)))
    for i in range(len(A)):
        for j in range(len(B)):
            total = 0
            for feature in range(A.shape[1]):
                total += (A[i, feature] - B[j, feature]) ** 2
            distances[i, j] = math.sqrt(total)
    return distances


@right_answer("mahalanobis_distance", loop_mistakes=True)
def mahalanobis_in_loops(u, v, M):
    total = 0
    for i in range(len(u)):
        for j in range(len(u)):
            total += (u[i] - v[i]) * M[i, j] * (u[j] - v[j])
    return math.sqrt(total)


@right_answer("mahalanobis_distance")
def mahalanobis_by_whitening(u, v, M):
    whiten = np.linalg.cholesky(M).T
    return np.linalg.norm(whiten @ u - whiten @ v)


@right_answer("knn_predict")
def predictions_in_plain_python(examples, labels, points, neighbours):
    return [classify(examples, labels, point, neighbours) for point in points]


@right_answer("knn_predict")
def predictions_by_partitioning(X_train, y_train, X_new, k):
    predictions = np.zeros(len(X_new))
    for i, distances in enumerate(euclidean_distances(X_new, X_train)):
        predictions[i] = np.bincount(y_train[np.argpartition(distances, k - 1)[:k]]).argmax()
        print("point", i, "is in class", predictions[i])
    return predictions


@right_answer("error_rate")
def error_rate_from_accuracy(y, predictions):
    return 1 - sum(a == b for a, b in zip(y, predictions, strict=True)) / len(y)


@right_answer("train_validation_test_split")
def split_into_sorted_lists(order, validation_fraction, test_fraction):
    rows = list(order)
    test = [rows.pop() for _ in range(math.floor(len(order) * test_fraction))]
    validation = [rows.pop() for _ in range(math.floor(len(order) * validation_fraction))]
    return [sorted(rows), sorted(validation), sorted(test)]


@right_answer("k_fold_indices")
def folds_by_counting(order, n_folds):
    size, spare = divmod(len(order), n_folds)
    rounds, start = [], 0
    for i in range(n_folds):
        stop = start + size + (i < spare)
        rounds.append([[*order[stop:], *order[:start]], sorted(order[start:stop])])
        start = stop
    return rounds


@right_answer("cross_validate_k")
def cross_validation_without_earlier_exercises(X, y, ks, order, n_folds):
    errors = [0.0] * len(ks)
    for fold in np.array_split(order, n_folds):
        rest = [row for row in range(len(y)) if row not in fold]
        for i, k in enumerate(ks):
            wrong = sum(classify(X[rest], y[rest], X[row], k) != y[row] for row in fold)
            errors[i] += wrong / len(fold) / n_folds
    return errors
