"""Known mistakes: each tests the checks, and gives its hint to students who make it."""

import numpy as np

from gradelab.checks import mistake
from solutions.ps09_support_vectors import (
    epsilon_insensitive_loss,
    hinge_loss,
    rbf_kernel,
    svm_subgradient,
    svr_slacks,
)

BIAS_OUTSIDE = """Your result matches margins in which the label does not multiply b. The label
    applies to the whole score: check your brackets."""
AVERAGED = """Your result matches one that averages over the examples. Unlike the costs of linear
    and logistic regression, nothing here is divided by m."""
NOT_HALVED = """The part of your result that comes from w alone is twice what it should be. What
    stands in front of it in the formula?"""
NOT_SQUARED = """Your result matches one with the length of w in it. The objective uses the squared
    length, which needs no square root."""
PRICE_ON_WEIGHTS = """Your result matches one where C multiplies the weights' term, as lambda does
    in regularised regression. What is C the price of?"""
BIAS_PENALIZED = "Your result matches one that also penalises b. The penalty covers w only."
TOTAL = """You returned one number for the whole data set. The docstring asks for one loss for each
    example."""
NOT_CLIPPED = """Some of your values are negative. An example that is safely placed pays nothing,
    but it earns nothing either."""
WHOLE_ERROR = """Outside the tube, your values match the distance to the prediction. Where should
    the distance be measured from?"""


@mistake(
    "geometric_margin",
    "Your result doubles when w and b are doubled, but the boundary stays put. Is it a distance?",
)
def functional_margin(X, y, w, b):
    return np.min(y * (X @ w + b))


@mistake(
    "geometric_margin",
    "Your margin is positive even when an example is on the wrong side. Have you used the labels?",
)
def unsigned_distance(X, y, w, b):
    return np.min(np.abs(X @ w + b)) / np.linalg.norm(w)


@mistake("geometric_margin", "You divide by the squared length of w. Is a square root missing?")
def divided_by_squared_length(X, y, w, b):
    return np.min(y * (X @ w + b)) / (w @ w)


@mistake(
    "geometric_margin",
    """Your result ignores the examples. 1 / ||w|| is the margin only after w and b have been scaled
    to suit the nearest one: see "The widest street".""",
)
def scaling_assumed(X, y, w, b):
    return 1 / np.linalg.norm(w)


@mistake("geometric_margin", BIAS_OUTSIDE, name="bias_outside_brackets")
def margin_with_bias_outside(X, y, w, b):
    return np.min(y * (X @ w) + b) / np.linalg.norm(w)


@mistake("hinge_loss", NOT_CLIPPED, name="not_clipped")
def hinge_not_clipped(y, scores):
    return 1 - y * scores


@mistake("hinge_loss", TOTAL, name="total_returned")
def hinge_summed(y, scores):
    return np.maximum(0, 1 - y * scores).sum()


@mistake(
    "hinge_loss",
    "Only examples on the wrong side pay your loss. Those inside the street should pay too.",
)
def no_margin(y, scores):
    return np.maximum(0, -y * scores)


@mistake(
    "hinge_loss",
    "Your loss treats every example as positive. For y = -1, which scores are the good ones?",
)
def labels_ignored(y, scores):
    return np.maximum(0, 1 - scores)


@mistake("hinge_loss", "Your loss is the square of the hinge. It should rise in a straight line.")
def squared_hinge(y, scores):
    return np.maximum(0, 1 - y * scores) ** 2


@mistake("svm_objective", AVERAGED, name="averaged")
def svm_averaged(X, y, w, b, C):
    return w @ w / 2 + C * np.mean(hinge_loss(y, X @ w + b))


@mistake("svm_objective", NOT_HALVED, name="penalty_not_halved")
def svm_not_halved(X, y, w, b, C):
    return w @ w + C * np.sum(hinge_loss(y, X @ w + b))


@mistake("svm_objective", NOT_SQUARED, name="norm_not_squared")
def svm_not_squared(X, y, w, b, C):
    return np.linalg.norm(w) / 2 + C * np.sum(hinge_loss(y, X @ w + b))


@mistake("svm_objective", PRICE_ON_WEIGHTS, name="price_on_weights")
def svm_price_on_weights(X, y, w, b, C):
    return C * (w @ w) / 2 + np.sum(hinge_loss(y, X @ w + b))


@mistake("svm_objective", BIAS_PENALIZED, name="bias_penalized")
def svm_with_bias(X, y, w, b, C):
    return (w @ w + b**2) / 2 + C * np.sum(hinge_loss(y, X @ w + b))


@mistake("svm_objective", BIAS_OUTSIDE, name="bias_outside_brackets")
def objective_with_bias_outside(X, y, w, b, C):
    return w @ w / 2 + C * np.maximum(0, 1 - (y * (X @ w) + b)).sum()


def slopes_from(X, y, C, chosen, on_w, on_b=0):
    return on_b - C * y[chosen].sum(), on_w - C * y[chosen] @ X[chosen]


@mistake(
    "svm_subgradient",
    "Your sums run over every example. What is the hinge's slope for one beyond the street?",
)
def every_example_pulls(X, y, w, b, C):
    return slopes_from(X, y, C, np.ones(len(y), dtype=bool), w)


@mistake(
    "svm_subgradient",
    "Only misclassified examples count in your sums. Where does the hinge begin to rise?",
)
def only_misclassified_pull(X, y, w, b, C):
    return slopes_from(X, y, C, y * (X @ w + b) < 0, w)


@mistake(
    "svm_subgradient",
    "Your dj_dw has the hinge's part only. The objective's first term depends on w too.",
)
def no_penalty(X, y, w, b, C):
    return slopes_from(X, y, C, y * (X @ w + b) < 1, 0)


@mistake("svm_subgradient", BIAS_PENALIZED, name="bias_penalized")
def subgradient_with_bias(X, y, w, b, C):
    return slopes_from(X, y, C, y * (X @ w + b) < 1, w, b)


@mistake("svm_subgradient", AVERAGED, name="averaged")
def subgradient_averaged(X, y, w, b, C):
    return slopes_from(X, y, C / len(y), y * (X @ w + b) < 1, w)


@mistake(
    "svm_subgradient",
    "The violators' part has the wrong sign. As y times f grows, does the hinge rise or fall?",
)
def hinge_slope_reversed(X, y, w, b, C):
    return slopes_from(X, y, -C, y * (X @ w + b) < 1, w)


@mistake(
    "svm_subgradient",
    "You count an example exactly on the street's edge as a violator. See the docstring's rule.",
)
def edge_counted(X, y, w, b, C):
    return slopes_from(X, y, C, y * (X @ w + b) <= 1, w)


def descend(X, y, C, lengths, moves_b=True, stops=True):
    w, b = np.zeros(X.shape[1]), 0.0
    for length in lengths:
        dj_db, dj_dw = svm_subgradient(X, y, w, b, C)
        size = np.sqrt(np.sum(dj_dw**2) + dj_db**2)
        if stops and size == 0:
            break
        with np.errstate(invalid="ignore"):
            w, b = w - length * dj_dw / size, b - moves_b * length * dj_db / size
    return w, b


@mistake("fit_linear_svm", "Your b never leaves 0. Does every step move it, as it moves w?")
def bias_never_moved(X, y, C, steps=500):
    return descend(X, y, C, np.geomspace(1, 1e-4, steps), moves_b=False)


@mistake("fit_linear_svm", "Your steps go uphill. Which way does a subgradient point?")
def climbing(X, y, C, steps=500):
    return descend(X, y, C, -np.geomspace(1, 1e-4, steps))


@mistake(
    "fit_linear_svm",
    "Your steps all have length 1, so they keep jumping over the minimum. They must shrink.",
)
def steps_never_shrink(X, y, C, steps=500):
    return descend(X, y, C, np.ones(steps))


@mistake(
    "fit_linear_svm",
    "You divide by the subgradient's size even when it is 0. What does the recipe do in that case?",
)
def zero_subgradient(X, y, C, steps=500):
    return descend(X, y, C, np.geomspace(1, 1e-4, steps), stops=False)


def distances(A, B):
    return np.linalg.norm(A[:, None] - B, axis=2)


@mistake("rbf_kernel", "Your exponent holds the distance itself. It should hold its square.")
def distance_not_squared(A, B, gamma):
    return np.exp(-gamma * distances(A, B))


@mistake("rbf_kernel", "Your similarity grows with distance. Check the sign of the exponent.")
def positive_exponent(A, B, gamma):
    return np.exp(gamma * distances(A, B) ** 2)


@mistake(
    "rbf_kernel",
    """You treat gamma as the width sigma of a bell curve, as some books write the kernel. Here a
    larger gamma makes the bump narrower.""",
)
def gamma_as_width(A, B, gamma):
    return np.exp(-(distances(A, B) ** 2) / (2 * gamma**2))


@mistake(
    "rbf_kernel",
    "You square the sum of the differences, so they can cancel. Square each first, then add.",
)
def squared_sum(A, B, gamma):
    return np.exp(-gamma * np.sum(A[:, None] - B, axis=2) ** 2)


@mistake(
    "rbf_kernel",
    """Your kernel matches one whose distances are doubled where they should be squared. In
    Python, how does a power differ from a product?""",
)
def doubled_for_squared(A, B, gamma):
    return np.exp(-gamma * np.linalg.norm(A[:, None] - B, axis=2) * 2)


@mistake("epsilon_insensitive_loss", NOT_CLIPPED, name="not_clipped")
def tube_not_clipped(y, predictions, epsilon):
    return np.abs(y - predictions) - epsilon


@mistake("epsilon_insensitive_loss", TOTAL, name="total_returned")
def tube_summed(y, predictions, epsilon):
    return np.maximum(0, np.abs(y - predictions) - epsilon).sum()


@mistake("epsilon_insensitive_loss", WHOLE_ERROR, name="measured_from_the_middle")
def tube_whole_error(y, predictions, epsilon):
    errors = np.abs(y - predictions)
    return np.where(errors > epsilon, errors, 0)


@mistake(
    "epsilon_insensitive_loss",
    "Targets below the tube pay nothing in your loss. An error counts in either direction.",
)
def no_absolute_value(y, predictions, epsilon):
    return np.maximum(0, y - predictions - epsilon)


@mistake(
    "epsilon_insensitive_loss",
    "Your tube is half as wide as it should be. It reaches epsilon on each side of the prediction.",
)
def tube_halved(y, predictions, epsilon):
    return np.maximum(0, np.abs(y - predictions) - epsilon / 2)


@mistake("svr_slacks", NOT_CLIPPED, name="not_clipped")
def slacks_not_clipped(y, predictions, epsilon):
    return y - predictions - epsilon, predictions - y - epsilon


@mistake("svr_slacks", WHOLE_ERROR, name="measured_from_the_middle")
def slacks_whole_error(y, predictions, epsilon):
    errors = y - predictions
    return np.where(errors > epsilon, errors, 0), np.where(-errors > epsilon, -errors, 0)


@mistake("svr_slacks", "Your xi_star is negative. Both slacks are distances, so neither can be.")
def lower_slack_negative(y, predictions, epsilon):
    return np.maximum(0, y - predictions - epsilon), np.minimum(0, y - predictions + epsilon)


@mistake("svr_primal_objective", AVERAGED, name="averaged")
def primal_averaged(X, y, w, b, C, epsilon):
    return w @ w / 2 + C * np.mean(epsilon_insensitive_loss(y, X @ w + b, epsilon))


@mistake("svr_primal_objective", NOT_HALVED, name="penalty_not_halved")
def primal_not_halved(X, y, w, b, C, epsilon):
    return w @ w + C * np.sum(epsilon_insensitive_loss(y, X @ w + b, epsilon))


@mistake("svr_primal_objective", NOT_SQUARED, name="norm_not_squared")
def primal_not_squared(X, y, w, b, C, epsilon):
    return np.linalg.norm(w) / 2 + C * np.sum(epsilon_insensitive_loss(y, X @ w + b, epsilon))


@mistake("svr_primal_objective", PRICE_ON_WEIGHTS, name="price_on_weights")
def primal_price_on_weights(X, y, w, b, C, epsilon):
    return C * (w @ w) / 2 + np.sum(epsilon_insensitive_loss(y, X @ w + b, epsilon))


@mistake("svr_primal_objective", BIAS_PENALIZED, name="bias_penalized")
def primal_with_bias(X, y, w, b, C, epsilon):
    return (w @ w + b**2) / 2 + C * np.sum(epsilon_insensitive_loss(y, X @ w + b, epsilon))


@mistake(
    "svr_primal_objective",
    "Only targets above the tube cost anything in your objective. There are two kinds of slack.",
)
def one_slack_only(X, y, w, b, C, epsilon):
    return w @ w / 2 + C * np.sum(svr_slacks(y, X @ w + b, epsilon)[0])


@mistake(
    "svr_dual_objective",
    """Your term in K has the wrong sign, so the dual would have no peak. See where it comes from in
    "The dual problem".""",
)
def quadratic_term_added(K, y, alpha, alpha_star, epsilon):
    beta = alpha - alpha_star
    return beta @ K @ beta / 2 - epsilon * np.sum(alpha + alpha_star) + y @ beta


@mistake("svr_dual_objective", "Your term in K is twice what it should be. Check its factor.")
def quadratic_term_not_halved(K, y, alpha, alpha_star, epsilon):
    beta = alpha - alpha_star
    return -beta @ K @ beta - epsilon * np.sum(alpha + alpha_star) + y @ beta


@mistake(
    "svr_dual_objective",
    "Your epsilon multiplies the sum of beta. In that term, do alpha and alpha_star cancel?",
)
def epsilon_times_beta(K, y, alpha, alpha_star, epsilon):
    beta = alpha - alpha_star
    return -beta @ K @ beta / 2 - epsilon * beta.sum() + y @ beta


@mistake(
    "svr_dual_objective",
    """Your epsilon multiplies the sum of |beta|. That is right only if no example has both
    multipliers above 0, and the docstring allows that.""",
)
def epsilon_times_absolute_beta(K, y, alpha, alpha_star, epsilon):
    beta = alpha - alpha_star
    return -beta @ K @ beta / 2 - epsilon * np.abs(beta).sum() + y @ beta


@mistake(
    "svr_dual_objective",
    "Your term in y has the wrong sign. In beta, which multiplier is subtracted from which?",
)
def beta_reversed(K, y, alpha, alpha_star, epsilon):
    beta = alpha_star - alpha
    return -beta @ K @ beta / 2 - epsilon * np.sum(alpha + alpha_star) + y @ beta


@mistake(
    "svr_dual_objective",
    """Your term in K uses beta_i twice, where it needs beta_i and beta_j. Did you write `*` where a
    matrix product is meant?""",
)
def elementwise_product(K, y, alpha, alpha_star, epsilon):
    beta = alpha - alpha_star
    return -np.sum(beta * K * beta) / 2 - epsilon * np.sum(alpha + alpha_star) + y @ beta


def move_pairs(K, y, C, epsilon, steps, bounded=True):
    m = len(y)
    u, top = np.zeros(2 * m), np.append(np.full(m, C), np.zeros(m))
    for _ in range(steps):
        r = y - K @ (u[:m] + u[m:])
        g = np.append(r - epsilon, r + epsilon)
        p = np.argmax(np.where(u < top, g, -np.inf))
        q = np.argmin(np.where(u > top - C, g, np.inf))
        if g[p] - g[q] < 1e-6:
            break
        t = (g[p] - g[q]) / max(K[p % m, p % m] + K[q % m, q % m] - 2 * K[p % m, q % m], 1e-12)
        if bounded:
            t = min(t, top[p] - u[p], u[q] - (top[q] - C))
        u[p] += t
        u[q] -= t
    return u[:m], u[m:]


@mistake(
    "fit_svr_dual",
    "Your alpha_star is negative. What exactly does the second half of u hold?",
)
def sign_not_restored(K, y, C, epsilon, steps=500):
    return move_pairs(K, y, C, epsilon, steps)


@mistake(
    "fit_svr_dual",
    """Your multipliers leave the range from 0 to C. A move must stop when either entry of the pair
    reaches its bound.""",
)
def move_not_limited(K, y, C, epsilon, steps=500):
    first, second = move_pairs(K, y, C, epsilon, steps, bounded=False)
    return first, -second


@mistake(
    "fit_svr_dual",
    "Your result is the best one for a tube of no width. Where does epsilon enter the slopes?",
)
def epsilon_left_out(K, y, C, epsilon, steps=500):
    first, second = move_pairs(K, y, C, 0, steps)
    return first, -second


@mistake("predict_svr", "Your predictions are all off by the bias. Far from the data, what is f?")
def bias_left_out(X_new, X, beta, b, gamma):
    return rbf_kernel(X_new, X, gamma) @ beta


@mistake(
    "predict_svr",
    "You add b once for every training example. It stands outside the sum.",
)
def bias_inside_the_sum(X_new, X, beta, b, gamma):
    return np.sum(rbf_kernel(X_new, X, gamma) * beta + b, axis=1)


@mistake(
    "predict_svr",
    "You keep only the examples with a positive beta. A negative one is a support vector too.",
)
def negative_beta_dropped(X_new, X, beta, b, gamma):
    return rbf_kernel(X_new, X, gamma) @ np.maximum(beta, 0) + b
