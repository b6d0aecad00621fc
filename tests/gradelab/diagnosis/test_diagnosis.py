import pytest

from tests.helpers.frozen_course import BIAS_PENALIZED, COST, GRADIENT, RIGHT, answered, function


def altered(name, change):
    """A right answer whose `result` is then spoilt."""
    right = RIGHT[name].replace(name, "right")
    return answered(
        **{name: right + "\n" + function(name, f"result = right(X, y, w, b, lambda_)\n{change}")}
    )


@pytest.mark.parametrize(
    ("name", "change", "mistake", "words", "score"),
    [
        (COST, "print(result)", "no_return", "return", 0),
        (GRADIENT, "return result[::-1]", "pair_swapped", "half marks", 1),
        (GRADIENT, "return result[0], result[1][:, None]", "wrong_shape", "shape", 0),
        (COST, "return str(result)", "wrong_type", "kind of value", 0),
        (COST, "return -result", "constant_factor", "sign", 0),
        (COST, "return 2 * result", "constant_factor", "twice", 0),
        (COST, "return len(y) * result", "constant_factor", "m times", 0.25),
        (COST, "return result / len(y)", "constant_factor", "divided by m", 0.25),
        (COST, "return result * 1.7", "constant_factor", "times a constant", 0),
        (COST, "return result + 3", "constant_offset", "plus a constant", 0),
        (COST, "return result if len(y) > 5 else np.nan", "not_finite", "NaN", 0.75),
        (GRADIENT, "w *= 0\nreturn result", "argument_changed", "`w`", 1),
        (COST, "return 0.5", "constant_result", "same result", 0),
        (COST, "return result + leftover", "undefined_name", "leftover global", 0),
        (COST, "return np.sin(result)", None, "no mistake that we know", 0),
        (COST, "import sklearn\nreturn result", "forbidden_library", "from scratch", 0),
    ],
)
def test_general_diagnoses(marked, name, change, mistake, words, score):
    change = change.replace("import sklearn", "import sklearn\nsklearn.set_config()")
    mark = marked(altered(name, change))[name]
    assert (mark.mistake, mark.score) == (mistake, score)
    assert words in mark.hint


def test_an_ignored_argument_is_named(marked):
    mark = marked(answered(**{COST: RIGHT[COST].replace("w + b - y", "w - y")}))[COST]
    assert mark.mistake == "argument_ignored"
    assert "`b`" in mark.hint


def test_a_known_mistake_is_named_whatever_its_style(marked):
    mark = marked(answered(**{COST: BIAS_PENALIZED}))[COST]
    assert (mark.outcome, mark.mistake, mark.score) == ("failed", "bias_penalized", 0.25)


def test_two_mistakes_at_once_are_not_guessed_at(marked):
    both = BIAS_PENALIZED.replace("errors @ errors", "errors.sum() ** 2")
    assert marked(answered(**{COST: both}))[COST].mistake is None


def test_a_raise_left_in_is_pointed_out(marked):
    mark = marked(answered(**{COST: function(COST, "m = 1\nraise NotImplementedError()")}))[COST]
    assert mark.outcome == "not_attempted"
    assert "line 3" in mark.hint
