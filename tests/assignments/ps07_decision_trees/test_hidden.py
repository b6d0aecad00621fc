"""The checks that run only in grading.

Splits tie often, and rounding decides which of them comes out on top. So a split or a tree is never
compared with the reference's: each split need only be as good as the best.
"""

import math
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

from gradelab.checks import assert_close

from .test_public import CHEQUERED, CORNERS, ROOM, leaf, question

SEED = 0x8B142CEAEDF05DD189A2801FBA876C61


def bits(labels):
    return -sum(k / len(labels) * math.log2(k / len(labels)) for k in Counter(labels).values())


def variance(targets):
    mean = sum(targets) / len(targets)
    return sum((target - mean) ** 2 for target in targets) / len(targets)


def all_splits(X, y, impurity):
    """Yield (feature, threshold, the impurity that it removes) for every candidate."""
    whole = impurity(y.tolist())
    for feature, values in enumerate(X.T):
        for low, high in pairwise(sorted(set(values.tolist()))):
            sides = y[values <= low].tolist(), y[values > low].tolist()
            remaining = sum(len(side) * impurity(side) for side in sides) / len(y)
            yield feature, (low + high) / 2, whole - remaining


def assert_among_the_best(feature, threshold, X, y, impurity):
    """Return what the split is worth."""
    assert isinstance(feature, int), "the feature should be an integer."
    splits = list(all_splits(X, y, impurity))
    own = [worth for j, cut, worth in splits if j == feature and abs(cut - threshold) < 1e-5]
    assert own, "the threshold is not one of that feature's candidates."
    assert own[0] >= max(worth for *_, worth in splits) - ROOM, "another split is better."
    return own[0]


def assert_best_split(student, X, y, impurity):
    feature, threshold, claimed = student(X, y)
    worth = assert_among_the_best(feature, threshold, X, y, impurity)
    assert_close(claimed, worth, "the third number is not what that split is worth.", atol=ROOM)


def assert_right_tree(node, X, y, max_depth, min_samples_split):
    votes = Counter(y.tolist())
    if len(votes) == 1 or max_depth == 0 or len(y) < min_samples_split or (X[0] == X).all():
        assert "label" in node, "a node is split although a stopping rule applies."
        assert votes[node["label"]] == max(votes.values()), "a leaf's label is not the commonest."
        return
    assert "label" not in node, "a node is a leaf although no stopping rule applies."
    assert_among_the_best(node["feature"], node["threshold"], X, y, bits)
    goes_left = X[:, node["feature"]] <= node["threshold"]
    for side, rows in (("left", goes_left), ("right", ~goes_left)):
        assert_right_tree(node[side], X[rows], y[rows], max_depth - 1, min_samples_split)


def assert_grows(student, *arguments):
    assert_right_tree(student(*arguments), *arguments)


def labels(rng, sizes):
    """Return sizes[k] labels of each class, mixed up. The classes' numbers have gaps."""
    return rng.permutation(np.repeat(np.cumsum(rng.integers(2, 5, len(sizes))), sizes))


def features(rng, examples, count, levels=4):
    """Return columns that each repeat a few unevenly spaced values, of both signs."""
    steps = np.cumsum(rng.integers(1, 9, (count, levels)), axis=1) / 4 - 2
    return np.column_stack([rng.permutation(np.resize(values, examples)) for values in steps])


def planted(rng, examples, count, feature):
    """Return X, and labels that depend mostly on one feature."""
    X = features(rng, examples, count)
    y = 3 * (X[:, feature] > np.median(X[:, feature]))
    y[rng.choice(examples, 2, replace=False)] = 1
    return X, y


@pytest.mark.exercise("entropy", weight=2)
@pytest.mark.parametrize("sizes", [[9, 2], [4, 1, 6, 2, 3]], ids=["two", "five"])
def test_entropy_of_any_mix(matches_reference, rng, sizes):
    """The entropy is right for any number of classes, however they are numbered."""
    matches_reference(labels(rng, sizes + rng.integers(0, 3, len(sizes))), atol=ROOM)


@pytest.mark.exercise("entropy")
def test_entropy_of_the_smallest_groups(matches_reference):
    """No labels, or one, have entropy 0. Two that differ have 1 bit."""
    for size in (0, 1, 2):
        matches_reference(np.arange(size), atol=ROOM)


@pytest.mark.exercise("gini_impurity", weight=2)
@pytest.mark.parametrize("sizes", [[9, 2], [4, 1, 6, 2, 3]], ids=["two", "five"])
def test_gini_of_any_mix(matches_reference, rng, sizes):
    """The impurity is right for any number of classes, however they are numbered."""
    matches_reference(labels(rng, sizes + rng.integers(0, 3, len(sizes))))


@pytest.mark.exercise("gini_impurity")
def test_gini_of_the_smallest_groups(matches_reference, rng):
    """A pure group has impurity 0, and two labels that differ have 0.5."""
    for sizes in ([1], [4], [1, 1]):
        matches_reference(labels(rng, sizes))


@pytest.mark.exercise("information_gain", weight=2)
@pytest.mark.parametrize(("sizes", "left"), [([8, 5], 4), ([3, 6, 2, 4], 11)], ids=["two", "four"])
def test_gain_of_any_split(matches_reference, rng, sizes, left):
    """The gain is right for any number of classes, whichever child is larger."""
    for _ in range(2):
        matches_reference(labels(rng, sizes), rng.permutation(sum(sizes)) < left, atol=ROOM)


@pytest.mark.exercise("information_gain")
def test_gain_at_the_extremes(matches_reference, rng):
    """A perfect split gains all the entropy, and one with an empty side gains nothing."""
    y = labels(rng, [3, 7])
    for goes_left in (y == y[0], y < 0, y >= 0):
        matches_reference(y, goes_left, atol=ROOM)


@pytest.mark.exercise("candidate_thresholds", weight=2)
def test_thresholds_of_any_values(matches_reference, rng):
    """The thresholds are in rising order, whatever the order of the values."""
    matches_reference(rng.normal(size=8))


@pytest.mark.exercise("candidate_thresholds", weight=2)
def test_thresholds_with_repeats(matches_reference, rng):
    """There is one threshold for each gap between distinct values."""
    matches_reference(features(rng, 11, 1)[:, 0])


@pytest.mark.exercise("candidate_thresholds")
def test_thresholds_of_few_values(matches_reference, rng):
    """Two distinct values give one threshold, and a single value gives none."""
    for values in ([3.0, 0.0], [2.0, 2.0, 2.0], [1.0]):
        matches_reference(rng.normal() + np.array(values))


@pytest.mark.exercise("best_split", weight=2)
def test_split_on_any_shape(student, rng):
    """The best split is found in the first feature or the last, in tall data or wide."""
    assert_best_split(student, *planted(rng, 16, 3, feature=0), bits)
    assert_best_split(student, *planted(rng, 14, 2, feature=1), bits)
    assert_best_split(student, features(rng, 5, 7, levels=3), labels(rng, [2, 2, 1]), bits)


@pytest.mark.exercise("best_split")
def test_split_at_either_end(student, rng):
    """The best threshold may be a feature's lowest, its highest or its only one."""
    X = features(rng, 5, 1, levels=5)
    for end in (X.min(), X.max()):
        assert_best_split(student, X, (X[:, 0] == end).astype(int), bits)
    assert_best_split(student, X[:2], np.array([2, 0]), bits)


@pytest.mark.exercise("best_split")
def test_split_among_equals(student, rng):
    """Any of the best splits is accepted, but a constant feature offers none."""
    X, y = planted(rng, 10, 1, feature=0)
    assert_best_split(student, np.hstack([np.ones_like(X), X, -X]), y, bits)
    assert_best_split(student, np.column_stack([np.ones(4), CORNERS + X[0]]), CHEQUERED, bits)


@pytest.mark.exercise("build_tree", weight=2)
def test_tree_grown_fully(student, rng):
    """Every node takes a best split, until its labels are all the same."""
    assert_grows(student, features(rng, 12, 3), labels(rng, [5, 4, 3]), 12, 2)
    assert_grows(student, *planted(rng, 10, 2, feature=1), 12, 2)


def staircase(rng):
    """Return data whose tree splits 8 examples into 4 + 4, and each of those into 2 + 2."""
    X = features(rng, 8, 1, levels=8)
    return X, X[:, 0].argsort().argsort() // 2


@pytest.mark.exercise("build_tree", weight=2)
def test_tree_of_limited_depth(student, rng):
    """No path asks more than max_depth questions, and a leaf takes its most common label."""
    assert_grows(student, features(rng, 6, 2), np.array([0, 5, 2, 2, 2, 7]), 0, 2)
    assert_grows(student, *staircase(rng), 1, 2)
    assert_grows(student, features(rng, 14, 2), labels(rng, [3, 3, 3, 3, 2]), 2, 2)


@pytest.mark.exercise("build_tree", weight=2)
def test_tree_with_a_minimum_size(student, rng):
    """At every depth, a node with min_samples_split examples is split, and a smaller one is not."""
    for min_samples_split in (4, 5):
        assert_grows(student, *staircase(rng), 6, min_samples_split)


@pytest.mark.exercise("build_tree")
def test_tree_on_awkward_data(student, rng):
    """Identical rows and a single example make leaves. A gain of 0 does not."""
    X = np.column_stack([np.full(4, 9.0), CORNERS + rng.integers(1, 5)])
    assert_grows(student, X, CHEQUERED, 4, 2)
    assert_grows(student, X[[0, 0, 0, 3, 3]], np.array([1, 2, 2, 0, 1]), 4, 2)
    assert_grows(student, X[:1], np.array([3]), 4, 2)


def three_levels(rng):
    """Return a lopsided tree on four features. Its thresholds are -0.5, 0 and 0.5."""
    a, b, c = rng.permutation(4)[:3].tolist()
    leaves = [leaf(label) for label in rng.permutation(9)[:5].tolist()]
    deepest = question(c, -0.5, *leaves[:2])
    return question(a, 0.0, question(b, 0.5, deepest, leaves[2]), question(c, 0.5, *leaves[3:]))


@pytest.mark.exercise("predict_tree", weight=2)
def test_prediction_at_any_depth(matches_reference, rng):
    """Every example reaches its own leaf, however deep that is."""
    matches_reference(three_levels(rng), rng.normal(size=(25, 4)))
    matches_reference(three_levels(rng), rng.normal(size=(1, 4)))


@pytest.mark.exercise("predict_tree")
def test_prediction_on_thresholds(matches_reference, rng):
    """An example that is exactly on a threshold goes left."""
    matches_reference(three_levels(rng), rng.choice([-0.5, 0, 0.5], (30, 4)))


@pytest.mark.exercise("predict_tree")
def test_prediction_of_a_single_leaf(matches_reference, rng):
    """A tree that is only a leaf gives its label to every example."""
    for label in (0, 4):
        matches_reference(leaf(label), rng.normal(size=(3, 2)))


@pytest.mark.exercise("best_regression_split", weight=2)
def test_regression_split_on_any_shape(student, rng):
    """The best split is found in the first feature or the last, in tall data or wide."""
    for examples, count, feature in ((15, 3, 0), (13, 2, 1), (5, 7, 6)):
        X, y = planted(rng, examples, count, feature)
        assert_best_split(student, X, 2 * y + rng.normal(5, 1, examples), variance)


@pytest.mark.exercise("best_regression_split")
def test_regression_split_at_either_end(student, rng):
    """The best threshold may be a feature's lowest, its highest or its only one."""
    X = features(rng, 6, 1, levels=6)
    for end in (X.min(), X.max()):
        assert_best_split(student, X, 9 * (X[:, 0] == end) + rng.normal(size=6), variance)
    assert_best_split(student, X[:2], np.array([2.5, -1.0]), variance)


@pytest.mark.exercise("best_regression_split")
def test_regression_split_among_equals(student, rng):
    """Any of the best splits is accepted, even at a reduction of 0, but no constant feature."""
    X = features(rng, 9, 1)
    assert_best_split(student, np.hstack([np.ones_like(X), X, -X]), rng.normal(size=9), variance)
    X = np.column_stack([np.ones(4), CORNERS + X[0]])
    assert_best_split(student, X, 2.5 * CHEQUERED, variance)
