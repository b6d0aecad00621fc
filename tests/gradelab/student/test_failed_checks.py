"""What a failed check says, in a `check` cell, in `pytest` and in grading."""

from textwrap import dedent

import pytest

from tests.gradelab.student.many_kinds import EXERCISES, built_lab
from tests.helpers.kernel import Kernel
from tests.helpers.lab import FILE, LAB

TOTAL = "return float(np.sum(X * weights))"
EVENS = "return [n for n in numbers if n % 2 == 0]"
FIT = "self.mean_ = X.mean() ** self.power"
CASE, TYPO = "Capital letters count", "looks like a typo"
# An exercise, what is replaced in its right answer and by what, what is said and what is not.
SLIPS = {
    "x for X": ("total", "X * ", "x * ", ["`x` looks like a typo for `X`", CASE], []),
    "a builtin's case": ("total", "float", "Float", ["typo for `float`", CASE], []),
    "a misspelling": ("total", "* weights", "* wieghts", ["typo for `weights`."], [CASE]),
    "another name": ("total", "X * ", "X_train * ", ["leftover global"], [TYPO]),
    "a sibling name": ("total", TOTAL, "w_old = 1\n    return X_old", ["leftover"], [TYPO]),
    "a numbered name": ("total", TOTAL, "part1 = 1\n    return part2", ["leftover"], [TYPO]),
    "x in a comprehension too": ("total", TOTAL, "return [w for w in X] + W", [], ["for `X`"]),
    "printed": ("total", TOTAL, "print('it has', X.shape)\n    return 1", ["it has (3,)"], []),
    "printed, then raised": ("total", TOTAL, "print('so far')\n    1 / 0", ["so far raised"], []),
    "printed at length": (
        "total",
        TOTAL,
        "for i in range(9000):\n        print('step', i)",
        ["printed step 0 step 1", "step 5 … step 8994", "step 8999 returned"],
        ["step 6 "],
    ),
    "a long list": ("evens", " if n % 2 == 0", "", ["length 3, not 2", "many items"], ["shape"]),
    "a short list": ("evens", EVENS, "return []", ["too few items"], ["shape"]),
    "no list": ("evens", EVENS, "return 2", ["kind of value"], ["shape"]),
    "a short part": ("grouped", "< 3", "< 2", ["A part of your result has too few"], ["shape"]),
    "another check's length": (
        "evens",
        EVENS,
        "return numbers[:2]",
        ["returned [2, 3] expected [2, 4]"],
        ["too many"],
    ),
    "another check's None": (
        "evens",
        EVENS,
        "if len(numbers) == 3:\n        return [2, 3]",
        ["returned [2, 3]"],
        ["returns nothing"],
    ),
    "a later crash": ("evens", EVENS, "return [1 / (numbers[0] - 1)]", ["raised ZeroDiv"], []),
    "too many rows": ("positive", "> 0", ">= 0", ["'p' 3 ' ab' 'q' 0 'c'", "too many rows"], []),
    "a wrong cell": ("positive", "> 0]", "> 0].assign(size=3)", ["at row 'r'"], ["once sorted"]),
    "no self": ("Scaler", "transform(self, X)", "transform(X)", ["def transform(self, X)"], []),
    "no self in __init__": ("Scaler", "(self, power=1)", "(power=1)", ["first parameter"], []),
    "no self dot": ("Scaler", "X - self.mean_", "X - mean_", ["as `self.mean_`"], ["leftover"]),
    "a blank method": (
        "Scaler",
        "return X - self.mean_",
        "raise NotImplementedError()",
        ["`transform` is not written yet"],
        [],
    ),
    "a blank first method": (
        "Scaler",
        f"{FIT}\n        return self",
        "raise NotImplementedError()",
        ["`fit` is not written yet"],
        ["delete"],
    ),
    "an object's past": (
        "Scaler",
        FIT,
        "print('fitting')\n        self.mean_ = 0",
        ["called Scaler with power=2 called .fit with X (3,) looked at .mean_ printed fitting"],
        [],
    ),
    "a method changes X": (
        "Scaler",
        "return X -",
        "X -= 0.5\n        return X + 0.5 -",
        ["`X` in"],
        [],
    ),
    "a class for an object": ("centred", "Scaler()", "Scaler", ["Make one first"], []),
    "a class not called": (
        "fitted_score",
        "make_model()",
        "make_model",
        ["make_model=the class Echo, score=the function largest", "no `fit`: call it"],
        [],
    ),
    "no such method": ("fitted_score", ".predict", ".guess", ["it has `fit`, `predict`"], []),
    "show": ("draw", "return figure", "plt.show()", ["Return the figure"], []),
    "return plt": ("draw", "return figure", "return plt", ["Return the figure"], []),
    "no legend": ("draw", "axis.legend()", "", ["Add the legend"], []),
    "no first label": ("draw", '"rising"', '"up"', ["Label the first line"], []),
    "no second label": ("draw", '"falling"', '"down"', [], ["Add the", "Label the first"]),
    "another bare assert": ("draw", "axis.legend()", "axis.legend(); plt.xlabel('x')", [], ["Add"]),
    "not in place": ("halve", "X /= 2", "return X / 2", ["leaves them as they were"], []),
    "text in cells": ("positive", "> 0]", "> 0].astype(str)", ["cells hold the wrong kind"], []),
    "a method returns nothing": (
        "Scaler",
        "return X -",
        "X -",
        ["`transform` returns nothing"],
        [],
    ),
    "an earlier method changes X": (
        "Scaler",
        "return self",
        "X += 1\n        return self",
        ["called .fit with X (3,) returned", "changes `X`"],
        ["looked at"],
    ),
    "no marks": ("accuracy", "1.0", "0.2", ["not yet good enough"], ["works"]),
    "some marks": ("accuracy", "1.0", "0.7", ["short of full marks"], []),
}


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    return built_lab(tmp_path_factory.mktemp("screen"))


@pytest.fixture(scope="module")
def kernel(lab, tmp_path_factory):
    started = Kernel(lab.home(tmp_path_factory.mktemp("home"), lab.notebook()))
    started.run("import matplotlib\nmatplotlib.use('agg')")
    yield started
    started.close()


def with_slip(lab, slip):
    exercise, old, new, *_ = SLIPS[slip]
    assert old in lab.right[exercise]
    return {exercise: lab.right[exercise].replace(old, new)}


def checked(kernel, lab, exercise, answers):
    for name, answer in (lab.right | answers).items():
        if name in (exercise, "Scaler"):
            kernel.run(dedent(answer))
    said = " ".join(kernel.run(f"check({exercise!r})").split())
    assert said.startswith(f"{exercise} not yet")
    return said


@pytest.mark.parametrize("slip", SLIPS)
def test_the_check_cell_says_what_is_true_of_a_slip(lab, kernel, slip):
    exercise, _, _, wanted, unwanted = SLIPS[slip]
    said = checked(kernel, lab, exercise, with_slip(lab, slip))
    assert [words for words in wanted if words not in said] == [], said
    assert [words for words in unwanted if words in said] == [], said


def test_x_for_a_capital_is_a_typo_also_where_the_notebook_has_an_x(lab, kernel):
    kernel.run("x = np.ones(3)")
    said = checked(kernel, lab, "total", with_slip(lab, "x for X"))
    kernel.run("del x")
    assert "`x` looks like a typo for `X`" in said


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("Scaler()", "Scaler", "Make one first"),
        ("return ", "", "returns nothing"),
        ("transform(X)", "transform(x)", "typo for `X`"),
    ],
)
def test_an_unfinished_helper_does_not_hide_the_exercises_own_fault(lab, kernel, old, new, words):
    wrong = with_slip(lab, "an object's past") | {"centred": lab.right["centred"].replace(old, new)}
    said = checked(kernel, lab, "centred", wrong)
    assert words in said
    assert "also uses `Scaler`" in said


@pytest.mark.parametrize("slip", ["no self", "no self dot", "an object's past"])
def test_a_helpers_fault_is_not_put_down_to_the_exercise(lab, kernel, slip):
    said = checked(kernel, lab, "centred", with_slip(lab, slip))
    assert said.endswith("This uses `Scaler`, which is not done yet. Finish that first.")


def test_an_exercise_waits_for_one_that_only_its_check_calls(lab, kernel):
    said = checked(kernel, lab, "applied", with_slip(lab, "no self dot"))
    assert said.endswith("This uses `Scaler`, which is not done yet. Finish that first.")


def test_a_variable_that_only_grading_can_judge_is_not_called_done(kernel):
    assert kernel.run("best = 3\ncheck('best')").startswith("best   answer recorded")


@pytest.mark.slow
def test_pytest_says_the_same(lab, tmp_path):
    slips = ["printed at length", "a long list", "no self", "no such method", "no second label"]
    answers = {name: text for slip in slips for name, text in with_slip(lab, slip).items()}
    said = lab.pytest(tmp_path, lab.notebook(**answers), "-v", status=1)
    assert [words for slip in slips for words in SLIPS[slip][3] if words not in said] == []
    assert "Label the first" not in said


def test_an_untouched_stub_with_a_given_line_is_not_started(lab, kernel, tmp_path):
    released = (lab.root / "release" / LAB / FILE).read_bytes()
    assert lab.pytest(tmp_path, released, status=1).count("not started") == len(EXERCISES)
    kernel.run("def draw(x):\n    import matplotlib.pyplot as plt\n    raise NotImplementedError()")
    assert kernel.run("check('draw')") == "draw   not started"


def test_grading_names_the_same_causes_and_shows_nothing_that_was_printed(lab):
    prints = lab.right["total"].replace(TOTAL, "print('got', X[0])\n    return x")
    answers = with_slip(lab, "no second label") | with_slip(lab, "no self") | {"total": prints}
    work = {"ann": lab.notebook(**answers), "bo": lab.notebook(**with_slip(lab, "no legend"))}
    results = lab.grade(work | {"cy": lab.notebook(**with_slip(lab, "a blank first method"))})
    assert results["cy"]["exercises"]["Scaler"]["outcome"] == "error"
    named = {name: each["mistake"] for name, each in results["ann"]["exercises"].items()}
    assert (named["total"], named["Scaler"], named["draw"]) == ("typo", "missing_self", None)
    assert results["bo"]["exercises"]["draw"]["mistake"] == "no_legend"
    assert "987654" not in lab.feedback("ann")
