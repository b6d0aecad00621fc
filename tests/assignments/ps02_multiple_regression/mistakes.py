"""Known mistakes: each tests the checks, and gives its hint to students who make it."""

import numpy as np
from sklearn.linear_model import LinearRegression
from sklearn.preprocessing import StandardScaler

from gradelab.checks import mistake

DIVIDED_FIRST = """Your result matches one in which only the mean is divided. Python divides
    before it subtracts: check your brackets."""
NOT_AVERAGED = """Your result is m times too large: it is a total over the examples, where the
    formula takes a mean."""
DIVIDED_BY_N = """You divide by the number of features. The mean is over the examples: which part of
    `X.shape` counts those?"""
BIAS_LEFT_OUT = "Your result matches a model with no bias. Where does b come in?"
WHOLE_TABLE = """You take one mean for the whole table, but each feature needs its own. See what
    `axis` does in "Scaling the features"."""
DIVIDED_BY_ZERO = """A column whose values are all equal makes you divide 0 by 0. The docstring says
    what to divide by there."""
INTEGERS = """Your scaled values lose their fractions when X holds integers. An array made by
    `zeros_like(X)` or `X.copy()` holds integers too; one made by `np.zeros(X.shape)` holds
    floats."""


@mistake("predict", BIAS_LEFT_OUT, name="bias_left_out")
def predictions_without_bias(X, w, b):
    return X @ w


@mistake(
    "predict",
    """You return a product for every feature of every example. `*` only multiplies: a dot product
    also adds up each row.""",
)
def products_not_added(X, w, b):
    return X * w + b


@mistake("predict", "You add b once for every feature. It belongs outside the sum.")
def bias_inside_sum(X, w, b):
    return (X * w + b).sum(axis=1)


@mistake(
    "predict",
    "You add up the whole table into one number. Each row needs its own sum: see `axis`, or `@`.",
)
def all_rows_added(X, w, b):
    return np.sum(X * w) + b


@mistake(
    "compute_cost_linear", "Your cost is the mean squared error. Compare its denominator with J's."
)
def not_halved(X, y, w, b):
    return np.mean((X @ w + b - y) ** 2)


@mistake("compute_cost_linear", NOT_AVERAGED, name="not_averaged")
def cost_not_averaged(X, y, w, b):
    return np.sum((X @ w + b - y) ** 2) / 2


@mistake("compute_cost_linear", DIVIDED_BY_N, name="divided_by_n")
def cost_divided_by_n(X, y, w, b):
    return np.sum((X @ w + b - y) ** 2) / (2 * len(w))


@mistake(
    "compute_cost_linear",
    """Your cost matches one that is multiplied by m. Python reads `a / 2 * m` as `(a / 2) * m`:
    check your brackets.""",
)
def times_m(X, y, w, b):
    return np.sum((X @ w + b - y) ** 2) / 2 * len(X)


@mistake(
    "compute_cost_linear",
    """Your cost matches the square of the errors' sum, in which errors can cancel. Square each
    error first, then add.""",
)
def squared_sum(X, y, w, b):
    return np.sum(X @ w + b - y) ** 2 / (2 * len(X))


@mistake(
    "compute_cost_linear",
    """You compare every prediction with every target. Subtracting a shape (m,) from a shape (m, 1)
    gives (m, m): print the shape of your errors.""",
)
def errors_broadcast(X, y, w, b):
    return np.sum((X @ w.reshape(-1, 1) + b - y) ** 2) / (2 * len(X))


@mistake(
    "compute_gradient_linear",
    "Your errors have the wrong sign, so descent would climb. Which is subtracted from which?",
)
def errors_reversed(X, y, w, b):
    errors = y - (X @ w + b)
    return errors.mean(), X.T @ errors / len(X)


@mistake("compute_gradient_linear", NOT_AVERAGED, name="not_averaged")
def gradient_not_averaged(X, y, w, b):
    errors = X @ w + b - y
    return errors.sum(), X.T @ errors


@mistake(
    "compute_gradient_linear",
    "Your dj_db is right, but your dj_dw is m times too large. `@` adds up; it does not average.",
)
def weights_not_averaged(X, y, w, b):
    errors = X @ w + b - y
    return errors.mean(), X.T @ errors


@mistake("compute_gradient_linear", DIVIDED_BY_N, name="divided_by_n")
def gradient_divided_by_n(X, y, w, b):
    errors = X @ w + b - y
    return errors.sum() / len(w), X.T @ errors / len(w)


@mistake(
    "compute_gradient_linear",
    """Your gradient is half what it should be. What happens to the 2 in the cost's denominator when
    you differentiate a square?""",
)
def halved(X, y, w, b):
    errors = X @ w + b - y
    return errors.mean() / 2, X.T @ errors / (2 * len(X))


@mistake(
    "compute_gradient_linear",
    "Your dj_db counts each error once for every feature. Is its line inside the inner loop?",
)
def bias_inside_feature_loop(X, y, w, b):
    errors = X @ w + b - y
    return len(w) * errors.mean(), X.T @ errors / len(X)


@mistake(
    "compute_gradient_linear",
    "Your gradient matches one whose predictions leave out b. What is the error of one example?",
    name="bias_left_out",
)
def gradient_without_bias(X, y, w, b):
    errors = X @ w - y
    return errors.mean(), X.T @ errors / len(y)


def scaled(X, mu, divisor):
    divisor = np.where(divisor == 0, 1, divisor)
    return (X - mu) / divisor, mu, divisor


def scaled_unguarded(X, mu, divisor):
    with np.errstate(invalid="ignore"):
        return (X - mu) / divisor, mu, divisor


@mistake("mean_normalize_features", WHOLE_TABLE, name="axis_left_out")
def range_of_the_whole_table(X):
    return scaled(X, X.mean(), np.ptp(X))


@mistake("mean_normalize_features", DIVIDED_BY_ZERO, name="constant_column")
def range_of_zero(X):
    return scaled_unguarded(X, X.mean(axis=0), np.ptp(X, axis=0))


@mistake("mean_normalize_features", INTEGERS, name="stored_as_integers")
def normalized_into_integers(X):
    X_norm, mu, spread = scaled(X, X.mean(axis=0), np.ptp(X, axis=0))
    return X_norm.astype(X.dtype), mu, spread


@mistake(
    "mean_normalize_features",
    """Your columns run from 0 to 1, which is min-max scaling. Mean normalisation centres them on 0:
    what does it subtract?""",
)
def minimum_subtracted(X):
    X_norm, _, spread = scaled(X, X.min(axis=0), np.ptp(X, axis=0))
    return X_norm, X.mean(axis=0), spread


@mistake(
    "mean_normalize_features",
    "You divide by each column's maximum. The range is the distance between its two ends.",
)
def divided_by_maximum(X):
    return scaled(X, X.mean(axis=0), X.max(axis=0))


@mistake("mean_normalize_features", DIVIDED_FIRST, name="brackets_missing")
def mean_divided_by_range(X):
    spread = np.where(np.ptp(X, axis=0) == 0, 1, np.ptp(X, axis=0))
    return X - X.mean(axis=0) / spread, X.mean(axis=0), spread


@mistake("zscore_normalize_features", WHOLE_TABLE, name="axis_left_out")
def deviation_of_the_whole_table(X):
    return scaled(X, X.mean(), X.std())


@mistake("zscore_normalize_features", DIVIDED_BY_ZERO, name="constant_column")
def deviation_of_zero(X):
    return scaled_unguarded(X, X.mean(axis=0), X.std(axis=0))


@mistake("zscore_normalize_features", INTEGERS, name="stored_as_integers")
def zscores_into_integers(X):
    X_norm, mu, sigma = scaled(X, X.mean(axis=0), X.std(axis=0))
    return X_norm.astype(X.dtype), mu, sigma


SAMPLE_DEVIATION = """Your sigma is a little too large: it divides by m - 1, as `ddof=1` and pandas
    do. See which the docstring asks for."""


@mistake("zscore_normalize_features", SAMPLE_DEVIATION, name="sample_deviation")
def sample_deviation(X):
    return scaled(X, X.mean(axis=0), X.std(axis=0, ddof=1))


@mistake("zscore_normalize_features", SAMPLE_DEVIATION, name="sample_deviation")
def sample_deviation_unguarded(X):
    return scaled_unguarded(X, X.mean(axis=0), X.std(axis=0, ddof=1))


@mistake(
    "zscore_normalize_features",
    "You divide by the variance. Which step turns a variance into a standard deviation?",
)
def divided_by_variance(X):
    return scaled(X, X.mean(axis=0), X.var(axis=0))


@mistake("zscore_normalize_features", DIVIDED_FIRST, name="brackets_missing")
def mean_divided_by_deviation(X):
    sigma = np.where(np.ptp(X, axis=0) == 0, 1, X.std(axis=0))
    return X - X.mean(axis=0) / sigma, X.mean(axis=0), sigma


@mistake(
    "has_converged",
    """You call a run converged when its cost has just jumped up. A rise is a negative fall, and any
    negative number is below epsilon: compare the size of the change.""",
)
def rise_taken_for_convergence(costs, epsilon):
    return len(costs) > 1 and costs[-2] - costs[-1] <= epsilon


@mistake(
    "has_converged",
    """You call a run converged while its cost is still falling fast. That change is negative, so it
    is always below epsilon: compare its size.""",
)
def fall_taken_for_convergence(costs, epsilon):
    return len(costs) > 1 and costs[-1] - costs[-2] <= epsilon


@mistake("has_converged", "One small step long ago is enough for you. Which step should count?")
def any_step_counts(costs, epsilon):
    return (np.abs(np.diff(costs)) <= epsilon).any()


@mistake(
    "has_converged",
    "You compare the change as a share of the cost. The docstring asks for the plain difference.",
)
def relative_change(costs, epsilon):
    return len(costs) > 1 and abs(costs[-1] - costs[-2]) / costs[-2] <= epsilon


@mistake("has_converged", "What does the docstring say of a change of exactly epsilon?")
def boundary_left_out(costs, epsilon):
    return len(costs) > 1 and abs(costs[-1] - costs[-2]) < epsilon


@mistake(
    "has_converged",
    "You look for the cost before the last even when there is only one. Check the length first.",
)
def one_cost_not_handled(costs, epsilon):
    return abs(costs[-1] - costs[-2]) <= epsilon


def steady(histories):
    return (histories[:, 1:] <= histories[:, :-1]).all(axis=1)


def best_of(alphas, histories, allowed):
    return min(zip(histories[allowed, -1], alphas[allowed], strict=True))[1]


RISE_OVERLOOKED = """You chose a run whose cost rose on the way. Compare every cost with the one
    just before it, and rule such runs out before you look at how they end."""


@mistake("choose_learning_rate", RISE_OVERLOOKED, name="rise_overlooked")
def lowest_final_cost(alphas, histories):
    return alphas[np.argmin(histories[:, -1])]


@mistake("choose_learning_rate", RISE_OVERLOOKED, name="rise_overlooked")
def only_the_ends_compared(alphas, histories):
    return best_of(alphas, histories, histories[:, -1] <= histories[:, 0])


@mistake(
    "choose_learning_rate",
    "You rule out a run whose cost stays the same for a step. Is that a rise?",
)
def flat_taken_for_rise(alphas, histories):
    return best_of(alphas, histories, (histories[:, 1:] < histories[:, :-1]).all(axis=1))


@mistake(
    "choose_learning_rate",
    "In a tie you take the first of the best runs. Which of them does the docstring ask for?",
)
def tie_goes_to_first(alphas, histories):
    return alphas[np.argmin(np.where(steady(histories), histories[:, -1], np.inf))]


@mistake(
    "choose_learning_rate",
    """You take the largest rate that is not ruled out. A larger rate is not always faster: compare
    the final costs, and see the docstring for ties.""",
)
def largest_steady_rate(alphas, histories):
    return alphas[steady(histories)].max()


@mistake("choose_learning_rate", "You returned where the best rate stands. Return the rate itself.")
def position_returned(alphas, histories):
    return np.argmin(np.where(steady(histories), histories[:, -1], np.inf))


@mistake(
    "polynomial_features",
    "Your powers start at 0, so the first column is all ones. Where does `range` start and stop?",
)
def powers_from_zero(x, degree):
    return np.column_stack([x.astype(float) ** power for power in range(degree)])


@mistake(
    "polynomial_features",
    "You have one column too many: the column of ones. The bias already does its job.",
)
def column_of_ones(x, degree):
    return np.column_stack([x.astype(float) ** power for power in range(degree + 1)])


@mistake(
    "polynomial_features",
    """Your high powers of integers have overflowed: NumPy's integers wrap round without a warning.
    Convert x before you raise it to a power, not after.""",
)
def integer_overflow(x, degree):
    return np.column_stack([x**power for power in range(1, degree + 1)])


@mistake("fit_with_sklearn", "You predict the training examples. Which examples were asked for?")
def training_set_predicted(X, y, X_new):
    return LinearRegression().fit(X, y).predict(X)


@mistake(
    "fit_with_sklearn",
    """You scale the new examples by their own mean and deviation, so the model misreads them. A
    scaler is fitted once, on the training set.""",
)
def scaler_fitted_again(X, y, X_new):
    scaler = StandardScaler()
    return LinearRegression().fit(scaler.fit_transform(X), y).predict(scaler.fit_transform(X_new))


@mistake(
    "fit_with_sklearn",
    """Your model learns from scaled features, and is then given raw ones. New examples must go
    through the same scaler.""",
)
def new_examples_not_scaled(X, y, X_new):
    return LinearRegression().fit(StandardScaler().fit_transform(X), y).predict(X_new)


@mistake("fit_with_sklearn", BIAS_LEFT_OUT, name="bias_left_out")
def intercept_left_out(X, y, X_new):
    return X_new @ LinearRegression().fit(X, y).coef_
