import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_diabetes
from sklearn.dummy import DummyClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score, f1_score, precision_recall_fscore_support, recall_score
from sklearn.model_selection import KFold, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from solutions import ps13_project as ps13
from tests.assignments.ps13_project.held_out import ALL_PATIENTS, disguised
from tests.helpers.commands import REPOSITORY


@pytest.fixture(scope="module")
def everyone():
    return pd.read_csv(ALL_PATIENTS)


@pytest.fixture(scope="module")
def raw():
    return pd.read_csv(REPOSITORY / "source/ps13_project/patients.csv")


@pytest.fixture(scope="module")
def data(raw):
    table = ps13.clean_patients(raw).sort_index().to_numpy()
    return table[:, :10], (table[:, 10] >= 200).astype(int)


def library_model(C=1.0):
    return make_pipeline(StandardScaler(), SimpleImputer(), LogisticRegression(C=C, tol=1e-10))


def test_the_patients_are_scikit_learns(everyone):
    original = np.column_stack(load_diabetes(return_X_y=True, scaled=False))
    assert_allclose(sorted(everyone.iloc[:, :11].to_numpy().tolist()), sorted(original.tolist()))


def test_cleaning_restores_the_patients_who_are_not_held_out(raw, everyone):
    released = everyone.query("held_out == 0")
    released = released.drop(columns="held_out").astype(float)
    released.index = [f"P{number:03}" for number in range(1, 296)]
    assert set(raw["patient"].str.strip().str.upper()) == set(released.index)
    cleaned = ps13.clean_patients(raw).rename_axis(None)
    pd.testing.assert_frame_equal(cleaned, released.loc[cleaned.index].where(cleaned.notna()))
    assert (len(raw), len(cleaned), cleaned.isna().sum().sum()) == (310, 290, 40)


def test_standardizer_agrees_with_scikit_learn(data):
    X = np.column_stack([data[0], np.full(290, 4.0)])
    own, library = ps13.Standardizer().fit(X[:200]), StandardScaler().fit(X[:200])
    assert_allclose([own.mean_, own.scale_], [library.mean_, library.scale_])
    assert_allclose(own.transform(X[200:]), np.nan_to_num(library.transform(X[200:])))


def test_model_agrees_with_scikit_learn(data):
    X, y = data
    own = ps13.LogisticModel(lambda_=4, steps=3000).fit(X[:200], y[:200])
    library = library_model(C=1 / 4).fit(X[:200], y[:200])
    assert_allclose(own.predict_proba(X[200:]), library.predict_proba(X[200:])[:, 1], atol=1e-5)
    assert_array_equal(own.predict(X[200:]), library.predict(X[200:]))


def test_scores_agree_with_scikit_learn(rng):
    for size in (1, 2, 3, 4, 30) * 6:
        pair = rng.integers(0, 2, (2, size))
        expected = precision_recall_fscore_support(*pair, average="binary", zero_division=0)
        assert_allclose(ps13.precision_recall_f1(*pair), expected[:3])


def test_cross_validation_agrees_with_scikit_learn(rng, data):
    (X, y), order = data, rng.permutation(290)
    expected = cross_validate(
        library_model(), X[order], y[order], cv=KFold(4), scoring="recall", return_train_score=True
    )
    scores = ps13.cross_validate(library_model, X, y, order, 4, recall_score)
    assert_allclose(scores, [expected["train_score"], expected["test_score"]])


@pytest.mark.parametrize("make_model", [ps13.FinalModel, ps13.LogisticModel])
def test_plain_models_clear_the_held_out_target_on_any_seed(rng, everyone, make_model):
    X, y = everyone.iloc[:, :10].to_numpy(), (everyone["progression"] >= 200).to_numpy(dtype=int)
    new, scores = everyone["held_out"].to_numpy() == 1, []
    for _ in range(40):
        Z = disguised(rng, X)
        scores.append(f1_score(y[new], make_model().fit(Z[~new], y[~new]).predict(Z[new])))
    # The check takes the mean of four disguises, which halves the spread.
    assert np.mean(scores) - 4 * np.std(scores) / 2 > 0.6
    assert f1_score(y[new], np.ones(147)) < 0.45


def test_the_number_in_the_quiz():
    score = f1_score(np.arange(200) < 30, np.ones(200))
    assert ps13.quiz_baseline == pytest.approx(score, abs=5e-4)


def test_the_lessons_worked_table():
    rows = [["P1", "30.5", 85, 141], ["P2", "?", 69, 75], ["p1", "31,5", 0, 141]]
    table = pd.DataFrame([*rows, ["P2", "21.6", 70, np.nan]])
    cleaned = ps13.clean_patients(table.set_axis(["patient", "bmi", "glu", "progression"], axis=1))
    assert list(cleaned.index) == ["P2", "P1"]
    assert_allclose(cleaned, [[np.nan, 69, 75], [31.5, np.nan, 141]])


def test_the_lessons_worked_numbers():
    scaler = ps13.Standardizer().fit(np.array([[2], [np.nan], [6]]))
    assert_allclose(scaler.transform(np.array([[7], [np.nan], [4]])), [[1.5], [0], [0]])
    model = ps13.LogisticModel(steps=1).fit(np.array([[2.0], [6.0]]), np.array([0, 1]))
    assert_allclose([*model.w_, model.b_], [0.25, 0])
    assert_allclose(model.predict_proba(np.array([[8.0]])), [0.622], atol=5e-4)
    y, flags = np.repeat([[1, 1], [0, 1], [1, 0], [0, 0]], [3, 3, 1, 13], axis=0).T
    assert_allclose(ps13.precision_recall_f1(y, flags), [0.5, 0.75, 0.6])
    assert accuracy_score(y, flags) == accuracy_score(y, 0 * y) == 16 / 20
    y = np.array([1, 0, 0, 1, 1, 0])
    scores = ps13.cross_validate(DummyClassifier, y[:, None], y, np.arange(6), 2, accuracy_score)
    assert_allclose(scores, [[2 / 3, 2 / 3], [1 / 3, 1 / 3]])


def test_the_lessons_worked_curve():
    import matplotlib.pyplot as plt

    scores = np.array([[0.4, 0.6], [0.6, 0.7]])
    figure = ps13.plot_learning_curve(np.array([20, 50]), scores + 0.2, scores, 0.3)
    lines = {line.get_label(): line.get_xydata() for line in figure.axes[0].lines}
    plt.close(figure)
    assert_allclose(lines["validation"], [[20, 0.5], [50, 0.65]])
    assert_allclose(lines["training"], [[20, 0.7], [50, 0.85]])
    assert_allclose(lines["baseline"][:, 1], 0.3)


def test_the_lessons_figures_for_the_real_patients(data):
    X, y = data
    assert y.sum() == 83
    rules = [f1_score(y, flags) for flags in (np.ones(290), X[:, 2] >= 28)]
    assert_allclose(rules, [0.45, 0.58], atol=5e-3)
    orders = [np.random.default_rng(seed).permutation(290) for seed in range(4)]
    scores = [ps13.cross_validate(ps13.FinalModel, X, y, each, 5, f1_score)[1] for each in orders]
    assert np.mean(scores) == pytest.approx(0.63, abs=5e-3)
