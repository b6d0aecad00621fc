"""The checks that run only in grading."""

import numpy as np
import pandas as pd
import pytest

from gradelab.checks import any_row_order, assert_close

from .held_out import ALL_PATIENTS, disguised
from .test_public import (
    NearestMean,
    assert_curves,
    assert_explained,
    assert_same_fit,
    curve_data,
    f1_on_new_rows,
    harm,
    labelled,
    measurements,
)

SEED = 0x1138B229AFCF3E9EAD975F8B5EC430CB


def records(rng, rows, columns):
    """A table that needs no cleaning, as lists."""
    table = {name: rng.uniform(2, 300, rows).round(1).tolist() for name in columns}
    return table | {"patient": [f"K{number}" for number in 10 + rng.permutation(80)[:rows]]}


@pytest.mark.exercise("clean_patients")
def test_cleaning_any_text(matches_reference, rng):
    """Any column may hold decimal commas and any other text, whatever its name."""
    table = records(rng, 6, ["weight", "progression", "pulse"])
    for name in ("weight", "progression"):
        table[name] = [str(value).replace(".", ",") for value in table[name]]
    table["weight"][1:4] = ["see notes", None, "71.5"]
    matches_reference(pd.DataFrame(table), up_to=any_row_order)


@pytest.mark.exercise("clean_patients")
def test_cleaning_any_codes(matches_reference, rng):
    """Every number that is 0 or less becomes NaN, and small positive ones stay."""
    table = records(rng, 5, ["tch", "ltg", "progression"])
    table["tch"][:3], table["ltg"][2:4] = [0.0, -99.0, 0.4], [-0.5, 1.0]
    matches_reference(pd.DataFrame(table), up_to=any_row_order)


@pytest.mark.exercise("clean_patients")
def test_cleaning_any_repeats(matches_reference, rng):
    """Only a patient's last row is kept, gaps and all, however the name was typed."""
    table = records(rng, 7, ["hdl", "progression"])
    first, second = table["patient"][:2]
    table["patient"][3:6] = [f"{first}  ", f" {second.lower()}", first.lower()]
    table["hdl"][4] = np.nan
    matches_reference(pd.DataFrame(table), up_to=any_row_order)


@pytest.mark.exercise("clean_patients")
def test_cleaning_in_the_right_order(matches_reference, rng):
    """A row with no usable progression is dropped, and does not displace an earlier one."""
    table = records(rng, 7, ["progression", "age"])
    table["patient"][4] = table["patient"][0]
    table["progression"] = [*map(str, table["progression"][:4]), "lost", "0", None]
    table["age"][1] = np.nan
    matches_reference(pd.DataFrame(table), up_to=any_row_order)


@pytest.mark.exercise("Standardizer", weight=2)
@pytest.mark.parametrize(("examples", "features", "gaps"), [(9, 4, 0), (6, 7, 3)])
def test_standardizing_any_shape(student, reference, rng, examples, features, gaps):
    """What is learned, and what new rows become, are right with gaps and without."""
    X, new = measurements(rng, examples, features, gaps), measurements(rng, 5, features, gaps)
    own, right = student().fit(X), reference().fit(X)
    assert_close(own.mean_, right.mean_, "mean_ holds each column's mean.")
    assert_close(own.scale_, right.scale_, "scale_ holds each column's standard deviation.")
    assert_close(own.transform(new), right.transform(new), "transform returns z-scores.")


@pytest.mark.exercise("Standardizer")
def test_standardizing_odd_columns(student, reference, rng):
    """A constant column has a scale of 1, and a small spread is kept. One new row is enough."""
    X, new = measurements(rng, 4, 3) / 100, measurements(rng, 1, 3)
    X[:, 1] = rng.integers(2, 9)
    own, right = student().fit(X), reference().fit(X)
    assert_close(own.transform(new), right.transform(new), "transform returns z-scores.")


@pytest.mark.exercise("Standardizer")
def test_standardizers_keep_their_own_fit(student, reference, rng):
    """A second fit forgets the first, and leaves other Standardizers alone."""
    first, second, third = (measurements(rng, 5, features) for features in (2, 1, 1))
    own, right = student().fit(first).fit(second), reference().fit(second)
    student().fit(third)
    assert_close(own.transform(third), right.transform(third), "transform returns z-scores.")


@pytest.mark.exercise("LogisticModel", weight=2)
@pytest.mark.parametrize(("examples", "features"), [(20, 4), (10, 12)], ids=["tall", "wide"])
def test_fitting_with_any_settings(student, reference, rng, examples, features):
    """The scaler, the weights and the bias are right for any shape and any settings."""
    X, y = labelled(rng, examples, features, gaps=3)
    settings = {"lambda_": rng.uniform(2, 4), "alpha": rng.uniform(0.1, 0.4), "steps": features}
    own, right = student(**settings).fit(X, y), reference(**settings).fit(X, y)
    assert_same_fit(own, right)
    assert_close(own.scaler_.mean_, right.scaler_.mean_, "scaler_ is fitted to X.")


@pytest.mark.exercise("LogisticModel", weight=2)
def test_predicting_at_any_threshold(student, reference, rng):
    """The probabilities and the labels of new rows are right, also for a single row."""
    X, y = labelled(rng, examples=90, features=3, gaps=4)
    threshold, new = rng.uniform(0.15, 0.3), X[:60]
    own, right = (make(threshold, steps=20).fit(X[60:], y[60:]) for make in (student, reference))
    for rows in (new, new[:1]):
        assert_close(own.predict_proba(rows), right.predict_proba(rows), "predict_proba is wrong.")
    assert_close(own.predict(new), right.predict(new), "predict is wrong.")


@pytest.mark.exercise("LogisticModel")
def test_fitting_again_and_a_tie(student, reference, rng):
    """A second fit forgets the first, and a probability exactly at the threshold gives 1."""
    first, second = labelled(rng, 10, 1), labelled(rng, 20, 1)
    own, right = student(steps=4).fit(*first), reference(steps=4)
    assert_same_fit(own.fit(*second), right.fit(*second))
    # With as many 1s as 0s, one step leaves b at 0, so a row of gaps has a probability of 0.5.
    own = student(steps=1).fit(first[0][:2], np.array([0, 1]))
    assert_close(own.predict(np.array([[np.nan]])), [1], "A tie gives 1.")


@pytest.mark.exercise("precision_recall_f1", weight=2)
@pytest.mark.parametrize("more", ["misses", "false_alarms"])
def test_scores_of_any_predictions(matches_reference, rng, more):
    """The three scores are right, whichever kind of error is commoner."""
    errors = [rng.integers(1, 4), rng.integers(5, 9)]
    counts = [rng.integers(9, 14), *(errors if more == "misses" else errors[::-1]), 17]
    pairs = np.repeat([[1, 1], [0, 1], [1, 0], [0, 0]], counts, axis=0)
    matches_reference(*pairs[rng.permutation(len(pairs))].T)


@pytest.mark.exercise("precision_recall_f1")
def test_scores_at_the_extremes(matches_reference):
    """Nobody may be flagged, nobody may be ill, every flag may be wrong, or one may be right."""
    matches_reference(np.array([0, 1, 0]), np.array([0, 0, 0]))
    matches_reference(np.array([0, 0]), np.array([1, 0]))
    matches_reference(np.array([1, 0, 0]), np.array([0, 1, 1]))
    matches_reference(np.array([1]), np.array([1]))


@pytest.mark.exercise("cross_validate")
@pytest.mark.parametrize(("examples", "features", "n_folds"), [(60, 1, 2), (53, 4, 5)])
def test_any_rounds(matches_reference, rng, examples, features, n_folds):
    """The scores are right for any shape, any number of folds and any score."""
    X, y = labelled(rng, examples, features)
    unit = rng.uniform(2, 9)

    def score(labels, predictions):
        return unit * harm(labels, predictions)

    matches_reference(NearestMean, X, y, rng.permutation(examples), n_folds, score)


@pytest.mark.exercise("plot_learning_curve", weight=2)
def test_any_curves(student, rng):
    """The two curves show each size's mean score."""
    sizes, training, validation, baseline = curve_data(rng, points=5, rounds=5)
    assert_curves(student(sizes, training, validation, baseline), sizes, training, validation)


@pytest.mark.exercise("plot_learning_curve")
def test_any_baseline(student, rng):
    """The plot has the baseline, a legend, and a label on each axis."""
    sizes, training, validation, baseline = curve_data(rng, points=2, rounds=1)
    assert_explained(student(sizes, training, validation, baseline), baseline)


@pytest.mark.exercise("FinalModel", weight=9)
def test_the_final_model_on_held_out_patients(student, partial_credit, rng):
    """The model finds the held-out patients who get much worse, without many false alarms."""
    table = np.loadtxt(ALL_PATIENTS, delimiter=",", skiprows=1)
    scores = []
    for _ in range(4):
        rows = table[rng.permutation(len(table))]
        X, y, is_held_out = rows[:, :10], (rows[:, 10] >= 200).astype(int), rows[:, 11] == 1
        scores.append(f1_on_new_rows(student, disguised(rng, X), y, is_held_out))
    partial_credit("F1 on held-out patients", np.mean(scores), zero_at=0.5, full_at=0.6)
