"""Right answers, written unlike the references. Each must earn everything."""

import math

import numpy as np

from gradelab.checks import right_answer


def squash(z):
    return 1 / (1 + math.exp(-z))


@right_answer("compute_cost_linear_reg")
def linear_cost_in_loops(data, targets, weights, bias, strength=1):
    m, n = data.shape
    total = 0.0
    for i in range(m):
        total += (np.dot(data[i], weights) + bias - targets[i]) ** 2
        print("after example", i, "the total is", total)
    for j in range(n):
        total += strength * weights[j] ** 2
    return total / (2 * m)


@right_answer("compute_gradient_linear_reg")
def linear_gradient_as_lists(X, y, w, b, lambda_):
    errors = [row @ w + b - target for row, target in zip(X, y, strict=True)]
    dj_dw = [(np.dot(errors, X[:, j]) + lambda_ * w[j]) / len(y) for j in range(len(w))]
    return [sum(errors) / len(y), dj_dw]


@right_answer("compute_cost_logistic_reg")
def logistic_cost_with_epsilon(X, y, w, b, lambda_=1):
    total = 0
    for row, label in zip(X, y, strict=True):
        f = squash(row @ w + b)
        total -= math.log(f + 1e-5) if label == 1 else math.log(1 - f + 1e-5)
    return (total + lambda_ / 2 * np.sum(w**2)) / len(y)


@right_answer("compute_gradient_logistic_reg")
def logistic_gradient_in_a_loop(X, y, w, b, lambda_):
    m, n = X.shape
    dj_db, dj_dw = 0.0, np.zeros(n)
    for i in range(m):
        error = squash(np.dot(X[i], w) + b) - y[i]
        dj_db += error / m
        dj_dw += error * X[i] / m
    return dj_db, dj_dw + lambda_ / m * w


@right_answer("choose_lambda")
def choice_by_sorting(lambdas, train_errors, validation_errors):
    return -min(zip(validation_errors, -lambdas, strict=True))[1]
