"""Known mistakes: each tests the checks, and gives its hint to students who make it."""

import numpy as np

from gradelab.checks import mistake
from solutions.ps07_decision_trees import (
    best_split,
    candidate_thresholds,
    entropy,
    gini_impurity,
    information_gain,
)

TWO_CLASSES = """Your result matches a formula for the labels 0 and 1 alone. There may be any number
    of classes, with any numbers as their names."""
UNWEIGHTED = """Your result gives both children the same weight. A child with few examples should
    count for less: see "What is a question worth?"."""
FIRST_FEATURE = """You try only the first feature. Is `return` indented inside the loop over the
    features?"""
NOT_A_MIDPOINT = """Your threshold is one of the feature's own values. The candidates lie midway
    between them: see "The best question"."""
WORST_SPLIT = """You return the split that removes the least impurity. The impurity that remains
    should be low, so what is removed should be high."""


def shares_of(y):
    return np.unique(y, return_counts=True)[1] / len(y)


@mistake("entropy", "Your result matches the natural logarithm. Bits need the one to base 2.")
def natural_logarithm(y):
    return -np.sum(shares_of(y) * np.log(shares_of(y)))


@mistake(
    "entropy",
    "Your entropy is negative. The logarithm of a share is 0 or less: what does the formula do "
    "about that?",
)
def minus_forgotten(y):
    return np.sum(shares_of(y) * np.log2(shares_of(y)))


@mistake(
    "entropy",
    "A class that does not occur gives you 0 * log2(0), which is NaN. Leave such classes out.",
)
def log_of_zero(y):
    shares = np.bincount(y) / len(y)
    return -np.sum(shares * np.log2(shares))


@mistake(
    "entropy",
    "You add up the classes' surprises. Entropy is their average: each is weighted by its share.",
)
def surprises_not_weighted(y):
    return -np.sum(np.log2(shares_of(y)))


@mistake("entropy", TWO_CLASSES, name="two_classes_only")
def binary_entropy(y):
    p = np.mean(y == 1) if len(y) else 0
    return 0 if p in (0, 1) else -p * np.log2(p) - (1 - p) * np.log2(1 - p)


@mistake(
    "entropy",
    """Your result matches one that counts a class once for each of its examples. How many terms
    should the sum have?""",
    name="a_term_for_each_example",
)
def entropy_over_examples(y):
    shares = np.array([np.mean(y == label) for label in y])
    return -np.sum(shares * np.log2(shares))


@mistake(
    "gini_impurity",
    "You return the chance that two picks agree. The impurity is the chance that they differ.",
)
def purity(y):
    return np.sum(shares_of(y) ** 2)


@mistake("gini_impurity", "You square the classes' counts. Turn them into shares first.")
def counts_squared(y):
    return 1 - np.sum(np.bincount(y) ** 2)


@mistake("gini_impurity", TWO_CLASSES, name="two_classes_only")
def binary_gini(y):
    return 1 - np.mean(y == 0) ** 2 - np.mean(y == 1) ** 2


@mistake(
    "gini_impurity",
    """Your result matches one that counts a class once for each of its examples. How many terms
    should the sum have?""",
)
def a_term_for_each_example(y):
    return 1 - sum(np.mean(y == label) ** 2 for label in y)


def remaining(y, goes_left, impurity):
    return sum(len(side) / len(y) * impurity(side) for side in (y[goes_left], y[~goes_left]))


@mistake("information_gain", UNWEIGHTED, name="children_not_weighted")
def gain_from_a_plain_mean(y, goes_left):
    return entropy(y) - (entropy(y[goes_left]) + entropy(y[~goes_left])) / 2


@mistake(
    "information_gain",
    "You subtract both children's entropies in full. Weight each by its share of the examples.",
)
def children_added(y, goes_left):
    return entropy(y) - entropy(y[goes_left]) - entropy(y[~goes_left])


@mistake(
    "information_gain",
    "You return the entropy that remains after the split. The gain is what the split removes.",
)
def parent_forgotten(y, goes_left):
    return remaining(y, goes_left, entropy)


@mistake(
    "information_gain",
    "You subtract the left child's term, but add the right child's. Check your brackets.",
)
def brackets_missing(y, goes_left):
    share = goes_left.mean()
    return entropy(y) - share * entropy(y[goes_left]) + (1 - share) * entropy(y[~goes_left])


@mistake("information_gain", "Your result matches Gini impurity. Information gain uses entropy.")
def gain_from_gini(y, goes_left):
    return gini_impurity(y) - remaining(y, goes_left, gini_impurity)


@mistake(
    "candidate_thresholds",
    "Your midpoints include those between equal values, where there is no gap to cut.",
)
def repeats_kept(values):
    return (np.sort(values)[1:] + np.sort(values)[:-1]) / 2


@mistake(
    "candidate_thresholds",
    "You pair values that stand next to each other in the array. Neighbours are next in size.",
)
def not_sorted(values):
    distinct = np.array(list(dict.fromkeys(values)))
    return (distinct[1:] + distinct[:-1]) / 2


@mistake(
    "candidate_thresholds",
    "You return half the width of each gap. A threshold is the position of the gap's middle.",
)
def half_gaps(values):
    return np.diff(np.unique(values)) / 2


@mistake(
    "candidate_thresholds",
    """Your thresholds match ones in which only the larger neighbour is halved. Check your
    brackets.""",
)
def only_one_halved(values):
    distinct = np.unique(values)
    return distinct[:-1] + distinct[1:] / 2


def splits_of(X, y, worth, thresholds=candidate_thresholds):
    columns = enumerate(X.T)
    return [
        (j, cut, worth(y, values <= cut)) for j, values in columns for cut in thresholds(values)
    ]


def third(split):
    return split[2]


def own_values(values):
    return np.unique(values)[:-1]


@mistake("best_split", FIRST_FEATURE, name="first_feature_only")
def split_of_first_feature(X, y):
    return max(splits_of(X[:, :1], y, information_gain), key=third, default=(None, None, -1))


@mistake("best_split", NOT_A_MIDPOINT, name="not_a_midpoint")
def split_at_a_value(X, y):
    return max(splits_of(X, y, information_gain, own_values), key=third)


@mistake("best_split", WORST_SPLIT, name="worst_split")
def split_of_lowest_gain(X, y):
    return min(splits_of(X, y, information_gain), key=third)


@mistake(
    "best_split",
    """You find no split when every gain is 0. What does your best gain start at, and can a gain of
    0 beat it?""",
)
def zero_gain_never_chosen(X, y):
    return max([(None, None, 0), *splits_of(X, y, information_gain)], key=third)


@mistake(
    "best_split",
    """Your split is the best one on the last feature. Is the best so far forgotten each time a
    new feature begins?""",
)
def last_feature_only(X, y):
    last = max(j for j in range(X.shape[1]) if np.ptp(X[:, j]))
    values = X[:, last]
    splits = [(last, t, information_gain(y, values <= t)) for t in candidate_thresholds(values)]
    return max(splits, key=lambda split: split[2])


def must_stop(X, y, max_depth, min_samples_split):
    return len(set(y)) == 1 or max_depth == 0 or len(y) < min_samples_split or (X[0] == X).all()


def majority(y):
    return {"label": np.bincount(y).argmax()}


def branch(grow, X, y, *limits):
    feature, threshold, _ = best_split(X, y)
    goes_left = X[:, feature] <= threshold
    left, right = (grow(X[rows], y[rows], *limits) for rows in (goes_left, ~goes_left))
    return {"feature": feature, "threshold": threshold, "left": left, "right": right}


@mistake(
    "build_tree",
    "Your tree grows past max_depth. How many questions does a child have left to spend?",
)
def depth_never_reduced(X, y, max_depth, min_samples_split=2):
    if must_stop(X, y, max_depth, min_samples_split):
        return majority(y)
    return branch(depth_never_reduced, X, y, max_depth, min_samples_split)


@mistake(
    "build_tree",
    "Your tree stops one level early. With max_depth = 1, it may still ask one question.",
)
def one_level_short(X, y, max_depth, min_samples_split=2):
    if max_depth == 1 or must_stop(X, y, max_depth, min_samples_split):
        return majority(y)
    return branch(one_level_short, X, y, max_depth - 1, min_samples_split)


@mistake(
    "build_tree",
    """Only your root obeys min_samples_split. Do the recursive calls pass it on, or fall back on
    its default?""",
)
def minimum_not_passed_on(X, y, max_depth, min_samples_split=2):
    if must_stop(X, y, max_depth, min_samples_split):
        return majority(y)
    return branch(minimum_not_passed_on, X, y, max_depth - 1)


@mistake(
    "build_tree",
    'You stop at exactly min_samples_split examples. The rule says "fewer than".',
)
def minimum_off_by_one(X, y, max_depth, min_samples_split=2):
    if must_stop(X, y, max_depth, min_samples_split + 1):
        return majority(y)
    return branch(minimum_off_by_one, X, y, max_depth - 1, min_samples_split)


@mistake(
    "build_tree",
    """You stop when the best gain is 0. A question that gains nothing can prepare for one that
    does: see "Growing a tree".""",
)
def stops_at_zero_gain(X, y, max_depth, min_samples_split=2):
    if must_stop(X, y, max_depth, min_samples_split) or best_split(X, y)[2] <= 0:
        return majority(y)
    return branch(stops_at_zero_gain, X, y, max_depth - 1, min_samples_split)


@mistake(
    "build_tree",
    "Your leaves take their first example's label. A leaf that is not pure needs a vote.",
)
def first_label(X, y, max_depth, min_samples_split=2):
    if must_stop(X, y, max_depth, min_samples_split):
        return {"label": y[0]}
    return branch(first_label, X, y, max_depth - 1, min_samples_split)


@mistake(
    "build_tree",
    """Your leaves hold the position of the largest count. Labels may have gaps, so look up which
    label stands at that position.""",
)
def position_for_label(X, y, max_depth, min_samples_split=2):
    if must_stop(X, y, max_depth, min_samples_split):
        return {"label": shares_of(y).argmax()}
    return branch(position_for_label, X, y, max_depth - 1, min_samples_split)


@mistake(
    "build_tree",
    "You go on splitting nodes whose labels are all the same. See the first stopping rule.",
)
def pure_nodes_split(X, y, max_depth, min_samples_split=2):
    if max_depth == 0 or len(y) < min_samples_split or (X[0] == X).all():
        return majority(y)
    return branch(pure_nodes_split, X, y, max_depth - 1, min_samples_split)


@mistake(
    "build_tree",
    """You look for a split among examples whose rows are all the same, and there is none. See the
    last stopping rule.""",
)
def identical_rows_split(X, y, max_depth, min_samples_split=2):
    if len(set(y)) == 1 or max_depth == 0 or len(y) < min_samples_split:
        return majority(y)
    return branch(identical_rows_split, X, y, max_depth - 1, min_samples_split)


def follow(node, row, goes_left):
    while "label" not in node:
        node = node["left" if goes_left(row[node["feature"]], node["threshold"]) else "right"]
    return node["label"]


@mistake("predict_tree", "An example exactly on the threshold goes right in your code. Should it?")
def threshold_goes_right(tree, X):
    return np.array([follow(tree, row, np.less) for row in X])


@mistake("predict_tree", "Your examples take the wrong branch. Small values go left.")
def sides_swapped(tree, X):
    return np.array([follow(tree, row, np.greater) for row in X])


@mistake(
    "predict_tree",
    "Every example gets the first one's label. Does each of them start again from the root?",
)
def never_back_to_the_root(tree, X):
    return np.full(len(X), follow(tree, X[0], np.less_equal))


@mistake(
    "predict_tree",
    """Your labels are grouped by leaf, with the left child's first. Each must go back to the
    position of its own row.""",
)
def order_lost(tree, X):
    if "label" in tree:
        return np.full(len(X), tree["label"])
    left = X[:, tree["feature"]] <= tree["threshold"]
    return np.concatenate([order_lost(tree["left"], X[left]), order_lost(tree["right"], X[~left])])


def reduction(y, goes_left):
    return np.var(y) - remaining(y, goes_left, np.var)


@mistake("best_regression_split", UNWEIGHTED, name="children_not_weighted")
def reduction_from_a_plain_mean(X, y):
    splits = splits_of(X, y, lambda y, left: y.var() - (y[left].var() + y[~left].var()) / 2)
    return max(splits, key=third)


@mistake(
    "best_regression_split",
    """Your reduction is m times too large: it matches sums of squared errors. A variance is their
    mean.""",
)
def sums_of_squares(X, y):
    return max(splits_of(X, y, lambda y, left: len(y) * reduction(y, left)), key=third)


@mistake(
    "best_regression_split",
    "Your result matches standard deviations. The impurity here is their square, the variance.",
)
def standard_deviations(X, y):
    return max(splits_of(X, y, lambda y, left: y.std() - remaining(y, left, np.std)), key=third)


@mistake(
    "best_regression_split",
    """Your result matches information gain, which takes every distinct target for a class of its
    own. See "Regression trees" for the impurity of numbers.""",
)
def entropy_of_targets(X, y):
    return best_split(X, y)


@mistake(
    "best_regression_split",
    "Your third number is the variance that remains. Return how much the split removes.",
)
def remaining_variance(X, y):
    return min(splits_of(X, y, lambda y, left: remaining(y, left, np.var)), key=third)


@mistake("best_regression_split", NOT_A_MIDPOINT, name="not_a_midpoint")
def regression_split_at_a_value(X, y):
    return max(splits_of(X, y, reduction, own_values), key=third)
