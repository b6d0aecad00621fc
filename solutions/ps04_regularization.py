"""Regularised linear and logistic regression."""

import numpy as np

from solutions.ps03_logistic_regression import sigmoid


def compute_cost_linear_reg(
    X: np.ndarray, y: np.ndarray, w: np.ndarray, b: float, lambda_: float = 1
) -> float:
    """Return the squared-error cost of f(x) = w · x + b, with a penalty on w.

    J = 1/(2m) * sum_i (f(x_i) - y_i)^2  +  lambda_/(2m) * sum_j w_j^2

    Args:
        X: shape (m, n), one example a row, with m >= 1 and n >= 1.
        y: shape (m,), the targets.
        w: shape (n,), the weights.
        b: the bias, which is not penalised.
        lambda_: the penalty's weight, 0 or more.

    Returns:
        J, a single number.
    """
    ### BEGIN SOLUTION
    m = X.shape[0]
    errors = X @ w + b - y
    return float((errors @ errors + lambda_ * (w @ w)) / (2 * m))
    ### END SOLUTION


def compute_gradient_linear_reg(
    X: np.ndarray, y: np.ndarray, w: np.ndarray, b: float, lambda_: float
) -> tuple[float, np.ndarray]:
    """Return the gradient of compute_cost_linear_reg at (w, b).

    dj_db    = 1/m * sum_i (f(x_i) - y_i)
    dj_dw[j] = 1/m * sum_i (f(x_i) - y_i) * X[i, j]  +  lambda_/m * w[j]

    Args:
        X: shape (m, n), one example a row, with m >= 1 and n >= 1.
        y: shape (m,), the targets.
        w: shape (n,), the weights.
        b: the bias, which is not penalised.
        lambda_: the penalty's weight, 0 or more.

    Returns:
        (dj_db, dj_dw), in that order: a single number, and an array of shape (n,).
    """
    ### BEGIN SOLUTION
    m = X.shape[0]
    errors = X @ w + b - y
    return float(errors.mean()), (X.T @ errors + lambda_ * w) / m
    ### END SOLUTION


def compute_cost_logistic_reg(
    X: np.ndarray, y: np.ndarray, w: np.ndarray, b: float, lambda_: float = 1
) -> float:
    """Return the log-loss cost of f(x) = sigmoid(w · x + b), with a penalty on w.

    J = -1/m * sum_i [y_i log f(x_i) + (1 - y_i) log(1 - f(x_i))]  +  lambda_/(2m) * sum_j w_j^2

    The logarithm is the natural one. The checks keep w · x + b small, so f is never 0 or 1. You
    may add a small number, 1e-5 or less, inside the logarithm, but you need not.

    Args:
        X: shape (m, n), one example a row, with m >= 1 and n >= 1.
        y: shape (m,), labels that are 0 or 1. All of them may be the same.
        w: shape (n,), the weights.
        b: the bias, which is not penalised.
        lambda_: the penalty's weight, 0 or more.

    Returns:
        J, a single number.
    """
    ### BEGIN SOLUTION
    m = X.shape[0]
    f = sigmoid(X @ w + b)
    losses = -y * np.log(f) - (1 - y) * np.log(1 - f)
    return float(losses.mean() + lambda_ * (w @ w) / (2 * m))
    ### END SOLUTION


def compute_gradient_logistic_reg(
    X: np.ndarray, y: np.ndarray, w: np.ndarray, b: float, lambda_: float
) -> tuple[float, np.ndarray]:
    """Return the gradient of compute_cost_logistic_reg at (w, b).

    With f(x) = sigmoid(w · x + b):

    dj_db    = 1/m * sum_i (f(x_i) - y_i)
    dj_dw[j] = 1/m * sum_i (f(x_i) - y_i) * X[i, j]  +  lambda_/m * w[j]

    Args:
        X: shape (m, n), one example a row, with m >= 1 and n >= 1.
        y: shape (m,), labels that are 0 or 1. All of them may be the same.
        w: shape (n,), the weights.
        b: the bias, which is not penalised.
        lambda_: the penalty's weight, 0 or more.

    Returns:
        (dj_db, dj_dw), in that order: a single number, and an array of shape (n,).
    """
    ### BEGIN SOLUTION
    m = X.shape[0]
    errors = sigmoid(X @ w + b) - y
    return float(errors.mean()), (X.T @ errors + lambda_ * w) / m
    ### END SOLUTION


def choose_lambda(
    lambdas: np.ndarray, train_errors: np.ndarray, validation_errors: np.ndarray
) -> float:
    """Return the penalty weight whose model should do best on new examples.

    Model i was trained with lambdas[i]. You need only one of the two arrays of errors: the
    lesson says which. If several models share the lowest error exactly, return the largest of
    their lambdas, which gives the simplest model.

    Args:
        lambdas: shape (k,), different values in no particular order, with k >= 1.
        train_errors: shape (k,), each model's error on the examples it was trained on.
        validation_errors: shape (k,), each model's error on examples that were held out.

    Returns:
        One of the values in lambdas, not its position.
    """
    ### BEGIN SOLUTION
    is_best = validation_errors == validation_errors.min()
    return float(lambdas[is_best].max())
    ### END SOLUTION
