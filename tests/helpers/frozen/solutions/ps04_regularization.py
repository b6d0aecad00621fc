"""Regularised linear and logistic regression."""

import numpy as np

from solutions.ps03_helpers import sigmoid


def compute_cost_linear_reg(
    X: np.ndarray, y: np.ndarray, w: np.ndarray, b: float, lambda_: float = 1
) -> float:
    """Return the squared-error cost of f(x) = w · x + b, with a penalty on w."""
    ### BEGIN SOLUTION
    m = X.shape[0]
    errors = X @ w + b - y
    return float((errors @ errors + lambda_ * (w @ w)) / (2 * m))
    ### END SOLUTION


def compute_gradient_linear_reg(
    X: np.ndarray, y: np.ndarray, w: np.ndarray, b: float, lambda_: float
) -> tuple[float, np.ndarray]:
    """Return the gradient of compute_cost_linear_reg at (w, b)."""
    ### BEGIN SOLUTION
    m = X.shape[0]
    errors = X @ w + b - y
    return float(errors.mean()), (X.T @ errors + lambda_ * w) / m
    ### END SOLUTION


def compute_cost_logistic_reg(
    X: np.ndarray, y: np.ndarray, w: np.ndarray, b: float, lambda_: float = 1
) -> float:
    """Return the log-loss cost of f(x) = sigmoid(w · x + b), with a penalty on w."""
    ### BEGIN SOLUTION
    m = X.shape[0]
    f = sigmoid(X @ w + b)
    losses = -y * np.log(f) - (1 - y) * np.log(1 - f)
    return float(losses.mean() + lambda_ * (w @ w) / (2 * m))
    ### END SOLUTION


def compute_gradient_logistic_reg(
    X: np.ndarray, y: np.ndarray, w: np.ndarray, b: float, lambda_: float
) -> tuple[float, np.ndarray]:
    """Return the gradient of compute_cost_logistic_reg at (w, b)."""
    ### BEGIN SOLUTION
    m = X.shape[0]
    errors = sigmoid(X @ w + b) - y
    return float(errors.mean()), (X.T @ errors + lambda_ * w) / m
    ### END SOLUTION


def choose_lambda(
    lambdas: np.ndarray, train_errors: np.ndarray, validation_errors: np.ndarray
) -> float:
    """Return the penalty weight whose model should do best on new examples."""
    ### BEGIN SOLUTION
    is_best = validation_errors == validation_errors.min()
    return float(lambdas[is_best].max())
    ### END SOLUTION
