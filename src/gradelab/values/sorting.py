"""One order for rows that compare alike, whatever types hold them and despite rounding."""

from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np

from gradelab.values.moments import as_moment, is_missing
from gradelab.values.numeric import as_numbers

_ROUNDING = 1e-6


def order_of(columns: Sequence[np.ndarray], rows: int) -> np.ndarray:
    """The positions of the rows, sorted by the first column, then by the second, and so on."""
    ranks = [_ranks(column) for column in columns]
    keys = [*(rough for rough, _ in ranks), *(exact for _, exact in ranks)]
    return np.lexsort(keys[::-1]) if keys else np.arange(rows)


def objects(items: Sequence[Any]) -> np.ndarray:
    return np.fromiter(items, object, len(items))


def _ranks(column: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """In the first, numbers that differ only by rounding share a rank. Missing ones come last."""
    if column.dtype == object:
        cells = [np.nan if is_missing(cell) else cell for cell in column]
        numbers = as_numbers(cells)
        column = numbers if numbers is not None and numbers.ndim == 1 else column
    if column.dtype == object:
        keys = list(map(_key, column))
        rank = {key: position for position, key in enumerate(sorted(set(keys)))}
        exact = np.array([rank[key] for key in keys])
        return exact, exact
    values, exact = np.unique(column, return_inverse=True)
    if column.dtype.kind != "f":
        return exact, exact
    with np.errstate(invalid="ignore"):
        is_whole = values == np.round(values)
        is_near = (
            np.diff(values) <= _ROUNDING * np.minimum(abs(values[1:]), abs(values[:-1])) + 1e-9
        )
    is_new = ~is_near | (is_whole[1:] & is_whole[:-1])
    return np.concatenate([[0], np.cumsum(is_new)])[exact], exact


def _key(value: Any) -> tuple[int, Any]:
    if is_missing(value):
        return 9, 0
    if isinstance(value, str):
        return 1, value
    if moment := as_moment(value):
        return 2, moment.nanoseconds
    if isinstance(value, Real | np.bool_):
        return 0, float(f"{value:.9g}") if isinstance(value, float) and value % 1 else value
    if isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim):
        return 3, tuple(map(_key, value))
    if isinstance(value, set | frozenset | Mapping):
        return 4, tuple(sorted(map(_key, value.items() if isinstance(value, Mapping) else value)))
    if hasattr(type(value), "closed"):
        return 3, (_key(value.left), _key(value.right))
    if hasattr(type(value), "__dataclass_fields__"):
        return _key(vars(value))
    return 5, str(value)
