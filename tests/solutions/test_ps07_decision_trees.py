import json

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from sklearn.metrics import mutual_info_score
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from solutions import ps07_decision_trees as ps07

STUDENTS = np.array([[1, 8], [1, 6], [3, 8], [3, 6], [5, 4], [5, 8], [7, 6], [7, 8]], dtype=float)
PASSED = np.array([0, 0, 0, 0, 0, 1, 1, 1])


@pytest.fixture
def problem(rng):
    # Eighths repeat, and survive scikit-learn's conversion to single precision.
    X = rng.integers(-16, 16, (120, 3)) / 8
    return X, 2 * np.digitize(X[:, 1] - X[:, 2] + rng.normal(0, 0.7, 120), [-1, 1])


def root_split(model):
    tree = model.tree_
    children = tree.n_node_samples[1:] @ tree.impurity[1:] / tree.n_node_samples[0]
    return tree.feature[0], tree.threshold[0], tree.impurity[0] - children


def test_impurities_and_gain_agree_with_the_libraries(problem):
    X, y = problem
    gini = DecisionTreeClassifier(max_depth=1).fit(X, y).tree_.impurity[0]
    information = mutual_info_score(y, X[:, 1] <= 0.5) / np.log(2)
    assert ps07.entropy(y) == pytest.approx(stats.entropy(np.bincount(y), base=2))
    assert ps07.gini_impurity(y) == pytest.approx(gini)
    assert ps07.information_gain(y, X[:, 1] <= 0.5) == pytest.approx(information)


@pytest.mark.filterwarnings("error")
def test_an_empty_side_is_harmless():
    assert ps07.entropy(PASSED[:0]) == 0
    assert ps07.information_gain(PASSED, PASSED < 2) == pytest.approx(0)


def test_splits_agree_with_scikit_learn(problem, rng):
    X, y = problem
    classifier = DecisionTreeClassifier(criterion="entropy", max_depth=1).fit(X, y)
    assert_allclose(ps07.best_split(X, y), root_split(classifier))
    targets = y + rng.normal(50, 1, len(y))
    regressor = DecisionTreeRegressor(max_depth=1).fit(X, targets)
    assert_allclose(ps07.best_regression_split(X, targets), root_split(regressor))


@pytest.mark.parametrize(("max_depth", "min_samples_split"), [(1, 2), (2, 2), (9, 25)])
def test_trees_agree_with_scikit_learn(problem, rng, max_depth, min_samples_split):
    X, y = problem
    theirs = DecisionTreeClassifier(
        criterion="entropy",
        max_depth=max_depth,
        min_samples_split=min_samples_split,
        random_state=0,
    ).fit(X, y)
    tree = ps07.build_tree(X, y, max_depth, min_samples_split)
    new = rng.integers(-32, 32, (500, 3)) / 16
    assert_array_equal(ps07.predict_tree(tree, new), theirs.predict(new))


def test_a_tree_is_plain_data(problem):
    tree = ps07.build_tree(*problem, 3)
    assert json.loads(json.dumps(tree)) == tree


def test_a_question_that_gains_nothing_can_prepare_for_one_that_does():
    X, y = np.array([[0, 0], [1, 1], [0, 1], [1, 0]]), np.array([0, 0, 1, 1])
    assert ps07.best_split(X, y)[2] == 0
    assert_array_equal(ps07.predict_tree(ps07.build_tree(X, y, 2), X), y)


def test_the_lessons_worked_splits():
    revision, sleep = STUDENTS.T
    assert ps07.entropy(PASSED) == pytest.approx(0.954, abs=5e-4)
    assert ps07.entropy(PASSED[:6]) == pytest.approx(0.650, abs=5e-4)
    assert ps07.gini_impurity(PASSED) == 30 / 64
    assert ps07.candidate_thresholds(sleep).tolist() == [5, 7]
    questions = [revision <= 2, revision <= 4, revision <= 6, sleep <= 5, sleep <= 7]
    gains = [ps07.information_gain(PASSED, question) for question in questions]
    assert_allclose(gains, [0.204, 0.549, 0.467, 0.092, 0.049], atol=5e-4)
    assert_allclose(ps07.best_split(STUDENTS, PASSED), [0, 4, 0.549], atol=5e-4)
    assert_allclose(ps07.best_split(STUDENTS[4:], PASSED[4:]), [1, 5, 0.811], atol=5e-4)
    X, y = np.array([[1.0], [2], [3], [4]]), np.array([1.0, 3, 8, 12])
    assert ps07.best_regression_split(X, y) == (0, 2.5, 16)


def test_the_lessons_worked_tree():
    stump = {"feature": 0, "threshold": 4, "left": {"label": 0}, "right": {"label": 1}}
    tree = stump | {"right": stump | {"feature": 1, "threshold": 5}}
    assert ps07.build_tree(STUDENTS, PASSED, 2) == tree
    assert ps07.build_tree(STUDENTS, PASSED, 1) == stump
    assert ps07.build_tree(STUDENTS, PASSED, 2, 5) == stump
    assert ps07.predict_tree(tree, np.array([[6, 7], [4, 9]])).tolist() == [1, 0]
