"""Right answers, written unlike the references. Each must earn everything."""

import math

import numpy as np

from gradelab.checks import right_answer
from solutions.ps08_ridge_lasso import soft_threshold


@right_answer("p_norm")
def norm_in_plain_python(vector, order):
    if math.isinf(order):
        return max(abs(entry) for entry in vector)
    return math.pow(sum(abs(entry) ** order for entry in vector), 1 / order)


@right_answer("least_squares")
def least_squares_by_inverse(X, y):
    return np.linalg.inv(X.T.dot(X)).dot(X.T).dot(y)


@right_answer("least_squares")
def least_squares_target_by_target(X, y):
    Q, R = np.linalg.qr(X)
    if y.ndim == 1:
        return list(np.linalg.solve(R, Q.T @ y))
    return np.column_stack([np.linalg.solve(R, Q.T @ target) for target in y.T])


@right_answer("ridge_regression")
def ridge_by_singular_values(X, y, lambda_):
    U, s, Vt = np.linalg.svd(X, full_matrices=False)
    return Vt.T @ (s / (s**2 + lambda_) * (U.T @ y))


@right_answer("ridge_regression")
def ridge_by_extra_examples(X, y, lambda_):
    n = X.shape[1]
    taller = np.vstack([X, math.sqrt(lambda_) * np.identity(n)])
    return np.linalg.lstsq(taller, np.append(y, np.zeros(n)), rcond=None)[0]


@right_answer("soft_threshold")
def threshold_by_clipping(z, t):
    return z - np.clip(z, -t, t)


@right_answer("soft_threshold")
def threshold_by_cases(z, t):
    return np.where(z >= t, z - t, np.where(z <= -t, z + t, 0))


@right_answer("lasso_regression")
def lasso_in_loops_backwards(X, y, lambda_):
    m, n = X.shape
    w = [1.0] * n
    for _ in range(40):
        for j in reversed(range(n)):
            rho = squares = 0.0
            for i in range(m):
                rho += X[i, j] * (y[i] - sum(X[i, k] * w[k] for k in range(n) if k != j))
                squares += X[i, j] ** 2
            w[j] = math.copysign(max(abs(rho) - lambda_ / 2, 0), rho) / (squares + 1e-12)
    return w


@right_answer("lasso_regression")
def lasso_by_proximal_gradient(X, y, lambda_):
    step = 1 / (2 * np.linalg.norm(X, 2) ** 2)
    w = np.zeros(X.shape[1])
    while True:
        new = soft_threshold(w - step * 2 * X.T @ (X @ w - y), step * lambda_)
        if np.abs(new - w).max() < 1e-5:
            return new
        w = new


@right_answer("lasso_regression")
def lasso_by_admm_without_exact_zeros(X, y, lambda_):
    n = X.shape[1]
    inverse = np.linalg.inv(2 * X.T @ X + 5 * np.eye(n))
    sparse, gap = np.zeros(n), np.zeros(n)
    for _ in range(80):
        w = inverse @ (2 * X.T @ y + 5 * (sparse - gap))
        sparse = soft_threshold(w + gap, lambda_ / 5)
        gap += w - sparse
    return w
