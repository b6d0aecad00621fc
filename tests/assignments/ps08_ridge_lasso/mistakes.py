"""Known mistakes: each tests the checks, and gives its hint to students who make it."""

import numpy as np

from gradelab.checks import mistake
from solutions.ps08_ridge_lasso import soft_threshold

CENTRED = """Your result matches one that centres the data, or fits a b. Here that is the caller's
    job: use X and y as they are."""


@mistake(
    "p_norm",
    "Negative entries cancel positive ones when p is odd. A norm counts each entry's size.",
)
def no_absolute_value(w, p):
    if p == np.inf:
        return np.abs(w).max()
    with np.errstate(invalid="ignore"):
        return np.sum(w**p) ** (1 / p)


@mistake(
    "p_norm",
    "You return the sum of the powers. What must follow, so that doubling w doubles its norm?",
)
def no_root(w, p):
    return np.abs(w).max() if p == np.inf else np.sum(np.abs(w) ** p)


@mistake(
    "p_norm",
    "Your sum is divided by p. Python reads `s ** 1 / p` as `(s ** 1) / p`: check your brackets.",
)
def root_without_brackets(w, p):
    return np.abs(w).max() if p == np.inf else np.sum(np.abs(w) ** p) ** 1 / p


@mistake(
    "p_norm",
    """With p = np.inf you return 1. The formula only approaches that norm, and floating point
    cannot take the limit for you: it needs a case of its own.""",
)
def infinity_in_the_formula(w, p):
    return np.sum(np.abs(w) ** p) ** (1 / p)


@mistake(
    "p_norm",
    "With p = np.inf you return the largest entry. Is that the one that lies furthest from 0?",
)
def largest_entry(w, p):
    return w.max() if p == np.inf else np.sum(np.abs(w) ** p) ** (1 / p)


@mistake(
    "least_squares",
    """Your weights match a separate fit for each feature, as if the others were not there. The
    normal equations use the whole of XᵀX, and not only its diagonal.""",
)
def features_fitted_alone(X, y):
    return np.diag(1 / np.sum(X**2, axis=0)) @ X.T @ y


@mistake(
    "least_squares",
    """You inverted each entry of XᵀX. `** -1` and `1 / A` work element by element, which is not
    how a matrix is inverted.""",
)
def elementwise_inverse(X, y):
    return (X.T @ X) ** -1 @ X.T @ y


@mistake(
    "least_squares",
    "Your result has one weight too many. This model has no b, so X needs no column of ones.",
)
def column_of_ones(X, y):
    return np.linalg.pinv(np.column_stack([np.ones(len(X)), X])) @ y


@mistake("least_squares", CENTRED, name="data_centered")
def least_squares_centered(X, y):
    return np.linalg.pinv(X - X.mean(axis=0)) @ (y - y.mean(axis=0))


@mistake(
    "ridge_regression",
    """You added lambda_ to every entry of XᵀX, which is what NumPy does with a matrix plus a
    number. Which entries does λI touch?""",
)
def lambda_everywhere(X, y, lambda_):
    return np.linalg.solve(X.T @ X + lambda_, X.T @ y)


@mistake(
    "ridge_regression",
    """Your penalty is m times too strong. If you divide XᵀX and Xᵀy by m, the same must happen to
    lambda_; the cost here has no m at all.""",
)
def penalty_times_m(X, y, lambda_):
    m, n = X.shape
    return np.linalg.solve(X.T @ X / m + lambda_ * np.eye(n), X.T @ y / m)


@mistake(
    "ridge_regression",
    """Your penalty is m times too weak. A factor λ/m goes with an averaged error; here
    neither term is averaged.""",
)
def penalty_over_m(X, y, lambda_):
    m, n = X.shape
    return np.linalg.solve(X.T @ X + lambda_ / m * np.eye(n), X.T @ y)


@mistake(
    "ridge_regression",
    """Your first weight escapes the penalty. That is for an X that starts with a column of ones,
    and this X has none.""",
)
def first_weight_spared(X, y, lambda_):
    penalty = lambda_ * np.eye(X.shape[1])
    penalty[0, 0] = 0
    return np.linalg.solve(X.T @ X + penalty, X.T @ y)


@mistake("ridge_regression", CENTRED, name="data_centered")
def ridge_centered(X, y, lambda_):
    X = X - X.mean(axis=0)
    return np.linalg.solve(X.T @ X + lambda_ * np.eye(X.shape[1]), X.T @ (y - y.mean()))


@mistake(
    "ridge_regression",
    """Your weights match those for the square of lambda_. In the cost, what is squared: the
    weights, or their price?""",
)
def lambda_squared(X, y, lambda_):
    return np.linalg.solve(X.T @ X + lambda_**2 * np.eye(X.shape[1]), X.T @ y)


@mistake(
    "soft_threshold",
    """You set the small values to 0 and leave the others as they are: that is a hard threshold.
    What does a soft one do to the others?""",
)
def hard_threshold(z, t):
    return np.where(np.abs(z) > t, z, 0.0)


@mistake("soft_threshold", "Your sizes are right, but negative values come back positive.")
def sign_lost(z, t):
    return np.maximum(np.abs(z) - t, 0)


@mistake(
    "soft_threshold",
    "All negative values become 0. One that is below -t should move towards 0, and stay negative.",
)
def one_sided(z, t):
    return np.maximum(z - t, 0)


@mistake("soft_threshold", "Small values cross to the other side of 0. They should stop there.")
def overshoots_zero(z, t):
    return z - t * np.sign(z)


@mistake(
    "soft_threshold",
    """Your function works only on a single number: `if` and Python's `max` cannot decide for a
    whole array at once. Look for NumPy functions that work element by element.""",
)
def scalar_only(z, t):
    if z > t:
        return z - t
    if z < -t:
        return z + t
    return 0.0


def descend(X, y, update, sweeps=100):
    """Coordinate descent, in which `update` turns rho and the squared length into a weight."""
    w, gram, fit = np.zeros(X.shape[1]), X.T @ X, X.T @ y
    for _ in range(sweeps):
        before = w.copy()
        for j in np.flatnonzero(gram.diagonal()):
            w[j] = update(fit[j] - gram[j] @ w + gram[j, j] * w[j], gram[j, j])
        if np.abs(w - before).max() < 1e-8:
            break
    return w


@mistake(
    "lasso_regression",
    """Your weights are the lasso's for twice this lambda_. The squared error here has no factor
    of one half: what does that do to the threshold?""",
)
def threshold_not_halved(X, y, lambda_):
    return descend(X, y, lambda rho, c: soft_threshold(rho, lambda_) / c)


@mistake(
    "lasso_regression",
    """Your weights match scikit-learn's cost, which divides the squared error by 2m. The cost here
    does not, so m has no place in the threshold.""",
)
def scikit_learns_scale(X, y, lambda_):
    return descend(X, y, lambda rho, c: soft_threshold(rho, lambda_ * len(y)) / c)


@mistake(
    "lasso_regression",
    """You divide by the column's squared length and then apply the threshold. Compare the order of
    those two steps with "One weight at a time".""",
)
def divided_before_threshold(X, y, lambda_):
    return descend(X, y, lambda rho, c: soft_threshold(rho / c, lambda_ / 2))


@mistake(
    "lasso_regression",
    """Your weights are those after a single sweep. Each update changes what is best for the other
    weights, so keep sweeping. If you test for a change, is your old w a copy, or the same
    array?""",
)
def single_sweep(X, y, lambda_):
    return descend(X, y, lambda rho, c: soft_threshold(rho, lambda_ / 2) / c, sweeps=1)


@mistake(
    "lasso_regression",
    """Each of your weights is fitted to the whole of y. It should be fitted to what the other
    features leave unexplained.""",
)
def other_features_ignored(X, y, lambda_):
    return soft_threshold(X.T @ y, lambda_ / 2) / np.maximum(np.sum(X**2, axis=0), 1e-12)
