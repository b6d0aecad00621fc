"""A fully connected neural network, trained by backpropagation."""

import numpy as np

from solutions.ps03_logistic_regression import sigmoid


def relu(z: np.ndarray) -> np.ndarray:
    """Return a new array with every negative element of z replaced by 0.

    Args:
        z: an array of floats, with one or more dimensions. Do not change it.

    Returns:
        An array of the same shape as z.
    """
    ### BEGIN SOLUTION
    return np.asarray(np.maximum(z, 0))
    ### END SOLUTION


def softmax(Z: np.ndarray) -> np.ndarray:
    """Turn each row of scores into probabilities.

    P[i, c] = exp(Z[i, c]) / sum_j exp(Z[i, j])

    The result must be right even for scores in the thousands, of either sign, and for rows of
    very different sizes in one array.

    Args:
        Z: shape (m, k), floats, one example a row, with m >= 1 and k >= 2. Do not change it.

    Returns:
        P, of shape (m, k). Each row adds up to 1.
    """
    ### BEGIN SOLUTION
    powers = np.exp(Z - Z.max(axis=1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=1, keepdims=True))
    ### END SOLUTION


def softmax_cross_entropy(Z: np.ndarray, Y: np.ndarray) -> float:
    """Return the cost of the scores Z, when each example belongs to exactly one class.

    J = -1/m * sum_i sum_c Y[i, c] * log P[i, c],  where P = softmax(Z)

    The logarithm is the natural one. The checks keep the scores small, so P is never 0.

    Args:
        Z: shape (m, k), scores and not yet probabilities, with m >= 1 and k >= 2.
        Y: shape (m, k), one-hot: each row has a 1 for its class, and 0 everywhere else.

    Returns:
        J, a single number.
    """
    ### BEGIN SOLUTION
    losses = -np.sum(Y * np.log(softmax(Z)), axis=1)
    return float(losses.mean())
    ### END SOLUTION


def multilabel_cross_entropy(Z: np.ndarray, Y: np.ndarray) -> float:
    """Return the cost of the scores Z, when each label is a yes-or-no question of its own.

    J = -1/m * sum_i sum_c [Y[i, c] log P[i, c] + (1 - Y[i, c]) log(1 - P[i, c])]

    where P = sigmoid(Z). So add over the labels, and average over the examples. The logarithm is
    the natural one. The checks keep the scores small, so P is never 0 or 1.

    Args:
        Z: shape (m, k), scores and not yet probabilities, with m >= 1 and k >= 1.
        Y: shape (m, k), each entry 0 or 1. A row may hold any number of ones, or none.

    Returns:
        J, a single number.
    """
    ### BEGIN SOLUTION
    P = sigmoid(Z)
    losses = -np.sum(Y * np.log(P) + (1 - Y) * np.log(1 - P), axis=1)
    return float(losses.mean())
    ### END SOLUTION


def forward(X: np.ndarray, weights: list[np.ndarray], biases: list[np.ndarray]) -> list[np.ndarray]:
    """Pass X through a network of L layers, and return what it computes on the way.

    Layer l turns its input A[l] into A[l] @ weights[l] + biases[l], and then applies relu. The
    last layer applies nothing: no relu, no softmax and no sigmoid.

    Args:
        X: shape (m, n), one example a row, with m >= 1 and n >= 1.
        weights: a list of L >= 1 arrays. weights[l] has shape (inputs, units) of layer l.
        biases: a list of L arrays. biases[l] has shape (units,).

    Returns:
        A, a list of L + 1 arrays with m rows each. A[0] is X, and A[l + 1] is the output of
        layer l. So A[-1] holds the scores.
    """
    ### BEGIN SOLUTION
    A = [X]
    for layer, W in enumerate(weights):
        Z = A[layer] @ W + biases[layer]
        A.append(Z if layer == len(weights) - 1 else relu(Z))
    return A
    ### END SOLUTION


def backward(
    X: np.ndarray, Y: np.ndarray, weights: list[np.ndarray], biases: list[np.ndarray], output: str
) -> tuple[list[np.ndarray], list[np.ndarray]]:
    """Return the gradient of the network's cost with respect to every bias and every weight.

    The network is that of `forward`. Its cost is a function of the scores and Y, with no
    penalty, and is a mean over the m examples. Take relu's slope at exactly 0 to be 0.

    Args:
        X: shape (m, n), one example a row, with m >= 1 and n >= 1.
        Y: shape (m, k), the targets, as the cost takes them. The last layer has k units.
        weights: a list of L >= 1 arrays. weights[l] has shape (inputs, units) of layer l.
        biases: a list of L arrays. biases[l] has shape (units,).
        output: "softmax" if the cost is softmax_cross_entropy, or "sigmoid" if it is
            multilabel_cross_entropy.

    Returns:
        (dj_db, dj_dw), in that order: two lists of L arrays, with the first layer first.
        dj_db[l] has the shape of biases[l], and dj_dw[l] has the shape of weights[l].
    """
    ### BEGIN SOLUTION
    *inputs, scores = forward(X, weights, biases)
    P = softmax(scores) if output == "softmax" else sigmoid(scores)
    D = (P - Y) / len(X)
    dj_db, dj_dw = [], []
    for layer in reversed(range(len(weights))):
        dj_db.append(D.sum(axis=0))
        dj_dw.append(inputs[layer].T @ D)
        if layer:
            D = (D @ weights[layer].T) * (inputs[layer] > 0)
    return dj_db[::-1], dj_dw[::-1]
    ### END SOLUTION


def train_network(
    X: np.ndarray,
    Y: np.ndarray,
    weights: list[np.ndarray],
    biases: list[np.ndarray],
    output: str,
    alpha: float,
    epochs: int,
    batch_size: int,
) -> tuple[list[np.ndarray], list[np.ndarray]]:
    """Train a network by mini-batch gradient descent, from the given weights and biases.

    An epoch goes through the examples in their given order, batch_size rows at a time. Do not
    shuffle. The last batch may be shorter, and is used too. For each batch, find the gradient of
    the mean cost of that batch alone, and subtract alpha times it from every weight and bias.

    Args:
        X: shape (m, n), as for `backward`.
        Y: shape (m, k), as for `backward`.
        weights: the list of weights to start from. Change neither the list nor its arrays.
        biases: the list of biases to start from. Change neither the list nor its arrays.
        output: "softmax" or "sigmoid", as for `backward`.
        alpha: the learning rate, above 0.
        epochs: how many times to go through the examples, 0 or more.
        batch_size: 1 or more. It may be larger than m.

    Returns:
        (weights, biases), in that order: two lists, shaped like the ones that were given.
    """
    ### BEGIN SOLUTION
    for _ in range(epochs):
        for start in range(0, len(X), batch_size):
            batch = slice(start, start + batch_size)
            dj_db, dj_dw = backward(X[batch], Y[batch], weights, biases, output)
            weights = [W - alpha * dj_dw[layer] for layer, W in enumerate(weights)]
            biases = [b - alpha * dj_db[layer] for layer, b in enumerate(biases)]
    return weights, biases
    ### END SOLUTION
