"""The checks that run only in grading."""

import numpy as np
import pytest

from .test_public import (
    assert_maximises,
    assert_minimises,
    classifier,
    multipliers,
    problem_with,
    regressor,
    scored_labels,
    scored_targets,
    svr_model,
    two_classes,
    wave,
)

SEED = 0xB934A5FE5F4A1E050E3595D8D045F44A

# More examples than features and fewer: a loop over the wrong one passes when they are equal.
shapes = pytest.mark.parametrize(
    ("examples", "features", "C"), [(11, 4, 3.5), (4, 7, 0.4)], ids=["tall", "wide"]
)
SMALLEST = (1, 3), (7, 1)


@pytest.mark.exercise("geometric_margin")
def test_margin_on_either_side(matches_reference, rng):
    """The nearest example may belong to either class."""
    y = np.resize([1, -1, -1], 9)
    for labels in (y, -y):
        matches_reference(*problem_with(rng, labels, labels * np.sort(rng.uniform(0.3, 4, 9)), 4))


@pytest.mark.exercise("geometric_margin")
def test_margin_with_mistakes(matches_reference, rng):
    """The example that is furthest on the wrong side sets the margin."""
    matches_reference(*classifier(rng, 4, 7))


@pytest.mark.exercise("geometric_margin")
def test_margin_on_the_smallest_data(matches_reference, rng):
    """The margin is right for one example, and for one feature."""
    for shape in SMALLEST:
        matches_reference(*classifier(rng, *shape))


@pytest.mark.exercise("hinge_loss", weight=2)
def test_hinge_of_many_examples(matches_reference, rng):
    """The loss is right on the wrong side, in the street and beyond it."""
    matches_reference(*scored_labels(rng, 15))


@pytest.mark.exercise("hinge_loss")
def test_hinge_on_the_lines(matches_reference):
    """The loss is right on the boundary, and on both edges of the street."""
    matches_reference(np.repeat([1, -1], 3), np.tile([-1.0, 0.0, 1.0], 2))


@pytest.mark.exercise("hinge_loss")
def test_hinge_of_one_example(matches_reference, rng):
    """One example gives an array with one loss."""
    matches_reference(*scored_labels(rng, 1))


@pytest.mark.exercise("svm_objective", weight=2)
@shapes
def test_svm_objective_on_any_shape(matches_reference, rng, examples, features, C):
    """The objective is right whether there are more examples or more features."""
    matches_reference(*classifier(rng, examples, features), C)


@pytest.mark.exercise("svm_objective")
def test_svm_objective_on_the_smallest_data(matches_reference, rng):
    """The objective is right for one example, and for one feature."""
    for shape in SMALLEST:
        matches_reference(*classifier(rng, *shape), 1.5)


@pytest.mark.exercise("svm_subgradient", weight=2)
@shapes
def test_subgradient_on_any_shape(matches_reference, rng, examples, features, C):
    """The subgradient is right whether there are more examples or more features."""
    matches_reference(*classifier(rng, examples, features), C)


@pytest.mark.exercise("svm_subgradient")
def test_subgradient_on_the_smallest_data(matches_reference, rng):
    """The subgradient is right for one example, and for one feature."""
    for shape in SMALLEST:
        matches_reference(*classifier(rng, *shape), 1.5)


@pytest.mark.exercise("svm_subgradient")
def test_subgradient_on_the_edge_of_the_street(matches_reference):
    """An example exactly on the edge of the street is not a violator."""
    # Whole numbers, so that no order of arithmetic can round the first example off the edge.
    X, y = np.array([[2.0, 1.0], [1.0, 1.0], [4.0, 3.0]]), np.array([1, -1, -1])
    matches_reference(X, y, np.array([1.0, -2.0]), 1.0, 3.0)


@pytest.mark.exercise("fit_linear_svm", weight=2)
def test_svm_fit_on_close_classes(student, reference, rng):
    """The objective is within 1% of the smallest for classes that are close, and a large C."""
    assert_minimises(student, reference, *two_classes(rng, 20, 5, apart=0.7), 5.0)


@pytest.mark.exercise("fit_linear_svm", weight=2)
def test_svm_fit_on_one_feature(student, reference, rng):
    """The objective is within 1% of the smallest for separate classes on one feature."""
    assert_minimises(student, reference, *two_classes(rng, 8, 1, apart=1.6), 4.0)


@pytest.mark.exercise("fit_linear_svm", weight=2)
def test_svm_fit_on_wide_data(student, reference, rng):
    """The objective is within 1% of the smallest with more features than examples."""
    X, y = two_classes(rng, 5, 7, apart=0.8)
    assert_minimises(student, reference, X, -y, 0.3)


@pytest.mark.exercise("fit_linear_svm")
def test_svm_fit_when_no_line_helps(student, reference):
    """The result is still right when the classes overlap so fully that w = 0 is best."""
    X = np.array([[1.0, 1.0], [-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0]])
    assert_minimises(student, reference, X, np.array([1, 1, -1, -1]), 0.5)
    assert_minimises(student, reference, X[:2].repeat(3, axis=0), np.tile([1, 1, -1], 2), 0.5)


@pytest.mark.exercise("rbf_kernel", weight=2)
@pytest.mark.parametrize(("p", "q", "n", "gamma"), [(6, 3, 2, 1.6), (4, 4, 7, 0.2)])
def test_kernel_on_any_shape(matches_reference, rng, p, q, n, gamma):
    """The kernel is right for two different sets, whether or not they have the same size."""
    matches_reference(rng.uniform(-1, 1, (p, n)), rng.uniform(-1, 1, (q, n)), gamma)


@pytest.mark.exercise("rbf_kernel")
def test_kernel_on_the_smallest_data(matches_reference, rng):
    """The result is still a matrix for one point, and for one feature."""
    for p, q, n in ((1, 3, 2), (4, 1, 1)):
        matches_reference(rng.uniform(-1, 1, (p, n)), rng.uniform(-1, 1, (q, n)), 2.5)


@pytest.mark.exercise("epsilon_insensitive_loss", weight=2)
def test_tube_loss_of_many_examples(matches_reference, rng):
    """The loss is right above the tube, below it and inside it."""
    matches_reference(*scored_targets(rng, 13), 0.6)


@pytest.mark.exercise("epsilon_insensitive_loss")
def test_tube_loss_without_a_tube(matches_reference, rng):
    """With epsilon = 0 the loss is the absolute error."""
    matches_reference(*scored_targets(rng, 5), 0.0)


@pytest.mark.exercise("epsilon_insensitive_loss")
def test_tube_loss_of_one_example(matches_reference, rng):
    """One example gives an array with one loss."""
    matches_reference(*scored_targets(rng, 1), 0.25)


@pytest.mark.exercise("svr_slacks", weight=2)
def test_slacks_of_many_examples(matches_reference, rng):
    """The slacks are right above the tube, below it and inside it."""
    matches_reference(*scored_targets(rng, 13), 0.6)


@pytest.mark.exercise("svr_slacks")
def test_slacks_without_a_tube(matches_reference, rng):
    """With epsilon = 0 every error is slack."""
    matches_reference(*scored_targets(rng, 5), 0.0)


@pytest.mark.exercise("svr_slacks")
def test_slacks_of_one_example(matches_reference, rng):
    """One example gives two arrays with one slack each."""
    matches_reference(*scored_targets(rng, 1), 0.25)


@pytest.mark.exercise("svr_primal_objective", weight=2)
@shapes
def test_primal_on_any_shape(matches_reference, rng, examples, features, C):
    """The objective is right whether there are more examples or more features."""
    matches_reference(*regressor(rng, examples, features), C, 0.6)


@pytest.mark.exercise("svr_primal_objective")
def test_primal_on_the_smallest_data(matches_reference, rng):
    """The objective is right for one example, and for one feature, with epsilon = 0."""
    for shape in SMALLEST:
        matches_reference(*regressor(rng, *shape), 1.5, 0.0)


@pytest.mark.exercise("svr_dual_objective", weight=2)
def test_dual_at_any_multipliers(matches_reference, rng):
    """The objective is right when examples have both alpha and alpha_star above 0."""
    matches_reference(*multipliers(rng, 9), 0.6)


@pytest.mark.exercise("svr_dual_objective", weight=2)
def test_dual_at_sparse_multipliers(matches_reference, rng):
    """The objective is right when most multipliers are 0, as they are in a fitted model."""
    alpha, alpha_star = np.zeros((2, 6))
    alpha[[0, 3]] = alpha_star[[5, 2]] = rng.uniform(0.2, 2, 2)
    matches_reference(*wave(rng, 6, gamma=0.5), alpha, alpha_star, 0.15)


@pytest.mark.exercise("svr_dual_objective")
def test_dual_of_one_example(matches_reference, rng):
    """The objective is right for one example."""
    matches_reference(*multipliers(rng, 1), 0.25)


@pytest.mark.exercise("fit_svr_dual", weight=2)
def test_svr_fit_on_a_curve(student, reference, rng):
    """The result is feasible and within 1% of the best for an RBF kernel."""
    assert_maximises(student, reference, *wave(rng, 9, gamma=2.0), 0.6, 0.3)


@pytest.mark.exercise("fit_svr_dual", weight=2)
def test_svr_fit_with_a_wide_kernel(student, reference, rng):
    """The result is feasible and within 1% of the best when all examples look much alike."""
    assert_maximises(student, reference, *wave(rng, 12, gamma=0.05), 20.0, 0.1)


@pytest.mark.exercise("fit_svr_dual", weight=2)
def test_svr_fit_with_a_linear_kernel(student, reference, rng):
    """The result is feasible and within 1% of the best for a singular, linear kernel."""
    X = rng.uniform(-2, 2, (7, 2))
    y = X @ [1.5, -1] - 3 + rng.normal(0, 0.3, 7)
    assert_maximises(student, reference, X @ X.T, y, 1.5, 0.4)


@pytest.mark.exercise("fit_svr_dual")
def test_svr_fit_with_twins(student, reference, rng):
    """Two examples may have the same features and different targets, even with epsilon = 0."""
    K, y = wave(rng, 4, gamma=1.0)
    rows = [0, 1, 2, 3, 3]
    assert_maximises(student, reference, K[rows][:, rows], y[rows] + [0, 0, 0, -3, 3], 2.5, 0.0)


@pytest.mark.exercise("fit_svr_dual")
def test_svr_fit_with_wide_tubes(student, reference, rng):
    """The result is right when the tube can hold nearly every target, or all of them."""
    K, y = wave(rng, 6, gamma=0.5)
    for share in (0.35, 0.7):
        assert_maximises(student, reference, K, y, 3.0, share * float(np.ptp(y)))


@pytest.mark.exercise("predict_svr", weight=2)
@pytest.mark.parametrize(("new", "examples", "features"), [(7, 4, 3), (5, 5, 1)])
def test_prediction_on_any_shape(matches_reference, rng, new, examples, features):
    """The predictions are right whether or not there are as many new points as examples."""
    matches_reference(*svr_model(rng, new, examples, features), 1.6)


@pytest.mark.exercise("predict_svr")
def test_prediction_with_few_support_vectors(matches_reference, rng):
    """One new point gives an array with one prediction, when some or all of beta is 0."""
    X_new, X, beta, b = svr_model(rng, 1, 4, 6)
    matches_reference(X_new, X, beta * [1, 0, 0, 1], -b, 0.2)
    matches_reference(X_new, X, np.zeros(4), -b, 0.2)
