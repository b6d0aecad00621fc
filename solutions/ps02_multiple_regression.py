"""Linear regression with many features, and the craft of making descent work."""

import numpy as np
from sklearn.linear_model import LinearRegression


def predict(X: np.ndarray, w: np.ndarray, b: float) -> np.ndarray:
    """Return the prediction f(x_i) = w · x_i + b for every example.

    Args:
        X: shape (m, n), one example a row, with m >= 1 and n >= 1.
        w: shape (n,), the weights.
        b: the bias, a single number.

    Returns:
        An array of shape (m,), even when m is 1.
    """
    ### BEGIN SOLUTION
    return np.asarray(X @ w + b)
    ### END SOLUTION


def compute_cost_linear(X: np.ndarray, y: np.ndarray, w: np.ndarray, b: float) -> float:
    """Return the squared-error cost of f(x) = w · x + b.

    J = 1/(2m) * sum_i (f(x_i) - y_i)^2

    Args:
        X: shape (m, n), one example a row, with m >= 1 and n >= 1.
        y: shape (m,), the targets.
        w: shape (n,), the weights.
        b: the bias.

    Returns:
        J, a single number.
    """
    ### BEGIN SOLUTION
    errors = predict(X, w, b) - y
    return float(errors @ errors / (2 * len(y)))
    ### END SOLUTION


def compute_gradient_linear(
    X: np.ndarray, y: np.ndarray, w: np.ndarray, b: float
) -> tuple[float, np.ndarray]:
    """Return the gradient of compute_cost_linear at (w, b).

    dj_db    = 1/m * sum_i (f(x_i) - y_i)
    dj_dw[j] = 1/m * sum_i (f(x_i) - y_i) * X[i, j]

    Args:
        X: shape (m, n), one example a row, with m >= 1 and n >= 1.
        y: shape (m,), the targets.
        w: shape (n,), the weights.
        b: the bias.

    Returns:
        (dj_db, dj_dw), in that order: a single number, and an array of shape (n,).
    """
    ### BEGIN SOLUTION
    errors = predict(X, w, b) - y
    return float(errors.mean()), X.T @ errors / len(y)
    ### END SOLUTION


def mean_normalize_features(X: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Centre each column of X on its mean, and divide it by its range.

    X_norm[i, j] = (X[i, j] - mu[j]) / spread[j]

    Args:
        X: shape (m, n), one example a row, with m >= 1 and n >= 1. It may hold integers.

    Returns:
        (X_norm, mu, spread), in that order.
        X_norm: shape (m, n), a new array of floats.
        mu: shape (n,), each column's mean.
        spread: shape (n,), each column's maximum minus its minimum. For a column whose values are
            all equal, use and return 1 in place of 0, so that the column becomes zeros.
    """
    ### BEGIN SOLUTION
    mu = X.mean(axis=0)
    spread = X.max(axis=0) - X.min(axis=0)
    spread = np.where(spread == 0, 1.0, spread)
    return (X - mu) / spread, mu, spread
    ### END SOLUTION


def zscore_normalize_features(X: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Centre each column of X on its mean, and divide it by its standard deviation.

    X_norm[i, j] = (X[i, j] - mu[j]) / sigma[j]

    Args:
        X: shape (m, n), one example a row, with m >= 1 and n >= 1. It may hold integers.

    Returns:
        (X_norm, mu, sigma), in that order.
        X_norm: shape (m, n), a new array of floats.
        mu: shape (n,), each column's mean.
        sigma: shape (n,), each column's standard deviation, dividing by m and not by m - 1
            (NumPy's ddof=0). For a column whose values are all equal, use and return 1 in place
            of 0, so that the column becomes zeros.
    """
    ### BEGIN SOLUTION
    mu = X.mean(axis=0)
    # Rounding can leave a constant column's deviation just above 0, but never its range.
    is_constant = X.max(axis=0) == X.min(axis=0)
    sigma = np.where(is_constant, 1.0, X.std(axis=0))
    return (X - mu) / sigma, mu, sigma
    ### END SOLUTION


def has_converged(costs: np.ndarray, epsilon: float) -> bool:
    """Return whether the latest step changed the cost, up or down, by at most epsilon.

    Only the last two costs count. The change is their plain difference, not a percentage, and a
    change of exactly epsilon counts as converged.

    Args:
        costs: shape (k,), the finite costs so far, oldest first, with k >= 1.
        epsilon: the largest change that counts as standing still, 0 or more.

    Returns:
        True or False. With only one cost no step has been taken, and the answer is False.
    """
    ### BEGIN SOLUTION
    return len(costs) >= 2 and bool(abs(costs[-1] - costs[-2]) <= epsilon)
    ### END SOLUTION


def choose_learning_rate(alphas: np.ndarray, histories: np.ndarray) -> float:
    """Return the learning rate whose trial run went best.

    Rule out every run whose cost rose at any step, by however little; staying the same is not
    rising. Of the other runs, take the one with the lowest final cost. If several share that cost
    exactly, return the smallest of their rates, which is the safest.

    Args:
        alphas: shape (k,), different rates in no particular order, with k >= 1.
        histories: shape (k, t), with t >= 2. Row r holds the costs of the run with alphas[r],
            oldest first. At least one run never rises. A run that has risen may go on to hold
            inf or nan.

    Returns:
        One of the values in alphas, not its position.
    """
    ### BEGIN SOLUTION
    never_rises = (histories[:, 1:] <= histories[:, :-1]).all(axis=1)
    final_costs = np.where(never_rises, histories[:, -1], np.inf)
    return float(alphas[final_costs == final_costs.min()].min())
    ### END SOLUTION


def polynomial_features(x: np.ndarray, degree: int) -> np.ndarray:
    """Return the powers x, x^2, ..., x^degree as the columns of a matrix, in that order.

    There is no column of ones, since the bias does that job. The columns are not scaled.

    Args:
        x: shape (m,), with m >= 1. It may hold integers whose powers are too large for NumPy's
            integers, so convert it to floats first.
        degree: the highest power, 1 or more.

    Returns:
        An array of floats, of shape (m, degree).
    """
    ### BEGIN SOLUTION
    return np.column_stack([x.astype(float) ** power for power in range(1, degree + 1)])
    ### END SOLUTION


def fit_with_sklearn(X: np.ndarray, y: np.ndarray, X_new: np.ndarray) -> np.ndarray:
    """Fit f(x) = w · x + b to X and y with scikit-learn, and return its predictions for X_new.

    Any route to the lowest squared error will do, such as LinearRegression, or SGDRegressor on
    scaled features. The checks leave room for a descent that stops a little short: each prediction
    may differ from the exact one by 15% of y's standard deviation.

    Args:
        X: shape (m, n), the training examples, with m >= 100 and n >= 1. They are not scaled, and
            the columns may differ greatly in size.
        y: shape (m,), their targets.
        X_new: shape (k, n), new examples in the same units as X, with k >= 1.

    Returns:
        An array of shape (k,), in the units of y: the predictions, not the model.
    """
    ### BEGIN SOLUTION
    model = LinearRegression().fit(X, y)
    return np.asarray(model.predict(X_new))
    ### END SOLUTION
