"""Functions for `up_to=`. Each leaves one thing free, and they combine in any order."""

from typing import Any

import numpy as np

from gradelab.values.numeric import as_array, as_numbers
from gradelab.values.sorting import objects, order_of
from gradelab.values.tables.comparing import FREEDOM, Freedom, freedom_of, in_row_order, is_labelled


def any_row_order(value: Any) -> Any:
    """The rows of a table or an array, or the items of a list, may come in any order.

    A row keeps its label, unless a DataFrame's index is integers without a name.
    """
    if is_labelled(value):
        return _with(Freedom.ROW_ORDER, in_row_order(value, by_index=False))
    if isinstance(value, list | tuple):
        return [value[position] for position in order_of(_columns(value), len(value))]
    array = as_array(value)
    if array.dtype == object:
        return any_row_order(list(array))
    columns = list(array.reshape(len(array), -1).T) if array.size else []
    return array[order_of(columns, len(array))]


def any_column_order(value: Any) -> Any:
    """The columns of a table, with their labels, or of a matrix may come in any order."""
    if is_labelled(value):
        return value.iloc[:, order_of([np.asarray(value.columns)], value.shape[1])]
    if isinstance(value, list | tuple):
        columns = any_row_order(list(zip(*value, strict=True)))
        return [list(row) for row in zip(*columns, strict=True)]
    return any_row_order(as_array(value).T).T


def ignoring_index(value: Any) -> Any:
    """The labels of a table's rows do not count."""
    return _with(Freedom.INDEX, value) if is_labelled(value) else value


def _with(freedom: Freedom, table: Any) -> Any:
    # Whether labels count is for the expected table to say, so the comparison does the rest.
    marked = table.copy(deep=False)
    marked.attrs = {FREEDOM: freedom | freedom_of(table)}
    return marked


def _columns(rows: Any) -> list[np.ndarray]:
    if rows and (numbers := as_numbers(rows)) is not None and numbers.size:
        return list(numbers.reshape(len(rows), -1).T)
    if all(isinstance(row, list | tuple) for row in rows) and len(set(map(len, rows))) == 1:
        return [objects(column) for column in zip(*rows, strict=True)]
    return [objects(rows)]
