"""Known mistakes: each tests the checks, and gives its hint to students who make it."""

import numpy as np
from solutions.ps03_helpers import sigmoid

from gradelab.checks import mistake

BIAS_IN_COST = """Your result matches a cost that also penalises b. The penalty covers w only: see
    "The penalty term"."""
NO_PENALTY = """Your result matches one with no penalty at all. It should grow with lambda_: see
    "The penalty term"."""


def half_mean_square(X, y, w, b):
    return np.mean((X @ w + b - y) ** 2) / 2


def mean_log_loss(X, y, w, b):
    f = sigmoid(X @ w + b)
    return -np.mean(y * np.log(f) + (1 - y) * np.log(1 - f))


def gradient(X, errors, on_w):
    return errors.mean(), X.T @ errors / len(X) + on_w


@mistake("compute_cost_linear_reg", BIAS_IN_COST, name="bias_penalized")
def linear_cost_with_bias(X, y, w, b, lambda_=1):
    return half_mean_square(X, y, w, b) + lambda_ * (w @ w + b**2) / (2 * len(X))


@mistake("compute_cost_linear_reg", NO_PENALTY, name="no_penalty")
def linear_cost_unpenalized(X, y, w, b, lambda_=1):
    return half_mean_square(X, y, w, b)


@mistake("compute_gradient_linear_reg", NO_PENALTY, name="no_penalty")
def linear_gradient_unpenalized(X, y, w, b, lambda_):
    return gradient(X, X @ w + b - y, 0)


@mistake("compute_cost_logistic_reg", BIAS_IN_COST, name="bias_penalized")
def logistic_cost_with_bias(X, y, w, b, lambda_=1):
    return mean_log_loss(X, y, w, b) + lambda_ * (w @ w + b**2) / (2 * len(X))


@mistake(
    "compute_gradient_logistic_reg",
    "Your result is the gradient for linear regression. The formula is the same, but f is not.",
)
def no_sigmoid(X, y, w, b, lambda_):
    return gradient(X, X @ w + b - y, lambda_ * w / len(X))


@mistake("choose_lambda", "You returned where the best lambda stands. Return the lambda itself.")
def position_returned(lambdas, train_errors, validation_errors):
    return np.argmin(validation_errors)


@mistake(
    "choose_lambda",
    "In a tie you take the first of the best models. Which of them does the docstring ask for?",
)
def tie_goes_to_first(lambdas, train_errors, validation_errors):
    return lambdas[np.argmin(validation_errors)]
