"""The checks that you can run yourself: type `pytest` in this folder."""

import numpy as np
import pandas as pd
import pytest

from gradelab.checks import any_row_order, assert_close

pytestmark = pytest.mark.forbid("sklearn", "scipy")


def measurements(rng, examples, features, gaps=0):
    """Return X, whose columns differ in size and spread. No row or column is all NaN."""
    X = rng.normal(3, 1, (examples, features)) * rng.uniform(1, 30, features)
    X[2 + np.arange(gaps), np.arange(gaps) % features] = np.nan
    return X


def labelled(rng, examples, features, gaps=0):
    """Return X and y. Three labels in ten are 1, and the classes overlap."""
    y = (rng.permutation(examples) % 10 < 3).astype(int)
    X = measurements(rng, examples, features, gaps)
    return X + y[:, None] * np.nanstd(X, axis=0) * rng.uniform(0.7, 1.2, features), y


def assert_same_fit(own, right):
    assert_close(own.w_, right.w_, "w_ holds the weights after the last step.")
    assert_close(own.b_, right.b_, "b_ holds the bias after the last step.")


class NearestMean:
    """Predicts the class whose mean is nearer. It remembers every row that it was fitted to."""

    def __init__(self):
        self._rows, self._labels = [], []

    def fit(self, X, y):
        self._rows += list(X)
        self._labels += list(y)
        return self

    def predict(self, X):
        rows, labels = np.array(self._rows), np.array(self._labels)
        gaps = [np.linalg.norm(X - rows[labels == label].mean(axis=0), axis=1) for label in (0, 1)]
        return np.argmin(gaps, axis=0)


def harm(y, predictions):
    """A miss costs three times as much as a false alarm."""
    return float(3 * np.mean(np.greater(y, predictions)) + np.mean(np.less(y, predictions)))


def curve_data(rng, points, rounds):
    sizes = np.cumsum(rng.integers(10, 60, points))
    training, validation = rng.uniform(0.7, 1, (points, rounds)), rng.random((points, rounds))
    return sizes, training, validation, round(rng.uniform(0.2, 0.5), 2)


def line_called(plot, label):
    lines = [line for line in plot.lines if line.label.strip().lower() == label]
    assert len(lines) == 1, f'one line should have the label "{label}", but {len(lines)} do.'
    return lines[0]


def assert_curves(plot, sizes, training, validation):
    for label, scores in (("training", training), ("validation", validation)):
        line = line_called(plot, label)
        assert_close(line.x, sizes, f'The "{label}" line has a point at each of the sizes.')
        assert_close(line.y, scores.mean(axis=1), f'The "{label}" line shows the mean scores.')


def assert_explained(plot, baseline):
    heights = line_called(plot, "baseline").y
    assert len(heights) > 1, 'the "baseline" line needs two points or more, or it cannot be seen.'
    assert_close(heights, np.full(len(heights), baseline), 'The "baseline" line is level.')
    assert plot.xlabel, "the x axis needs a label."
    assert plot.ylabel, "the y axis needs a label."
    assert plot.legend, "the plot needs a legend."


def f1_on_new_rows(make_model, X, y, is_new):
    predictions = np.asarray(make_model().fit(X[~is_new], y[~is_new]).predict(X[is_new]))
    assert predictions.shape == (is_new.sum(),), "predict should return one label for each row."
    assert np.isin(predictions, (0, 1)).all(), "every label should be 0 or 1."
    return 2 * np.sum(y[is_new] * predictions) / (y[is_new].sum() + predictions.sum())


@pytest.mark.exercise("clean_patients")
def test_cleaning_numbers(matches_reference):
    """Text becomes numbers, and whatever stands for "not measured" becomes NaN."""
    table = {
        "patient": ["P1", "P2", "P3", "P4"],
        "bmi": ["32,1", "21.6", "?", "0"],
        "glu": [87, 0, 85, -1],
        "progression": [151.0, 75.0, 141.0, 206.0],
    }
    matches_reference(pd.DataFrame(table), up_to=any_row_order)


@pytest.mark.exercise("clean_patients")
def test_cleaning_repeated_patients(matches_reference):
    """A patient's last row is kept, however the name was typed."""
    table = {
        "patient": ["P1", "P2", " p1", "P3 ", "P2"],
        "bp": [101.0, 87.0, 103.0, 93.0, np.nan],
        "progression": [151.0, 75.0, 151.0, 141.0, 75.0],
    }
    matches_reference(pd.DataFrame(table), up_to=any_row_order)


@pytest.mark.exercise("clean_patients")
def test_cleaning_missing_outcomes(matches_reference):
    """Rows with no progression go before the repeats do. Rows with other gaps stay."""
    table = {
        "patient": ["P1", "P2", "P3", "P1", "P4"],
        "progression": [151.0, np.nan, 141.0, np.nan, 0.0],
        "age": [59.0, 48.0, np.nan, 60.0, 24.0],
    }
    matches_reference(pd.DataFrame(table), up_to=any_row_order)


@pytest.mark.exercise("Standardizer")
def test_what_the_standardizer_learns(student, reference, rng):
    """fit sets mean_ and scale_ from the values that are there."""
    X = measurements(rng, examples=6, features=3, gaps=2)
    own, right = student().fit(X), reference().fit(X)
    assert_close(own.mean_, right.mean_, "mean_ holds each column's mean.")
    assert_close(own.scale_, right.scale_, "scale_ holds each column's standard deviation.")


@pytest.mark.exercise("Standardizer")
def test_standardizing_new_rows(student, reference, rng):
    """New rows are scaled by what fit learned, and their gaps become 0."""
    X, new = measurements(rng, examples=5, features=2), measurements(rng, 4, 2, gaps=1)
    own, right = student().fit(X), reference().fit(X)
    assert_close(own.transform(new), right.transform(new), "transform returns z-scores.")


@pytest.mark.exercise("Standardizer")
def test_standardizing_a_constant_column(student, reference):
    """A column that never varies has a scale of 1."""
    X, new = np.array([[1.0, 4.0], [5.0, 4.0]]), np.array([[2.0, 7.0]])
    own, right = student().fit(X), reference().fit(X)
    assert_close(own.transform(new), right.transform(new), "transform returns z-scores.")


@pytest.mark.exercise("LogisticModel")
def test_a_few_steps(student, reference, rng):
    """fit takes the steps that the settings ask for, on the z-scores."""
    X, y = labelled(rng, examples=10, features=3, gaps=1)
    settings = {"lambda_": 2.0, "alpha": 0.3, "steps": 3}
    assert_same_fit(student(**settings).fit(X, y), reference(**settings).fit(X, y))


@pytest.mark.exercise("LogisticModel")
def test_predicting_new_rows(student, reference, rng):
    """New rows go through the scaler that fit made, and the threshold decides their labels."""
    X, y = labelled(rng, examples=40, features=2, gaps=1)
    own, right = (make(threshold=0.2).fit(X[20:], y[20:]) for make in (student, reference))
    new = X[:20]
    assert_close(own.predict_proba(new), right.predict_proba(new), "predict_proba is wrong.")
    assert_close(own.predict(new), right.predict(new), "predict is wrong.")


@pytest.mark.exercise("LogisticModel")
def test_fitting_again(student, reference, rng):
    """A second fit starts from 0 again."""
    first, second = labelled(rng, 10, 2), labelled(rng, 10, 2)
    own, right = student(steps=2).fit(*first), reference(steps=2)
    assert_same_fit(own.fit(*second), right.fit(*second))


@pytest.mark.exercise("precision_recall_f1")
def test_scores_with_both_kinds_of_error(matches_reference):
    """False alarms lower the precision, and misses lower the recall."""
    y = np.array([1, 1, 1, 0, 0, 0, 0, 0, 0])
    matches_reference(y, np.array([1, 1, 0, 1, 1, 1, 0, 0, 0]))


@pytest.mark.exercise("precision_recall_f1")
def test_scores_when_nobody_is_flagged(matches_reference):
    """A score whose denominator is 0 is 0."""
    matches_reference(np.array([1, 0, 0, 1]), np.array([0, 0, 0, 0]))


@pytest.mark.exercise("cross_validate")
def test_three_rounds(matches_reference, rng):
    """Each round fits a new model to its training rows, and scores it on both parts."""
    X, y = labelled(rng, examples=30, features=2)
    matches_reference(NearestMean, X, y, rng.permutation(30), 3, harm)


@pytest.mark.exercise("cross_validate")
def test_uneven_rounds(matches_reference, rng):
    """The rounds are those of k_fold_indices, also when the rows do not divide evenly."""
    X, y = labelled(rng, examples=42, features=3)
    matches_reference(NearestMean, X, y, rng.permutation(42), 4, harm)


@pytest.mark.exercise("plot_learning_curve")
def test_a_learning_curve(student, rng):
    """The plot has the two curves, the baseline, a legend, and a label on each axis."""
    sizes, training, validation, baseline = curve_data(rng, points=4, rounds=3)
    plot = student(sizes, training, validation, baseline)
    assert_curves(plot, sizes, training, validation)
    assert_explained(plot, baseline)


@pytest.mark.exercise("FinalModel")
def test_the_final_model_on_made_up_patients(student, partial_credit, rng):
    """The model learns from made-up patients, who are easier than the real ones."""
    X, y = labelled(rng, examples=500, features=10, gaps=20)
    f1 = f1_on_new_rows(student, X, y, np.arange(500) % 5 < 2)
    partial_credit("F1 on made-up patients", f1, zero_at=0.5, full_at=0.6)


@pytest.mark.rules(all_or_nothing=True)
@pytest.mark.exercise("quiz_baseline")
def test_quiz_baseline_is_answered(student):
    """An answer is recorded."""
    from gradelab.checks.quiz import assert_answered

    assert_answered(student(), 'number', [])


@pytest.mark.rules(all_or_nothing=True)
@pytest.mark.exercise("quiz_leaks")
def test_quiz_leaks_is_answered(student):
    """An answer is recorded."""
    from gradelab.checks.quiz import assert_answered

    assert_answered(student(), 'several_choices', ['a', 'b', 'c', 'd', 'e'])


@pytest.mark.rules(all_or_nothing=True)
@pytest.mark.exercise("quiz_next_step")
def test_quiz_next_step_is_answered(student):
    """An answer is recorded."""
    from gradelab.checks.quiz import assert_answered

    assert_answered(student(), 'one_choice', ['a', 'b', 'c', 'd'])
