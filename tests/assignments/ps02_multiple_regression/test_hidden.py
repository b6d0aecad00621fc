"""The checks that run only in grading."""

import numpy as np
import pytest

from .test_public import DESCENT_ROOM, regression_problem, unscaled_features, unscaled_problem

SEED = 0x92E054606669B985E05BDEE8F51BEE07

# More examples than features and fewer: a loop over the wrong one passes when they are equal.
shapes = pytest.mark.parametrize(("examples", "features"), [(11, 4), (3, 7), (1, 3), (6, 1)])
tables = pytest.mark.parametrize(("examples", "features"), [(11, 4), (3, 7), (6, 1)])


@pytest.mark.exercise("predict")
@shapes
def test_predictions_on_any_shape(matches_reference, rng, examples, features):
    """There is one prediction a row, for any numbers of examples and features, even one."""
    X, _, w, b = regression_problem(rng, examples, features)
    matches_reference(X, w, b)


@pytest.mark.exercise("compute_cost_linear")
@shapes
def test_cost_on_any_shape(matches_reference, rng, examples, features):
    """The cost is right for any numbers of examples and features, even one."""
    matches_reference(*regression_problem(rng, examples, features))


@pytest.mark.exercise("compute_gradient_linear")
@shapes
def test_gradient_on_any_shape(matches_reference, rng, examples, features):
    """The gradient is right for any numbers of examples and features, even one."""
    matches_reference(*regression_problem(rng, examples, features))


def tables_with_constants(rng):
    """Return tables with constant columns: of floats, of integers, and of one example.

    The constants are whole numbers, so their deviation is exactly 0 however it is computed.
    """
    floats = unscaled_features(rng, 8, 3)
    floats[:, 1] = -4
    integers = np.column_stack([np.full(4, 7), rng.permutation([-9, -2, 3, 20]), [0, 1, 1, 1]])
    return floats, integers, rng.integers(2, 9, (1, 3)).astype(float)


@pytest.mark.exercise("mean_normalize_features")
@tables
def test_mean_normalization_on_any_shape(matches_reference, rng, examples, features):
    """Columns of any size and sign are scaled, for any numbers of examples and features."""
    matches_reference(unscaled_features(rng, examples, features) - 3)


@pytest.mark.exercise("mean_normalize_features")
def test_mean_normalization_of_awkward_tables(matches_reference, rng):
    """Constant columns, integers and a single example are treated as the docstring says."""
    for X in tables_with_constants(rng):
        matches_reference(X)


@pytest.mark.exercise("zscore_normalize_features")
@tables
def test_zscores_on_any_shape(matches_reference, rng, examples, features):
    """Columns of any size and sign are scaled, for any numbers of examples and features."""
    matches_reference(unscaled_features(rng, examples, features) - 3)


@pytest.mark.exercise("zscore_normalize_features")
def test_zscores_of_awkward_tables(matches_reference, rng):
    """Constant columns, integers and a single example are treated as the docstring says."""
    for X in tables_with_constants(rng):
        matches_reference(X)


def costs_after(rng, changes):
    """Return a history whose steps change the cost by these amounts."""
    return rng.uniform(40, 60) + np.cumsum([0, *changes])


# Each of these checks needs both answers, so that guessing one of them passes none.
@pytest.mark.exercise("has_converged", weight=2)
def test_convergence_for_any_epsilon(matches_reference, rng):
    """The latest change is compared with the epsilon that is given."""
    for epsilon in (rng.uniform(1, 2), rng.uniform(1e-5, 1e-4)):
        matches_reference(costs_after(rng, [-9, -4, -0.8 * epsilon]), epsilon)
        matches_reference(costs_after(rng, [-9, -4, -1.2 * epsilon]), epsilon)


@pytest.mark.exercise("has_converged")
def test_convergence_by_the_latest_step(matches_reference, rng):
    """Only the latest step counts, whatever came before it."""
    matches_reference(costs_after(rng, [-0.01, -5, -0.01, -3]), 0.1)
    matches_reference(costs_after(rng, [-5, 8, -3, -0.01]), 0.1)


@pytest.mark.exercise("has_converged")
def test_convergence_in_either_direction(matches_reference, rng):
    """A rise counts by its size, just as a fall does."""
    matches_reference(costs_after(rng, [-5, 0.3]), 0.1)
    matches_reference(costs_after(rng, [-5, 0.03]), 0.1)


@pytest.mark.exercise("has_converged")
def test_convergence_of_the_shortest_runs(matches_reference, rng):
    """One cost is too few, two are enough, and a change of exactly epsilon counts."""
    matches_reference(costs_after(rng, []), 100.0)
    # Halves are exact in binary, so rounding plays no part.
    matches_reference(np.array([7.0, 6.5]), 0.5)
    matches_reference(np.array([7.0, 5.0, 5.0]), 0.0)


def trial_runs(rng, count, length=6):
    """Return rising rates and their costs. Every run falls, and each ends below the one before."""
    alphas = np.cumsum(rng.uniform(0.01, 0.2, count))
    return alphas, 10 * np.linspace(0.9, 0.4, count)[:, None] ** np.arange(length)


@pytest.mark.exercise("choose_learning_rate", weight=2)
def test_rate_in_any_order(matches_reference, rng):
    """The lowest final cost wins wherever it stands, even if its rate is not the largest."""
    for count in (3, 7):
        alphas, histories = trial_runs(rng, count)
        histories[count // 2, -1] = histories.min() / 2
        order = rng.permutation(count)
        matches_reference(alphas[order], histories[order])


@pytest.mark.exercise("choose_learning_rate", weight=2)
def test_rate_after_a_rise(matches_reference, rng):
    """One rise rules a run out, whether it comes first, last or in between."""
    for step in (1, 3, 5):
        alphas, histories = trial_runs(rng, 4)
        histories[-1, step] = histories[-1, step - 1] + 1e-3
        matches_reference(alphas, histories)


@pytest.mark.exercise("choose_learning_rate")
def test_rate_among_equals(matches_reference, rng):
    """A flat stretch is allowed, and a tie goes to the smallest rate, first or last."""
    alphas, histories = trial_runs(rng, 5)
    histories[2:, -2:] = histories.min()
    matches_reference(alphas, histories)
    matches_reference(alphas[::-1], histories[::-1])


@pytest.mark.exercise("choose_learning_rate")
def test_rate_from_awkward_trials(matches_reference, rng):
    """Runs may end in inf or nan, and there may be only one run, of one step."""
    alphas, histories = trial_runs(rng, 4)
    histories[2, 1:] = [1e3, 1e90, 1e200, np.inf, np.inf]
    histories[3, 1:] = [1e9, 1e200, np.inf, np.nan, np.nan]
    matches_reference(alphas, histories)
    matches_reference(*trial_runs(rng, 1, length=2))


@pytest.mark.exercise("polynomial_features")
@pytest.mark.parametrize(("examples", "degree"), [(9, 4), (1, 6), (5, 1)])
def test_powers_of_any_degree(matches_reference, rng, examples, degree):
    """There is a row for each example and a column for each power, even when there is one."""
    matches_reference(rng.uniform(1.2, 3, examples) * (-1) ** np.arange(examples), degree)


@pytest.mark.exercise("polynomial_features")
def test_high_powers_of_integers(matches_reference, rng):
    """Integers, 0 among them, are raised to high powers without overflowing."""
    matches_reference(rng.permutation(20), 16)


@pytest.mark.exercise("fit_with_sklearn")
@pytest.mark.parametrize(("examples", "features", "new"), [(200, 4, 8), (160, 1, 5), (180, 3, 1)])
def test_fit_on_any_shape(matches_reference, rng, examples, features, new):
    """The predictions are right for one feature or several, and for one new example or several."""
    X, y, X_new = unscaled_problem(rng, examples, features, new)
    # A falling relation too, which a model with only positive weights could not follow.
    y = -y if features == 1 else y
    matches_reference(X, y, X_new, atol=DESCENT_ROOM * y.std())
