"""Right answers, written unlike the references. Each must earn everything."""

import math
from itertools import pairwise

import numpy as np
from sklearn.linear_model import LinearRegression, SGDRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from gradelab.checks import right_answer
from solutions.ps02_multiple_regression import predict, zscore_normalize_features


@right_answer("predict")
def predictions_in_loops(data, weights, bias):
    return [bias + sum(row[j] * weights[j] for j in range(len(weights))) for row in data]


@right_answer("predict", loop_mistakes=True)
def predictions_from_totals(X, w, b):
    predictions = np.zeros(len(X))
    for i in range(len(X)):
        total = 0
        for j in range(len(w)):
            total += X[i, j] * w[j]
        predictions[i] = total + b
    return predictions


@right_answer("compute_cost_linear", loop_mistakes=True)
def cost_example_by_example(X, y, w, b):
    total = 0.0
    for i in range(X.shape[0]):
        total += (np.dot(X[i], w) + b - y[i]) ** 2
        print("after example", i, "the total is", total)
    return total / (2 * X.shape[0])


@right_answer("compute_gradient_linear")
def gradient_in_loops(X, y, w, b):
    m, n = X.shape
    dj_db, dj_dw = 0.0, [0.0] * n
    for i in range(m):
        error = np.dot(X[i], w) + b - y[i]
        dj_db += error / m
        for j in range(n):
            dj_dw[j] += error * X[i, j] / m
    return [dj_db, dj_dw]


@right_answer("compute_gradient_linear")
def gradient_by_broadcasting(X, y, w, b):
    errors = predict(X, w, b) - y
    return np.mean(errors), np.mean(errors[:, None] * X, axis=0)


@right_answer("compute_gradient_linear", loop_mistakes=True)
def gradient_divided_at_the_end(X, y, w, b):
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
    return dj_db, dj_dw


@right_answer("compute_gradient_linear", loop_mistakes=True)
def gradient_feature_by_feature(X, y, w, b):
    errors = X @ w + b - y
    dj_dw = np.zeros(len(w))
    for j in range(len(w)):
        total = 0
        for i in range(len(y)):
            total += errors[i] * X[i, j]
        dj_dw[j] = total / len(y)
    return errors.mean(), dj_dw


@right_answer("mean_normalize_features")
def normalization_column_by_column(X):
    X_norm, means, spreads = np.zeros(X.shape), [], []
    for j, column in enumerate(X.T):
        means.append(sum(column) / len(column))
        spreads.append(max(column) - min(column) or 1)
        X_norm[:, j] = (column - means[j]) / spreads[j]
    return X_norm, means, spreads


@right_answer("zscore_normalize_features")
def zscores_with_zero_replaced(X):
    mu, sigma = np.mean(X, axis=0), np.std(X, axis=0)
    sigma[sigma == 0] = 1
    return (X - mu) / sigma, mu, sigma


@right_answer("zscore_normalize_features")
def zscores_from_the_formula(X):
    mu = [sum(column) / len(X) for column in X.T]
    sigma = [math.sqrt(sum(column**2) / len(X)) for column in (X - mu).T]
    sigma = [value if value > 1e-12 else 1 for value in sigma]
    return [(X - mu) / sigma, mu, sigma]


@right_answer("has_converged")
def convergence_between_bounds(history, tolerance):
    if len(history) == 1:
        return False
    return -tolerance <= np.diff(history)[-1] <= tolerance


@right_answer("choose_learning_rate")
def rate_in_a_loop(alphas, histories):
    best, lowest = None, math.inf
    for r in np.argsort(alphas):
        rose = any(after > before for before, after in pairwise(histories[r]))
        if not rose and histories[r][-1] < lowest:
            best, lowest = alphas[r], histories[r][-1]
    return best


@right_answer("polynomial_features")
def powers_by_repeated_products(x, degree):
    return np.cumprod(np.tile(x * 1.0, (degree, 1)), axis=0).T


@right_answer("polynomial_features")
def powers_as_lists(x, degree):
    return [[float(value) ** (j + 1) for j in range(degree)] for value in x]


@right_answer("fit_with_sklearn")
def stochastic_descent_on_zscores(X, y, X_new):
    scaler = StandardScaler()
    model = SGDRegressor(random_state=0).fit(scaler.fit_transform(X), y)
    return model.predict(scaler.transform(X_new))


@right_answer("fit_with_sklearn")
def stochastic_descent_in_a_pipeline(X, y, X_new):
    model = make_pipeline(MinMaxScaler(), SGDRegressor(max_iter=5000, random_state=0))
    return list(model.fit(X, y).predict(X_new))


@right_answer("fit_with_sklearn")
def with_earlier_exercises(X, y, X_new):
    X_norm, mu, sigma = zscore_normalize_features(X)
    model = LinearRegression().fit(X_norm, y)
    return predict((X_new - mu) / sigma, model.coef_, model.intercept_)
