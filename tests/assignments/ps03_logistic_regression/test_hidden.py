"""The checks that run only in grading."""

import numpy as np
import pytest

from .test_public import LOG_ROOM, SOLVER_ROOM, binary_problem, model_and_data, overlapping_classes

SEED = 0x362AB281D24B75AF2491A32F432A594B

# More examples than features and fewer: a loop over the wrong one passes when they are equal.
shapes = pytest.mark.parametrize(("examples", "features"), [(11, 4), (3, 7)], ids=["tall", "wide"])
smallest = pytest.mark.parametrize(("examples", "features"), [(1, 3), (6, 1)])


@pytest.mark.exercise("sigmoid")
def test_sigmoid_of_any_number(matches_reference, rng):
    """The sigmoid is right for single numbers on both sides of 0."""
    matches_reference(rng.uniform(-4, -1))
    matches_reference(rng.uniform(1, 4))


@pytest.mark.exercise("sigmoid", weight=2)
def test_sigmoid_of_any_shape(matches_reference, rng):
    """An array keeps its shape, however many dimensions it has."""
    for shape in ((7,), (4, 1), (2, 3, 2), (1,)):
        matches_reference(rng.uniform(-5, 5, shape))


@pytest.mark.exercise("sigmoid")
def test_sigmoid_of_integers(matches_reference, rng):
    """An array of integers gives probabilities too, even far from 0."""
    matches_reference(np.array([-30, *rng.integers(-5, 6, 4), 30]))


@pytest.mark.exercise("predict_proba", weight=2)
@shapes
def test_probabilities_on_any_shape(matches_reference, rng, examples, features):
    """The probabilities are right whether there are more examples or more features."""
    matches_reference(*model_and_data(rng, examples, features))


@pytest.mark.exercise("predict_proba")
@smallest
def test_probabilities_on_the_smallest_data(matches_reference, rng, examples, features):
    """The result is a vector for one example too, and for one feature."""
    matches_reference(*model_and_data(rng, examples, features))


@pytest.mark.exercise("predict_label", weight=2)
@pytest.mark.parametrize("threshold", [0.2, 0.75])
def test_labels_at_any_threshold(matches_reference, rng, threshold):
    """The threshold is compared with each example's probability."""
    matches_reference(*model_and_data(rng, examples=25, features=3), threshold)


@pytest.mark.exercise("predict_label")
def test_labels_on_any_shape(matches_reference, rng):
    """The labels are right for more features than examples, and for one example."""
    matches_reference(*model_and_data(rng, examples=4, features=7), 0.5)
    matches_reference(*model_and_data(rng, examples=1, features=3), 0.5)


@pytest.mark.exercise("predict_label")
def test_labels_on_the_boundary(matches_reference, rng):
    """An example exactly on the boundary gets 1."""
    # Whole numbers make the score exactly 0, in whatever order it is added up.
    w, point = rng.integers(1, 4, (2, 3)).astype(float)
    X = point + rng.permutation([-2, -1, 0, 1])[:, None]
    matches_reference(X, w, -float(w @ point), 0.5)


@pytest.mark.exercise("logistic_loss", weight=2)
def test_losses_of_any_examples(matches_reference, rng):
    """The losses are right for good predictions and for bad ones, in both classes."""
    matches_reference(rng.uniform(0.05, 0.95, 9), rng.permutation(9) % 2, atol=LOG_ROOM)


@pytest.mark.exercise("logistic_loss")
@pytest.mark.parametrize(("examples", "label"), [(1, 1), (4, 0)])
def test_losses_in_one_class(matches_reference, rng, examples, label):
    """The result is a vector for one example too, and when all labels are the same."""
    matches_reference(rng.uniform(0.05, 0.4, examples), np.full(examples, label), atol=LOG_ROOM)


@pytest.mark.exercise("compute_cost_logistic", weight=2)
@shapes
def test_cost_on_any_shape(matches_reference, rng, examples, features):
    """The cost is right whether there are more examples or more features."""
    matches_reference(*binary_problem(rng, examples, features), atol=LOG_ROOM)


@pytest.mark.exercise("compute_cost_logistic")
@smallest
def test_cost_on_the_smallest_data(matches_reference, rng, examples, features):
    """The cost is right for one example, and for one feature, when all labels are the same."""
    X, y, w, b = binary_problem(rng, examples, features)
    matches_reference(X, np.full_like(y, examples % 2), w, b, atol=LOG_ROOM)


@pytest.mark.exercise("compute_gradient_logistic", weight=2)
@shapes
def test_gradient_on_any_shape(matches_reference, rng, examples, features):
    """The gradient is right whether there are more examples or more features."""
    matches_reference(*binary_problem(rng, examples, features))


@pytest.mark.exercise("compute_gradient_logistic")
@smallest
def test_gradient_on_the_smallest_data(matches_reference, rng, examples, features):
    """The gradient is right for one example, and for one feature, when all labels are the same."""
    X, y, w, b = binary_problem(rng, examples, features)
    matches_reference(X, np.full_like(y, examples % 2), w, b)


@pytest.mark.exercise("decision_boundary", weight=2)
@pytest.mark.parametrize(("threshold", "sign"), [(0.5, 1), (0.15, -1)])
def test_boundary_of_any_model(matches_reference, rng, threshold, sign):
    """The boundary is right for any threshold, whether the line rises or falls."""
    w = np.array([rng.uniform(0.4, 0.9), sign * rng.uniform(1.5, 3)])
    matches_reference(rng.uniform(-3, 3, 5), w, rng.uniform(1, 2), threshold, atol=LOG_ROOM)


@pytest.mark.exercise("decision_boundary")
def test_level_boundary(matches_reference, rng):
    """The boundary is level when w[0] is 0, and the result is a vector for one point too."""
    w, b = np.array([0, rng.uniform(1.5, 3)]), rng.uniform(-2, -1)
    for points in (3, 1):
        matches_reference(rng.uniform(-3, 3, points), w, b, 0.7, atol=LOG_ROOM)


@pytest.mark.exercise("accuracy", weight=2)
@pytest.mark.parametrize("examples", [13, 31])
def test_accuracy_of_any_predictions(matches_reference, rng, examples):
    """Right answers in both classes count, and the share is not rounded."""
    y = np.arange(examples) % 2
    wrong = np.arange(examples) < rng.integers(2, examples // 2)
    order = rng.permutation(examples)
    matches_reference(y[order], np.where(wrong, 1 - y, y)[order])


@pytest.mark.exercise("accuracy")
def test_accuracy_at_the_extremes(matches_reference):
    """The accuracy is right when every prediction is wrong, and for one example."""
    matches_reference(np.array([1, 0, 0, 1]), np.array([0, 1, 1, 0]))
    matches_reference(np.array([0]), np.array([0]))


@pytest.mark.exercise("fit_logistic_with_sklearn")
@pytest.mark.parametrize(
    ("examples", "features", "C"),
    [(30, 3, 0.1), (6, 8, 0.03), (30, 1, 2.0)],
    ids=["tall", "wide", "one_feature"],
)
def test_fit_on_any_shape(matches_reference, rng, examples, features, C):
    """The weights and the bias are scikit-learn's for any C, and any number of features."""
    matches_reference(*overlapping_classes(rng, examples, features), C, atol=SOLVER_ROOM)
