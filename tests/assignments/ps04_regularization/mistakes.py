"""Known mistakes: each tests the checks, and gives its hint to students who make it."""

import numpy as np

from gradelab.checks import mistake
from solutions.ps03_logistic_regression import sigmoid

NOT_SQUARED = """Your penalty matches one in which weights of opposite signs cancel. What
    happens to each weight before they are added?"""
WEIGHTS_ADDED_UP = """Your dj_dw matches one in which every weight gets the same penalty term.
    Which weights does the derivative for w_j depend on?"""
SUBTRACTED = """Your result matches one in which the penalty has the wrong sign, so large
    weights would be rewarded. Does a minus sign reach further than you meant?"""
BIAS_IN_COST = """Your result matches a cost that also penalises b. The penalty covers w only: see
    "The penalty term"."""
NO_PENALTY = """Your result matches one with no penalty at all. It should grow with lambda_: see
    "The penalty term"."""
TIMES_M = """Your penalty matches one that is multiplied by m. Python reads `a / 2 * m` as
    `(a / 2) * m`: check your brackets."""
M_TWICE = """Your penalty matches one that is divided by m twice. Was it added to a total that is
    averaged afterwards?"""
NOT_HALVED = """Your penalty is twice what it should be. Compare its denominator with the one in
    "The penalty term"."""
BIAS_IN_GRADIENT = """Your dj_db matches one with a penalty term in it. The penalty does not depend
    on b, so what is its derivative with respect to b?"""
HALVED = """The penalty's part of your dj_dw is half what it should be. What happens to the 2 in the
    denominator when you differentiate a square?"""
NOT_AVERAGED = """The penalty's part of your dj_dw is m times too large. Either it is not divided by
    m, or it is added once for every example."""


def half_mean_square(X, y, w, b):
    return np.mean((X @ w + b - y) ** 2) / 2


def mean_log_loss(X, y, w, b, log=np.log):
    f = sigmoid(X @ w + b)
    return -np.mean(y * log(f) + (1 - y) * log(1 - f))


def gradient(X, errors, on_w, on_b=0):
    return errors.mean() + on_b, X.T @ errors / len(X) + on_w


@mistake("compute_cost_linear_reg", BIAS_IN_COST, name="bias_penalized")
def linear_cost_with_bias(X, y, w, b, lambda_=1):
    return half_mean_square(X, y, w, b) + lambda_ * (w @ w + b**2) / (2 * len(X))


@mistake("compute_cost_linear_reg", NO_PENALTY, name="no_penalty")
def linear_cost_unpenalized(X, y, w, b, lambda_=1):
    return half_mean_square(X, y, w, b)


@mistake("compute_cost_linear_reg", TIMES_M, name="penalty_times_m")
def linear_cost_times_m(X, y, w, b, lambda_=1):
    return half_mean_square(X, y, w, b) + lambda_ / 2 * len(X) * (w @ w)


@mistake("compute_cost_linear_reg", M_TWICE, name="penalty_divided_twice")
def linear_cost_divided_twice(X, y, w, b, lambda_=1):
    return half_mean_square(X, y, w, b) + lambda_ * (w @ w) / (2 * len(X) ** 2)


@mistake("compute_cost_linear_reg", NOT_HALVED, name="penalty_not_halved")
def linear_cost_not_halved(X, y, w, b, lambda_=1):
    return half_mean_square(X, y, w, b) + lambda_ * (w @ w) / len(X)


@mistake(
    "compute_cost_linear_reg",
    "Your penalty matches the square of the weights' sum. Square each weight first, then add.",
)
def squared_sum(X, y, w, b, lambda_=1):
    return half_mean_square(X, y, w, b) + lambda_ * w.sum() ** 2 / (2 * len(X))


@mistake("compute_cost_linear_reg", SUBTRACTED, name="penalty_subtracted")
def linear_cost_less_penalty(X, y, w, b, lambda_=1):
    return half_mean_square(X, y, w, b) - lambda_ / (2 * len(y)) * (w @ w)


@mistake("compute_cost_linear_reg", NOT_SQUARED, name="weights_not_squared")
def linear_cost_with_plain_weights(X, y, w, b, lambda_=1):
    return half_mean_square(X, y, w, b) + lambda_ / (2 * len(y)) * w.sum()


@mistake("compute_gradient_linear_reg", BIAS_IN_GRADIENT, name="bias_penalized")
def linear_gradient_with_bias(X, y, w, b, lambda_):
    return gradient(X, X @ w + b - y, lambda_ * w / len(X), lambda_ * b / len(X))


@mistake("compute_gradient_linear_reg", NO_PENALTY, name="no_penalty")
def linear_gradient_unpenalized(X, y, w, b, lambda_):
    return gradient(X, X @ w + b - y, 0)


@mistake("compute_gradient_linear_reg", M_TWICE, name="penalty_divided_twice")
def linear_gradient_divided_twice(X, y, w, b, lambda_):
    return gradient(X, X @ w + b - y, lambda_ * w / len(X) ** 2)


@mistake("compute_gradient_linear_reg", HALVED, name="penalty_halved")
def linear_gradient_halved(X, y, w, b, lambda_):
    return gradient(X, X @ w + b - y, lambda_ * w / (2 * len(X)))


@mistake("compute_gradient_linear_reg", NOT_AVERAGED, name="penalty_not_averaged")
def linear_gradient_not_averaged(X, y, w, b, lambda_):
    return gradient(X, X @ w + b - y, lambda_ * w)


@mistake(
    "compute_gradient_linear_reg",
    "Your errors have the wrong sign, so descent would climb. Which is subtracted from which?",
)
def errors_reversed(X, y, w, b, lambda_):
    return gradient(X, y - (X @ w + b), lambda_ * w / len(X))


@mistake("compute_gradient_linear_reg", SUBTRACTED, name="penalty_subtracted")
def linear_gradient_less_penalty(X, y, w, b, lambda_):
    errors = X @ w + b - y
    return errors.mean(), (X.T @ errors - lambda_ * w) / len(y)


@mistake("compute_gradient_linear_reg", WEIGHTS_ADDED_UP, name="weights_added_up")
def linear_gradient_with_summed_weights(X, y, w, b, lambda_):
    errors = X @ w + b - y
    return errors.mean(), (X.T @ errors + lambda_ * w.sum()) / len(y)


@mistake("compute_cost_logistic_reg", BIAS_IN_COST, name="bias_penalized")
def logistic_cost_with_bias(X, y, w, b, lambda_=1):
    return mean_log_loss(X, y, w, b) + lambda_ * (w @ w + b**2) / (2 * len(X))


@mistake("compute_cost_logistic_reg", NO_PENALTY, name="no_penalty")
def logistic_cost_unpenalized(X, y, w, b, lambda_=1):
    return mean_log_loss(X, y, w, b)


@mistake("compute_cost_logistic_reg", TIMES_M, name="penalty_times_m")
def logistic_cost_times_m(X, y, w, b, lambda_=1):
    return mean_log_loss(X, y, w, b) + lambda_ / 2 * len(X) * (w @ w)


@mistake("compute_cost_logistic_reg", M_TWICE, name="penalty_divided_twice")
def logistic_cost_divided_twice(X, y, w, b, lambda_=1):
    return mean_log_loss(X, y, w, b) + lambda_ * (w @ w) / (2 * len(X) ** 2)


@mistake("compute_cost_logistic_reg", NOT_HALVED, name="penalty_not_halved")
def logistic_cost_not_halved(X, y, w, b, lambda_=1):
    return mean_log_loss(X, y, w, b) + lambda_ * (w @ w) / len(X)


@mistake(
    "compute_cost_logistic_reg",
    """Your log loss is half what it should be. Unlike the squared error, it has no factor of one
    half: only the penalty does.""",
)
def loss_halved(X, y, w, b, lambda_=1):
    return mean_log_loss(X, y, w, b) / 2 + lambda_ * (w @ w) / (2 * len(X))


@mistake(
    "compute_cost_logistic_reg",
    "Your result matches a logarithm to base 10. The log loss uses the natural logarithm.",
)
def base_ten(X, y, w, b, lambda_=1):
    return mean_log_loss(X, y, w, b, np.log10) + lambda_ * (w @ w) / (2 * len(X))


@mistake(
    "compute_cost_logistic_reg",
    "Your penalty loops over the examples. There is one weight for each feature: is it m or n?",
)
def penalty_loop_over_m(X, y, w, b, lambda_=1):
    squares = sum(w[j] ** 2 for j in range(len(X)))
    return mean_log_loss(X, y, w, b) + lambda_ * squares / (2 * len(X))


@mistake("compute_cost_logistic_reg", SUBTRACTED, name="penalty_subtracted")
def logistic_cost_less_penalty(X, y, w, b, lambda_=1):
    return mean_log_loss(X, y, w, b) - lambda_ / (2 * len(y)) * (w @ w)


@mistake("compute_cost_logistic_reg", NOT_SQUARED, name="weights_not_squared")
def logistic_cost_with_plain_weights(X, y, w, b, lambda_=1):
    return mean_log_loss(X, y, w, b) + lambda_ / (2 * len(y)) * w.sum()


@mistake("compute_gradient_logistic_reg", BIAS_IN_GRADIENT, name="bias_penalized")
def logistic_gradient_with_bias(X, y, w, b, lambda_):
    return gradient(X, sigmoid(X @ w + b) - y, lambda_ * w / len(X), lambda_ * b / len(X))


@mistake("compute_gradient_logistic_reg", NO_PENALTY, name="no_penalty")
def logistic_gradient_unpenalized(X, y, w, b, lambda_):
    return gradient(X, sigmoid(X @ w + b) - y, 0)


@mistake("compute_gradient_logistic_reg", M_TWICE, name="penalty_divided_twice")
def logistic_gradient_divided_twice(X, y, w, b, lambda_):
    return gradient(X, sigmoid(X @ w + b) - y, lambda_ * w / len(X) ** 2)


@mistake("compute_gradient_logistic_reg", HALVED, name="penalty_halved")
def logistic_gradient_halved(X, y, w, b, lambda_):
    return gradient(X, sigmoid(X @ w + b) - y, lambda_ * w / (2 * len(X)))


@mistake("compute_gradient_logistic_reg", NOT_AVERAGED, name="penalty_not_averaged")
def logistic_gradient_not_averaged(X, y, w, b, lambda_):
    return gradient(X, sigmoid(X @ w + b) - y, lambda_ * w)


@mistake(
    "compute_gradient_logistic_reg",
    "Your result is the gradient for linear regression. The formula is the same, but f is not.",
)
def no_sigmoid(X, y, w, b, lambda_):
    return gradient(X, X @ w + b - y, lambda_ * w / len(X))


@mistake("compute_gradient_logistic_reg", SUBTRACTED, name="penalty_subtracted")
def logistic_gradient_less_penalty(X, y, w, b, lambda_):
    errors = sigmoid(X @ w + b) - y
    return errors.mean(), (X.T @ errors - lambda_ * w) / len(y)


@mistake("compute_gradient_logistic_reg", WEIGHTS_ADDED_UP, name="weights_added_up")
def logistic_gradient_with_summed_weights(X, y, w, b, lambda_):
    errors = sigmoid(X @ w + b) - y
    return errors.mean(), (X.T @ errors + lambda_ * w.sum()) / len(y)


@mistake(
    "choose_lambda",
    """You chose the model that fits its own training examples best, which is nearly always the
    one with the least penalty. See "Choosing λ".""",
)
def by_training_error(lambdas, train_errors, validation_errors):
    return lambdas[np.argmin(train_errors)]


@mistake("choose_lambda", "You returned where the best lambda stands. Return the lambda itself.")
def position_returned(lambdas, train_errors, validation_errors):
    return np.argmin(validation_errors)


@mistake(
    "choose_lambda",
    "In a tie you take the first of the best models. Which of them does the docstring ask for?",
)
def tie_goes_to_first(lambdas, train_errors, validation_errors):
    return lambdas[np.argmin(validation_errors)]


@mistake(
    "choose_lambda",
    "In a tie you take the last of the best models, but the lambdas are in no particular order.",
)
def tie_goes_to_last(lambdas, train_errors, validation_errors):
    return lambdas[::-1][np.argmin(validation_errors[::-1])]
