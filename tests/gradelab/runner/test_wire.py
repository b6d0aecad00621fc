import io
import json
import pickle
from contextlib import suppress
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from gradelab.runner.messages import Returned
from gradelab.runner.replies import Reply
from gradelab.runner.wire import TooLarge, frame, read_frame
from gradelab.values.kind import Garbage
from gradelab.values.packing import pack, unpack

SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text()
ARRAYS = arrays.arrays(
    st.sampled_from(["f8", "f4", ">i4", "u1", "?", "c16", "U3"]), arrays.array_shapes(min_side=0)
)
VALUES = st.recursive(
    SCALARS | ARRAYS | st.sets(st.integers()),
    lambda inner: (
        st.lists(inner)
        | st.tuples(inner, inner)
        | st.dictionaries(st.integers() | st.text(), inner)
    ),
    max_leaves=8,
)
WORDS = st.sampled_from(
    ["array", "tuple", "dict", "set", "strings", "opaque", "table", "path", "<f8", "|O8", "AAAA"]
)
NEARLY_VALID = st.recursive(
    SCALARS | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=2),
    max_leaves=12,
)


def sent(value):
    return unpack(read_frame(io.BytesIO(frame(Returned(pack(value), []))).read)[0].value)


def assert_same(arrived, value):
    assert type(arrived) is type(value)
    if isinstance(value, np.ndarray):
        assert arrived.shape == value.shape
        assert arrived.dtype == value.dtype or value.dtype.kind == arrived.dtype.kind == "U"
        np.testing.assert_array_equal(arrived, value)
    elif isinstance(value, dict):
        assert_same(list(arrived.items()), list(value.items()))
    elif isinstance(value, list | tuple):
        for pair in zip(arrived, value, strict=True):
            assert_same(*pair)
    else:
        assert arrived == value or repr(arrived) == repr(value) == "nan"


@given(VALUES)
def test_plain_data_arrives_unchanged(value):
    assert_same(sent(value), value)


@given(NEARLY_VALID)
def test_any_json_is_plain_data_or_garbage(packed):
    with suppress(Garbage):
        assert isinstance(
            json.dumps(pack(Reply.from_data({"value": packed, "changed": []}).value)), str
        )


@given(st.binary(max_size=60), st.integers(0, 200))
def test_any_damage_is_a_message_or_garbage(noise, position):
    data = frame(Returned(pack([np.eye(2), ("text", 1.5)]), []))
    with suppress(Garbage, EOFError):
        message, _ = read_frame(io.BytesIO(data[:position] + noise + data[position:]).read, 1000)
        assert isinstance(message, Returned)
        assert isinstance(message.changed, list)


@pytest.mark.parametrize(
    "packed",
    [
        {"array": ["|O8", [1], "AAAAAAAAAAA="]},
        {"array": ["<f8", [10**12, 0], ""]},
        {"array": ["<f8", [-1], ""]},
        {"strings": [[10**4], ["x" * 10**5] + [""] * 9999]},
        {"set": [{"dict": []}]},
        {"path": ["a", {"../a": ""}, True]},
        {"table": [[[1, 2]], [[1]]]},
        json.loads("[" * 500 + "]" * 500),
    ],
)
def test_dangerous_values_are_garbage(packed):
    with pytest.raises(Garbage):
        unpack(packed)


def test_pickle_and_oversize_are_refused():
    with pytest.raises(Garbage):
        read_frame(io.BytesIO(pickle.dumps(print)).read)
    with pytest.raises(TooLarge):
        read_frame(io.BytesIO(frame(Returned("x" * 100, []))).read, 50)


def test_lookalikes_become_plain():
    assert sent([np.float64(2), np.array(3), Fraction(1, 2), range(2), np.str_("a")]) == [
        2,
        3,
        0.5,
        [0, 1],
        "a",
    ]
    assert sent(x for x in ()).type_name == "generator"
    loop = []
    loop.append(loop)
    assert "nested too deeply" in repr(sent(loop))
