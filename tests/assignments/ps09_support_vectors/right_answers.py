"""Right answers, written unlike the references. Each must earn everything."""

import itertools
import math

import numpy as np

from gradelab.checks import right_answer
from solutions.ps09_support_vectors import epsilon_insensitive_loss, svm_objective, svm_subgradient


@right_answer("geometric_margin")
def margin_in_a_loop(points, labels, weights, bias):
    length = math.hypot(*weights)
    return min(labels[i] * (np.dot(points[i], weights) + bias) / length for i in range(len(labels)))


@right_answer("hinge_loss")
def hinge_as_a_list(y, scores):
    return [0 if label * f >= 1 else 1 - label * f for label, f in zip(y, scores, strict=True)]


@right_answer("svm_objective")
def svm_objective_in_a_loop(X, y, w, b, C):
    total = 0.5 * np.linalg.norm(w) ** 2
    for row, label in zip(X, y, strict=True):
        total += C * max(0, 1 - label * (row @ w + b))
        print("the total is now", total)
    return total


@right_answer("svm_objective", loop_mistakes=True)
def svm_objective_from_a_total(X, y, w, b, C):
    total = 0
    for i in range(len(y)):
        total += max(0, 1 - y[i] * (X[i] @ w + b))
    return w @ w / 2 + C * total


@right_answer("svm_subgradient", loop_mistakes=True)
def subgradient_in_a_loop(X, y, w, b, C):
    dj_db, dj_dw = 0, w.copy()
    for row, label in zip(X, y, strict=True):
        if 1 - label * (row @ w + b) > 0:
            dj_db -= C * label
            dj_dw -= C * label * row
    return [dj_db, list(dj_dw)]


@right_answer("fit_linear_svm")
def plain_descent_keeping_the_best(X, y, C, steps=800):
    w, b = np.zeros(X.shape[1]), 0.0
    best = math.inf, w, b
    for step in range(steps):
        dj_db, dj_dw = svm_subgradient(X, y, w, b, C)
        rate = 0.25 / C * 0.992**step
        w, b = w - rate * dj_dw, b - rate * dj_db
        if (cost := svm_objective(X, y, w, b, C)) < best[0]:
            best = cost, w, b
    return best[1:]


@right_answer("fit_linear_svm")
def svm_through_its_dual(X, y, C, steps=100):
    w, signed = np.zeros(X.shape[1]), np.zeros(len(y))
    low, high = np.minimum(0, C * y), np.maximum(0, C * y)
    for _ in range(steps):
        before = signed.copy()
        for i, j in itertools.combinations(range(len(y)), 2):
            apart = X[i] - X[j]
            t = (y[i] - y[j] - apart @ w) / (apart @ apart + 1e-12)
            t = min(t, high[i] - signed[i], signed[j] - low[j])
            t = max(t, low[i] - signed[i], signed[j] - high[j])
            signed[i] += t
            signed[j] -= t
            w += t * apart
        if np.abs(signed - before).max() < 1e-5:
            break
    return list(w), min(y - X @ w, key=lambda b: svm_objective(X, y, w, b, C))


@right_answer("rbf_kernel")
def kernel_in_loops(A, B, gamma):
    return [[math.exp(-gamma * math.dist(a, b) ** 2) for b in B] for a in A]


@right_answer("rbf_kernel")
def kernel_from_dot_products(A, B, gamma):
    return np.exp(gamma * (2 * A @ B.T - (A * A).sum(axis=1)[:, None] - (B * B).sum(axis=1)))


@right_answer("epsilon_insensitive_loss")
def distance_to_the_tube(y, predictions, epsilon):
    return abs(y - np.clip(y, predictions - epsilon, predictions + epsilon))


@right_answer("svr_slacks")
def slacks_in_a_loop(y, predictions, epsilon):
    slacks = np.zeros((2, len(y)))
    for i, (target, f) in enumerate(zip(y, predictions, strict=True)):
        if target > f + epsilon:
            slacks[0, i] = target - (f + epsilon)
        elif target < f - epsilon:
            slacks[1, i] = f - epsilon - target
    return slacks[0], slacks[1]


@right_answer("svr_primal_objective")
def primal_from_the_loss(X, y, w, b, C, epsilon):
    return 0.5 * sum(w**2) + C * sum(epsilon_insensitive_loss(y, X.dot(w) + b, epsilon))


@right_answer("svr_dual_objective")
def dual_in_loops(K, y, a, a_star, eps):
    total = 0.0
    for i in range(len(y)):
        total += a[i] * (y[i] - eps) - a_star[i] * (y[i] + eps)
        for j in range(len(y)):
            total -= 0.5 * (a[i] - a_star[i]) * (a[j] - a_star[j]) * K[i][j]
    return total


@right_answer("fit_svr_dual")
def sweeps_over_all_pairs(K, y, C, epsilon, steps=20):
    K, m = K.tolist(), len(y)
    beta = [0.0] * m
    for _, (i, j) in itertools.product(range(steps), itertools.combinations(range(m), 2)):
        slope = y[i] - y[j] - sum((K[i][k] - K[j][k]) * beta[k] for k in range(m))
        bend = K[i][i] + K[j][j] - 2 * K[i][j] + 1e-12
        least, most = max(-C - beta[i], beta[j] - C), min(C - beta[i], beta[j] + C)
        # The best move is at a kink of |beta|, at the peak of a smooth piece, or at a bound.
        moves = [-beta[i], beta[j], *((slope + k * epsilon) / bend for k in (-2, 0, 2))]
        _, t = max(
            (slope * t - bend * t * t / 2 - epsilon * (abs(beta[i] + t) + abs(beta[j] - t)), t)
            for t in (min(max(move, least), most) for move in moves)
        )
        beta[i] += t
        beta[j] -= t
    return [max(v, 0) for v in beta], [max(-v, 0) for v in beta]


@right_answer("fit_svr_dual")
def projected_ascent_with_momentum(K, y, C, epsilon, steps=400):
    signs = np.repeat([1.0, -1.0], len(y))

    def project(point):
        # The imbalance is piecewise linear in the shift, so its root can be interpolated.
        shifts = np.sort(np.append(signs * point, signs * (point - C)))[::-1]
        imbalances = np.clip(point - shifts[:, None] * signs, 0, C) @ signs
        return np.clip(point - np.interp(0, imbalances, shifts) * signs, 0, C)

    rate = 1 / (2 * np.linalg.norm(K, 2))
    point = ahead = np.zeros(len(signs))
    for step in range(steps):
        errors = y - K @ np.subtract(*np.split(ahead, 2))
        moved = project(ahead + rate * (np.append(errors, -errors) - epsilon))
        point, ahead = moved, moved + step / (step + 3) * (moved - point)
    return np.split(point, 2)


@right_answer("predict_svr")
def prediction_from_the_support_vectors(X_new, X, beta, b, gamma):
    support = np.flatnonzero(beta)
    return [
        b + sum(beta[i] * math.exp(-gamma * math.dist(x, X[i]) ** 2) for i in support)
        for x in X_new
    ]
