"""Impurity, the search for a split, and decision trees as nested dictionaries."""

# Students see these signatures, where a tree is a plain `dict` and `Any` is not imported.
# mypy: disable-error-code="type-arg"

import numpy as np


def entropy(y: np.ndarray) -> float:
    """Return the entropy of the labels, in bits.

    H = -sum_c p_c * log2(p_c), where p_c is the share of the labels that equal c.

    A class that does not occur adds nothing, and the entropy of no labels at all is 0.

    Args:
        y: shape (m,), with m >= 0. The labels are integers, 0 or more. There may be any number
            of classes, with gaps in their numbers, as in [7, 0, 7, 3].

    Returns:
        H, a single number.
    """
    ### BEGIN SOLUTION
    _, counts = np.unique(y, return_counts=True)
    shares = counts / len(y)
    return float(shares @ np.log2(1 / shares))
    ### END SOLUTION


def gini_impurity(y: np.ndarray) -> float:
    """Return the Gini impurity of the labels.

    G = 1 - sum_c p_c^2, where p_c is the share of the labels that equal c.

    Args:
        y: shape (m,), with m >= 1. The labels are integers, 0 or more. There may be any number
            of classes, with gaps in their numbers.

    Returns:
        G, a single number.
    """
    ### BEGIN SOLUTION
    _, counts = np.unique(y, return_counts=True)
    return float(1 - np.sum((counts / len(y)) ** 2))
    ### END SOLUTION


def information_gain(y: np.ndarray, goes_left: np.ndarray) -> float:
    """Return the entropy, in bits, that a split of the labels removes.

    gain = H(y) - (m_left / m * H(y_left) + m_right / m * H(y_right))

    Args:
        y: shape (m,), labels as for entropy, with m >= 1.
        goes_left: shape (m,), booleans: True for the examples that go left, False for those
            that go right. One side may be empty, and then the gain is 0.

    Returns:
        The gain, a single number.
    """
    ### BEGIN SOLUTION
    remaining = sum(len(side) * entropy(side) for side in (y[goes_left], y[~goes_left]))
    return entropy(y) - remaining / len(y)
    ### END SOLUTION


def candidate_thresholds(values: np.ndarray) -> np.ndarray:
    """Return the midpoints between neighbouring distinct values of one feature.

    Args:
        values: shape (m,), with m >= 1, in any order and perhaps with repeats.

    Returns:
        Shape (d - 1,), in rising order, where d is the number of distinct values.
        It is empty if all the values are the same.
    """
    ### BEGIN SOLUTION
    distinct = np.unique(values)
    return np.asarray((distinct[:-1] + distinct[1:]) / 2)
    ### END SOLUTION


def best_split(X: np.ndarray, y: np.ndarray) -> tuple[int, float, float]:
    """Return the split with the highest information gain.

    Try every feature, with each of its candidate thresholds. An example goes left if
    X[i, feature] <= threshold. If several splits tie for the highest gain, any of them will do.
    Return a split even if the highest gain is 0.

    Args:
        X: shape (m, n), with m >= 2 and n >= 1. A feature may be constant, but at least one
            is not, so there is always a split to return.
        y: shape (m,), labels as for entropy.

    Returns:
        (feature, threshold, gain), in that order: the column's index as an integer, one of
        that column's candidate thresholds, and the split's information gain in bits.
    """
    ### BEGIN SOLUTION
    splits = [
        (feature, float(threshold), information_gain(y, values <= threshold))
        for feature, values in enumerate(X.T)
        for threshold in candidate_thresholds(values)
    ]
    return max(splits, key=lambda split: split[2])
    ### END SOLUTION


def build_tree(X: np.ndarray, y: np.ndarray, max_depth: int, min_samples_split: int = 2) -> dict:
    """Grow a classification tree, and return its root.

    A node becomes a leaf if any of these holds for the examples that reach it:

    1. their labels are all the same;
    2. max_depth questions have been asked on the way (so max_depth = 0 gives a single leaf);
    3. there are fewer than min_samples_split of them;
    4. their rows of X are all the same, so that no question can separate them.

    A leaf predicts their most common label. Every other node takes their best split, as
    best_split defines it, even if its gain is 0. In a tie between labels or between splits,
    any of the best will do.

    Args:
        X: shape (m, n), with m >= 1 and n >= 1.
        y: shape (m,), labels as for entropy.
        max_depth: 0 or more.
        min_samples_split: 2 or more.

    Returns:
        A leaf, {"label": an integer}, or a question,
        {"feature": an integer, "threshold": a number, "left": a tree, "right": a tree},
        where "left" is for the examples with X[i, feature] <= threshold.
    """
    ### BEGIN SOLUTION
    labels, counts = np.unique(y, return_counts=True)
    inseparable = not np.ptp(X, axis=0).any()
    if len(labels) == 1 or max_depth == 0 or len(y) < min_samples_split or inseparable:
        return {"label": int(labels[counts.argmax()])}
    feature, threshold, _ = best_split(X, y)
    goes_left = X[:, feature] <= threshold
    return {
        "feature": feature,
        "threshold": threshold,
        "left": build_tree(X[goes_left], y[goes_left], max_depth - 1, min_samples_split),
        "right": build_tree(X[~goes_left], y[~goes_left], max_depth - 1, min_samples_split),
    }
    ### END SOLUTION


def predict_tree(tree: dict, X: np.ndarray) -> np.ndarray:
    """Return the label of the leaf that each example reaches.

    At a question, an example goes left if X[i, feature] <= threshold, and otherwise right.

    Args:
        tree: a tree in the form that build_tree returns. It may be a single leaf.
        X: shape (m, n), one example a row, with m >= 1.

    Returns:
        Shape (m,), the labels, in the order of X's rows.
    """
    ### BEGIN SOLUTION
    if "label" in tree:
        return np.full(len(X), tree["label"])
    goes_left = X[:, tree["feature"]] <= tree["threshold"]
    return np.where(goes_left, predict_tree(tree["left"], X), predict_tree(tree["right"], X))
    ### END SOLUTION


def best_regression_split(X: np.ndarray, y: np.ndarray) -> tuple[int, float, float]:
    """Return the split that reduces the variance of the targets most.

    reduction = Var(y) - (m_left / m * Var(y_left) + m_right / m * Var(y_right))

    Var is the mean squared distance from the mean (ddof=0, as in np.var). Try every feature,
    with each of its candidate thresholds. An example goes left if X[i, feature] <= threshold.
    If several splits tie, any of them will do. Return a split even if the best reduction is 0.

    Args:
        X: shape (m, n), with m >= 2 and n >= 1. A feature may be constant, but at least one
            is not, so there is always a split to return.
        y: shape (m,), real numbers.

    Returns:
        (feature, threshold, reduction), in that order: the column's index as an integer, one
        of that column's candidate thresholds, and the split's reduction.
    """
    ### BEGIN SOLUTION
    # A loop like best_split's is right too. This way scores every split at once: with s the sum
    # of y - mean(y) on the left, the reduction simplifies to s^2 / (m_left * m_right).
    order = np.argsort(X, axis=0)
    values = np.take_along_axis(X, order, axis=0)
    below, above = values[:-1], values[1:]
    m_left = np.arange(1, len(y))[:, None]
    s = np.cumsum((y - y.mean())[order], axis=0)[:-1]
    reductions = np.where(below < above, s**2 / (m_left * (len(y) - m_left)), -np.inf)
    best = np.unravel_index(reductions.argmax(), reductions.shape)
    return int(best[1]), float((below[best] + above[best]) / 2), float(reductions[best])
    ### END SOLUTION
