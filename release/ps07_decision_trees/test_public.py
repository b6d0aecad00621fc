"""The checks that you can run yourself: type `pytest` in this folder."""

import numpy as np
import pytest

from gradelab.checks import assert_close

pytestmark = pytest.mark.forbid("sklearn", "scipy")

# Leaves room for the small number that some people add inside a logarithm.
ROOM = 2e-4

# At every node of this data's tree, one split is clearly the best.
X = np.array([[7, 2], [2, 1], [4, 9], [7, 6], [2, 6], [1, 2], [4, 2], [1, 9], [4, 1]], dtype=float)
Y = np.array([1, 0, 2, 2, 2, 0, 0, 2, 0])
# Here no first question gains anything.
CORNERS = np.array([[0.0, 2.0], [0.0, 4.0], [1.0, 2.0], [1.0, 4.0]])
CHEQUERED = np.array([0, 1, 1, 0])


def leaf(label):
    return {"label": label}


def question(feature, threshold, left, right):
    return {"feature": feature, "threshold": threshold, "left": left, "right": right}


def assert_one_of(result, splits):
    assert len(result) == 3, "the result should be three numbers."
    assert isinstance(result[0], int), "the feature should be an integer."
    assert any(np.allclose(result, split, atol=ROOM) for split in splits), (
        f"the result should be {' or '.join(map(str, splits))}."
    )


def assert_same_tree(got, expected, where="tree"):
    """Fail at the first node that differs. Keys of your own, such as a count, are ignored."""
    assert isinstance(got, dict), f"`{where}` should be a dictionary."
    if "label" in expected:
        assert "label" in got, f'`{where}` should be a leaf, with the key "label".'
        assert_close(got["label"], expected["label"], f"`{where}` has the wrong label.")
        return
    assert "label" not in got, f'`{where}` should be a question, without the key "label".'
    for key in expected:
        assert key in got, f'`{where}` lacks the key "{key}".'
    assert isinstance(got["feature"], int), f"the feature of `{where}` should be an integer."
    for key in ("feature", "threshold"):
        assert_close(got[key], expected[key], f"`{where}` has the wrong {key}.")
    for side in ("left", "right"):
        assert_same_tree(got[side], expected[side], f'{where}["{side}"]')


@pytest.mark.exercise("entropy")
def test_entropy_of_two_classes(matches_reference):
    """An uneven mix of two classes has less than 1 bit of entropy."""
    matches_reference(np.array([1, 0, 1, 1, 1]), atol=ROOM)


@pytest.mark.exercise("entropy")
def test_entropy_of_several_classes(matches_reference):
    """There may be more than two classes, with gaps in their numbers."""
    matches_reference(np.array([7, 0, 7, 3, 1, 7]), atol=ROOM)


@pytest.mark.exercise("entropy")
def test_entropy_without_a_mix(matches_reference):
    """A pure group has entropy 0, and so has an empty one."""
    matches_reference(np.array([1, 1, 1]), atol=ROOM)
    matches_reference(np.array([], dtype=int), atol=ROOM)


@pytest.mark.exercise("gini_impurity")
def test_gini_of_two_classes(matches_reference):
    """An uneven mix of two classes has an impurity below 0.5."""
    matches_reference(np.array([1, 0, 1, 1, 1]))


@pytest.mark.exercise("gini_impurity")
def test_gini_of_several_classes(matches_reference):
    """There may be more than two classes, with gaps in their numbers."""
    matches_reference(np.array([7, 0, 7, 3, 1, 7]))


@pytest.mark.exercise("information_gain")
def test_gain_of_an_uneven_split(matches_reference):
    """Each child counts in proportion to its size."""
    matches_reference(np.array([0, 1, 2, 1, 1, 0, 1]), np.arange(7) % 4 == 1, atol=ROOM)
    matches_reference(np.array([0, 1, 0, 1, 1, 0, 1]), np.arange(7) < 3, atol=ROOM)


@pytest.mark.exercise("information_gain")
def test_gain_when_nothing_is_split(matches_reference):
    """A question that sends everything one way gains nothing."""
    matches_reference(np.array([0, 1, 1, 2]), np.full(4, True), atol=ROOM)


@pytest.mark.exercise("candidate_thresholds")
def test_thresholds_of_unsorted_values(matches_reference):
    """The thresholds lie midway between values that are neighbours once sorted."""
    matches_reference(np.array([4.0, -1.0, 9.0, 2.0]))


@pytest.mark.exercise("candidate_thresholds")
def test_thresholds_of_repeated_values(matches_reference):
    """A value that is repeated gives no extra threshold."""
    matches_reference(np.array([1.0, 1.0, 2.0, 5.0, 5.0, 5.0]))


@pytest.mark.exercise("best_split")
def test_split_with_a_clear_winner(matches_reference):
    """The best split is found among all features and thresholds."""
    matches_reference(X, Y, atol=ROOM)
    matches_reference(-X[:, ::-1], Y, atol=ROOM)


@pytest.mark.exercise("best_split")
def test_split_when_nothing_gains(student):
    """When all the splits tie with a gain of 0, one of them is still returned."""
    assert_one_of(student(CORNERS, CHEQUERED), [(0, 0.5, 0.0), (1, 3.0, 0.0)])


@pytest.mark.exercise("build_tree")
def test_tree_grown_until_pure(student):
    """With room to grow, the tree splits until its leaves are pure, even after a gain of 0."""
    expected = question(1, 4.0, question(0, 5.5, leaf(0), leaf(1)), leaf(2))
    assert_same_tree(student(X, Y, 5, 2), expected)

    tree = student(CORNERS, CHEQUERED, 5, 2)
    # The two features tie at the root, and either may come first.
    first, second = (0, 0.5), (1, 3.0)
    if tree.get("feature") == 1:
        first, second = second, first
    children = question(*second, leaf(0), leaf(1)), question(*second, leaf(1), leaf(0))
    assert_same_tree(tree, question(*first, *children))


@pytest.mark.exercise("build_tree")
def test_tree_stopped_by_its_limits(student):
    """max_depth and min_samples_split each stop the tree, and not too early."""
    one_question = question(1, 4.0, leaf(0), leaf(2))
    assert_same_tree(student(X, Y, 1, 2), one_question)
    assert_same_tree(student(X, Y, 5, 9), one_question)


@pytest.mark.exercise("build_tree")
def test_tree_with_identical_examples(student):
    """Examples that no question can separate share a leaf, with their most common label."""
    twins = np.array([[1.0, 5.0], [1.0, 5.0], [1.0, 5.0], [3.0, 5.0]])
    assert_same_tree(student(twins, np.array([0, 4, 4, 1]), 5, 2), question(0, 2, leaf(4), leaf(1)))


@pytest.mark.exercise("predict_tree")
def test_prediction_down_a_tree(matches_reference):
    """Every example follows its own path, and the labels come back in the order of the rows."""
    matches_reference(question(1, 4.0, question(0, 5.5, leaf(0), leaf(1)), leaf(2)), X)


@pytest.mark.exercise("predict_tree")
def test_prediction_on_the_threshold(matches_reference):
    """An example that is exactly on the threshold goes left."""
    matches_reference(question(0, 2.5, leaf(3), leaf(1)), np.array([[2.0], [2.5], [3.0]]))


@pytest.mark.exercise("best_regression_split")
def test_regression_split_with_a_clear_winner(matches_reference):
    """The split that removes the most variance is found, and its reduction is right."""
    matches_reference(X, np.array([9.5, 1.0, 4.0, 12.0, 2.5, 0.5, 3.0, 2.0, 1.5]))


@pytest.mark.exercise("best_regression_split")
def test_regression_split_in_a_tie(student):
    """Of two splits that are equally good, either is returned."""
    result = student(np.array([[1.0], [2.0], [4.0]]), np.array([0.0, 3.0, 0.0]))
    assert_one_of(result, [(0, 1.5, 0.5), (0, 3.0, 0.5)])
