"""Right answers, written unlike the references. Each must earn everything."""

import math

import numpy as np
from sklearn.linear_model import LogisticRegression

from gradelab.checks import right_answer
from solutions.ps03_logistic_regression import logistic_loss, predict_proba, sigmoid


def squash(z):
    return 1 / (1 + math.exp(-z))


@right_answer("sigmoid")
def sigmoid_from_tanh(score):
    return 0.5 * (1 + np.tanh(score / 2))


@right_answer("sigmoid")
def sigmoid_one_by_one(z):
    return np.vectorize(squash)(z)


@right_answer("sigmoid")
def sigmoid_clipped(z):
    grown = np.exp(np.clip(z, -500, 500))
    return grown / (1 + grown)


@right_answer("predict_proba")
def probabilities_as_a_list(data, weights, bias):
    return [squash(np.dot(row, weights) + bias) for row in data]


@right_answer("predict_label")
def labels_as_booleans(X, w, b, threshold=0.5):
    return X @ w + b >= math.log(threshold / (1 - threshold))


@right_answer("predict_label")
def labels_in_a_loop(X, w, b, threshold=0.5):
    labels = np.zeros(len(X))
    for i, probability in enumerate(predict_proba(X, w, b)):
        labels[i] = 0 if probability < threshold else 1
    return labels


@right_answer("logistic_loss")
def losses_with_a_large_epsilon(f, y):
    return -(y * np.log(f + 1e-5) + (1 - y) * np.log(1 - f + 1e-5))


@right_answer("logistic_loss")
def losses_with_a_small_epsilon(f, y):
    return [-math.log((p if label else 1 - p) + 1e-10) for p, label in zip(f, y, strict=True)]


@right_answer("logistic_loss")
def losses_clipped(f, y):
    return -np.log(np.clip(np.where(y == 1, f, 1 - f), 1e-5, 1 - 1e-5))


@right_answer("compute_cost_logistic")
def cost_with_a_large_epsilon(data, labels, weights, bias):
    total = 0
    for row, label in zip(data, labels, strict=True):
        f = squash(row @ weights + bias)
        total -= math.log(f + 1e-5) if label == 1 else math.log(1 - f + 1e-5)
        print("the total is", total)
    return total / len(labels)


@right_answer("compute_cost_logistic")
def cost_with_a_small_epsilon(X, y, w, b):
    f = sigmoid(X.dot(w) + b)
    return -(y @ np.log(f + 1e-10) + (1 - y) @ np.log(1 - f + 1e-10)) / len(y)


@right_answer("compute_cost_logistic")
def cost_from_scores(X, y, w, b):
    z = X @ w + b
    return np.mean(np.logaddexp(0, z) - y * z)


@right_answer("compute_cost_logistic")
def cost_from_earlier_exercises(X, y, w, b):
    return sum(logistic_loss(predict_proba(X, w, b), y)) / len(y)


@right_answer("compute_cost_logistic", loop_mistakes=True)
def cost_example_by_example(X, y, w, b):
    total = 0
    for i in range(len(y)):
        f = sigmoid(X[i] @ w + b)
        total += -y[i] * np.log(f) - (1 - y[i]) * np.log(1 - f)
    return total / len(y)


@right_answer("compute_gradient_logistic")
def gradient_in_loops(X, y, w, b):
    m, n = X.shape
    dj_db, dj_dw = 0.0, [0.0] * n
    for i in range(m):
        error = sigmoid(np.dot(X[i], w) + b) - y[i]
        dj_db += error / m
        for j in range(n):
            dj_dw[j] += error * X[i, j] / m
    return [dj_db, dj_dw]


@right_answer("compute_gradient_logistic", loop_mistakes=True)
def gradient_divided_at_the_end(X, y, w, b):
    m, n = X.shape
    dj_db = 0.0
    dj_dw = np.zeros(n)
    for i in range(m):
        error = sigmoid(X[i] @ w + b) - y[i]
        dj_db += error
        for j in range(n):
            dj_dw[j] += error * X[i, j]
    dj_db /= m
    dj_dw /= m
    return dj_db, dj_dw


@right_answer("compute_gradient_logistic", loop_mistakes=True)
def gradient_feature_by_feature(X, y, w, b):
    errors = sigmoid(X @ w + b) - y
    dj_dw = np.zeros(len(w))
    for j in range(len(w)):
        total = 0
        for i in range(len(y)):
            total += errors[i] * X[i, j]
        dj_dw[j] = total / len(y)
    return errors.mean(), dj_dw


@right_answer("decision_boundary")
def boundary_from_slope_and_height(x1, w, b, threshold=0.5):
    score = math.log(threshold + 1e-5) - math.log(1 - threshold + 1e-5)
    slope, height = -w[0] / w[1], (score - b) / w[1]
    return [slope * x + height for x in x1]


@right_answer("accuracy")
def accuracy_from_differences(y, predictions):
    return 1 - np.abs(y - predictions).sum() / len(y)


@right_answer("fit_logistic_with_sklearn")
def fit_with_another_solver(X, y, C):
    model = LogisticRegression(C=C, solver="newton-cg", tol=1e-8, max_iter=1000)
    model.fit(X, y)
    return model.coef_.ravel().tolist(), model.intercept_.item()
