"""A table's cells without its labels, for a check that expects an array or a list."""

from typing import Any

import numpy as np

from gradelab.values.budget import spend
from gradelab.values.kind import Convert


def without_labels(table: Any) -> Any:
    cells = np.asarray(table)
    return cells.tolist() if cells.dtype == object else cells


def as_matrix(table: Any) -> np.ndarray | None:
    """A DataFrame of one numeric dtype. Column by column, a wide one would be slow."""
    match list(set(table.dtypes)) if table.ndim == 2 else []:
        case [np.dtype() as dtype] if dtype.kind in "biufc":
            return np.asarray(table)
    return None


def without_pandas(tag: str, body: Any, unpack: Convert) -> Any:
    """From the encoded table, where the assignment does not use pandas. None if it must."""
    match tag, body:
        case "frame", [_, _, list(cells)]:
            columns = [_column(column, unpack) for column in cells]
            if any(column is None for column in columns):
                return None
            if all(isinstance(c, np.ndarray) and c.dtype.kind in "biufc" for c in columns):
                return np.array(columns).T
            return [list(row) for row in zip(*columns, strict=True)]
        case "frame", [_, _, {"array": [_, [_, _], _]} as matrix]:
            return unpack(matrix).T
        case ("series", [_, _, column]) | ("column", column) | ("index", ["labels", _, column, _]):
            return _column(column, unpack)
        case "index", ["range", _, int(start), int(stop), int(step)]:
            spend(16 * len(range(start, stop, step)))
            return unpack(list(range(start, stop, step)))
    return None


def _column(body: Any, unpack: Convert) -> Any:
    match body:
        case ["numpy", {"array": [_, [_], _]} as values]:
            return unpack(values)
        case ["object" | "text", list(items), *_]:
            return unpack(items)
        case ["nullable", values, missing, _]:
            numbers, is_missing = (_column(["numpy", each], unpack) for each in (values, missing))
            return np.where(is_missing, np.nan, numbers) if is_missing.any() else numbers
        case ["category", categories, codes, _]:
            labels = without_pandas("index", categories, unpack)
            if labels is not None and all(map(np.isscalar, labels)):
                positions = _column(["numpy", codes], unpack).tolist()
                return [labels[position] if position >= 0 else np.nan for position in positions]
    return None
