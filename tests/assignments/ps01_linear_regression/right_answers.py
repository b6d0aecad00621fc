"""Right answers, written unlike the references. Each must earn everything."""

import numpy as np

from gradelab.checks import right_answer
from solutions.ps01_linear_regression import compute_cost, compute_gradient


@right_answer("classify_problems")
def kinds_by_elimination(problems):
    answers = []
    for name in problems:
        if name in ("rent", "delivery", "steering"):
            answers.append("regression")
        elif name in ("spam", "birds", "loan", "postcode"):
            answers.append("classification")
        elif name in ("chess", "junction", "robot"):
            answers.append("reinforcement")
        else:
            answers.append("unsupervised")
    return tuple(answers)


@right_answer("predict_line")
def predictions_as_a_list(sizes, slope, intercept):
    return [intercept + size * slope for size in sizes]


@right_answer("predict_line")
def predictions_from_a_polynomial(x, w, b):
    return np.polyval([w, b], x)


@right_answer("compute_cost", loop_mistakes=True)
def cost_example_by_example(x, y, w, b):
    total = 0
    for i in range(len(x)):
        total += (y[i] - w * x[i] - b) ** 2
        print("after example", i, "the total is", total)
    return total / (2 * len(x))


@right_answer("compute_gradient")
def gradient_in_a_loop(x, y, w, b):
    gradient = [0, 0]
    for feature, target in zip(x, y, strict=True):
        error = w * feature + b - target
        gradient[0] += error / len(x)
        gradient[1] += error * feature / len(x)
    return gradient


@right_answer("compute_gradient")
def gradient_as_an_array(x, y, w, b):
    return np.array([np.ones(len(x)), x]) @ (w * x + b - y) / len(x)


@right_answer("compute_gradient", loop_mistakes=True)
def gradient_divided_at_the_end(x, y, w, b):
    dj_db = 0
    dj_dw = 0
    for i in range(len(x)):
        error = w * x[i] + b - y[i]
        dj_db += error
        dj_dw += error * x[i]
    dj_db /= len(x)
    dj_dw /= len(x)
    return dj_db, dj_dw


@right_answer("gradient_descent")
def descent_one_line_at_a_time(x, y, w, b, rate, iterations):
    history = np.zeros(iterations + 1)
    for k in range(iterations):
        history[k] = compute_cost(x, y, w, b)
        dj_db, dj_dw = compute_gradient(x, y, w, b)
        w -= rate * dj_dw
        b -= rate * dj_db
    history[-1] = compute_cost(x, y, w, b)
    return [w, b, history]


@right_answer("gradient_descent")
def descent_without_earlier_exercises(x, y, w, b, alpha, steps):
    design = np.column_stack([x, np.ones(len(x))])
    path = [np.array([w, b])]
    while len(path) <= steps:
        path.append(path[-1] - alpha * design.T @ (design @ path[-1] - y) / len(x))
    return *path[-1], [np.mean((design @ line - y) ** 2) / 2 for line in path]


@right_answer("gradient_descent", loop_mistakes=True)
def descent_with_a_growing_list(x, y, w, b, alpha, steps):
    costs = [compute_cost(x, y, w, b)]
    for _ in range(steps):
        dj_db, dj_dw = compute_gradient(x, y, w, b)
        w, b = w - alpha * dj_dw, b - alpha * dj_db
        costs.append(compute_cost(x, y, w, b))
    return w, b, costs
