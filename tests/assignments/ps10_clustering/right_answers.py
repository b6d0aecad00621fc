"""Right answers, written unlike the references. Each must earn everything."""

import math

import numpy as np

from gradelab.checks import right_answer
from solutions.ps10_clustering import (
    assign_clusters,
    gaussian_log_density,
    gmm_log_density,
    update_centroids,
)


@right_answer("assign_clusters")
def assignment_in_loops(points, centres):
    return [min(range(len(centres)), key=lambda c: math.dist(p, centres[c])) for p in points]


@right_answer("assign_clusters")
def assignment_from_dot_products(X, centroids):
    return np.argmax(2 * X @ centroids.T - np.sum(centroids**2, axis=1), axis=1).astype(float)


@right_answer("update_centroids")
def update_from_totals(X, labels, centroids):
    totals, counts = np.zeros(centroids.shape), np.zeros((len(centroids), 1))
    for row, label in zip(X, labels, strict=True):
        totals[label] += row
        counts[label] += 1
    return np.where(counts > 0, totals / np.maximum(counts, 1), centroids)


@right_answer("kmeans")
def kmeans_without_stopping_early(X, initial_centroids, max_rounds):
    centroids = initial_centroids
    for _ in range(max_rounds):
        centroids = update_centroids(X, assign_clusters(X, centroids), centroids)
    return centroids, assign_clusters(X, centroids)


@right_answer("kmeans")
def kmeans_numbered_backwards(X, initial_centroids, max_rounds):
    def nearest(centres):
        return np.array([np.argmin([math.dist(x, centre) for centre in centres]) for x in X])

    centres = initial_centroids[::-1].copy()
    for _ in range(max_rounds):
        labels, before = nearest(centres), centres.copy()
        for c in set(labels):
            centres[c] = X[labels == c].mean(axis=0)
        if np.allclose(centres, before):
            break
    return [centres.tolist(), nearest(centres).astype(float).tolist()]


@right_answer("gaussian_log_density")
def gaussian_row_by_row(X, mean, covariance):
    inverse = np.linalg.inv(covariance)
    scale = math.sqrt((2 * math.pi) ** len(mean) * np.linalg.det(covariance))
    return [-0.5 * (x - mean) @ inverse @ (x - mean) - math.log(scale) for x in X]


@right_answer("gaussian_log_density")
def gaussian_by_cholesky(X, mean, covariance):
    root = np.linalg.cholesky(covariance)
    z = np.linalg.solve(root, (X - mean).T)
    return -0.5 * np.sum(z**2 + np.log(2 * np.pi), axis=0) - np.log(np.diag(root)).sum()


def log_terms(X, weights, means, covariances):
    pairs = zip(means, covariances, strict=True)
    return np.log(weights) + np.transpose([gaussian_log_density(X, *pair) for pair in pairs])


@right_answer("gmm_log_density")
def mixture_with_a_shift(X, weights, means, covariances):
    rows = log_terms(X, weights, means, covariances)
    return [max(row) + math.log(sum(math.exp(a - max(row)) for a in row)) for row in rows]


@right_answer("gmm_e_step")
def responsibilities_with_a_shift(X, weights, means, covariances):
    terms = log_terms(X, weights, means, covariances)
    R = np.exp(terms - terms.max(axis=1, keepdims=True))
    return R / R.sum(axis=1, keepdims=True)


@right_answer("gmm_m_step")
def m_step_in_loops(X, R):
    weights, means, covariances = [], [], []
    for column in R.T:
        mean = np.average(X, axis=0, weights=column)
        scatter = sum(r * np.outer(x - mean, x - mean) for r, x in zip(column, X, strict=True))
        weights.append(column.mean())
        means.append(mean)
        covariances.append(scatter / column.sum() + 1e-6 * np.eye(len(mean)))
    return weights, means, covariances


@right_answer("detect_anomalies")
def anomalies_by_counting(X, X_normal, weights, means, covariances, false_alarms):
    new, normal = (np.exp(gmm_log_density(A, weights, means, covariances)) for A in (X, X_normal))
    return [int(np.sum(normal < density) <= false_alarms) for density in new]
