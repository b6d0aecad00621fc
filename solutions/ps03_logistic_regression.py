"""Logistic regression, from the sigmoid to a trained classifier."""

import numpy as np


def sigmoid(z: float | np.ndarray) -> float | np.ndarray:
    """Return 1 / (1 + exp(-z)), element by element.

    Args:
        z: a single number, or an array of any shape. The checks keep |z| at 30 or below.

    Returns:
        A single number for a number. For an array, an array of floats of the same shape.
    """
    ### BEGIN SOLUTION
    probability: float | np.ndarray = 1 / (1 + np.exp(-np.asarray(z)))
    return probability
    ### END SOLUTION


def predict_proba(X: np.ndarray, w: np.ndarray, b: float) -> np.ndarray:
    """Return each example's probability of being in class 1: f(x) = sigmoid(w · x + b).

    Args:
        X: shape (m, n), one example a row, with m >= 1 and n >= 1.
        w: shape (n,), the weights.
        b: the bias.

    Returns:
        Shape (m,), one probability for each row of X.
    """
    ### BEGIN SOLUTION
    return np.asarray(sigmoid(X @ w + b))
    ### END SOLUTION


def predict_label(X: np.ndarray, w: np.ndarray, b: float, threshold: float = 0.5) -> np.ndarray:
    """Return 1 for each example with sigmoid(w · x + b) >= threshold, and 0 for the others.

    A probability exactly at the threshold gives 1.

    Args:
        X: shape (m, n), one example a row, with m >= 1 and n >= 1.
        w: shape (n,), the weights.
        b: the bias.
        threshold: a probability, strictly between 0 and 1.

    Returns:
        Shape (m,), labels that are 0 or 1.
    """
    ### BEGIN SOLUTION
    return np.where(sigmoid(X @ w + b) >= threshold, 1, 0)
    ### END SOLUTION


def logistic_loss(f: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return the loss of each example: -log(f) where y is 1, and -log(1 - f) where y is 0.

    The logarithm is the natural one. The checks keep f well away from 0 and 1. You may add a
    small number, 1e-5 or less, inside the logarithm, but you need not.

    Args:
        f: shape (m,), predicted probabilities of class 1, with m >= 1.
        y: shape (m,), integer labels that are 0 or 1. All of them may be the same.

    Returns:
        Shape (m,), one loss for each example: neither summed nor averaged.
    """
    ### BEGIN SOLUTION
    return np.asarray(-y * np.log(f) - (1 - y) * np.log(1 - f))
    ### END SOLUTION


def compute_cost_logistic(X: np.ndarray, y: np.ndarray, w: np.ndarray, b: float) -> float:
    """Return the mean log loss of f(x) = sigmoid(w · x + b).

    J = -1/m * sum_i [y_i log f(x_i) + (1 - y_i) log(1 - f(x_i))]

    The logarithm is the natural one. The checks keep w · x + b small, so f is never 0 or 1. You
    may add a small number, 1e-5 or less, inside the logarithm, but you need not.

    Args:
        X: shape (m, n), one example a row, with m >= 1 and n >= 1.
        y: shape (m,), integer labels that are 0 or 1. All of them may be the same.
        w: shape (n,), the weights.
        b: the bias.

    Returns:
        J, a single number.
    """
    ### BEGIN SOLUTION
    f = np.asarray(sigmoid(X @ w + b))
    return float(np.mean(logistic_loss(f, y)))
    ### END SOLUTION


def compute_gradient_logistic(
    X: np.ndarray, y: np.ndarray, w: np.ndarray, b: float
) -> tuple[float, np.ndarray]:
    """Return the gradient of compute_cost_logistic at (w, b).

    With f(x) = sigmoid(w · x + b):

    dj_db    = 1/m * sum_i (f(x_i) - y_i)
    dj_dw[j] = 1/m * sum_i (f(x_i) - y_i) * X[i, j]

    Args:
        X: shape (m, n), one example a row, with m >= 1 and n >= 1.
        y: shape (m,), integer labels that are 0 or 1. All of them may be the same.
        w: shape (n,), the weights.
        b: the bias.

    Returns:
        (dj_db, dj_dw), in that order: a single number, and an array of shape (n,).
    """
    ### BEGIN SOLUTION
    m = X.shape[0]
    errors = sigmoid(X @ w + b) - y
    return float(errors.mean()), X.T @ errors / m
    ### END SOLUTION


def decision_boundary(
    x1: np.ndarray, w: np.ndarray, b: float, threshold: float = 0.5
) -> np.ndarray:
    """For a model with two features, return the x2 that puts each x1 on the decision boundary.

    The boundary is where sigmoid(w[0] * x1 + w[1] * x2 + b) equals the threshold.

    Args:
        x1: shape (p,), values of the first feature, with p >= 1.
        w: shape (2,), the weights. w[1] is never 0, but w[0] may be.
        b: the bias.
        threshold: a probability, strictly between 0 and 1.

    Returns:
        Shape (p,), the value of the second feature for each value in x1.
    """
    ### BEGIN SOLUTION
    log_odds = np.log(threshold / (1 - threshold))
    return np.asarray((log_odds - b - w[0] * x1) / w[1])
    ### END SOLUTION


def accuracy(y: np.ndarray, predictions: np.ndarray) -> float:
    """Return the share of the examples whose label is predicted correctly.

    Args:
        y: shape (m,), the true labels, 0 or 1, with m >= 1.
        predictions: shape (m,), the predicted labels, 0 or 1.

    Returns:
        A single number from 0 to 1, not a percentage, and not rounded.
    """
    ### BEGIN SOLUTION
    return float(np.mean(y == predictions))
    ### END SOLUTION


def fit_logistic_with_sklearn(X: np.ndarray, y: np.ndarray, C: float) -> tuple[np.ndarray, float]:
    """Fit scikit-learn's LogisticRegression with this C, and return what it learned.

    Leave its other settings at their defaults, and fit to X as it is, without scaling it.

    Args:
        X: shape (m, n), one example a row, with n >= 1.
        y: shape (m,), integer labels that are 0 or 1. Both occur.
        C: above 0. The smaller it is, the harder the weights are pulled towards 0.

    Returns:
        (w, b), in that order: an array of shape (n,), and a single number.
    """
    ### BEGIN SOLUTION
    # Imported here, so that other assignments can use sigmoid without loading scikit-learn.
    from sklearn.linear_model import LogisticRegression

    model = LogisticRegression(C=C).fit(X, y)
    return model.coef_[0], float(model.intercept_[0])
    ### END SOLUTION
