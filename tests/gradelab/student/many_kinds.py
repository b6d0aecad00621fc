"""An assignment with an exercise of each kind that a failed check shows in its own way."""

from tests.helpers.lab import LAB, make_lab

SOLUTIONS = """
import pandas as pd

def total(X, weights):
    return float(np.sum(X * weights))

def evens(numbers):
    return [n for n in numbers if n % 2 == 0]

def grouped(words):
    return {"short": [w for w in words if len(w) < 3], "all": list(words)}

def positive(table):
    return table[table["size"] > 0]

class Scaler:
    def __init__(self, power=1):
        self.power = power

    def fit(self, X):
        ### BEGIN SOLUTION
        self.mean_ = X.mean() ** self.power
        return self
        ### END SOLUTION

    def transform(self, X):
        ### BEGIN SOLUTION
        return X - self.mean_
        ### END SOLUTION

def centred(X):
    return Scaler().fit(X).transform(X)

def fitted_score(make_model, score, X):
    return score(make_model().fit(X).predict(X))

def draw(x):
    import matplotlib.pyplot as plt
    ### BEGIN SOLUTION
    figure, axis = plt.subplots()
    axis.plot(x, x, label="rising")
    axis.plot(x, -x, label="falling")
    axis.legend()
    return figure
    ### END SOLUTION

def accuracy(X):
    return 1.0

def applied(scaler, X):
    return scaler.fit(X).transform(X)

def halve(X):
    X /= 2

### BEGIN SOLUTION
best = 7
### END SOLUTION
"""
EXERCISES = [
    "total",
    "evens",
    "grouped",
    "positive",
    "Scaler",
    "centred",
    "fitted_score",
    "draw",
    "accuracy",
    "applied",
    "halve",
    "best",
]
PUBLIC = '''
import pandas as pd
from gradelab.checks import any_row_order, assert_close

X = np.array([1.0, 2.0, 6.0])

class Echo:
    def fit(self, X):
        return self

    def predict(self, X):
        return X

def largest(values):
    return float(max(values))

@pytest.mark.exercise("total")
@pytest.mark.parametrize("scale", [1, 2])
def test_total(matches_reference, scale):
    """Weighted."""
    matches_reference(X * scale, np.array([1.0, 3.0, 5.0]))

@pytest.mark.exercise("evens")
@pytest.mark.parametrize("numbers", [[2, 3, 4], [1, 3, 5, 6]])
def test_evens(matches_reference, numbers):
    """Even ones."""
    matches_reference(numbers)

@pytest.mark.exercise("grouped")
def test_grouped(matches_reference):
    """By length."""
    matches_reference(["a", "to", "the"])

@pytest.mark.exercise("positive")
def test_positive(matches_reference):
    """Rows with a size."""
    table = pd.DataFrame({"size": [3, 0, 1], "name": [" ab", "c", "d"]}, index=["p", "q", "r"])
    matches_reference(table, up_to=any_row_order)

@pytest.mark.exercise("Scaler")
def test_fit(student, reference):
    """It learns the mean."""
    assert_close(student(power=2).fit(X).mean_, reference(power=2).fit(X).mean_, "mean_ is off.")

@pytest.mark.exercise("Scaler")
def test_transform(student, reference):
    """It subtracts the mean."""
    assert_close(student().fit(X).transform(X), reference().fit(X).transform(X), "It is off.")

@pytest.mark.exercise("centred")
def test_centred(matches_reference):
    """Around 0."""
    matches_reference(X)

@pytest.mark.exercise("fitted_score")
def test_fitted_score(matches_reference):
    """With a new model."""
    matches_reference(Echo, largest, X)

@pytest.mark.exercise("draw")
def test_draw(student):
    """Two lines, explained."""
    plot = student(X)
    for label in ("rising", "falling"):
        assert label in [line.label for line in plot.lines], f"no line is called {label}."
    assert plot.legend
    assert not plot.xlabel

@pytest.mark.exercise("accuracy")
def test_accuracy(student, partial_credit):
    """High enough."""
    partial_credit("accuracy", student(X), zero_at=0.5, full_at=0.9)

@pytest.mark.exercise("applied")
def test_applied(student):
    """With your own scaler."""
    assert_close(student(student.Scaler(), X), X - 3, "It is off.")

@pytest.mark.rules(in_place=True)
@pytest.mark.exercise("halve")
def test_halve(matches_reference):
    """In place."""
    matches_reference(X.copy())

@pytest.mark.exercise("best")
def test_best(student):
    """A positive number."""
    assert student() > 0
'''
HIDDEN = '''
@pytest.mark.exercise("total")
def test_total(matches_reference):
    """Other numbers."""
    matches_reference(np.array([987654.0]), np.array([2.0]))

@pytest.mark.exercise("best")
def test_best(matches_reference):
    """The right number."""
    matches_reference()
'''
MISTAKES = """
from gradelab.checks import mistake

def _draw(x, first, legend):
    import matplotlib.pyplot as plt
    figure, axis = plt.subplots()
    axis.plot(x, x, label=first)
    axis.plot(x, -x, label="falling")
    if legend:
        axis.legend()
    return figure

@mistake("draw", "Add the legend.")
def no_legend(x):
    return _draw(x, "rising", False)

@mistake("draw", "Label the first line.")
def no_first_label(x):
    return _draw(x, None, True)
"""


def built_lab(root):
    files = {f"tests/assignments/{LAB}/mistakes.py": MISTAKES}
    lab = make_lab(root, SOLUTIONS, PUBLIC, HIDDEN, files=files, exercises=EXERCISES)
    lab.build()
    return lab
