"""Kinds of learning, and linear regression with one feature."""

import numpy as np


def classify_problems(ids: list[str]) -> list[str]:
    """Return the kind of each of the lesson's problems that is asked for.

    A kind is one of these four words, in lower case:
    "regression", "classification", "unsupervised", "reinforcement".

    Args:
        ids: one or more ids from the lesson's two tables, in any order.
            Worked problems: "rent", "spam", "shoppers", "chess".
            Quiz problems: "birds", "delivery", "junction", "loan", "news", "payments",
            "postcode", "robot", "sensors", "steering".

    Returns:
        A list with one kind for each id, in the order of ids. For example,
        classify_problems(["spam", "rent"]) is ["classification", "regression"].
    """
    ### BEGIN SOLUTION
    kinds = {
        "rent": "regression",
        "spam": "classification",
        "shoppers": "unsupervised",
        "chess": "reinforcement",
        "birds": "classification",
        "delivery": "regression",
        "junction": "reinforcement",
        "loan": "classification",
        "news": "unsupervised",
        "payments": "unsupervised",
        "postcode": "classification",
        "robot": "reinforcement",
        "sensors": "unsupervised",
        "steering": "regression",
    }
    return [kinds[problem] for problem in ids]
    ### END SOLUTION


def predict_line(x: np.ndarray, w: float, b: float) -> np.ndarray:
    """Return the prediction f(x_i) = w * x_i + b for every example.

    Args:
        x: shape (m,), each example's one feature, with m >= 1. It may hold integers.
        w: the weight, which is the line's slope.
        b: the bias, which is the line's height at x = 0.

    Returns:
        An array of shape (m,), not rounded.
    """
    ### BEGIN SOLUTION
    return np.asarray(w * x + b)
    ### END SOLUTION


def compute_cost(x: np.ndarray, y: np.ndarray, w: float, b: float) -> float:
    """Return the squared-error cost of the line f(x) = w * x + b.

    J = 1/(2m) * sum_i (f(x_i) - y_i)^2

    Args:
        x: shape (m,), each example's one feature, with m >= 1.
        y: shape (m,), the targets.
        w: the weight.
        b: the bias.

    Returns:
        J, a single number.
    """
    ### BEGIN SOLUTION
    errors = predict_line(x, w, b) - y
    return float(np.mean(errors**2) / 2)
    ### END SOLUTION


def compute_gradient(x: np.ndarray, y: np.ndarray, w: float, b: float) -> tuple[float, float]:
    """Return the gradient of compute_cost at (w, b).

    dj_db = 1/m * sum_i (f(x_i) - y_i)
    dj_dw = 1/m * sum_i (f(x_i) - y_i) * x_i

    Args:
        x: shape (m,), each example's one feature, with m >= 1.
        y: shape (m,), the targets.
        w: the weight.
        b: the bias.

    Returns:
        (dj_db, dj_dw), in that order: two single numbers.
    """
    ### BEGIN SOLUTION
    errors = predict_line(x, w, b) - y
    return float(np.mean(errors)), float(np.mean(errors * x))
    ### END SOLUTION


def gradient_descent(
    x: np.ndarray, y: np.ndarray, w: float, b: float, alpha: float, steps: int
) -> tuple[float, float, np.ndarray]:
    """Improve the line (w, b) by gradient descent, and keep a record of its cost.

    Each step moves w and b at the same time, by one gradient. Take exactly `steps` steps, even if
    the cost rises or stops changing. Call your compute_gradient and compute_cost.

    Args:
        x: shape (m,), each example's one feature, with m >= 1.
        y: shape (m,), the targets.
        w: the weight to start from.
        b: the bias to start from.
        alpha: the learning rate, above 0.
        steps: how many steps to take, 0 or more.

    Returns:
        (w, b, costs), in that order: the weight and the bias after the last step, and an array or
        a list of steps + 1 costs. costs[0] is the cost at the start, and costs[k] is the cost
        after k steps.
    """
    ### BEGIN SOLUTION
    costs = [compute_cost(x, y, w, b)]
    for _ in range(steps):
        dj_db, dj_dw = compute_gradient(x, y, w, b)
        w, b = w - alpha * dj_dw, b - alpha * dj_db
        costs.append(compute_cost(x, y, w, b))
    return w, b, np.array(costs)
    ### END SOLUTION
