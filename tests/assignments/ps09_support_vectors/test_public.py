"""The checks that you can run yourself: type `pytest` in this folder."""

import numpy as np
import pytest

pytestmark = pytest.mark.forbid("sklearn", "scipy", "cvxpy", "cvxopt")

# The two solvers are judged by the objective that they reach, never by how they get there.
SHORTFALL = 0.01
SMALLEST_SHORTFALL = 1e-3
ROUNDING = 1e-4


def linear_model(rng, features):
    """Return w and b, with nothing near 0."""
    w = rng.uniform(0.6, 1.6, features) * rng.choice([-1, 1], features)
    return w, round(rng.uniform(0.3, 0.8), 2)


def scored_labels(rng, examples):
    """Return labels, and scores that are by turns wrong, barely right and safely right."""
    y = np.resize([1, -1, -1, -1, 1], examples)
    return y, y * (np.resize([-0.9, 0.5, 1.8], examples) + rng.uniform(-0.3, 0.3, examples))


def scored_targets(rng, examples):
    """Return targets that are by turns well above, well below and close to their predictions."""
    predictions = rng.normal(size=examples)
    offsets = np.resize([1.2, -1.6, 0.0], examples) + rng.uniform(-0.2, 0.2, examples)
    return predictions + offsets, predictions


def problem_with(rng, y, scores, features):
    """Return X, y, w and b, where the model gives the examples these scores."""
    w, b = linear_model(rng, features)
    X = rng.normal(size=(len(y), features))
    return X + np.outer(scores - b - X @ w, w / (w @ w)), y, w, b


def classifier(rng, examples, features):
    return problem_with(rng, *scored_labels(rng, examples), features)


def regressor(rng, examples, features):
    return problem_with(rng, *scored_targets(rng, examples), features)


def two_classes(rng, examples, features, apart):
    """Return X and y for classes of unequal size, on a boundary that misses the origin."""
    y = np.resize([1, -1, -1], examples)
    direction = rng.normal(size=features)
    along = np.outer(apart * y + 0.8, direction / np.linalg.norm(direction))
    return rng.uniform(-1, 1, (examples, features)) + along, y


def wave(rng, examples, gamma):
    """Return an RBF kernel matrix, and noisy targets on a curve that is not centred on 0."""
    x = rng.permutation(np.linspace(-2, 2, examples)) + rng.uniform(-0.1, 0.1, examples)
    K = np.exp(-gamma) ** np.square(np.subtract.outer(x, x))
    return K, 2 + np.sin(1.5 * x) + rng.normal(0, 0.2, examples)


def multipliers(rng, examples):
    """Return K, y, alpha and alpha_star, chosen without regard to the constraints."""
    X = rng.normal(size=(examples, 2))
    return X @ X.T, rng.normal(size=examples), *rng.uniform(0.1, 1.5, (2, examples))


def svr_model(rng, new, examples, features):
    """Return X_new, X, beta and b."""
    X_new, X = rng.uniform(-1, 1, (new, features)), rng.uniform(-1, 1, (examples, features))
    return X_new, X, *linear_model(rng, examples)


def as_pair(result, first, second):
    """Return a solver's result as two arrays, after checking that it has these two shapes."""
    one, other = (np.asarray(part, dtype=float) for part in result)
    found = one.shape, other.shape
    assert found == (first, second), f"the shapes should be {first} and {second}, not {found}."
    assert np.isfinite(np.append(one, other)).all(), "the result holds NaN or infinity."
    return one, other


def assert_minimises(student, reference, X, y, C):
    def objective(result):
        point = np.append(*as_pair(result, X.shape[1:], ()))
        intrusions = 1 - np.column_stack([y[:, None] * X, y]) @ point
        return sum(point[:-1] ** 2) / 2 + sum(C * intrusions[intrusions > 0])

    reached, best = objective(student(X, y, C)), objective(reference(X, y, C))
    assert reached <= best * (1 + SHORTFALL), (
        f"your objective is {reached:.4f}, and {best:.4f} is possible."
    )


def assert_maximises(student, reference, K, y, C, epsilon):
    linear, quadratic = np.append(y, -y) - epsilon, np.block([[K, -K], [-K, K]])

    def objective(result):
        pair = as_pair(result, y.shape, y.shape)
        point, imbalance = np.append(*pair), abs(pair[0].sum() - pair[1].sum())
        assert point.min() >= -ROUNDING, f"a multiplier is {point.min():.4g}, which is below 0."
        assert point.max() <= C + ROUNDING, f"a multiplier is {point.max():.4g}, which is above C."
        assert imbalance <= ROUNDING, f"the sums of alpha and alpha_star differ by {imbalance:.4g}."
        return point @ (linear - quadratic @ point / 2)

    reached, best = objective(student(K, y, C, epsilon)), objective(reference(K, y, C, epsilon))
    assert reached >= best - max(SHORTFALL * best, SMALLEST_SHORTFALL), (
        f"your objective is {reached:.4f}, and {best:.4f} is possible."
    )


@pytest.mark.exercise("geometric_margin")
def test_margin_of_a_separating_boundary(matches_reference, rng):
    """The margin is the distance to the nearest example."""
    y = np.array([1, -1, -1, 1, -1])
    matches_reference(*problem_with(rng, y, y * rng.uniform(0.5, 3, 5), features=2))


@pytest.mark.exercise("geometric_margin")
def test_margin_with_an_example_on_the_wrong_side(matches_reference, rng):
    """An example on the wrong side makes the margin negative."""
    matches_reference(*classifier(rng, examples=5, features=3))


@pytest.mark.exercise("hinge_loss")
def test_hinge_of_positive_examples(matches_reference):
    """A positive example pays until its score reaches 1."""
    matches_reference(np.array([1, 1, 1, 1]), np.array([-0.5, 0.25, 1.0, 3.0]))


@pytest.mark.exercise("hinge_loss")
def test_hinge_of_both_classes(matches_reference, rng):
    """A negative example pays until its score falls to -1."""
    matches_reference(*scored_labels(rng, examples=6))


@pytest.mark.exercise("svm_objective")
def test_svm_objective_with_an_empty_street(matches_reference, rng):
    """When no example has a hinge loss, only the weights cost anything."""
    y = np.array([1, -1, -1, 1])
    matches_reference(*problem_with(rng, y, y * rng.uniform(1.2, 3, 4), features=3), 2.5)


@pytest.mark.exercise("svm_objective")
def test_svm_objective_with_violators(matches_reference, rng):
    """Every unit of hinge loss costs C."""
    matches_reference(*classifier(rng, examples=5, features=3), 2.5)


@pytest.mark.exercise("svm_subgradient")
def test_subgradient_with_an_empty_street(matches_reference, rng):
    """Without violators, only the penalty on w has a slope."""
    y = np.array([1, -1, -1, 1, 1])
    matches_reference(*problem_with(rng, y, y * rng.uniform(1.2, 3, 5), features=3), 2.5)


@pytest.mark.exercise("svm_subgradient")
def test_subgradient_with_violators(matches_reference, rng):
    """Examples in the street pull on w and b, just as those on the wrong side do."""
    matches_reference(*classifier(rng, examples=7, features=3), 2.5)


@pytest.mark.exercise("fit_linear_svm")
def test_svm_fit_on_the_worked_example(matches_reference):
    """The lesson's three points give w = (1, 1) and b = -1, or nearly."""
    X, y = np.array([[2.0, 1.0], [0.0, 0.0], [1.0, 1.0]]), np.array([1, -1, 1])
    # Every answer within 1% of the smallest objective is at least this close.
    matches_reference(X, y, 2.0, atol=0.15)


@pytest.mark.exercise("fit_linear_svm")
def test_svm_fit_on_overlapping_classes(student, reference, rng):
    """The objective is within 1% of the smallest when the classes overlap."""
    assert_minimises(student, reference, *two_classes(rng, 14, 2, apart=0.4), 0.5)


@pytest.mark.exercise("fit_linear_svm")
def test_svm_fit_with_a_narrow_street(student, reference, rng):
    """The objective is within 1% of the smallest when the classes are close and C is large."""
    assert_minimises(student, reference, *two_classes(rng, 20, 5, apart=0.8), 5.0)


@pytest.mark.exercise("rbf_kernel")
def test_kernel_of_points_with_themselves(matches_reference, rng):
    """Each point has similarity 1 with itself, and less with the others."""
    A = rng.uniform(-1, 1, (3, 2))
    matches_reference(A, A, 0.7)


@pytest.mark.exercise("rbf_kernel")
def test_kernel_between_two_sets(matches_reference, rng):
    """There is a row for each point of A, and a column for each point of B."""
    matches_reference(rng.uniform(-1, 1, (2, 3)), rng.uniform(-1, 1, (4, 3)), 0.4)


@pytest.mark.exercise("epsilon_insensitive_loss")
def test_tube_loss_above_the_prediction(matches_reference):
    """A target inside the tube is free, and one above it pays for its distance from the edge."""
    matches_reference(np.array([2.0, 2.25, 2.5, 4.0]), np.full(4, 2.0), 0.5)


@pytest.mark.exercise("epsilon_insensitive_loss")
def test_tube_loss_on_both_sides(matches_reference, rng):
    """Targets below the tube pay just as those above it do."""
    matches_reference(*scored_targets(rng, examples=6), 0.3)


@pytest.mark.exercise("svr_slacks")
def test_slacks_above_the_prediction(matches_reference):
    """A target above the tube has a positive xi, and an xi_star of 0."""
    matches_reference(np.array([2.0, 2.25, 2.5, 4.0]), np.full(4, 2.0), 0.5)


@pytest.mark.exercise("svr_slacks")
def test_slacks_on_both_sides(matches_reference, rng):
    """A target below the tube has a positive xi_star, and an xi of 0."""
    matches_reference(*scored_targets(rng, examples=6), 0.3)


@pytest.mark.exercise("svr_primal_objective")
def test_primal_with_everything_in_the_tube(matches_reference, rng):
    """When the tube holds every target, only the weights cost anything."""
    matches_reference(*regressor(rng, examples=5, features=3), 2.5, 3.0)


@pytest.mark.exercise("svr_primal_objective")
def test_primal_with_slack(matches_reference, rng):
    """Every unit of slack, above the tube or below it, costs C."""
    matches_reference(*regressor(rng, examples=5, features=3), 2.5, 0.3)


@pytest.mark.exercise("svr_dual_objective")
def test_dual_without_a_tube(matches_reference, rng):
    """With epsilon = 0, only the two terms in beta remain."""
    matches_reference(*multipliers(rng, examples=4), 0.0)


@pytest.mark.exercise("svr_dual_objective")
def test_dual_with_a_tube(matches_reference, rng):
    """Every unit of alpha and of alpha_star costs epsilon."""
    matches_reference(*multipliers(rng, examples=4), 0.3)


@pytest.mark.exercise("fit_svr_dual")
def test_svr_fit_on_the_worked_example(matches_reference):
    """The lesson's two points give alpha = (0, 0.5) and alpha_star = (0.5, 0), or nearly."""
    K, y = np.array([[1.0, 3.0], [3.0, 9.0]]), np.array([1.0, 4.0])
    # Every answer within 1% of the largest objective is at least this close.
    matches_reference(K, y, 2.0, 0.5, atol=0.06)


@pytest.mark.exercise("fit_svr_dual")
def test_svr_fit_with_a_small_price(student, reference, rng):
    """The result is feasible and within 1% of the best when C holds multipliers back."""
    assert_maximises(student, reference, *wave(rng, examples=8, gamma=1.0), 0.4, 0.2)


@pytest.mark.exercise("fit_svr_dual")
def test_svr_fit_with_a_large_price(student, reference, rng):
    """The result is feasible and within 1% of the best when C is large and the kernel is wide."""
    assert_maximises(student, reference, *wave(rng, examples=10, gamma=0.05), 20.0, 0.15)


@pytest.mark.exercise("predict_svr")
def test_prediction_from_one_example(matches_reference, rng):
    """One training example makes one bump on top of b."""
    matches_reference(*svr_model(rng, new=4, examples=1, features=2), 0.7)


@pytest.mark.exercise("predict_svr")
def test_prediction_from_several_examples(matches_reference, rng):
    """The bumps of all training examples add up, and b is added once."""
    matches_reference(*svr_model(rng, new=3, examples=5, features=2), 0.7)
