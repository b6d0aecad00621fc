"""The checks that you can run yourself: type `pytest` in this folder."""

import numpy as np
import pytest

pytestmark = pytest.mark.forbid("sklearn", "scipy", except_in=["fit_logistic_with_sklearn"])

# Leaves room for the small number that some people add inside a logarithm.
LOG_ROOM = 5e-4
# Solvers stop near the best weights, each at a slightly different place.
SOLVER_ROOM = 2e-2


def model_and_data(rng, examples, features):
    """Return X, w and b. No weight is near 0, and the scores Xw + b spread over -3 to 3."""
    w = rng.uniform(0.5, 1.5, features) * rng.choice([-1, 1], features)
    b = round(rng.uniform(0.6, 0.9), 2)
    scores = rng.permutation(np.linspace(-2.5, 2.8, examples)) + rng.uniform(-0.1, 0.1, examples)
    X = rng.uniform(-1, 1, (examples, features))
    return X + np.outer(scores - b - X @ w, w) / (w @ w), w, b


def binary_problem(rng, examples, features):
    X, w, b = model_and_data(rng, examples, features)
    return X, rng.permutation(np.arange(examples) % 2), w, b


def overlapping_classes(rng, examples, features):
    """Return X and y, with one example in three in class 1, and features that are not scaled."""
    y = (np.arange(examples) % 3 == 0).astype(int)
    return rng.uniform(-2, 2, (examples, features)) + 2 * y[:, None], y


@pytest.mark.exercise("sigmoid")
def test_sigmoid_of_a_number(matches_reference):
    """The sigmoid of a single number is a single number."""
    matches_reference(2.0)
    matches_reference(0)


@pytest.mark.exercise("sigmoid")
def test_sigmoid_of_a_vector(matches_reference):
    """Every element of a vector goes through the sigmoid."""
    matches_reference(np.array([-3.0, -0.5, 0.0, 1.0, 4.0]))


@pytest.mark.exercise("sigmoid")
def test_sigmoid_of_a_matrix(matches_reference, rng):
    """A matrix keeps its shape."""
    matches_reference(rng.uniform(-3, 3, (2, 3)))


@pytest.mark.exercise("predict_proba")
def test_probabilities_without_a_bias(matches_reference, rng):
    """With b = 0, each example's probability is the sigmoid of w · x."""
    X, w, _ = model_and_data(rng, examples=5, features=3)
    matches_reference(X, w, 0.0)


@pytest.mark.exercise("predict_proba")
def test_probabilities_with_a_bias(matches_reference, rng):
    """The bias is a part of the score."""
    matches_reference(*model_and_data(rng, examples=4, features=2))


@pytest.mark.exercise("predict_label")
def test_labels_at_the_usual_threshold(matches_reference):
    """With no threshold given, an example gets the more probable label."""
    X = np.array([[3.0, 1.0], [0.0, 2.0], [1.5, 0.8], [1.0, 0.5], [4.0, 2.0], [0.0, 0.0]])
    matches_reference(X, np.array([2.0, -1.0]), -2.0)


@pytest.mark.exercise("predict_label")
def test_labels_at_another_threshold(matches_reference):
    """A higher threshold asks for more evidence before it says 1."""
    X = np.array([[2.5], [-1.0], [0.5], [4.0], [1.5], [2.1]])
    matches_reference(X, np.array([1.0]), -1.0, 0.8)


@pytest.mark.exercise("predict_label")
def test_a_label_at_the_threshold(matches_reference):
    """A probability exactly at the threshold gives 1."""
    matches_reference(np.array([[1.0, 1.0], [1.0, 3.0], [3.0, 1.0]]), np.array([2.0, -1.0]), -1.0)


@pytest.mark.exercise("logistic_loss")
def test_losses_in_class_one(matches_reference):
    """Where y is 1, the loss falls as f rises."""
    matches_reference(np.array([0.1, 0.5, 0.8]), np.array([1, 1, 1]), atol=LOG_ROOM)


@pytest.mark.exercise("logistic_loss")
def test_losses_in_both_classes(matches_reference):
    """Each example's own label decides which logarithm counts."""
    matches_reference(np.array([0.9, 0.9, 0.3, 0.2]), np.array([1, 0, 0, 1]), atol=LOG_ROOM)


@pytest.mark.exercise("compute_cost_logistic")
def test_cost_of_a_model_that_knows_nothing(matches_reference, rng):
    """With w and b all 0, every probability is 0.5, and the cost is log 2."""
    X, y, w, _ = binary_problem(rng, examples=5, features=2)
    matches_reference(X, y, np.zeros_like(w), 0.0, atol=LOG_ROOM)


@pytest.mark.exercise("compute_cost_logistic")
def test_cost_of_a_typical_model(matches_reference):
    """The cost is the mean of the examples' losses."""
    X = np.array([[0.5, 1.5], [1.0, 0.5], [-1.0, 1.0], [2.0, 0.5], [0.0, -1.0]])
    matches_reference(X, np.array([0, 1, 0, 1, 0]), np.array([1.0, -1.5]), 0.7, atol=LOG_ROOM)


@pytest.mark.exercise("compute_gradient_logistic")
def test_gradient_at_the_start(matches_reference, rng):
    """The gradient is right where descent starts, with w and b all 0."""
    X, y, w, _ = binary_problem(rng, examples=5, features=2)
    matches_reference(X, y, np.zeros_like(w), 0.0)


@pytest.mark.exercise("compute_gradient_logistic")
def test_gradient_of_a_typical_model(matches_reference, rng):
    """The gradient is right when neither w nor b is 0."""
    matches_reference(*binary_problem(rng, examples=5, features=3))


@pytest.mark.exercise("decision_boundary")
def test_boundary_at_the_usual_threshold(matches_reference):
    """With no threshold given, the boundary is where the score is 0."""
    matches_reference(np.array([-1.0, 0.0, 2.0]), np.array([3.0, 2.0]), -5.0, atol=LOG_ROOM)


@pytest.mark.exercise("decision_boundary")
def test_boundary_at_another_threshold(matches_reference):
    """Another threshold moves the line, and does not turn it."""
    matches_reference(np.array([-1.0, 0.0, 2.0]), np.array([3.0, 2.0]), -5.0, 0.9, atol=LOG_ROOM)


@pytest.mark.exercise("accuracy")
def test_accuracy_with_both_kinds_of_error(matches_reference):
    """A 0 called 1 and a 1 called 0 are both wrong, and do not cancel."""
    matches_reference(np.array([1, 0, 1, 1, 0, 0, 0, 0]), np.array([1, 1, 0, 0, 0, 0, 0, 0]))


@pytest.mark.exercise("accuracy")
def test_accuracy_of_perfect_predictions(matches_reference):
    """Perfect predictions have an accuracy of 1."""
    matches_reference(np.array([0, 1, 1]), np.array([0, 1, 1]))


@pytest.mark.exercise("fit_logistic_with_sklearn")
def test_fit_with_the_default_penalty(matches_reference, rng):
    """The weights come as a vector, and the bias as a single number."""
    matches_reference(*overlapping_classes(rng, examples=24, features=2), 1.0, atol=SOLVER_ROOM)


@pytest.mark.exercise("fit_logistic_with_sklearn")
def test_fit_with_a_strong_penalty(matches_reference, rng):
    """A small C gives small weights."""
    matches_reference(*overlapping_classes(rng, examples=24, features=2), 0.05, atol=SOLVER_ROOM)
