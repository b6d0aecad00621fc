"""Right answers, written unlike the references. Each must earn everything."""

import numpy as np

from gradelab.checks import right_answer
from solutions.ps11_dimensionality_reduction import pca, project, scatter_matrices


@right_answer("covariance_matrix")
def covariance_in_loops(data):
    m, n = data.shape
    means = [sum(data[:, j]) / m for j in range(n)]
    return [
        [sum((row[a] - means[a]) * (row[b] - means[b]) for row in data) / m for b in range(n)]
        for a in range(n)
    ]


@right_answer("covariance_matrix")
def covariance_from_moments(X):
    return X.T @ X / len(X) - np.outer(X.mean(axis=0), X.mean(axis=0))


@right_answer("pca")
def pca_by_svd_with_every_other_sign_flipped(X, k):
    mean = X.mean(axis=0)
    rows = np.linalg.svd(X - mean)[2]
    return [list(mean), [(-1) ** j * rows[j] for j in range(k)]]


@right_answer("pca")
def pca_by_eig_with_ddof_one(X, k):
    values, vectors = np.linalg.eig(np.cov(X, rowvar=False))
    return np.mean(X, axis=0), vectors[:, np.argsort(values)[::-1][:k]].T


@right_answer("pca")
def pca_by_power_iteration(X, k):
    rest, rows = X - X.mean(axis=0), []
    for _ in range(k):
        u = np.cos(np.arange(X.shape[1]))
        for _ in range(60):
            u = rest.T @ (rest @ u)
            u /= np.linalg.norm(u)
        rows.append(u)
        rest = rest - np.outer(rest @ u, u)
    return X.mean(axis=0), np.array(rows)


@right_answer("project")
def projection_in_loops(X, mean, components):
    return [[np.dot(x - mean, u) for u in components] for x in X]


@right_answer("reconstruct")
def reconstruction_step_by_step(Z, mean, components):
    rebuilt = np.tile(mean, (len(Z), 1))
    for j, u in enumerate(components):
        rebuilt += np.outer(Z[:, j], u)
    return rebuilt


@right_answer("explained_variance_ratio")
def shares_from_singular_values(X, k):
    squares = np.linalg.svd(X - X.mean(axis=0), compute_uv=False) ** 2
    return list(squares / squares.sum())[:k]


@right_answer("explained_variance_ratio")
def shares_from_coordinates(X, k):
    return project(X, *pca(X, k)).var(axis=0, ddof=1) / X.var(axis=0, ddof=1).sum()


@right_answer("scatter_matrices", loop_mistakes=True)
def scatter_in_loops(X, y):
    within = between = 0
    for label in set(y):
        members = X[y == label]
        offset = members.mean(axis=0) - X.mean(axis=0)
        between = between + len(members) * np.outer(offset, offset)
        for row in members - members.mean(axis=0):
            within = within + np.outer(row, row)
    return [within, between]


@right_answer("lda_directions")
def lda_by_whitening_at_any_scale(X, y, k):
    within, between = scatter_matrices(X, y)
    whiten = np.linalg.inv(np.linalg.cholesky(within))
    rows = np.linalg.eigh(whiten @ between @ whiten.T)[1].T[::-1] @ whiten
    return [rows[j] * (-1000.0) ** (j - 1) for j in range(k)]


@right_answer("lda_directions")
def lda_from_the_total_scatter_as_complex_numbers(X, y, k):
    between = scatter_matrices(X, y)[1]
    values, vectors = np.linalg.eig(np.linalg.pinv(np.cov(X.T)) @ between)
    return vectors[:, np.argsort(-np.abs(values))[:k]].T.astype(complex)


@right_answer("lda_directions")
def lda_with_the_formula_for_two_classes(X, y, k):
    within, between = scatter_matrices(X, y)
    inverse = np.linalg.inv(within + 1e-6 * np.eye(len(within)))
    if len(set(y)) == 2:
        return [inverse @ (X[y == y.max()].mean(axis=0) - X[y == y.min()].mean(axis=0))]
    values, vectors = np.linalg.eig(inverse @ between)
    return vectors.real[:, np.argsort(values.real)[::-1]][:, :k].T
