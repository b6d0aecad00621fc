"""Support vector machines, for classification and for regression."""

import numpy as np


def geometric_margin(X: np.ndarray, y: np.ndarray, w: np.ndarray, b: float) -> float:
    """Return the smallest signed distance of any example from the boundary w · x + b = 0.

    Example i lies at the signed distance y_i * (w · x_i + b) / ||w||, where ||w|| is the Euclidean
    length of w. So the result is negative if any example is on the wrong side.

    Args:
        X: shape (m, n), one example a row, with m >= 1 and n >= 1.
        y: shape (m,), labels that are -1 or +1.
        w: shape (n,), the weights, not all 0.
        b: the bias.

    Returns:
        The margin, a single number: the distance to one side, not the width of the whole street.
    """
    ### BEGIN SOLUTION
    return float(np.min(y * (X @ w + b)) / np.sqrt(w @ w))
    ### END SOLUTION


def hinge_loss(y: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Return each example's hinge loss, max(0, 1 - y_i * scores[i]).

    Args:
        y: shape (m,), labels that are -1 or +1, with m >= 1.
        scores: shape (m,), the model's value f(x_i) for each example.

    Returns:
        An array of shape (m,): one loss for each example, neither summed nor averaged.
    """
    ### BEGIN SOLUTION
    return np.asarray(np.maximum(0, 1 - y * scores))
    ### END SOLUTION


def svm_objective(X: np.ndarray, y: np.ndarray, w: np.ndarray, b: float, C: float) -> float:
    """Return the soft-margin objective of the classifier f(x) = w · x + b.

    J = 1/2 * ||w||^2  +  C * sum_i max(0, 1 - y_i * f(x_i))

    Args:
        X: shape (m, n), one example a row, with m >= 1 and n >= 1.
        y: shape (m,), labels that are -1 or +1.
        w: shape (n,), the weights.
        b: the bias, which is not penalised.
        C: the price of one unit of hinge loss, above 0.

    Returns:
        J, a single number. Nothing in it is divided by m.
    """
    ### BEGIN SOLUTION
    return float(w @ w / 2 + C * hinge_loss(y, X @ w + b).sum())
    ### END SOLUTION


def svm_subgradient(
    X: np.ndarray, y: np.ndarray, w: np.ndarray, b: float, C: float
) -> tuple[float, np.ndarray]:
    """Return a subgradient of svm_objective at (w, b).

    The sums run over the violators only: the examples with y_i * (w · x_i + b) < 1. An example
    at exactly 1 is not a violator. There may be none.

    dj_db =     - C * sum_i y_i
    dj_dw = w   - C * sum_i y_i * x_i

    Args:
        X: shape (m, n), one example a row, with m >= 1 and n >= 1.
        y: shape (m,), labels that are -1 or +1.
        w: shape (n,), the weights.
        b: the bias, which is not penalised.
        C: the price of one unit of hinge loss, above 0.

    Returns:
        (dj_db, dj_dw), in that order: a single number, and an array of shape (n,).
    """
    ### BEGIN SOLUTION
    violators = y * (X @ w + b) < 1
    return float(-C * y[violators].sum()), w - C * (y[violators] @ X[violators])
    ### END SOLUTION


def fit_linear_svm(
    X: np.ndarray, y: np.ndarray, C: float, steps: int = 500
) -> tuple[np.ndarray, float]:
    """Return the w and b that minimise svm_objective.

    Any method of your own will do, if its objective is at most 1% above the smallest possible.
    The lesson's recipe gets there with the default number of steps. The checks use up to 20
    examples, features between -5 and 5, and C from 0.1 to 5. The classes may overlap, even so
    fully that w = 0 is best.

    Args:
        X: shape (m, n), one example a row, with m >= 2 and n >= 1.
        y: shape (m,), labels that are -1 or +1. Both occur.
        C: the price of one unit of hinge loss, above 0.
        steps: the most steps to take. The plots pass it; the checks do not, so you may change
            its default to suit your method.

    Returns:
        (w, b), in that order: an array of shape (n,), and a single number.
    """
    ### BEGIN SOLUTION
    w, b = np.zeros(X.shape[1]), 0.0
    for length in np.geomspace(1, 1e-4, steps):
        dj_db, dj_dw = svm_subgradient(X, y, w, b, C)
        size = np.sqrt(dj_dw @ dj_dw + dj_db**2)
        if size == 0:
            break
        w = w - length * dj_dw / size
        b = b - length * dj_db / size
    return w, float(b)
    ### END SOLUTION


def rbf_kernel(A: np.ndarray, B: np.ndarray, gamma: float) -> np.ndarray:
    """Return the RBF kernel between every row of A and every row of B.

    K[i, j] = exp(-gamma * ||A[i] - B[j]||^2), with the squared Euclidean distance.

    Args:
        A: shape (p, n), one point a row, with p >= 1 and n >= 1.
        B: shape (q, n), one point a row, with q >= 1.
        gamma: how fast similarity fades with distance, above 0.

    Returns:
        K, an array of shape (p, q).
    """
    ### BEGIN SOLUTION
    differences = A[:, None, :] - B[None, :, :]
    return np.asarray(np.exp(-gamma * np.sum(differences**2, axis=2)))
    ### END SOLUTION


def epsilon_insensitive_loss(y: np.ndarray, predictions: np.ndarray, epsilon: float) -> np.ndarray:
    """Return each example's loss, max(0, |y_i - predictions[i]| - epsilon).

    Args:
        y: shape (m,), the targets, with m >= 1.
        predictions: shape (m,), the model's value f(x_i) for each example.
        epsilon: how far the tube reaches on each side of the prediction, 0 or more.

    Returns:
        An array of shape (m,): one loss for each example, neither summed nor averaged.
    """
    ### BEGIN SOLUTION
    return np.asarray(np.maximum(0, np.abs(y - predictions) - epsilon))
    ### END SOLUTION


def svr_slacks(
    y: np.ndarray, predictions: np.ndarray, epsilon: float
) -> tuple[np.ndarray, np.ndarray]:
    """Return how far each target lies above the tube, and how far below it.

    xi[i] and xi_star[i] are the smallest numbers, 0 or more, for which

        y_i - predictions[i] <= epsilon + xi[i]         (the target is too high)
        predictions[i] - y_i <= epsilon + xi_star[i]    (the target is too low)

    Args:
        y: shape (m,), the targets, with m >= 1.
        predictions: shape (m,), the model's value f(x_i) for each example.
        epsilon: how far the tube reaches on each side of the prediction, 0 or more.

    Returns:
        (xi, xi_star), in that order: two arrays of shape (m,).
    """
    ### BEGIN SOLUTION
    residuals = y - predictions
    return np.maximum(0, residuals - epsilon), np.maximum(0, -residuals - epsilon)
    ### END SOLUTION


def svr_primal_objective(
    X: np.ndarray, y: np.ndarray, w: np.ndarray, b: float, C: float, epsilon: float
) -> float:
    """Return the primal objective of the regression model f(x) = w · x + b.

    P = 1/2 * ||w||^2  +  C * sum_i (xi_i + xi_star_i), with the slacks of svr_slacks.

    Args:
        X: shape (m, n), one example a row, with m >= 1 and n >= 1.
        y: shape (m,), the targets.
        w: shape (n,), the weights.
        b: the bias, which is not penalised.
        C: the price of one unit of slack, above 0.
        epsilon: how far the tube reaches on each side of the prediction, 0 or more.

    Returns:
        P, a single number. Nothing in it is divided by m.
    """
    ### BEGIN SOLUTION
    xi, xi_star = svr_slacks(y, X @ w + b, epsilon)
    return float(w @ w / 2 + C * np.sum(xi + xi_star))
    ### END SOLUTION


def svr_dual_objective(
    K: np.ndarray, y: np.ndarray, alpha: np.ndarray, alpha_star: np.ndarray, epsilon: float
) -> float:
    """Return the dual objective, the one that is to be maximised.

    With beta = alpha - alpha_star:

    D = -1/2 * sum_i sum_j beta_i K[i, j] beta_j
        - epsilon * sum_i (alpha_i + alpha_star_i)
        + sum_i y_i beta_i

    Only evaluate the formula: do not test the dual's constraints.

    Args:
        K: shape (m, m), the kernel between all pairs of examples, with m >= 1.
        y: shape (m,), the targets.
        alpha: shape (m,), the multipliers of the tube's upper edge, 0 or more.
        alpha_star: shape (m,), those of its lower edge. An example may have both above 0.
        epsilon: how far the tube reaches on each side of the prediction, 0 or more.

    Returns:
        D, a single number. It may be negative.
    """
    ### BEGIN SOLUTION
    beta = alpha - alpha_star
    return float(y @ beta - beta @ K @ beta / 2 - epsilon * np.sum(alpha + alpha_star))
    ### END SOLUTION


def fit_svr_dual(
    K: np.ndarray, y: np.ndarray, C: float, epsilon: float, steps: int = 500
) -> tuple[np.ndarray, np.ndarray]:
    """Return the feasible alpha and alpha_star that maximise svr_dual_objective.

    Feasible means that every entry of both lies between 0 and C, and that
    sum(alpha) = sum(alpha_star). The checks allow 0.0001 for rounding in each of these.

    Any method of your own will do, if its result is feasible and its objective falls short of the
    largest possible by at most 1% (or by 0.001, if that is more). The lesson's recipe gets there
    with the default number of steps on the checks' problems, which have up to 12 examples and C
    from 0.1 to 20. Larger problems need more steps.

    Args:
        K: shape (m, m), a linear or RBF kernel between all pairs of examples, with m >= 2.
            It may be singular, and two examples may have the same features.
        y: shape (m,), the targets.
        C: the price of one unit of slack, above 0.
        epsilon: how far the tube reaches on each side of the prediction, 0 or more. The tube
            may be wide enough to hold every target.
        steps: the most steps to take. The plots pass it; the checks do not, so you may change
            its default to suit your method.

    Returns:
        (alpha, alpha_star), in that order: two arrays of shape (m,).
    """
    ### BEGIN SOLUTION
    m = len(y)
    u = np.zeros(2 * m)  # alpha, followed by -alpha_star
    low, high = np.repeat([0, -C], m), np.repeat([C, 0], m)
    for _ in range(steps):
        residuals = y - K @ (u[:m] + u[m:])
        slopes = np.concatenate([residuals - epsilon, residuals + epsilon])
        up = np.where(u < high, slopes, -np.inf).argmax()
        down = np.where(u > low, slopes, np.inf).argmin()
        gain = slopes[up] - slopes[down]
        if gain < 1e-6:
            break
        i, j = up % m, down % m
        # Identical examples have no curvature, and then only the bounds limit the move.
        curvature = max(K[i, i] + K[j, j] - 2 * K[i, j], 1e-12)
        t = min(gain / curvature, high[up] - u[up], u[down] - low[down])
        u[up] += t
        u[down] -= t
    return u[:m], -u[m:]
    ### END SOLUTION


def predict_svr(
    X_new: np.ndarray, X: np.ndarray, beta: np.ndarray, b: float, gamma: float
) -> np.ndarray:
    """Return the predictions of an SVR model with the RBF kernel.

    f(x) = sum_i beta_i * exp(-gamma * ||x - x_i||^2)  +  b

    Args:
        X_new: shape (k, n), the points to predict for, with k >= 1 and n >= 1.
        X: shape (m, n), the training examples x_i, with m >= 1.
        beta: shape (m,), alpha - alpha_star. Any of them, or all, may be 0.
        b: the bias.
        gamma: the kernel's gamma, above 0.

    Returns:
        An array of shape (k,): f(x) for each row x of X_new.
    """
    ### BEGIN SOLUTION
    return np.asarray(rbf_kernel(X_new, X, gamma) @ beta + b)
    ### END SOLUTION
