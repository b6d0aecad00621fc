import numpy as np
import pandas as pd
import pytest

from gradelab.checks import any_column_order, any_row_order, ignoring_index
from gradelab.values.compare import explain
from gradelab.values.kind import Tolerance
from tests.helpers.value_samples import COLUMNS, TABLES, after_crossing, crossed

TABLE = pd.DataFrame({"count": [1000000, 2], "mean": [0.5, 1.5]}, index=["a", "b"])
MIXED = pd.DataFrame(COLUMNS)


def type_name(value):
    return type(value).__name__


@pytest.mark.parametrize("table", TABLES, ids=type_name)
def test_a_table_arrives_whole(table):
    arrived = crossed(table)
    assert type(arrived) is type(table)
    if isinstance(table, pd.DataFrame):
        pd.testing.assert_frame_equal(arrived, table, check_exact=True)
    elif isinstance(table, pd.Series):
        pd.testing.assert_series_equal(arrived, table, check_exact=True)
        arrived.iloc[0] = arrived.iloc[1]
    else:
        pd.testing.assert_index_equal(pd.Index(arrived), pd.Index(table))


@pytest.mark.parametrize("name", COLUMNS)
def test_a_column_is_compared_by_its_values(name):
    column = COLUMNS[name]
    assert after_crossing(column.astype(object), column) is None
    assert after_crossing(column, column.astype(object)) is None
    assert after_crossing(column.iloc[[1, 0, 2]].reset_index(drop=True), column) is not None
    if name not in ("str", "string", "category"):
        assert after_crossing(column.map(str).astype(object), column) is not None


@pytest.mark.parametrize(
    ("got", "expected", "mismatch"),
    [
        (TABLE.astype({"count": "int32", "mean": "Float32"}), TABLE, None),
        (TABLE.astype(float).rename_axis("key"), TABLE, None),
        (TABLE.assign(mean=TABLE["mean"] + 1e-9), TABLE, None),
        (TABLE["mean"].rename("other"), TABLE["mean"], None),
        (TABLE.set_axis(pd.CategoricalIndex(["a", "b"])), TABLE, None),
        (TABLE.stack().set_axis(TABLE.stack().index.to_flat_index()), TABLE.stack(), None),
        (pd.Series([1, None], dtype="Int8"), pd.Series([1, np.nan]), None),
        (pd.Series([1, 0], dtype="Int8"), pd.Series([1, None], dtype="Int8"), "values"),
        (COLUMNS["date"].dt.as_unit("s"), COLUMNS["date"].dt.as_unit("ns"), None),
        (COLUMNS["date"].dt.date, COLUMNS["date"], None),
        (COLUMNS["zoned"].dt.tz_convert("UTC"), COLUMNS["zoned"], "values"),
        (COLUMNS["zoned"].dt.tz_localize(None), COLUMNS["zoned"], "values"),
        (COLUMNS["category"].cat.remove_unused_categories(), COLUMNS["category"], None),
        (COLUMNS["category"].cat.codes, COLUMNS["category"], "wrong_type"),
        (pd.Series(pd.cut([1, 5, 99], [0, 2, 10], right=False)), COLUMNS["bin"], "values"),
        (TABLE.set_axis(["b", "a"]), TABLE, "wrong_labels"),
        (TABLE.set_axis(["mean", "count"], axis=1), TABLE, "wrong_labels"),
        (TABLE["mean"].reset_index(drop=True), TABLE["mean"], "wrong_labels"),
        (TABLE.stack().swaplevel(), TABLE.stack(), "wrong_labels"),
        (TABLE.assign(count=[1000009, 2]), TABLE, "values"),
        (TABLE * 1.001, TABLE * 1.0, "values"),
        (TABLE.astype(float).dtypes, TABLE.dtypes, "values"),
        (TABLE.astype(str), TABLE, "wrong_type"),
        (TABLE.to_numpy(), TABLE, "wrong_type"),
        (TABLE[["mean"]], TABLE["mean"], "wrong_type"),
        (TABLE.iloc[:1], TABLE, "wrong_shape"),
        (TABLE["mean"], np.array([0.5, 1.5]), None),
        (TABLE, TABLE.to_numpy(), None),
        (TABLE.columns, ["count", "mean"], None),
        (["count", "mean"], TABLE.columns, None),
        (["mean", "count"], TABLE.columns, "values"),
    ],
    ids=type_name,
)
def test_comparison(got, expected, mismatch):
    assert after_crossing(got, expected) == mismatch


def all_free(table):
    return any_row_order(any_column_order(ignoring_index(table)))


NEAR = np.array([[0.3, 1], [0.1 + 0.2, 2]])
COUNTS = pd.Series([5, 7], index=[0, 1])


@pytest.mark.parametrize(
    ("up_to", "expected", "right", "wrong"),
    [
        (any_row_order, TABLE, TABLE[::-1], TABLE.set_axis(["b", "a"])),
        (any_row_order, MIXED, MIXED[::-1].astype(object).reset_index(drop=True), MIXED[:2]),
        (any_row_order, COUNTS, COUNTS[::-1], COUNTS.set_axis([1, 0])),
        (any_row_order, NEAR, [[0.3, 2], [0.1 + 0.2, 1]], NEAR[:, ::-1]),
        (any_row_order, [("a", 1), ("b", None)], (["b", None], ["a", 1]), [("a", None), ("b", 1)]),
        (any_row_order, ["a", "b", "b"], pd.Series(["b", "a", "b"]), ["a", "a", "b"]),
        (any_row_order, [[1], [2, 3]], [np.array([2, 3]), (1,)], [[2], [1, 3]]),
        (any_column_order, TABLE, TABLE[["mean", "count"]], TABLE[::-1]),
        (any_column_order, NEAR, NEAR[:, ::-1].tolist(), NEAR[::-1]),
        (ignoring_index, TABLE, TABLE.reset_index(drop=True), TABLE[::-1]),
        (all_free, TABLE, TABLE.iloc[::-1, ::-1].set_axis([7, 8]), TABLE.assign(mean=[1.5, 0.5])),
    ],
    ids=type_name,
)
def test_what_is_left_free(up_to, expected, right, wrong):
    assert after_crossing(right, expected) is not None
    assert after_crossing(right, expected, up_to) is None
    assert after_crossing(wrong, expected, up_to) is not None


@pytest.mark.parametrize(
    ("got", "text"),
    [
        (TABLE.assign(mean=[0.5, 2.5]), "result at row 'b', column 'mean' is 2.5, not 1.5"),
        (TABLE.rename(columns={"mean": "avg"}), "result lacks the columns ['mean']"),
        (TABLE.rename(index={"b": "c"}), "result has the extra rows ['c']"),
        (TABLE[::-1], "result has its rows in the order ['b', 'a'], not ['a', 'b']"),
        (TABLE.astype({"mean": object}).assign(mean=["0.5", "1.5"]), "not float64)"),
        (TABLE.to_numpy(), "result should be a pandas DataFrame"),
    ],
    ids=type_name,
)
def test_a_failure_is_told_by_labels(got, text):
    assert text in "\n".join(explain(got, TABLE, Tolerance()))
