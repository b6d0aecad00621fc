"""A whole project: from a messy table to a model that is judged on patients it has not seen."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from gradelab.checks import quiz
from solutions.ps03_logistic_regression import sigmoid
from solutions.ps04_regularization import compute_gradient_logistic_reg
from solutions.ps05_nearest_neighbors import k_fold_indices

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def clean_patients(table: pd.DataFrame) -> pd.DataFrame:
    """Return a new table with one row for each patient, and only numbers in it.

    Apply these rules, in this order:

    1. In the column "patient", remove the spaces at both ends, and make the letters capitals.
    2. Turn every other column into floats. A comma is a decimal point, so "32,1" is 32.1. Any
       other text that is not a number, such as "?" or "not taken", becomes NaN.
    3. A number that is 0 or less means "not measured", and becomes NaN.
    4. Drop the rows whose "progression" is NaN. Keep rows that lack only other values.
    5. If a patient still has several rows, keep the last of them, whole and as it is.

    Args:
        table: has the columns "patient" (text, never missing) and "progression", and one or more
            others, with any names and in any order. Each column but "patient" holds numbers or
            text, and may have NaN in it already. Do not change this table.

    Returns:
        A DataFrame whose index is the patients, and whose columns are all the others, in their
        old order. The rows may be in any order.
    """
    ### BEGIN SOLUTION
    numbers = table.drop(columns="patient").apply(
        lambda column: pd.to_numeric(column.astype(str).str.replace(",", "."), errors="coerce")
    )
    numbers.index = table["patient"].str.strip().str.upper()
    known = numbers.where(numbers > 0).astype(float).dropna(subset="progression")
    return known[~known.index.duplicated(keep="last")]
    ### END SOLUTION


class Standardizer:
    """Turns features into z-scores, and fills their gaps, by what it learned in fit."""

    def fit(self, X: np.ndarray) -> "Standardizer":
        """Learn each column's mean and standard deviation, and return self.

        Set self.mean_ and self.scale_, both of shape (n,), from the values that are not NaN.
        scale_ is the standard deviation with ddof=0, or 1 where that is exactly 0. A second call
        forgets the first.

        Args:
            X: shape (m, n), floats. Every column has at least one value that is not NaN.
        """
        ### BEGIN SOLUTION
        self.mean_ = np.nanmean(X, axis=0)
        spread = np.nanstd(X, axis=0)
        self.scale_ = np.where(spread == 0, 1.0, spread)
        return self
        ### END SOLUTION

    def transform(self, X: np.ndarray) -> np.ndarray:
        """Return (X - mean_) / scale_ as a new array, with 0 wherever X is NaN.

        It is called after fit, and learns nothing itself.

        Args:
            X: shape (p, n), floats, with p >= 1. Any of them may be NaN.
        """
        ### BEGIN SOLUTION
        return np.where(np.isnan(X), 0.0, (X - self.mean_) / self.scale_)
        ### END SOLUTION


class LogisticModel:
    """Regularised logistic regression that prepares its own features."""

    def __init__(
        self, threshold: float = 0.5, lambda_: float = 1.0, alpha: float = 0.5, steps: int = 100
    ) -> None:
        self.threshold = threshold
        self.lambda_ = lambda_
        self.alpha = alpha
        self.steps = steps

    def fit(self, X: np.ndarray, y: np.ndarray) -> "LogisticModel":
        """Learn self.scaler_, self.w_ and self.b_, and return self.

        scaler_ is a new Standardizer, fitted to X. Start w_, of shape (n,), and the number b_ at
        0, also if fit has been called before. Then take exactly self.steps steps of gradient
        descent on the transformed X, with the learning rate self.alpha and the gradient that
        compute_gradient_logistic_reg gives for self.lambda_.

        Args:
            X: shape (m, n), raw features, as Standardizer.fit takes them.
            y: shape (m,), integer labels that are 0 or 1.
        """
        ### BEGIN SOLUTION
        self.scaler_ = Standardizer().fit(X)
        Z = np.asarray(self.scaler_.transform(X))
        self.w_, self.b_ = np.zeros(X.shape[1]), 0.0
        for _ in range(self.steps):
            dj_db, dj_dw = compute_gradient_logistic_reg(Z, y, self.w_, self.b_, self.lambda_)
            self.w_ = self.w_ - self.alpha * dj_dw
            self.b_ = self.b_ - self.alpha * dj_db
        return self
        ### END SOLUTION

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        """Return each row's probability of being in class 1, with shape (p,).

        Args:
            X: shape (p, n), raw features, with p >= 1. Any of them may be NaN.
        """
        ### BEGIN SOLUTION
        return np.asarray(sigmoid(self.scaler_.transform(X) @ self.w_ + self.b_))
        ### END SOLUTION

    def predict(self, X: np.ndarray) -> np.ndarray:
        """Return shape (p,): 1 where the probability is self.threshold or more, and 0 elsewhere."""
        ### BEGIN SOLUTION
        return np.where(self.predict_proba(X) >= self.threshold, 1, 0)
        ### END SOLUTION


def precision_recall_f1(y: np.ndarray, predictions: np.ndarray) -> tuple[float, float, float]:
    """Return the precision, the recall and the F1 score of class 1.

    precision = TP / (TP + FP)
    recall    = TP / (TP + FN)
    F1        = 2 * precision * recall / (precision + recall)

    Any of the three whose denominator is 0 is 0.

    Args:
        y: shape (m,), the true labels, integers that are 0 or 1, with m >= 1.
        predictions: shape (m,), the predicted labels, likewise.

    Returns:
        (precision, recall, f1), in that order: three numbers from 0 to 1, not rounded.
    """
    ### BEGIN SOLUTION
    found = float(np.sum(y * predictions))
    if found == 0:
        return 0.0, 0.0, 0.0
    precision, recall = found / predictions.sum(), found / y.sum()
    return precision, recall, 2 * precision * recall / (precision + recall)
    ### END SOLUTION


quiz_baseline = quiz.number(
    "At another clinic, 30 of 200 patients get much worse. A rule flags all 200. What is its F1 "
    "score, to two decimal places?",
    answer=0.261,
    within=0.006,
    hints={
        0.15: "That is the rule's precision. F1 combines it with the recall.",
        1: "That is the rule's recall. How many of those that it flags get worse?",
        0.575: "That is the plain mean of the precision and the recall. F1 is their harmonic mean.",
        0.13: "That is half of it. Look at the formula's numerator again.",
        0.85: "That is the accuracy of flagging nobody. This rule flags everybody.",
        0: "That is the F1 score of flagging nobody. This rule flags everybody.",
    },
)


def cross_validate(
    make_model: Callable[[], Any],
    X: np.ndarray,
    y: np.ndarray,
    order: np.ndarray,
    n_folds: int,
    score: Callable[[np.ndarray, np.ndarray], float],
) -> tuple[np.ndarray, np.ndarray]:
    """Return a model's training score and its validation score in each round.

    The rounds are those of k_fold_indices(order, n_folds). In each, make a new model, and fit it
    once, to the training rows. Then score its predictions for those rows, and for the validation
    rows.

    Args:
        make_model: make_model() returns a new model. Its fit(X, y) returns the model, and its
            predict(X) returns a label for each row. Rely on nothing else about it.
        X: shape (m, n). Pass its rows on as they are: preparing them is the model's job.
        y: shape (m,), integer labels that are 0 or 1.
        order: shape (m,), the row numbers 0 to m - 1, shuffled already.
        n_folds: from 2 to m.
        score: score(true_labels, predictions), in that order, returns a number.

    Returns:
        (training_scores, validation_scores), in that order. Each has shape (n_folds,), with the
        first round's score first.
    """
    ### BEGIN SOLUTION
    training_scores, validation_scores = [], []
    for train, validation in k_fold_indices(order, n_folds):
        model = make_model().fit(X[train], y[train])
        training_scores.append(score(y[train], model.predict(X[train])))
        validation_scores.append(score(y[validation], model.predict(X[validation])))
    return np.array(training_scores), np.array(validation_scores)
    ### END SOLUTION


quiz_leaks = quiz.several_choices(
    "A hospital wants to predict, on the day that a patient arrives, whether they will need "
    "surgery. It cross-validates a model on its old records. Which of these are leaks?",
    {
        "a": "One feature is the number of nights that the patient ended up staying.",
        "b": "Each round fills the gaps in its validation rows with its training rows' means.",
        "c": "Surgery is rare, so those rows are copied five times before the folds are cut.",
        "d": "The rows are shuffled before the folds are cut. Each patient has one row.",
        "e": "The 20 features most correlated with surgery, over all the rows, are chosen first.",
    },
    answer=["a", "c", "e"],
    hints={
        "a": "Think of the length of the stay: on which day does the hospital learn it?",
        "b": "Gaps filled from the training rows bring nothing from the validation rows.",
        "c": "When a copied row is in the validation fold, where are its other copies?",
        "d": "Shuffling moves whole patients about, and tells the model nothing about any of them.",
        "e": "Whose labels have had a say in a choice of features that is made on all the rows?",
    },
)


def plot_learning_curve(
    sizes: np.ndarray, training_scores: np.ndarray, validation_scores: np.ndarray, baseline: float
) -> "Figure":
    """Draw a learning curve on a new figure with one axes, and return the figure.

    Draw three lines, in any order and any style, with these labels:

    "training"    the mean of each row of training_scores, against sizes
    "validation"  the mean of each row of validation_scores, against sizes
    "baseline"    a horizontal line at the height baseline

    Show a legend, and label both axes in words of your choice. You may add more, such as a title
    or shading. Do not call plt.show().

    Args:
        sizes: shape (p,), rising numbers of training rows, with p >= 2.
        training_scores: shape (p, r), a row for each size and a column for each round, r >= 1.
        validation_scores: shape (p, r), likewise.
        baseline: the score of a rule that learns nothing.
    """
    # Keep this import here: the grader does not run the cells that draw the lesson's plots.
    import matplotlib.pyplot as plt

    ### BEGIN SOLUTION
    figure, axis = plt.subplots()
    axis.plot(sizes, training_scores.mean(axis=1), "o-", label="training")
    axis.plot(sizes, validation_scores.mean(axis=1), "s-", label="validation")
    axis.axhline(baseline, color="gray", linestyle="--", label="baseline")
    axis.set(xlabel="training rows", ylabel="score")
    axis.legend()
    return figure
    ### END SOLUTION


quiz_next_step = quiz.one_choice(
    "Another team's model has a training F1 of 0.97 and a validation F1 of 0.58 with all its rows. "
    "The validation curve is still climbing, and the baseline is 0.40. What is most likely to "
    "raise the score on new patients?",
    {
        "a": "Adding the squares and products of the features.",
        "b": "Weakening the penalty.",
        "c": "Trying many shuffles of the rows, and keeping the one that validates best.",
        "d": "Collecting more patients.",
    },
    answer="d",
    hints={
        "a": "More features let a model fit its training rows better. Is that what this one lacks?",
        "b": "A weaker penalty helps a model that underfits. What does a training F1 of 0.97 say?",
        "c": "That raises the figure that the team reports. Does the model get any better?",
    },
)


class FinalModel:
    """Your own choice of model. It is made with no arguments, as FinalModel().

    An F1 score of 0.50 or less earns nothing, one of 0.60 or more earns everything, and the marks
    rise evenly between them. Nine tenths of them are for the held-out patients, and one tenth is
    for the made-up ones of the check below.

    Use NumPy, and any code of your own in this notebook. The grader makes and fits the model
    several times, so a fit should take less than half a second.
    """

    def fit(self, X: np.ndarray, y: np.ndarray) -> "FinalModel":
        """Learn everything that the model needs from X and y, and return self.

        Args:
            X: shape (m, 10), with m about 300, and NaN in a few places. The columns are in an
                unknown order, and in unknown units.
            y: shape (m,), integer labels that are 0 or 1. Between 20% and 40% of them are 1.
        """
        ### BEGIN SOLUTION
        self.model_ = LogisticModel(threshold=0.3).fit(X, y)
        return self
        ### END SOLUTION

    def predict(self, X: np.ndarray) -> np.ndarray:
        """Return shape (p,), a label that is 0 or 1 for each row.

        Args:
            X: shape (p, 10), with the columns and the units that fit saw, and perhaps some NaN.
        """
        ### BEGIN SOLUTION
        return self.model_.predict(X)
        ### END SOLUTION
