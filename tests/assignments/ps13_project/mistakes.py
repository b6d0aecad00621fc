"""Known mistakes: each tests the checks, and gives its hint to students who make it."""

import numpy as np
import pandas as pd

from gradelab.checks import mistake
from solutions.ps03_logistic_regression import sigmoid
from solutions.ps04_regularization import compute_gradient_logistic_reg
from solutions.ps05_nearest_neighbors import k_fold_indices
from solutions.ps13_project import LogisticModel, Standardizer


def named(table):
    return table.set_index(table["patient"].str.strip().str.upper()).drop(columns="patient")


def numeric(table, point="."):
    texts = table.astype(str).apply(lambda column: column.str.replace(",", point))
    return texts.apply(pd.to_numeric, errors="coerce")


def measured(table):
    return table.where(table > 0)


def with_outcome(table):
    return table.dropna(subset="progression")


def one_row_each(table, keep="last"):
    return table[~table.index.duplicated(keep=keep)]


def descend(model, Z, y, w, b):
    for _ in range(model.steps):
        dj_db, dj_dw = compute_gradient_logistic_reg(Z, y, w, b, model.lambda_)
        w, b = w - model.alpha * dj_dw, b - model.alpha * dj_db
    model.w_, model.b_ = w, b
    return model


def counts(y, predictions):
    return np.sum(y * predictions), np.sum(y < predictions), np.sum(y > predictions)


def share(part, whole):
    return part / whole if whole else 0.0


def both_scores(model, X, y, parts, score):
    return [score(y[rows], model.predict(X[rows])) for rows in parts]


def drawn(x, training, validation, baseline, legend=True):
    import matplotlib.pyplot as plt

    figure, axis = plt.subplots()
    axis.plot(x, training, label="training")
    axis.plot(x, validation, label="validation")
    axis.axhline(baseline, label="baseline")
    axis.set(xlabel="rows", ylabel="score")
    if legend:
        axis.legend()
    return figure


@mistake(
    "clean_patients",
    """A number with a decimal comma becomes NaN in your table, so a good measurement is lost.
    What must happen to the text before `pd.to_numeric` sees it?""",
)
def decimal_commas_lost(table):
    return one_row_each(with_outcome(measured(numeric(named(table), point=","))))


@mistake(
    "clean_patients",
    'Your table still has 0 and negative numbers in it. They are codes for "not measured".',
)
def codes_kept(table):
    return one_row_each(with_outcome(numeric(named(table))))


@mistake(
    "clean_patients",
    """You drop every row that has a gap, which throws good patients away. Which one column must be
    there? Look at the `subset` of `dropna`.""",
)
def every_gap_dropped(table):
    return one_row_each(measured(numeric(named(table))).dropna())


@mistake("clean_patients", "You keep a patient's first row. Which one does the docstring ask for?")
def first_row_kept(table):
    return one_row_each(with_outcome(measured(numeric(named(table)))), keep="first")


@mistake(
    "clean_patients",
    """You fill the gaps in a patient's last row from their earlier rows, as `groupby(...).last()`
    does. Keep the last row as it is.""",
)
def rows_merged(table):
    return with_outcome(measured(numeric(named(table)))).groupby(level=0).last()


@mistake(
    "clean_patients",
    """A patient whose last row has no progression vanishes from your table, although an earlier
    row has one. In which order do rules 4 and 5 come?""",
)
def repeats_dropped_too_soon(table):
    return with_outcome(one_row_each(measured(numeric(named(table)))))


@mistake(
    "clean_patients",
    'In your table "P1" and " p1" are two patients. Tidy the names before you look for repeats.',
)
def names_not_tidied(table):
    return one_row_each(with_outcome(measured(numeric(table.set_index("patient")))))


@mistake(
    "clean_patients",
    """Your values are right, but "patient" is still a column. It should be the index: see
    `set_index`.""",
)
def patient_left_as_a_column(table):
    return one_row_each(with_outcome(measured(numeric(named(table))))).reset_index()


@mistake(
    "Standardizer",
    "One gap makes your column's mean NaN. Which functions leave gaps out?",
    name="gaps_spread",
)
class GapsSpread(Standardizer):
    def fit(self, X):
        self.mean_, self.scale_ = X.mean(axis=0), np.where(X.std(axis=0) == 0, 1, X.std(axis=0))
        return self


@mistake(
    "Standardizer",
    "Your scale_ divides by m - 1, as pandas does. The docstring has ddof=0.",
    name="sample_deviation",
)
class SampleDeviation(Standardizer):
    def fit(self, X):
        spread = np.nanstd(X, axis=0, ddof=1)
        self.mean_, self.scale_ = np.nanmean(X, axis=0), np.where(spread == 0, 1, spread)
        return self


@mistake(
    "Standardizer",
    "You divide by 0 when a column never varies. What should its scale_ be?",
    name="divides_by_zero",
)
class DividesByZero(Standardizer):
    def fit(self, X):
        self.mean_, self.scale_ = np.nanmean(X, axis=0), np.nanstd(X, axis=0)
        return self


@mistake(
    "Standardizer",
    """Your transform scales the new rows by their own means and standard deviations. It should
    use those that fit stored.""",
    name="learns_in_transform",
)
class LearnsInTransform(Standardizer):
    def transform(self, X):
        self.fit(X)
        return np.nan_to_num((X - self.mean_) / self.scale_)


@mistake(
    "Standardizer",
    """You put 0 in the gaps before you scale, which makes them extreme values. It is the z-score
    that should be 0.""",
    name="filled_before_scaling",
)
class FilledBeforeScaling(Standardizer):
    def transform(self, X):
        return (np.nan_to_num(X) - self.mean_) / self.scale_


@mistake(
    "Standardizer",
    "Your transform leaves NaN in its result. What should a gap become?",
    name="gaps_kept",
)
class GapsKept(Standardizer):
    def transform(self, X):
        return (X - self.mean_) / self.scale_


@mistake(
    "LogisticModel",
    "You apply the weights to the raw features, but they were learned on z-scores.",
    name="predicts_from_raw_features",
)
class PredictsFromRawFeatures(LogisticModel):
    def predict_proba(self, X):
        return sigmoid(X @ self.w_ + self.b_)


@mistake(
    "LogisticModel",
    """You fit a scaler to the rows that you predict, so a patient's result depends on who else is
    asked about. Which scaler belongs with the weights?""",
    name="scaler_fitted_again",
)
class ScalerFittedAgain(LogisticModel):
    def predict_proba(self, X):
        return sigmoid(Standardizer().fit(X).transform(X) @ self.w_ + self.b_)


@mistake(
    "LogisticModel",
    "Your labels are those for a threshold of 0.5, whatever `self.threshold` is.",
    name="threshold_ignored",
)
class LabelsAtOneHalf(LogisticModel):
    def predict(self, X):
        return (self.predict_proba(X) >= 0.5).astype(int)


@mistake(
    "LogisticModel",
    "Your labels are wrong only for a probability exactly at the threshold. Which label is that?",
    name="tie_goes_to_zero",
)
class TieGoesToZero(LogisticModel):
    def predict(self, X):
        return (self.predict_proba(X) > self.threshold).astype(int)


@mistake(
    "LogisticModel",
    """A second fit goes on from the weights of the first, so old rows leak into the new model.
    Where should w_ and b_ be set to 0?""",
    name="old_weights_kept",
)
class OldWeightsKept(LogisticModel):
    def fit(self, X, y):
        self.scaler_ = Standardizer().fit(X)
        w, b = getattr(self, "w_", np.zeros(X.shape[1])), getattr(self, "b_", 0.0)
        return descend(self, self.scaler_.transform(X), y, w, b)


@mistake(
    "precision_recall_f1",
    """Your precision is the recall, and your recall is the precision. Which of them is a share of
    the patients that were flagged?""",
)
def precision_and_recall_swapped(y, predictions):
    tp, fp, fn = counts(y, predictions)
    return share(tp, tp + fn), share(tp, tp + fp), share(2 * tp, 2 * tp + fp + fn)


@mistake(
    "precision_recall_f1",
    "Your F1 is the plain mean of the precision and the recall. It should be their harmonic mean.",
)
def plain_mean(y, predictions):
    tp, fp, fn = counts(y, predictions)
    precision, recall = share(tp, tp + fp), share(tp, tp + fn)
    return precision, recall, (precision + recall) / 2


@mistake(
    "precision_recall_f1",
    "You divide 0 by 0 when nobody is flagged. What does the docstring ask for then?",
)
def zero_over_zero(y, predictions):
    tp, fp, fn = counts(y, predictions)
    precision, recall = tp / (tp + fp), tp / (tp + fn)
    return precision, recall, 2 * precision * recall / (precision + recall)


@mistake(
    "cross_validate",
    """You make one model, and fit it in every round. A model may remember the rows of an earlier
    round, which are now validating it. Where should `make_model()` be called?""",
)
def one_model_for_all_rounds(make_model, X, y, order, n_folds, score):
    model, rounds = make_model(), k_fold_indices(order, n_folds)
    scores = [both_scores(model.fit(X[t], y[t]), X, y, (t, v), score) for t, v in rounds]
    return tuple(np.transpose(scores))


@mistake(
    "cross_validate",
    "You fit each model to all the rows, so it has seen those that validate it.",
    name="validation_rows_seen",
)
def fitted_to_everything(make_model, X, y, order, n_folds, score):
    rounds = k_fold_indices(order, n_folds)
    scores = [both_scores(make_model().fit(X, y), X, y, parts, score) for parts in rounds]
    return tuple(np.transpose(scores))


@mistake(
    "cross_validate",
    "You give `score` the predictions first. That turns every miss into a false alarm.",
)
def score_arguments_swapped(make_model, X, y, order, n_folds, score):
    scores = [
        both_scores(make_model().fit(X[t], y[t]), X, y, (t, v), lambda a, b: score(b, a))
        for t, v in k_fold_indices(order, n_folds)
    ]
    return tuple(np.transpose(scores))


@mistake("cross_validate", "You returned the two means. This function returns every round's score.")
def rounds_averaged(make_model, X, y, order, n_folds, score):
    rounds = k_fold_indices(order, n_folds)
    scores = [both_scores(make_model().fit(X[t], y[t]), X, y, (t, v), score) for t, v in rounds]
    return tuple(np.mean(scores, axis=0))


@mistake(
    "plot_learning_curve",
    "Your curves are drawn against 0, 1, 2, ... What should the x axis show?",
)
def sizes_ignored(sizes, training_scores, validation_scores, baseline):
    x = np.arange(len(sizes))
    return drawn(x, training_scores.mean(axis=1), validation_scores.mean(axis=1), baseline)


@mistake(
    "plot_learning_curve",
    "You draw a line for every round. Each size should have one point: the mean of its row.",
)
def a_line_for_each_round(sizes, training_scores, validation_scores, baseline):
    return drawn(sizes, training_scores, validation_scores, baseline)


@mistake("plot_learning_curve", "Your lines have labels, but nothing shows them. Add the legend.")
def no_legend(sizes, training_scores, validation_scores, baseline):
    means = training_scores.mean(axis=1), validation_scores.mean(axis=1)
    return drawn(sizes, *means, baseline, legend=False)


@mistake(
    "FinalModel",
    """Your model flags nobody, so its recall and its F1 are 0. If you did not mean that, look for
    NaN: one gap can make every weight NaN, and a comparison with NaN is never true.""",
    name="flags_nobody",
)
class FlagsNobody:
    def fit(self, X, y):
        self.label = np.bincount(y).argmax()
        return self

    def predict(self, X):
        return np.full(len(X), self.label)


@mistake(
    "FinalModel",
    "Your model flags everybody. That is the baseline, which it has to beat.",
    name="flags_everybody",
)
class FlagsEverybody:
    def fit(self, X, y):
        return self

    def predict(self, X):
        return np.ones(len(X), dtype=int)
