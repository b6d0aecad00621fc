"""Compare tables by their labels and their cells' values, whatever dtypes hold them."""

from collections.abc import Iterator
from enum import Flag, auto
from typing import Any

import numpy as np

from gradelab.values.kind import Comparer, Mismatch, gravest
from gradelab.values.libraries import derives_from, library
from gradelab.values.numeric import close_numbers
from gradelab.values.sorting import order_of
from gradelab.values.tables.plain import as_matrix

FREEDOM = "gradelab.freedom"
"""The key, in a table's `attrs`, of what a check leaves free."""


class Freedom(Flag):
    NONE = 0
    ROW_ORDER = auto()
    INDEX = auto()


def freedom_of(table: Any) -> Freedom:
    freedom: Freedom = table.attrs.get(FREEDOM, Freedom.NONE)
    return freedom


def is_labelled(value: Any) -> bool:
    return derives_from(type(value), "pandas", "DataFrame", "Series")


def columns_of(table: Any) -> list[Any]:
    return [table] if table.ndim == 1 else [column for _, column in table.items()]


def levels_of(index: Any) -> list[Any]:
    return [index.get_level_values(level) for level in range(index.nlevels)]


def compare_tables(got: Any, expected: Any, comparer: Comparer) -> Mismatch | None:
    if (pair := aligned(got, expected)) is None:
        return Mismatch.WRONG_TYPE
    got, expected = pair
    if got.shape != expected.shape:
        return Mismatch.WRONG_SHAPE
    if not all(same_labels(*axes, comparer) for axes in zip(got.axes, expected.axes, strict=True)):
        return Mismatch.WRONG_LABELS
    own, wanted = as_matrix(got), as_matrix(expected)
    if own is not None and wanted is not None:
        return None if close_numbers(own, wanted, comparer.tolerance).all() else Mismatch.VALUES
    pairs = zip(columns_of(got), columns_of(expected), strict=True)
    return gravest({next(wrong_cells(*pair, comparer), (0, None))[1] for pair in pairs})


def aligned(got: Any, expected: Any) -> tuple[Any, Any] | None:
    """Two Series or two DataFrames, less what the check leaves free. None if `got` is neither."""
    if not is_labelled(expected):
        own = _as_series(got)
        return None if own is None else (own, _as_series(expected))
    if not is_labelled(got) or got.ndim != expected.ndim:
        return None
    freedom = freedom_of(expected)
    index = expected.index
    # Such an index numbers the rows, so it changes with their order.
    is_numbering = expected.ndim == 2 and index.names == [None] and index.dtype.kind == "i"
    keeps_index = Freedom.INDEX not in freedom
    if Freedom.ROW_ORDER in freedom:
        keeps_index = keeps_index and not is_numbering
        got, expected = (in_row_order(table, by_index=keeps_index) for table in (got, expected))
    if keeps_index:
        return got, expected
    return got.reset_index(drop=True), expected.reset_index(drop=True)


def in_row_order(table: Any, *, by_index: bool) -> Any:
    matrix = as_matrix(table)
    cells = columns_of(table) if matrix is None else matrix.T
    keys = [*(levels_of(table.index) if by_index else ()), *cells]
    return table.iloc[order_of([np.asarray(key) for key in keys], len(table))]


def _as_series(values: Any) -> Any:
    pd = library("pandas")
    if isinstance(values, list | tuple):
        return pd.Series(np.fromiter(values, object, len(values)), dtype=object)
    if isinstance(values, np.ndarray) and values.ndim == 1:
        return _as_series(list(values))
    if isinstance(values, pd.Series | pd.Index | pd.api.extensions.ExtensionArray):
        flat = values.to_flat_index() if isinstance(values, pd.Index) else values
        return pd.Series(flat, dtype=flat.dtype).reset_index(drop=True)
    return None


def same_labels(got: Any, expected: Any, comparer: Comparer) -> bool:
    if len(got) != len(expected):
        return False
    ranges = library("pandas").RangeIndex
    if isinstance(got, ranges) and isinstance(expected, ranges):
        return bool(got.equals(expected))
    if got.nlevels != expected.nlevels:
        got, expected = got.to_flat_index(), expected.to_flat_index()
    pairs = zip(levels_of(got), levels_of(expected), strict=True)
    return not any(next(wrong_cells(*pair, comparer), None) for pair in pairs)


def wrong_cells(got: Any, expected: Any, comparer: Comparer) -> Iterator[tuple[int, Mismatch]]:
    """The positions at which two columns of one length differ, and how."""
    own, wanted = got.array, expected.array
    if _are_numbers(got.dtype) and _are_numbers(expected.dtype):
        suspects = ~close_numbers(np.asarray(own), np.asarray(wanted), comparer.tolerance)
    else:
        suspects = ~_surely_alike(own, wanted, comparer)
    positions = np.flatnonzero(suspects)
    if not positions.size:
        return
    own, wanted = own[positions], wanted[positions]
    is_lost, is_void = np.asarray(own.isna()), np.asarray(wanted.isna())
    for n in np.flatnonzero(~(is_lost & is_void)):
        if is_lost[n] or is_void[n]:
            yield int(positions[n]), Mismatch.VALUES
        elif mismatch := comparer.differ(own[n], wanted[n]):
            yield int(positions[n]), mismatch


def _are_numbers(dtype: Any) -> bool:
    return isinstance(dtype, np.dtype) and dtype.kind in "biufc"


def _surely_alike(own: Any, wanted: Any, comparer: Comparer) -> Any:
    """A quick pass over whole columns. The cells that it leaves are compared one by one."""
    pd = library("pandas")
    if isinstance(own, pd.Categorical) and isinstance(wanted, pd.Categorical):
        if same_labels(own.categories, wanted.categories, comparer):
            return own.codes == wanted.codes
    elif own.dtype.kind in "biuf" and wanted.dtype.kind in "biuf":
        numbers = _filled(own), _filled(wanted)
        is_present = ~np.asarray(own.isna() | wanted.isna())
        return is_present & close_numbers(*numbers, comparer.tolerance)
    elif own.dtype == wanted.dtype and hasattr(wanted, "asi8"):
        return own.asi8 == wanted.asi8
    elif own.dtype.kind == wanted.dtype.kind in "mM" and _zone(own) == _zone(wanted):
        return np.asarray(own == wanted, bool)
    texts = _texts(own), _texts(wanted)
    if texts[0] is None or texts[1] is None:
        return np.zeros(len(wanted), bool)
    return texts[0] == texts[1]


def _zone(times: Any) -> str:
    return str(getattr(times, "tz", None))


def _filled(numbers: Any) -> np.ndarray:
    dtype = getattr(numbers.dtype, "numpy_dtype", np.dtype(float))
    return np.asarray(numbers.to_numpy(dtype, na_value=dtype.type(0)))


def _texts(values: Any) -> np.ndarray | None:
    """As objects that are safe to compare with `==`."""
    if values.dtype.kind != "O":
        return None
    objects = np.asarray(values, dtype=object)
    types = set(map(type, objects))
    if type(library("pandas").NA) in types:
        objects = np.where(values.isna(), None, objects)  # type: ignore[call-overload]
        types = set(map(type, objects))
    return objects if types <= {str, float, type(None)} else None
