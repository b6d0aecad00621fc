"""Known mistakes: each tests the checks, and gives its hint to students who make it."""

import math

import numpy as np
from sklearn.linear_model import LogisticRegression

from gradelab.checks import mistake
from solutions.ps03_logistic_regression import sigmoid

NO_BIAS = "Your result matches a model with no bias. Where does b enter the score?"
NO_MINUS = """Your result has the wrong sign. The logarithm of a probability is negative, and a loss
    never is."""
BASE_TEN = "Your result matches a logarithm to base 10. The log loss uses the natural logarithm."
ONE_TERM = """Your result charges nothing for examples whose label is 0. Which probability did the
    model give to their true label?"""
CLASSES_SWAPPED = """Your result rewards wrong predictions and charges for right ones. f is the
    probability of class 1: which logarithm belongs with y = 1?"""
NOT_AVERAGED = "Your result is a sum over the examples. The formula asks for their mean."


def losses(f, y, log=np.log):
    return -y * log(f) - (1 - y) * log(1 - f)


def gradient(X, errors):
    return errors.mean(), X.T @ errors / len(X)


@mistake(
    "sigmoid",
    """Your sigmoid works for one number, but not for an array. The functions in `math` take one
    number at a time: which library's functions work on every element?""",
)
def scalar_only(z):
    return 1 / (1 + math.exp(-z))


@mistake(
    "sigmoid",
    """Your sigmoid works for one number, but not for an array. An `if` needs one answer, and a
    comparison with an array has one for each element. Do you need the `if` at all?""",
    name="scalar_only",
)
def scalar_only_by_branching(z):
    if z >= 0:
        return 1 / (1 + np.exp(-z))
    return np.exp(z) / (1 + np.exp(z))


@mistake(
    "sigmoid",
    "Your curve falls where it should rise: a large z must give nearly 1. Check the exponent.",
)
def mirrored(z):
    return 1 / (1 + np.exp(z))


@mistake(
    "sigmoid",
    "Your values are above 1. Python divides before it adds: what belongs in the denominator?",
)
def brackets_missing(z):
    return 1 / 1 + np.exp(-z)


@mistake(
    "predict_proba",
    "You returned the scores, which can be any number. What turns a score into a probability?",
    name="no_sigmoid",
)
def scores_returned(X, w, b):
    return X @ w + b


@mistake("predict_proba", NO_BIAS, name="no_bias")
def probabilities_without_bias(X, w, b):
    return sigmoid(X @ w)


@mistake(
    "predict_proba",
    "You add b after the sigmoid, so a probability can leave the range 0 to 1. Check the brackets.",
)
def bias_outside(X, w, b):
    return sigmoid(X @ w) + b


@mistake(
    "predict_label",
    "Your labels are wrong only for a probability exactly at the threshold. Which label is that?",
)
def tie_goes_to_zero(X, w, b, threshold=0.5):
    return (sigmoid(X @ w + b) > threshold).astype(int)


@mistake(
    "predict_label",
    "Your labels are those for a threshold of 0.5, whatever `threshold` is.",
    name="threshold_ignored",
)
def labels_at_one_half(X, w, b, threshold=0.5):
    return (sigmoid(X @ w + b) >= 0.5).astype(int)


@mistake(
    "predict_label",
    "You compare the score w · x + b with the threshold, but the threshold is a probability.",
)
def threshold_on_score(X, w, b, threshold=0.5):
    return (X @ w + b >= threshold).astype(int)


@mistake("logistic_loss", NO_MINUS, name="no_minus")
def negative_losses(f, y):
    return y * np.log(f) + (1 - y) * np.log(1 - f)


@mistake(
    "logistic_loss",
    """Your loss is right where y is 1, and negative where y is 0. Does the minus sign reach both
    terms?""",
)
def minus_on_one_term(f, y):
    return -y * np.log(f) + (1 - y) * np.log(1 - f)


@mistake("logistic_loss", BASE_TEN, name="base_ten")
def losses_to_base_ten(f, y):
    return losses(f, y, np.log10)


@mistake("logistic_loss", ONE_TERM, name="one_term")
def losses_of_class_one(f, y):
    return -y * np.log(f)


@mistake("logistic_loss", CLASSES_SWAPPED, name="classes_swapped")
def losses_swapped(f, y):
    return losses(f, 1 - y)


@mistake(
    "logistic_loss",
    "You returned the mean, which is the cost. This exercise asks for each example's own loss.",
)
def losses_averaged(f, y):
    return losses(f, y).mean()


@mistake(
    "logistic_loss",
    """Your loss for y = 0 matches one with the subtraction outside the logarithm. Which
    probability does the model give to class 0?""",
)
def subtracted_outside_log(f, y):
    return -y * np.log(f) - (1 - y) * (1 - np.log(f))


@mistake("compute_cost_logistic", NO_MINUS, name="no_minus")
def negative_cost(X, y, w, b):
    return -losses(sigmoid(X @ w + b), y).mean()


@mistake("compute_cost_logistic", NOT_AVERAGED, name="not_averaged")
def cost_summed(X, y, w, b):
    return losses(sigmoid(X @ w + b), y).sum()


@mistake(
    "compute_cost_logistic",
    "Your cost is half what it should be. Unlike the squared error, it has no factor of one half.",
)
def cost_halved(X, y, w, b):
    return losses(sigmoid(X @ w + b), y).sum() / (2 * len(X))


@mistake("compute_cost_logistic", BASE_TEN, name="base_ten")
def cost_to_base_ten(X, y, w, b):
    return losses(sigmoid(X @ w + b), y, np.log10).mean()


@mistake("compute_cost_logistic", ONE_TERM, name="one_term")
def cost_of_class_one(X, y, w, b):
    return -np.mean(y * np.log(sigmoid(X @ w + b)))


@mistake("compute_cost_logistic", NO_BIAS, name="no_bias")
def cost_without_bias(X, y, w, b):
    return losses(sigmoid(X @ w), y).mean()


@mistake(
    "compute_cost_logistic",
    """Your result is the squared-error cost of linear regression. See "The cost" for why a
    classifier uses another.""",
)
def squared_error(X, y, w, b):
    return np.mean((sigmoid(X @ w + b) - y) ** 2) / 2


@mistake(
    "compute_gradient_logistic",
    "Your result is the gradient for linear regression. The formula is the same, but f is not.",
    name="no_sigmoid",
)
def linear_gradient(X, y, w, b):
    return gradient(X, X @ w + b - y)


@mistake(
    "compute_gradient_logistic",
    "Your errors have the wrong sign, so descent would climb. Which is subtracted from which?",
)
def errors_reversed(X, y, w, b):
    return gradient(X, y - sigmoid(X @ w + b))


@mistake("compute_gradient_logistic", NOT_AVERAGED, name="not_averaged")
def gradient_summed(X, y, w, b):
    errors = sigmoid(X @ w + b) - y
    return errors.sum(), X.T @ errors


@mistake(
    "compute_gradient_logistic",
    "Your dj_dw is right, but your dj_db is m times too large. Both are means over the examples.",
)
def bias_not_averaged(X, y, w, b):
    errors = sigmoid(X @ w + b) - y
    return errors.sum(), X.T @ errors / len(X)


@mistake(
    "compute_gradient_logistic",
    """Your errors compare y with predicted labels. The gradient needs to know how sure the model
    was: what is f?""",
)
def labels_for_probabilities(X, y, w, b):
    return gradient(X, (sigmoid(X @ w + b) >= 0.5) - y)


@mistake(
    "compute_gradient_logistic",
    """Your errors are multiplied by the sigmoid's slope, f(1 - f). For the log loss that factor
    cancels: see "The gradient".""",
)
def slope_kept(X, y, w, b):
    f = sigmoid(X @ w + b)
    return gradient(X, (f - y) * f * (1 - f))


@mistake("compute_gradient_logistic", NO_BIAS, name="no_bias")
def gradient_without_bias(X, y, w, b):
    return gradient(X, sigmoid(X @ w) - y)


@mistake(
    "decision_boundary",
    """Your line is the one for a threshold of 0.5, whatever `threshold` is. Which score gives a
    probability equal to the threshold?""",
    name="threshold_ignored",
)
def boundary_at_one_half(x1, w, b, threshold=0.5):
    return -(w[0] * x1 + b) / w[1]


@mistake(
    "decision_boundary",
    """On your line the score equals the threshold, but it is the probability that should. See
    "The decision boundary" for the way back from a probability to a score.""",
    name="threshold_on_score",
)
def boundary_where_score_is_threshold(x1, w, b, threshold=0.5):
    return (threshold - w[0] * x1 - b) / w[1]


@mistake(
    "decision_boundary",
    "Your line has the right slope and the wrong height. What happens to b when it changes sides?",
)
def bias_sign(x1, w, b, threshold=0.5):
    return (np.log(threshold / (1 - threshold)) - w[0] * x1 + b) / w[1]


@mistake(
    "decision_boundary",
    "Your result is w[1] * x2, not x2. One step of solving the equation is left.",
)
def not_divided(x1, w, b, threshold=0.5):
    return np.log(threshold / (1 - threshold)) - w[0] * x1 - b


@mistake(
    "decision_boundary",
    """Your line is the one for 1 - threshold. Put a threshold above 0.5 into your formula:
    should its score be positive or negative?""",
)
def odds_upside_down(x1, w, b, threshold=0.5):
    return (np.log((1 - threshold) / threshold) - b - w[0] * x1) / w[1]


@mistake("accuracy", "You returned a percentage. The docstring asks for a share, from 0 to 1.")
def percentage(y, predictions):
    return 100 * np.mean(y == predictions)


@mistake("accuracy", "You returned how many predictions are right. Out of how many?")
def count_returned(y, predictions):
    return np.sum(y == predictions)


@mistake("accuracy", "You returned the share of the predictions that are wrong.")
def errors_counted(y, predictions):
    return np.mean(y != predictions)


@mistake("accuracy", "You count only the 1s that were predicted correctly. A correct 0 counts too.")
def only_ones_counted(y, predictions):
    return np.mean(y * predictions)


@mistake(
    "fit_logistic_with_sklearn",
    """You returned `coef_` and `intercept_` as they are. Print their shapes, and compare them with
    those in the docstring.""",
)
def shapes_kept(X, y, C):
    model = LogisticRegression(C=C).fit(X, y)
    return model.coef_, model.intercept_


@mistake(
    "fit_logistic_with_sklearn",
    "Your w is right, but your b is an array that holds one number. Return the number itself.",
)
def bias_in_an_array(X, y, C):
    model = LogisticRegression(C=C).fit(X, y)
    return model.coef_[0], model.intercept_


@mistake(
    "fit_logistic_with_sklearn",
    "Your weights are those for scikit-learn's default C. Does the model get the argument `C`?",
)
def penalty_ignored(X, y, C):
    model = LogisticRegression().fit(X, y)
    return model.coef_[0], model.intercept_[0]
