import json

import numpy as np
import pandas as pd
import pytest

from gradelab.values.compare import difference, show
from gradelab.values.kind import Tolerance
from gradelab.values.packing import pack, unpack


@pytest.mark.parametrize(
    ("got", "expected", "kind"),
    [
        (np.array(1.0), 1, None),
        ([1, 2], np.array([1.0, 2.0]), None),
        (np.array([1, 2]), (1, 2), None),
        (np.array(["a", "b"]), ["a", "b"], None),
        ({"b": [1], "a": None}, {"a": None, "b": np.ones(1)}, None),
        ([np.inf, np.nan], [np.inf, np.nan], None),
        (np.ones(1), 1.0, "wrong_shape"),
        (1.0, np.ones(3), "wrong_shape"),
        ([], np.ones(3), "wrong_shape"),
        ((1, 2, 3), (1, 2), "wrong_shape"),
        ("1", 1, "wrong_type"),
        (10**400, 1, "wrong_type"),
        ([[1], [1, 2]], np.ones((2, 2)), "wrong_type"),
        (np.inf, 1.0, "not_finite"),
        (1.0, np.inf, "values"),
        (np.array([255], "u1"), np.array([-1]), "values"),
        ({"a": 1}, {"b": 1}, "values"),
        (1000009, 1000000, "values"),
        (1000001.0, 1000000, "values"),
        (np.array([2**60 + 1]), np.array([2**60]), "values"),
        (10**30 + 1, 10**30, "values"),
        ([1000009, 0.5], [1000000, 0.5], "values"),
        ({"n": [(1000009, 0.5)]}, {"n": [(1000000, 0.5)]}, "values"),
        (0.1 * 3 * 10, 3, None),
        (1000009.0, 1000000.0, None),
    ],
)
def test_comparison(got, expected, kind):
    assert difference(got, expected, Tolerance()) == kind


def test_large_values_are_shown_briefly():
    assert show(np.zeros((50, 2))).startswith("shape (50, 2): 0.0, ")
    assert show({"a": (0.123456, [[1]])}) == "{'a': (0.1235, […])}"


def test_a_tolerance_that_a_check_states_holds_for_integers_too():
    assert difference(1009, 1000, Tolerance(rtol=0.01)) is None
    assert difference(11, 10, Tolerance(atol=1)) is None
    assert difference(12, 10, Tolerance(atol=1)) == "values"


def after_crossing(got, expected):
    return difference(unpack(pack(got)), unpack(pack(expected)), Tolerance())


@pytest.mark.parametrize(
    "value",
    [
        object(),
        iter([1]),
        slice(1),
        np.ma.masked_array([1, 2], [True, False]),
        [1, {"a": object()}],
        {object()},
        {object(): 1},
        pd.Series([object()]),
        pd.Series([1], index=[object()]),
    ],
    ids=lambda value: type(value).__name__,
)
def test_what_cannot_be_compared_does_not_even_match_itself(value):
    assert after_crossing(value, value) is not None


def test_a_range_can_be_a_key_or_a_member():
    assert unpack(pack([{range(2): 1}, {range(2)}])) == [{(0, 1): 1}, {(0, 1)}]


def test_an_integer_of_any_length_crosses():
    vast = -(10**5000)
    assert unpack(json.loads(json.dumps(pack([vast])))) == [vast]
    assert difference(vast + 1, vast, Tolerance())
    assert "16610 bits" in show(vast)
