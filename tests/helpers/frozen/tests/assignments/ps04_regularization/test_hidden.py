"""The checks that run only in grading."""

import numpy as np
import pytest

from .test_public import LOG_LOSS_ROOM, binary_problem, regression_problem

SEED = 0x1DE7978F2518AC3EDFD5251900E375BB

# More examples than features and fewer: a loop over the wrong one passes when they are equal.
shapes = pytest.mark.parametrize(
    ("examples", "features", "lambda_"), [(11, 4, 2.5), (3, 7, 0.4)], ids=["tall", "wide"]
)
smallest = pytest.mark.parametrize(("examples", "features"), [(1, 3), (6, 1)])


@pytest.mark.exercise("compute_cost_linear_reg", weight=2)
@shapes
def test_linear_cost_on_any_shape(matches_reference, rng, examples, features, lambda_):
    """The cost is right whether there are more examples or more features."""
    matches_reference(*regression_problem(rng, examples, features), lambda_)


@pytest.mark.exercise("compute_cost_linear_reg")
@smallest
def test_linear_cost_on_the_smallest_data(matches_reference, rng, examples, features):
    """The cost is right for one example, and for one feature."""
    matches_reference(*regression_problem(rng, examples, features), 1.5)


@pytest.mark.exercise("compute_gradient_linear_reg", weight=2)
@shapes
def test_linear_gradient_on_any_shape(matches_reference, rng, examples, features, lambda_):
    """The gradient is right whether there are more examples or more features."""
    matches_reference(*regression_problem(rng, examples, features), lambda_)


@pytest.mark.exercise("compute_gradient_linear_reg")
@smallest
def test_linear_gradient_on_the_smallest_data(matches_reference, rng, examples, features):
    """The gradient is right for one example, and for one feature."""
    matches_reference(*regression_problem(rng, examples, features), 1.5)


@pytest.mark.exercise("compute_cost_logistic_reg", weight=2)
@shapes
def test_logistic_cost_on_any_shape(matches_reference, rng, examples, features, lambda_):
    """The cost is right whether there are more examples or more features."""
    matches_reference(*binary_problem(rng, examples, features), lambda_, atol=LOG_LOSS_ROOM)


@pytest.mark.exercise("compute_cost_logistic_reg")
@smallest
def test_logistic_cost_on_the_smallest_data(matches_reference, rng, examples, features):
    """The cost is right for one example, and for one feature, when all labels are the same."""
    X, y, w, b = binary_problem(rng, examples, features)
    matches_reference(X, np.full_like(y, examples % 2), w, b, 1.5, atol=LOG_LOSS_ROOM)


@pytest.mark.exercise("compute_gradient_logistic_reg", weight=2)
@shapes
def test_logistic_gradient_on_any_shape(matches_reference, rng, examples, features, lambda_):
    """The gradient is right whether there are more examples or more features."""
    matches_reference(*binary_problem(rng, examples, features), lambda_)


@pytest.mark.exercise("compute_gradient_logistic_reg")
@smallest
def test_logistic_gradient_on_the_smallest_data(matches_reference, rng, examples, features):
    """The gradient is right for one example, and for one feature, when all labels are the same."""
    X, y, w, b = binary_problem(rng, examples, features)
    matches_reference(X, np.full_like(y, examples % 2), w, b, 1.5)


def error_curves(rng, count):
    """Return rising lambdas and their errors. The best model is neither the first nor the last."""
    lambdas = np.cumsum(rng.uniform(0.1, 2, count))
    validation = rng.uniform(1, 2, count)
    validation[count // 2] = 0.8
    return lambdas, np.sort(rng.uniform(0.05, 0.7, count)), validation


@pytest.mark.exercise("choose_lambda", weight=2)
def test_choice_in_any_order(matches_reference, rng):
    """The best lambda is found wherever it stands in the list."""
    for count in (3, 9):
        order = rng.permutation(count)
        matches_reference(*(values[order] for values in error_curves(rng, count)))


@pytest.mark.exercise("choose_lambda", weight=2)
def test_choice_among_equals(matches_reference, rng):
    """A tie goes to the largest lambda, whether it comes first or last."""
    lambdas, train, validation = error_curves(rng, 7)
    validation[[1, 5]] = validation.min()
    matches_reference(lambdas, train, validation)
    matches_reference(lambdas[::-1], train[::-1], validation[::-1])


@pytest.mark.exercise("choose_lambda")
def test_choice_at_either_end(matches_reference, rng):
    """The best lambda may be the only one, the largest, or 0."""
    matches_reference(rng.uniform(1, 5, 1), np.array([0.2]), np.array([0.4]))
    lambdas, train, _ = error_curves(rng, 4)
    matches_reference(lambdas, train, 2 - train)
    matches_reference(lambdas - lambdas[0], train, 1 + train)
