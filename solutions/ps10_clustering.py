"""k-means, Gaussian mixtures and anomaly detection."""

import numpy as np


def assign_clusters(X: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Return, for each example, the number of its nearest centroid.

    Distances are Euclidean. Centroids are numbered by their row, from 0. If several are exactly
    equally near, choose the one with the lowest number.

    Args:
        X: shape (m, n), one example a row, with m >= 1 and n >= 1.
        centroids: shape (k, n), one centroid a row, with k >= 1. k may be larger than m.

    Returns:
        An array of shape (m,), holding integers from 0 to k - 1.
    """
    ### BEGIN SOLUTION
    distances = np.linalg.norm(X[:, None] - centroids, axis=2)
    return np.asarray(distances.argmin(axis=1))
    ### END SOLUTION


def update_centroids(X: np.ndarray, labels: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    """Return new centroids: row c is the mean of the examples whose label is c.

    A cluster with no examples keeps its old centroid.

    Args:
        X: shape (m, n), one example a row, with m >= 1 and n >= 1.
        labels: shape (m,), integers from 0 to k - 1. Use them as they are, even where an example
            is nearer to another centroid.
        centroids: shape (k, n), the old centroids as floats, with k >= 1. Do not change them.

    Returns:
        A new array of shape (k, n).
    """
    ### BEGIN SOLUTION
    moved = np.array(centroids, dtype=float)
    for cluster in np.unique(labels):
        moved[cluster] = X[labels == cluster].mean(axis=0)
    return moved
    ### END SOLUTION


def kmeans(
    X: np.ndarray, initial_centroids: np.ndarray, max_rounds: int
) -> tuple[np.ndarray, np.ndarray]:
    """Run max_rounds rounds of k-means, starting from initial_centroids.

    One round assigns every example to its nearest centroid, and then moves every centroid to the
    mean of its examples. A centroid with no examples stays where it is. Once a round changes
    nothing, no later round will, so you may stop there. In the checks, no example is ever
    equally near to two centroids.

    Args:
        X: shape (m, n), one example a row, with m >= 1 and n >= 1.
        initial_centroids: shape (k, n), floats, with k >= 1. Do not change them.
        max_rounds: the number of rounds, 1 or more. It may be too few to converge.

    Returns:
        (centroids, labels), in that order. centroids has shape (k, n): their places after the
        last round. labels has shape (m,): for each example, the row of the nearest of those
        *final* centroids. You may number the clusters in any order, if the two arrays agree.
    """
    ### BEGIN SOLUTION
    centroids = initial_centroids
    labels = assign_clusters(X, centroids)
    for _ in range(max_rounds):
        centroids = update_centroids(X, labels, centroids)
        previous, labels = labels, assign_clusters(X, centroids)
        if np.array_equal(labels, previous):
            break
    return centroids, labels
    ### END SOLUTION


def gaussian_log_density(X: np.ndarray, mean: np.ndarray, covariance: np.ndarray) -> np.ndarray:
    """Return the natural logarithm of a Gaussian's density at each row x of X.

    log N(x) = -1/2 * [n log(2 pi) + log det(covariance) + d · (inverse(covariance) @ d)]

    where d = x - mean. The result must be right even for an x so far from the mean that the
    density itself would round to 0. The checks keep the determinant moderate.

    Args:
        X: shape (m, n), one example a row, with m >= 1 and n >= 1.
        mean: shape (n,).
        covariance: shape (n, n), symmetric and positive definite, and not always diagonal.

    Returns:
        An array of shape (m,).
    """
    ### BEGIN SOLUTION
    n = X.shape[1]
    deviations = X - mean
    squared_distances = np.sum(deviations * np.linalg.solve(covariance, deviations.T).T, axis=1)
    _, log_determinant = np.linalg.slogdet(covariance)
    return np.asarray(-(n * np.log(2 * np.pi) + log_determinant + squared_distances) / 2)
    ### END SOLUTION


def gmm_log_density(
    X: np.ndarray, weights: np.ndarray, means: np.ndarray, covariances: np.ndarray
) -> np.ndarray:
    """Return the natural logarithm of a Gaussian mixture's density at each row x of X.

    log p(x) = log sum_c weights[c] * N(x; means[c], covariances[c])

    The result must be right even for an x so far away that every N would round to 0.

    Args:
        X: shape (m, n), one example a row, with m >= 1 and n >= 1.
        weights: shape (k,), all above 0 and adding up to 1, with k >= 1.
        means: shape (k, n).
        covariances: shape (k, n, n), each symmetric and positive definite.

    Returns:
        An array of shape (m,): one number for each example, not their total.
    """
    ### BEGIN SOLUTION
    terms = [
        np.log(weights[c]) + gaussian_log_density(X, means[c], covariances[c])
        for c in range(len(weights))
    ]
    return np.asarray(np.logaddexp.reduce(terms))
    ### END SOLUTION


def gmm_e_step(
    X: np.ndarray, weights: np.ndarray, means: np.ndarray, covariances: np.ndarray
) -> np.ndarray:
    """Return the responsibilities: the probability that example i came from component c.

    R[i, c] = weights[c] * N(x_i; means[c], covariances[c]) / p(x_i)

    where p is the mixture's density. The result must be right even for an example so far away
    that every N would round to 0.

    Args:
        X: shape (m, n), one example a row, with m >= 1 and n >= 1.
        weights: shape (k,), all above 0 and adding up to 1, with k >= 1.
        means: shape (k, n).
        covariances: shape (k, n, n), each symmetric and positive definite.

    Returns:
        R, of shape (m, k). Column c belongs to component c, and each row adds up to 1.
    """
    ### BEGIN SOLUTION
    log_totals = gmm_log_density(X, weights, means, covariances)
    columns = [
        weights[c] * np.exp(gaussian_log_density(X, means[c], covariances[c]) - log_totals)
        for c in range(len(weights))
    ]
    return np.column_stack(columns)
    ### END SOLUTION


def gmm_m_step(X: np.ndarray, R: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the mixture that best fits the examples, given their responsibilities.

    With the size m_c = sum_i R[i, c]:

    weights[c]     = m_c / m
    means[c]       = 1/m_c * sum_i R[i, c] * x_i
    covariances[c] = 1/m_c * sum_i R[i, c] * outer(x_i - means[c], x_i - means[c])

    Divide by m_c, not by m_c - 1, and add nothing to the diagonal.

    Args:
        X: shape (m, n), one example a row, with m >= 1 and n >= 1.
        R: shape (m, k), floats, with k >= 1. Each row adds up to 1, and every m_c is above 0.

    Returns:
        (weights, means, covariances), in that order, of shapes (k,), (k, n) and (k, n, n).
        Component c belongs to column c of R.
    """
    ### BEGIN SOLUTION
    sizes = R.sum(axis=0)
    shares = R / sizes
    means = shares.T @ X
    deviations = X[:, None] - means
    covariances = np.einsum("ic,icj,icl->cjl", shares, deviations, deviations)
    return sizes / len(X), means, covariances
    ### END SOLUTION


def detect_anomalies(
    X: np.ndarray,
    X_normal: np.ndarray,
    weights: np.ndarray,
    means: np.ndarray,
    covariances: np.ndarray,
    false_alarms: int,
) -> np.ndarray:
    """Return which rows of X are anomalies under a Gaussian mixture.

    Sort the mixture's log densities of X_normal from low to high. The threshold is the one at
    position false_alarms, counting from 0, so that false_alarms normal examples lie below it.
    A row of X is an anomaly if its log density is below the threshold. In the checks, none is
    exactly on it.

    Args:
        X: shape (m, n), the examples to judge, with m >= 1 and n >= 1.
        X_normal: shape (v, n), examples that are known to be normal, with v >= 1.
        weights: shape (k,), as for gmm_log_density.
        means: shape (k, n).
        covariances: shape (k, n, n).
        false_alarms: an integer from 0 to v - 1.

    Returns:
        An array of shape (m,): True (or 1) for an anomaly, and False (or 0) for any other row.
    """
    ### BEGIN SOLUTION
    threshold = np.sort(gmm_log_density(X_normal, weights, means, covariances))[false_alarms]
    return np.asarray(gmm_log_density(X, weights, means, covariances) < threshold)
    ### END SOLUTION
