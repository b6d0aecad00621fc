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


@right_answer("compute_cost_linear_reg")
def linear_cost_from_norms(X, y, w, b, lambda_=1):
    norm = np.linalg.norm
    return np.array(0.5 * (norm(X.dot(w) + b - y) ** 2 + lambda_ * norm(w) ** 2) / len(y))


@right_answer("compute_cost_linear_reg", loop_mistakes=True)
def linear_cost_in_two_totals(X, y, w, b, lambda_=1):
    m, n = X.shape
    cost = 0
    for i in range(m):
        cost += (X[i] @ w + b - y[i]) ** 2
    cost /= 2 * m
    penalty = 0
    for j in range(n):
        penalty += w[j] ** 2
    return cost + lambda_ / (2 * m) * penalty


@right_answer("compute_gradient_linear_reg")
def linear_gradient_as_lists(X, y, w, b, lambda_):
    errors = [row @ w + b - target for row, target in zip(X, y, strict=True)]
    dj_dw = [(np.dot(errors, X[:, j]) + lambda_ * w[j]) / len(y) for j in range(len(w))]
    return [sum(errors) / len(y), dj_dw]


@right_answer("compute_gradient_linear_reg", loop_mistakes=True)
def linear_gradient_divided_at_the_end(X, y, w, b, lambda_):
    m, n = X.shape
    dj_db = 0.0
    dj_dw = np.zeros(n)
    for i in range(m):
        error = X[i] @ w + b - y[i]
        dj_db += error
        for j in range(n):
            dj_dw[j] += error * X[i, j]
    dj_db /= m
    dj_dw /= m
    return dj_db, dj_dw + lambda_ / m * w


@right_answer("compute_gradient_linear_reg", loop_mistakes=True)
def linear_gradient_feature_by_feature(X, y, w, b, lambda_):
    errors = X @ w + b - y
    dj_dw = np.zeros(len(w))
    for j in range(len(w)):
        total = 0
        for i in range(len(y)):
            total += errors[i] * X[i, j]
        dj_dw[j] = (total + lambda_ * w[j]) / len(y)
    return errors.mean(), dj_dw


@right_answer("compute_cost_logistic_reg")
def logistic_cost_with_epsilon(X, y, w, b, lambda_=1):
    total = 0
    for row, label in zip(X, y, strict=True):
        f = squash(row @ w + b)
        total -= math.log(f + 1e-5) if label == 1 else math.log(1 - f + 1e-5)
    return (total + lambda_ / 2 * np.sum(w**2)) / len(y)


@right_answer("compute_cost_logistic_reg")
def logistic_cost_from_scores(X, y, w, b, lambda_=1):
    z = X @ w + b
    return np.mean(np.logaddexp(0, z) - y * z) + lambda_ * np.square(w).sum() / 2 / len(y)


@right_answer("compute_cost_logistic_reg", loop_mistakes=True)
def logistic_cost_in_two_totals(X, y, w, b, lambda_=1):
    m, n = X.shape
    cost = 0
    for i in range(m):
        f = squash(X[i] @ w + b)
        cost += -y[i] * np.log(f) - (1 - y[i]) * np.log(1 - f)
    cost /= m
    penalty = 0
    for j in range(n):
        penalty += w[j] ** 2
    return cost + lambda_ / (2 * m) * penalty


@right_answer("compute_gradient_logistic_reg")
def logistic_gradient_in_a_loop(X, y, w, b, lambda_):
    m, n = X.shape
    dj_db, dj_dw = 0.0, np.zeros(n)
    for i in range(m):
        error = squash(np.dot(X[i], w) + b) - y[i]
        dj_db += error / m
        dj_dw += error * X[i] / m
    return dj_db, dj_dw + lambda_ / m * w


@right_answer("compute_gradient_logistic_reg", loop_mistakes=True)
def logistic_gradient_divided_at_the_end(X, y, w, b, lambda_):
    m, n = X.shape
    dj_db = 0.0
    dj_dw = np.zeros(n)
    for i in range(m):
        error = squash(X[i] @ w + b) - y[i]
        dj_db += error
        for j in range(n):
            dj_dw[j] += error * X[i, j]
    dj_db /= m
    dj_dw /= m
    return dj_db, dj_dw + lambda_ / m * w


@right_answer("compute_gradient_logistic_reg", loop_mistakes=True)
def logistic_gradient_feature_by_feature(X, y, w, b, lambda_):
    errors = 1 / (1 + np.exp(-X @ w - b)) - y
    dj_dw = np.zeros(len(w))
    for j in range(len(w)):
        total = 0
        for i in range(len(y)):
            total += errors[i] * X[i, j]
        dj_dw[j] = (total + lambda_ * w[j]) / len(y)
    return errors.mean(), dj_dw


@right_answer("choose_lambda")
def choice_by_sorting(lambdas, train_errors, validation_errors):
    return -min(zip(validation_errors, -lambdas, strict=True))[1]
