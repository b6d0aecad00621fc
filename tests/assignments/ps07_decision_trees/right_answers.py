"""Right answers, written unlike the references. Each must earn everything.

Between them they settle ties towards the first split, the last, and one in between.
"""

import math
from collections import Counter

import numpy as np

from gradelab.checks import right_answer
from solutions.ps07_decision_trees import candidate_thresholds, entropy, information_gain


@right_answer("entropy")
def entropy_in_a_loop(labels):
    total = 0
    for count in Counter(labels).values():
        total -= count / len(labels) * math.log(count / len(labels), 2)
    return total


def rough_entropy(y):
    shares = np.bincount(y) / max(len(y), 1)
    return -np.sum(shares * np.log2(shares + 1e-5))


@right_answer("entropy")
def entropy_with_epsilon(y):
    return rough_entropy(y)


@right_answer("entropy", loop_mistakes=True)
def entropy_label_by_label(y):
    total = 0
    for label in np.unique(y):
        share = np.mean(y == label)
        total -= share * np.log2(share)
    return total


@right_answer("gini_impurity")
def gini_from_all_pairs(y):
    return np.mean(y[:, None] != y)


@right_answer("gini_impurity", loop_mistakes=True)
def gini_in_a_loop(y):
    total = 0
    for label in np.unique(y):
        total += np.mean(y == label) ** 2
    return 1 - total


@right_answer("information_gain")
def gain_as_mutual_information(y, goes_left):
    return entropy(y) + entropy(goes_left.astype(int)) - entropy(2 * y + goes_left)


def rough_gain(y, goes_left):
    share = np.mean(goes_left)
    children = share * rough_entropy(y[goes_left]) + (1 - share) * rough_entropy(y[~goes_left])
    return rough_entropy(y) - children


@right_answer("information_gain")
def gain_with_epsilon(y, goes_left):
    return rough_gain(y, goes_left)


@right_answer("candidate_thresholds")
def thresholds_as_a_list(values):
    ordered = sorted(set(values))
    return [ordered[k] + (ordered[k + 1] - ordered[k]) / 2 for k in range(len(ordered) - 1)]


def last_of_the_best(X, y, worth):
    best = (None, None, -math.inf)
    for j in range(X.shape[1]):
        for threshold in candidate_thresholds(X[:, j]):
            score = worth(y, X[:, j] < threshold)
            if score >= best[2] - 1e-12:
                best = (j, threshold, score)
    return best


def middle_of_the_best(X, y, worth):
    splits = [(j, cut) for j in range(X.shape[1]) for cut in candidate_thresholds(X[:, j])]
    scores = np.array([worth(y, X[:, j] > cut) for j, cut in splits])
    tied = np.flatnonzero(scores > scores.max() - 1e-9)
    chosen = tied[len(tied) // 2]
    return [np.int64(splits[chosen][0]), splits[chosen][1], scores[chosen]]


@right_answer("best_split")
def split_last_in_a_tie(X, y):
    return last_of_the_best(X, y, information_gain)


@right_answer("best_split")
def split_with_epsilon(X, y):
    return middle_of_the_best(X, y, rough_gain)


@right_answer("build_tree")
def tree_that_counts_depth_upwards(X, y, max_depth, min_samples_split=2):
    def grow(rows, depth):
        mixed = entropy(y[rows]) > 0 and len(np.unique(X[rows], axis=0)) > 1
        if depth >= max_depth or len(rows) < min_samples_split or not mixed:
            return {"label": max(sorted(y[rows], reverse=True), key=list(y[rows]).count)}
        j, cut, _ = last_of_the_best(X[rows], y[rows], information_gain)
        left, right = rows[X[rows, j] <= cut], rows[X[rows, j] > cut]
        children = {"right": grow(right, depth + 1), "left": grow(left, depth + 1)}
        return children | {"threshold": cut, "feature": j}

    return grow(np.arange(len(y)), 0)


@right_answer("build_tree")
def tree_without_recursion_and_with_extra_keys(X, y, max_depth, min_samples_split=2):
    root = {}
    waiting = [(root, X, y, max_depth)]
    while waiting:
        node, rows, labels, depth = waiting.pop(0)
        node["examples"] = len(labels)
        distinct = min(len(set(labels)), len(set(map(tuple, rows))))
        if distinct == 1 or depth < 1 or len(labels) < min_samples_split:
            node["label"] = Counter(labels).most_common(1)[0][0]
            continue
        j, cut, gain = middle_of_the_best(rows, labels, rough_gain)
        node.update(feature=j, threshold=cut, gain=gain, left={}, right={})
        for side, mask in (("left", rows[:, j] <= cut), ("right", rows[:, j] > cut)):
            waiting.append((node[side], rows[mask], labels[mask], depth - 1))
    return root


@right_answer("predict_tree")
def prediction_row_by_row(tree, X):
    answers = []
    for row in X:
        node = tree
        while "feature" in node:
            node = node["right"] if row[node["feature"]] > node["threshold"] else node["left"]
        answers.append(node["label"])
    return answers


@right_answer("predict_tree")
def prediction_into_floats(tree, X):
    answers = np.full(len(X), float(tree.get("label", 0)))
    if "label" not in tree:
        mask = X[:, tree["feature"]] <= tree["threshold"]
        answers[mask] = prediction_into_floats(tree["left"], X[mask])
        answers[~mask] = prediction_into_floats(tree["right"], X[~mask])
    return answers


@right_answer("best_regression_split")
def regression_split_last_in_a_tie(X, y):
    def reduction(y, left):
        return y.var() - (left.sum() * y[left].var() + (~left).sum() * y[~left].var()) / len(y)

    return last_of_the_best(X, y, reduction)


@right_answer("best_regression_split")
def regression_split_from_means(X, y):
    def reduction(y, side):
        return side.mean() * (1 - side.mean()) * (y[side].mean() - y[~side].mean()) ** 2

    return middle_of_the_best(X, y, reduction)
