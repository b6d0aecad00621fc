"""Right answers, written unlike the references. Each must earn everything."""

import copy
import math

import numpy as np

from gradelab.checks import right_answer
from solutions.ps03_logistic_regression import sigmoid
from solutions.ps12_neural_networks import backward, softmax


@right_answer("relu")
def relu_by_a_mask(values):
    return values * (values > 0)


@right_answer("softmax")
def softmax_row_by_row(scores):
    rows = [[math.exp(z - max(row)) for z in row] for row in scores]
    return [[power / sum(row) for power in row] for row in rows]


@right_answer("softmax")
def softmax_in_logarithms(Z):
    return np.exp(Z - np.logaddexp.reduce(Z, axis=1)[:, None])


@right_answer("softmax_cross_entropy")
def softmax_cost_with_epsilon(Z, Y):
    return np.mean([-math.log(p[y.argmax()] + 1e-5) for p, y in zip(softmax(Z), Y, strict=True)])


@right_answer("softmax_cross_entropy")
def softmax_cost_from_scores(Z, Y):
    return np.mean(np.logaddexp.reduce(Z, axis=1) - Z[Y == 1])


@right_answer("softmax_cross_entropy", loop_mistakes=True)
def softmax_cost_example_by_example(Z, Y):
    P = softmax(Z)
    total = 0
    for i in range(len(Z)):
        total -= Y[i] @ np.log(P[i])
    return total / len(Z)


@right_answer("multilabel_cross_entropy")
def multilabel_cost_with_epsilon(Z, Y):
    total = 0
    for z, y in zip(Z.flat, Y.flat, strict=True):
        p = 1 / (1 + math.exp(-z))
        total -= math.log((p if y else 1 - p) + 1e-5)
    return total / len(Z)


@right_answer("multilabel_cross_entropy")
def multilabel_cost_from_scores(Z, Y):
    return (np.logaddexp(0, Z) - Y * Z).mean(axis=0).sum()


@right_answer("forward")
def forward_unit_by_unit(X, weights, biases):
    outputs = [X.copy()]
    for W, b in zip(weights, biases, strict=True):
        Z = np.array([[row @ W[:, j] + b[j] for j in range(len(b))] for row in outputs[-1]])
        outputs.append(Z if W is weights[-1] else Z.clip(min=0))
    return tuple(outputs)


@right_answer("backward")
def backward_example_by_example(X, Y, weights, biases, output):
    dj_db, dj_dw = [np.zeros_like(b) for b in biases], [np.zeros_like(W) for W in weights]
    for x, y in zip(X, Y, strict=True):
        inputs, sums = [x], []
        for W, b in zip(weights, biases, strict=True):
            sums.append(inputs[-1] @ W + b)
            inputs.append(np.where(sums[-1] > 0, sums[-1], 0))
        z = sums[-1]
        error = (sigmoid(z) if output == "sigmoid" else np.exp(z) / np.exp(z).sum()) - y
        for i in range(len(weights) - 1, -1, -1):
            dj_db[i] += error / len(X)
            dj_dw[i] += np.outer(inputs[i], error) / len(X)
            if i > 0:
                error = np.where(sums[i - 1] > 0, weights[i] @ error, 0)
    return [dj_db, dj_dw]


@right_answer("train_network")
def training_on_deep_copies(X, Y, weights, biases, output, alpha, epochs, batch_size):
    weights, biases = copy.deepcopy((weights, biases))
    edges = np.arange(batch_size, len(X), batch_size)
    for epoch in range(epochs):
        print("epoch", epoch)
        for X_batch, Y_batch in zip(np.split(X, edges), np.split(Y, edges), strict=True):
            dj_db, dj_dw = backward(X_batch, Y_batch, weights, biases, output)
            for array, slope in zip(biases + weights, [*dj_db, *dj_dw], strict=True):
                array -= alpha * slope
    return weights, biases
