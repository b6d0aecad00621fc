"""Known mistakes: each tests the checks, and gives its hint to students who make it."""

import numpy as np

from gradelab.checks import mistake
from solutions.ps01_linear_regression import compute_cost, compute_gradient

NOT_AVERAGED = """Your result is m times too large: it is a total over the examples, where the
    formula takes a mean."""

# The release records a mistake's results on each public check that it fails. So every quiz mistake
# must pass the public check that asks for all ten problems, or it would publish the answers.
RIGHT_KINDS = {
    problem: kind
    for kind, problems in {
        "regression": "rent delivery steering",
        "classification": "spam birds loan postcode",
        "unsupervised": "shoppers news payments sensors",
        "reinforcement": "chess junction robot",
    }.items()
    for problem in problems.split()
}


def kinds(ids, **wrong):
    return [(RIGHT_KINDS | wrong)[problem] for problem in ids]


@mistake(
    "classify_problems",
    """Your answers come in the order of the lesson's tables. Loop over `ids`, so that they come in
    the order in which they were asked for.""",
)
def order_ignored(ids):
    tables = "rent spam shoppers chess birds delivery junction loan news payments postcode robot"
    return kinds(problem for problem in f"{tables} sensors steering".split() if problem in ids)


NAME_OR_AMOUNT = """A target that is written as a number need not be an amount. Ask whether a value
    halfway between two targets would mean anything."""
NO_TARGETS = """Supervised learning needs the right answer for every training example. For each
    problem, ask whether the data holds those answers."""


@mistake("classify_problems", NAME_OR_AMOUNT, name="category_taken_for_amount")
def digits_as_amounts(ids):
    return kinds(ids, postcode="regression")


@mistake("classify_problems", NAME_OR_AMOUNT, name="category_taken_for_amount")
def all_codes_as_amounts(ids):
    return kinds(ids, postcode="regression", loan="regression")


@mistake("classify_problems", NO_TARGETS, name="targets_assumed")
def groups_as_classes(ids):
    return kinds(ids, news="classification")


@mistake("classify_problems", NO_TARGETS, name="targets_assumed")
def oddities_as_a_class(ids):
    return kinds(ids, payments="classification")


@mistake(
    "classify_problems",
    """The kind of learning depends on the feedback, not on the machine that uses it. Is the learner
    shown the right answer, or only a score for what it tried?""",
)
def target_taken_for_reward(ids):
    return kinds(ids, steering="reinforcement")


@mistake("predict_line", "Your line always passes through the origin. Where does b come in?")
def bias_left_out(x, w, b):
    return w * x


@mistake("predict_line", "Your w and b have changed places. Which of them is the slope?")
def weight_and_bias_exchanged(x, w, b):
    return b * x + w


@mistake(
    "predict_line",
    """Your predictions lose their fractions when x holds integers. An array made by `zeros_like(x)`
    or `x.copy()` holds integers too; one made by `np.zeros(m)` holds floats.""",
)
def stored_as_integers(x, w, b):
    predictions = np.zeros_like(x)
    for i in range(len(x)):
        predictions[i] = w * x[i] + b
    return predictions


@mistake("compute_cost", "Your cost is the mean squared error. Compare its denominator with J's.")
def not_halved(x, y, w, b):
    return np.mean((w * x + b - y) ** 2)


@mistake("compute_cost", NOT_AVERAGED, name="not_averaged")
def cost_not_averaged(x, y, w, b):
    return np.sum((w * x + b - y) ** 2) / 2


@mistake(
    "compute_cost",
    """Your cost matches one that is multiplied by m. Python reads `a / 2 * m` as `(a / 2) * m`:
    check your brackets.""",
)
def times_m(x, y, w, b):
    return np.sum((w * x + b - y) ** 2) / 2 * len(x)


@mistake(
    "compute_cost",
    """Your cost matches the square of the errors' sum, in which errors can cancel. Square each
    error first, then add.""",
)
def squared_sum(x, y, w, b):
    return np.sum(w * x + b - y) ** 2 / (2 * len(x))


@mistake(
    "compute_cost",
    """Your cost matches one whose errors are not squared, so they can cancel. Compare each term
    with J's.""",
)
def errors_not_squared(x, y, w, b):
    return np.mean(w * x + b - y) / 2


@mistake(
    "compute_gradient",
    "Your errors have the wrong sign, so descent would climb. Which is subtracted from which?",
)
def errors_reversed(x, y, w, b):
    errors = y - (w * x + b)
    return errors.mean(), (errors * x).mean()


@mistake("compute_gradient", NOT_AVERAGED, name="not_averaged")
def gradient_not_averaged(x, y, w, b):
    errors = w * x + b - y
    return errors.sum(), (errors * x).sum()


@mistake(
    "compute_gradient",
    """Your gradient is half what it should be. What happens to the 2 in the cost's denominator when
    you differentiate a square?""",
)
def halved(x, y, w, b):
    errors = w * x + b - y
    return errors.mean() / 2, (errors * x).mean() / 2


@mistake(
    "compute_gradient",
    """Your two derivatives are the same. Raising w moves a prediction further when its x is large:
    which factor says so?""",
)
def feature_left_out(x, y, w, b):
    errors = w * x + b - y
    return errors.mean(), errors.mean()


@mistake(
    "compute_gradient",
    """In your dj_dw, only y is multiplied by x. The whole error should be: check your brackets.""",
)
def brackets_left_out(x, y, w, b):
    return np.mean(w * x + b - y), np.mean(w * x + b - y * x)


IN_TURN = """Your second parameter moves by a gradient that was taken after the first had moved. See
    "Move both at once"."""
ONE_COST_SHORT = """Your line is right, but one cost is missing. The record needs the cost at the
    start, and the cost after every step, including the last."""


def descend(x, y, w, b, alpha, steps, gradient=compute_gradient):
    costs = [compute_cost(x, y, w, b)]
    for _ in range(steps):
        dj_db, dj_dw = gradient(x, y, w, b)
        w, b = w - alpha * dj_dw, b - alpha * dj_db
        costs.append(compute_cost(x, y, w, b))
    return w, b, costs


@mistake("gradient_descent", IN_TURN, name="not_simultaneous")
def weight_moved_first(x, y, w, b, alpha, steps):
    costs = [compute_cost(x, y, w, b)]
    for _ in range(steps):
        w = w - alpha * compute_gradient(x, y, w, b)[1]
        b = b - alpha * compute_gradient(x, y, w, b)[0]
        costs.append(compute_cost(x, y, w, b))
    return w, b, costs


@mistake("gradient_descent", IN_TURN, name="not_simultaneous")
def bias_moved_first(x, y, w, b, alpha, steps):
    costs = [compute_cost(x, y, w, b)]
    for _ in range(steps):
        b = b - alpha * compute_gradient(x, y, w, b)[0]
        w = w - alpha * compute_gradient(x, y, w, b)[1]
        costs.append(compute_cost(x, y, w, b))
    return w, b, costs


@mistake(
    "gradient_descent",
    """Your w moves by the derivative for b, and your b by the one for w. In which order does
    compute_gradient return them?""",
)
def derivatives_exchanged(x, y, w, b, alpha, steps):
    return descend(x, y, w, b, alpha, steps, lambda *line: compute_gradient(*line)[::-1])


@mistake("gradient_descent", "Your steps go uphill. Which way does the gradient point?")
def climbs(x, y, w, b, alpha, steps):
    return descend(x, y, w, b, -alpha, steps)


@mistake(
    "gradient_descent",
    """All your steps are the same as the first. The slope changes as you move: is the gradient
    computed inside the loop, from the newest w and b?""",
)
def gradient_taken_once(x, y, w, b, alpha, steps):
    first = compute_gradient(x, y, w, b)
    return descend(x, y, w, b, alpha, steps, lambda *line: first)


@mistake("gradient_descent", "You always start from 0. Start from the w and b that you are given.")
def start_ignored(x, y, w, b, alpha, steps):
    return descend(x, y, 0.0, 0.0, alpha, steps)


@mistake("gradient_descent", ONE_COST_SHORT, name="one_cost_missing")
def first_cost_missing(x, y, w, b, alpha, steps):
    w, b, costs = descend(x, y, w, b, alpha, steps)
    return w, b, costs[1:]


@mistake("gradient_descent", ONE_COST_SHORT, name="one_cost_missing")
def last_cost_missing(x, y, w, b, alpha, steps):
    w, b, costs = descend(x, y, w, b, alpha, steps)
    return w, b, costs[:-1]


@mistake(
    "gradient_descent",
    "Your numbers are right, but b comes before w. See the order under `Returns` in the docstring.",
)
def bias_returned_first(x, y, w, b, alpha, steps):
    w, b, costs = descend(x, y, w, b, alpha, steps)
    return b, w, costs
