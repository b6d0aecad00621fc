"""Right answers, written unlike the references. Each must earn everything."""

import math
import statistics
from collections import Counter

import numpy as np
import pandas as pd

from gradelab.checks import right_answer
from solutions.ps05_nearest_neighbors import k_fold_indices
from solutions.ps13_project import LogisticModel, Standardizer


def to_number(value):
    try:
        number = float(str(value).replace(",", "."))
    except ValueError:
        return math.nan
    return number if number > 0 else math.nan


@right_answer("clean_patients")
def cleaning_row_by_row(table):
    patients = {}
    for row in table.to_dict("records"):
        name = row.pop("patient").strip().upper()
        numbers = {column: to_number(value) for column, value in row.items()}
        if not math.isnan(numbers["progression"]):
            patients[name] = numbers
    return pd.DataFrame.from_dict(patients, orient="index")


@right_answer("clean_patients")
def cleaning_column_by_column(raw):
    table = raw.copy()
    table["patient"] = table["patient"].str.upper().str.strip()
    for name in table.columns.drop("patient"):
        texts = table[name].astype("string").str.replace(",", ".")
        table[name] = pd.to_numeric(texts, errors="coerce").astype("Float64")
        table.loc[table[name] <= 0, name] = np.nan
    table = table[table["progression"].notna()].drop_duplicates("patient", keep="last")
    return table.set_index("patient").sort_index()


@right_answer("Standardizer")
class StandardizerInPlainPython:
    def fit(self, X):
        columns = [[value for value in column if not math.isnan(value)] for column in X.T.tolist()]
        self.mean_ = [statistics.fmean(column) for column in columns]
        self.scale_ = [statistics.pstdev(column) or 1 for column in columns]
        return self

    def transform(self, rows):
        filled = np.where(np.isnan(rows), self.mean_, rows)
        return ((filled - self.mean_) / self.scale_).tolist()


@right_answer("Standardizer")
class StandardizerWithPandas:
    def fit(self, X):
        table = pd.DataFrame(X)
        self.mean_ = table.mean().to_numpy()
        self.scale_ = table.std(ddof=0).replace(0, 1).to_numpy()
        return self

    def transform(self, X):
        return ((pd.DataFrame(X) - self.mean_) / self.scale_).fillna(0).to_numpy()


@right_answer("LogisticModel")
class ModelWithItsOwnGradient:
    def __init__(self, threshold=0.5, lambda_=1.0, alpha=0.5, steps=100):
        self.threshold, self.lambda_, self.alpha, self.steps = threshold, lambda_, alpha, steps

    def fit(self, X, y):
        self.scaler_ = Standardizer()
        Z = np.asarray(self.scaler_.fit(X).transform(X))
        self.w_, self.b_ = np.zeros(Z.shape[1]), 0
        for _ in range(self.steps):
            errors = self._probabilities(Z) - y
            self.w_ -= self.alpha * (errors @ Z + self.lambda_ * self.w_) / len(y)
            self.b_ -= self.alpha * errors.mean()
        return self

    def _probabilities(self, Z):
        return 0.5 + 0.5 * np.tanh((np.dot(Z, self.w_) + self.b_) / 2)

    def predict_proba(self, X):
        return self._probabilities(self.scaler_.transform(X))

    def predict(self, X):
        return self.predict_proba(X) >= self.threshold


@right_answer("precision_recall_f1")
def scores_by_counting(labels, flags):
    pairs = Counter(zip(labels, flags, strict=True))
    tp, fp, fn = pairs[1, 1], pairs[0, 1], pairs[1, 0]
    return [tp / max(tp + fp, 1), tp / max(tp + fn, 1), 2 * tp / max(2 * tp + fp + fn, 1)]


@right_answer("cross_validate")
def one_prediction_for_each_round(factory, X, y, order, n_folds, metric):
    scores = np.zeros((2, n_folds))
    for i, (train, validation) in enumerate(k_fold_indices(order, n_folds)):
        model = factory()
        model.fit(X[np.sort(train)], y[np.sort(train)])
        predictions = model.predict(X)
        scores[:, i] = [metric(y[rows], predictions[rows]) for rows in (train, validation)]
        print("round", i, scores[:, i])
    return scores.tolist()


@right_answer("plot_learning_curve")
def curve_with_pyplot_and_shading(sizes, training_scores, validation_scores, baseline):
    import matplotlib.pyplot as plt

    plt.figure(figsize=(6, 3))
    plt.hlines(baseline, sizes[0], sizes[-1], label="baseline")
    for name, scores in (("validation", validation_scores), ("training", training_scores)):
        plt.plot(list(sizes), [np.mean(row) for row in scores], label=name)
        plt.fill_between(sizes, scores.min(axis=1), scores.max(axis=1), alpha=0.2)
    plt.xlabel("m")
    plt.ylabel("F1")
    plt.title("A learning curve")
    plt.legend()
    return plt.gcf()


@right_answer("plot_learning_curve")
def curve_with_error_bars(sizes, training_scores, validation_scores, baseline):
    import matplotlib.pyplot as plt

    figure, axis = plt.subplots()
    for name, scores in (("training", training_scores), ("validation", validation_scores)):
        axis.errorbar(sizes, scores.mean(axis=1), scores.std(axis=1), label=name)
    axis.plot(sizes, [baseline] * len(sizes), label="baseline")
    axis.set(xlabel="patients", ylabel="score", xscale="log")
    figure.legend()
    return figure


@right_answer("FinalModel")
class TheModelAsItComes(LogisticModel):
    pass


@right_answer("FinalModel")
class NearestClassMean:
    def fit(self, X, y):
        self.mean, self.spread = np.nanmean(X, axis=0), np.nanstd(X, axis=0)
        Z = (X - self.mean) / self.spread
        self.centres = [np.nanmean(Z[y == label], axis=0) for label in (0, 1)]
        return self

    def predict(self, X):
        Z = (X - self.mean) / self.spread
        return [int(np.argmin(np.nansum((row - self.centres) ** 2, axis=1))) for row in Z]
