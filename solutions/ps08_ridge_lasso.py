"""Norms, least squares, ridge regression and the lasso."""

import numpy as np


def p_norm(w: np.ndarray, p: float) -> float:
    """Return the p-norm of w: (sum_j |w_j|^p)^(1/p), or the largest |w_j| if p is np.inf.

    Write it yourself: np.linalg.norm and np.linalg.vector_norm earn nothing here.

    Args:
        w: shape (n,), with n >= 1. Any of its entries may be 0, or all of them.
        p: a number that is 1 or more and need not be whole, or np.inf.

    Returns:
        The norm, a single number.
    """
    ### BEGIN SOLUTION
    sizes = np.abs(w)
    if p == np.inf:
        return float(sizes.max())
    return float((sizes**p).sum() ** (1 / p))
    ### END SOLUTION


def least_squares(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return the w that minimises ||Xw - y||^2, for one target or for each of several.

    The model has no b: use X and y as they are, with no centring and no column of ones.
    You may use solve, inv or pinv from np.linalg, but np.linalg.lstsq earns nothing here.

    Args:
        X: shape (m, n), one example a row, with m >= n >= 1. Its columns are linearly
            independent, so there is exactly one answer.
        y: shape (m,) for one target, or (m, q) for q >= 1 targets, one a column.

    Returns:
        Shape (n,) if y has shape (m,). Shape (n, q) if y has shape (m, q), even when q is 1:
        each column then holds the weights for that column of y.
    """
    ### BEGIN SOLUTION
    return np.linalg.solve(X.T @ X, X.T @ y)
    ### END SOLUTION


def ridge_regression(X: np.ndarray, y: np.ndarray, lambda_: float) -> np.ndarray:
    """Return the w that minimises ||Xw - y||^2 + lambda_ * ||w||^2.

    Neither term is divided by 2 or by m. The model has no b: use X and y as they are, with no
    centring and no column of ones, and penalise every weight.

    Args:
        X: shape (m, n), one example a row, with m >= 1 and n >= 1. Columns may repeat, and n
            may be larger than m.
        y: shape (m,), the targets.
        lambda_: the penalty's weight, 0 or more. It is 0 only if X has independent columns.

    Returns:
        w, of shape (n,).
    """
    ### BEGIN SOLUTION
    n = X.shape[1]
    return np.linalg.solve(X.T @ X + lambda_ * np.eye(n), X.T @ y)
    ### END SOLUTION


def soft_threshold(z: np.ndarray | float, t: float) -> np.ndarray | float:
    """Move every element of z towards 0 by t, and stop at 0.

    An element above t becomes z - t, one below -t becomes z + t, and the others become 0.

    Args:
        z: a single number, or an array of any shape.
        t: the threshold, a single number that is 0 or more.

    Returns:
        A single number if z is one, and otherwise a new array of the shape of z.
    """
    ### BEGIN SOLUTION
    return np.sign(z) * np.maximum(np.abs(z) - t, 0)
    ### END SOLUTION


def lasso_regression(
    X: np.ndarray, y: np.ndarray, lambda_: float, max_sweeps: int = 1000, tolerance: float = 1e-8
) -> np.ndarray:
    """Return the w that minimises ||Xw - y||^2 + lambda_ * sum_j |w_j|.

    Neither term is divided by 2 or by m. The model has no b: use X and y as they are, with no
    centring and no column of ones, and penalise every weight.

    The lesson describes coordinate descent, but any method that you write yourself will do, if
    it brings every weight within 0.001 of the minimiser. The checks use small problems with
    exactly one minimiser. They pass only X, y and lambda_. The two defaults are ample for
    coordinate descent; other methods may ignore them.

    Args:
        X: shape (m, n), one example a row, with m >= 1 and n >= 1; n may be larger than m.
            The columns' norms differ. One column may be all zeros, and its weight is then 0.
        y: shape (m,), the targets.
        lambda_: the penalty's weight, 0 or more. It is 0 only if X has independent columns.
        max_sweeps: coordinate descent visits each weight at most this many times.
        tolerance: it may stop sooner, after a sweep that moves no weight by more than this.

    Returns:
        w, of shape (n,).
    """
    ### BEGIN SOLUTION
    w = np.zeros(X.shape[1])
    squared_lengths = (X**2).sum(axis=0)
    for _ in range(max_sweeps):
        before = w.copy()
        for j in np.flatnonzero(squared_lengths):
            left_over = y - X @ w + X[:, j] * w[j]
            w[j] = soft_threshold(X[:, j] @ left_over, lambda_ / 2) / squared_lengths[j]
        if np.allclose(w, before, rtol=0, atol=tolerance):
            break
    return w
    ### END SOLUTION
