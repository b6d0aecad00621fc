"""Known mistakes: each tests the checks, and gives its hint to students who make it."""

import numpy as np

from gradelab.checks import mistake
from solutions.ps03_logistic_regression import sigmoid
from solutions.ps12_neural_networks import backward, forward, relu, softmax

ONE_SUM = """Your whole array adds up to 1. Each row should: give `sum` an axis."""
NOT_AVERAGED = """Your result is m times too large. The cost is a mean over the examples, and not
    their total."""
MEAN_OF_ALL = """Your result is k times too small. `np.mean` of the whole table divides by m times
    k: what should be added up before you average?"""
NO_MINUS = """Your cost is negative. The logarithm of a probability is at most 0, so what must stand
    in front of the sum?"""
BASE_TEN = "Your result matches a logarithm to base 10. Cross-entropy uses the natural logarithm."


@mistake(
    "relu",
    """Python's `max` compares whole objects, and cannot work through an array. NumPy has a function
    that compares element by element.""",
)
def builtin_max(z):
    return max(0, z)


@mistake(
    "relu",
    "`np.max(z, 0)` finds the largest element along axis 0. You need to compare pair by pair.",
)
def max_along_an_axis(z):
    return np.max(z, 0)


@mistake("relu", "You return whether each element is positive. A positive one keeps its value.")
def step_function(z):
    return (z > 0).astype(float)


@mistake(
    "softmax",
    'Your formula is right, but `exp` of a large score is infinite. See "Keeping softmax finite".',
)
def overflow(Z):
    with np.errstate(all="ignore"):
        return np.exp(Z) / np.exp(Z).sum(axis=1, keepdims=True)


@mistake(
    "softmax",
    """You subtract one maximum from the whole array, so a row of much lower scores rounds to 0/0.
    Each row needs its own.""",
)
def one_shift_for_all(Z):
    powers = np.exp(Z - Z.max())
    with np.errstate(invalid="ignore"):
        return powers / powers.sum(axis=1, keepdims=True)


@mistake("softmax", "Your columns add up to 1. An example is a row: which axis runs along a row?")
def columns_normalized(Z):
    powers = np.exp(Z - Z.max(axis=0))
    return powers / powers.sum(axis=0)


@mistake("softmax", ONE_SUM)
def whole_array_normalized(Z):
    powers = np.exp(Z - Z.max())
    return powers / powers.sum()


@mistake("softmax", ONE_SUM, name="whole_array_normalized")
def rows_shifted_but_one_sum(Z):
    powers = np.exp(Z - Z.max(axis=1, keepdims=True))
    return powers / powers.sum()


@mistake("softmax_cross_entropy", NOT_AVERAGED, name="not_averaged")
def softmax_cost_summed(Z, Y):
    return -np.sum(Y * np.log(softmax(Z)))


@mistake("softmax_cross_entropy", MEAN_OF_ALL, name="mean_of_all_entries")
def softmax_cost_over_entries(Z, Y):
    return -np.mean(Y * np.log(softmax(Z)))


@mistake("softmax_cross_entropy", NO_MINUS, name="no_minus")
def softmax_cost_negative(Z, Y):
    return np.sum(Y * np.log(softmax(Z))) / len(Z)


@mistake("softmax_cross_entropy", BASE_TEN, name="base_ten")
def softmax_cost_in_base_ten(Z, Y):
    return -np.sum(Y * np.log10(softmax(Z))) / len(Z)


@mistake(
    "softmax_cross_entropy",
    "You take the logarithm of the scores themselves. They are not probabilities yet.",
)
def no_softmax(Z, Y):
    with np.errstate(invalid="ignore"):
        return -np.sum(Y * np.log(Z)) / len(Z)


@mistake(
    "softmax_cross_entropy",
    """You also charge log(1 - P) for the wrong classes. With softmax they already compete with the
    true one, so only the true class has a term.""",
)
def wrong_classes_charged(Z, Y):
    return -np.sum(log_likelihoods(softmax(Z), Y)) / len(Z)


def log_likelihoods(P, Y):
    return Y * np.log(P) + (1 - Y) * np.log(1 - P)


@mistake("multilabel_cross_entropy", NOT_AVERAGED, name="not_averaged")
def multilabel_cost_summed(Z, Y):
    return -np.sum(log_likelihoods(sigmoid(Z), Y))


@mistake("multilabel_cross_entropy", MEAN_OF_ALL, name="mean_of_all_entries")
def multilabel_cost_over_entries(Z, Y):
    return -np.mean(log_likelihoods(sigmoid(Z), Y))


@mistake("multilabel_cross_entropy", NO_MINUS, name="no_minus")
def multilabel_cost_negative(Z, Y):
    return np.sum(log_likelihoods(sigmoid(Z), Y)) / len(Z)


@mistake("multilabel_cross_entropy", BASE_TEN, name="base_ten")
def multilabel_cost_in_base_ten(Z, Y):
    P = sigmoid(Z)
    return -np.sum(Y * np.log10(P) + (1 - Y) * np.log10(1 - P)) / len(Z)


@mistake(
    "multilabel_cross_entropy",
    """You charge only for the labels that are present, so saying yes to everything would cost
    nothing. What should an absent label cost?""",
)
def absent_labels_free(Z, Y):
    return -np.sum(Y * np.log(sigmoid(Z))) / len(Z)


@mistake(
    "multilabel_cross_entropy",
    "You use softmax, which makes the labels compete. Here each is a question of its own.",
)
def softmax_for_labels(Z, Y):
    with np.errstate(all="ignore"):
        return -np.sum(log_likelihoods(softmax(Z), Y)) / len(Z)


def layer_outputs(X, weights, biases, hidden, last):
    A = [X]
    for W, b in zip(weights, biases, strict=True):
        A.append((last if len(A) == len(weights) else hidden)(A[-1] @ W + b))
    return A


@mistake("forward", "Your scores are never negative. Which layer should have no relu?")
def relu_on_the_scores(X, weights, biases):
    return layer_outputs(X, weights, biases, relu, relu)


@mistake(
    "forward",
    "Your last array holds probabilities. It should hold the scores: the cost applies softmax.",
)
def softmax_on_the_scores(X, weights, biases):
    return layer_outputs(X, weights, biases, relu, softmax)


@mistake("forward", "Your hidden layers apply no relu, so the whole network is one linear map.")
def no_relu(X, weights, biases):
    return layer_outputs(X, weights, biases, np.asarray, np.asarray)


@mistake("forward", "Your list is one array short. What should stand at its front?")
def input_left_out(X, weights, biases):
    return layer_outputs(X, weights, biases, relu, np.asarray)[1:]


@mistake("forward", "You return the scores alone. Backpropagation needs the whole list.")
def scores_only(X, weights, biases):
    return layer_outputs(X, weights, biases, relu, np.asarray)[-1]


@mistake(
    "forward",
    """Your list holds each hidden layer's values from before its activation. Which values does
    the next layer receive?""",
)
def kept_before_relu(X, weights, biases):
    kept, A = [X], X
    for W, b in zip(weights, biases, strict=True):
        kept.append(A @ W + b)
        A = relu(kept[-1])
    return kept


@mistake(
    "forward", "Your layers match ones that have no biases. What is added to each weighted sum?"
)
def biases_left_out(X, weights, biases):
    A = [X]
    for W in weights[:-1]:
        A.append(relu(A[-1] @ W))
    return [*A, A[-1] @ weights[-1]]


def layer_errors(X, Y, weights, biases, output, slope=lambda Z: Z > 0):
    """Return each layer's input and its D, with the first layer first."""
    A = forward(X, weights, biases)
    errors = [((softmax if output == "softmax" else sigmoid)(A[-1]) - Y) / len(X)]
    for i in range(len(weights) - 1, 0, -1):
        Z = A[i - 1] @ weights[i - 1] + biases[i - 1]
        errors.insert(0, errors[0] @ weights[i].T * slope(Z))
    return A[:-1], errors


def gradient(inputs, errors):
    return [D.sum(axis=0) for D in errors], [A.T @ D for A, D in zip(inputs, errors, strict=True)]


@mistake("backward", NOT_AVERAGED, name="not_averaged")
def gradient_summed(X, Y, weights, biases, output):
    inputs, errors = layer_errors(X, Y, weights, biases, output)
    return gradient(inputs, [D * len(X) for D in errors])


@mistake(
    "backward",
    """Your dj_dw is right, but dj_db is divided by m twice. If D already holds the 1/m, should its
    rows be averaged or added?""",
)
def bias_divided_twice(X, Y, weights, biases, output):
    inputs, errors = layer_errors(X, Y, weights, biases, output)
    return [D.mean(axis=0) for D in errors], gradient(inputs, errors)[1]


@mistake(
    "backward",
    "Each dj_db of yours is a single number. Every unit has its own bias: add over one axis only.",
)
def bias_summed_over_units(X, Y, weights, biases, output):
    inputs, errors = layer_errors(X, Y, weights, biases, output)
    return [D.sum() for D in errors], gradient(inputs, errors)[1]


@mistake(
    "backward",
    """Errors flow back even through units that are off. Is relu's slope missing? Or do you test
    `A >= 0`, which holds for every output of a relu?""",
)
def no_relu_slope(X, Y, weights, biases, output):
    return gradient(*layer_errors(X, Y, weights, biases, output, np.ones_like))


@mistake(
    "backward",
    "You multiply the errors by relu's output. The chain rule asks for its slope, which is 0 or 1.",
)
def relu_in_place_of_its_slope(X, Y, weights, biases, output):
    return gradient(*layer_errors(X, Y, weights, biases, output, relu))


@mistake(
    "backward",
    "You take relu's slope at exactly 0 to be 1. That is defensible, but the docstring asks for 0.",
)
def slope_one_at_zero(X, Y, weights, biases, output):
    return gradient(*layer_errors(X, Y, weights, biases, output, lambda Z: Z >= 0))


@mistake(
    "backward",
    "Your gradients are right, but the last layer comes first. In which order do you collect them?",
)
def layers_reversed(X, Y, weights, biases, output):
    dj_db, dj_dw = gradient(*layer_errors(X, Y, weights, biases, output))
    return dj_db[::-1], dj_dw[::-1]


@mistake(
    "backward",
    "Your errors have the wrong sign, so descent would climb. Which is subtracted from which?",
)
def errors_reversed(X, Y, weights, biases, output):
    inputs, errors = layer_errors(X, Y, weights, biases, output)
    return gradient(inputs, [-D for D in errors])


@mistake("backward", 'You always apply softmax. What should P be when `output` is "sigmoid"?')
def always_softmax(X, Y, weights, biases, output):
    return gradient(*layer_errors(X, Y, weights, biases, "softmax"))


def descend(X, Y, weights, biases, output, alpha, batches, bias_alpha):
    for rows in batches:
        dj_db, dj_dw = backward(X[rows], Y[rows], weights, biases, output)
        weights = [W - alpha * slope for W, slope in zip(weights, dj_dw, strict=True)]
        biases = [b - bias_alpha * slope for b, slope in zip(biases, dj_db, strict=True)]
    return weights, biases


def cut(m, batch_size):
    return [slice(start, start + batch_size) for start in range(0, m, batch_size)]


@mistake(
    "train_network",
    "You leave out the short batch at the end, so its examples go unused. `//` rounds down.",
)
def last_batch_dropped(X, Y, weights, biases, output, alpha, epochs, batch_size):
    batches = cut(len(X), batch_size)[: len(X) // batch_size]
    return descend(X, Y, weights, biases, output, alpha, batches * epochs, alpha)


@mistake(
    "train_network",
    "You take one step an epoch, on all the examples. Each batch should get a step of its own.",
)
def no_batches(X, Y, weights, biases, output, alpha, epochs, batch_size):
    return descend(X, Y, weights, biases, output, alpha, [slice(None)] * epochs, alpha)


@mistake("train_network", "Your biases never move. They are learnt just as the weights are.")
def biases_not_trained(X, Y, weights, biases, output, alpha, epochs, batch_size):
    return descend(X, Y, weights, biases, output, alpha, cut(len(X), batch_size) * epochs, 0)


@mistake("train_network", "Your steps go uphill. The gradient points to where the cost grows.")
def steps_uphill(X, Y, weights, biases, output, alpha, epochs, batch_size):
    return descend(X, Y, weights, biases, output, -alpha, cut(len(X), batch_size) * epochs, -alpha)


@mistake(
    "train_network",
    """Your result is right, but you change the caller's arrays. A copy of a list still holds the
    same arrays, and `-=` writes into them.""",
)
def shallow_copy(X, Y, weights, biases, output, alpha, epochs, batch_size):
    weights, biases = weights.copy(), biases.copy()
    for rows in cut(len(X), batch_size) * epochs:
        dj_db, dj_dw = backward(X[rows], Y[rows], weights, biases, output)
        for layer in range(len(weights)):
            weights[layer] -= alpha * dj_dw[layer]
            biases[layer] -= alpha * dj_db[layer]
    return weights, biases
