"""Show a table in a line, and say where two tables differ."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

from gradelab.values.kind import ITEMS_SHOWN, Comparer, Convert, Mismatch, listing
from gradelab.values.libraries import library
from gradelab.values.tables.comparing import (
    Freedom,
    aligned,
    columns_of,
    freedom_of,
    is_labelled,
    same_labels,
    wrong_cells,
)

_CELLS_SHOWN = 4
_LABELS_SEARCHED = 200_000
_ROWS_LAID_OUT, _WIDTH_LAID_OUT = 8, 100


def show_table(table: Any, show: Convert) -> str:
    if not is_labelled(table):
        return f"{type(table).__name__} {_first(table, show)}"
    if table.ndim == 2:
        return f"a DataFrame of shape {table.shape} with columns {_first(table.columns, show)}"
    head = table.iloc[:ITEMS_SHOWN]
    items = [f"{show(label)}: {show(cell)}" for label, cell in head.items()]
    return f"a Series of {len(table)}: {listing('{}', items, len(table))}"


def lay_out_table(table: Any, show: Convert) -> str | None:
    """Text is in quotes, so that `"1"` and `" a"` can be told from `1` and `"a"`."""
    if table.ndim != 2 or not table.size or max(table.shape) > _ROWS_LAID_OUT:
        return None
    columns = [["", *map(show, table.index)]]
    columns += [[str(column.name), *map(show, column)] for column in columns_of(table)]
    widths = [max(map(len, column)) for column in columns]
    rows = ["  ".join(map(str.rjust, row, widths)) for row in zip(*columns, strict=True)]
    return "\n".join(rows) if len(rows[0]) <= _WIDTH_LAID_OUT else None


def _first(items: Any, show: Convert) -> str:
    return listing("[]", [show(item) for item in items[:ITEMS_SHOWN]], len(items))


def explain_tables(got: Any, expected: Any, comparer: Comparer) -> list[str]:
    if (pair := aligned(got, expected)) is None:
        return [f" should be a pandas {type(expected).__name__}"]
    is_sorted = is_labelled(expected) and Freedom.ROW_ORDER in freedom_of(expected)
    got, expected = pair
    texts = [] if got.shape == expected.shape else [f" has shape {got.shape}, not {expected.shape}"]
    for name, own, wanted in zip(("rows", "columns"), got.axes, expected.axes, strict=False):
        if not same_labels(own, wanted, comparer):
            texts += _wrong_labels(name, own, wanted, comparer)
    if texts:
        return texts
    texts = list(islice(_wrong_cells(got, expected, comparer), _CELLS_SHOWN + 1))
    if len(texts) > _CELLS_SHOWN:
        texts[-1] = " differs in more cells"
    is_renumbered = is_sorted and isinstance(expected.index, library("pandas").RangeIndex)
    return [f", once sorted,{text}" for text in texts] if is_renumbered else texts


def _wrong_labels(name: str, got: Any, expected: Any, comparer: Comparer) -> list[str]:
    if max(len(got), len(expected)) > _LABELS_SEARCHED:
        return [f" has other labels for its {name}"]
    own, wanted = (Counter(map(comparer.show, labels)) for labels in (got, expected))
    missing, extra = list(wanted - own), list(own - wanted)
    texts = []
    if missing:
        texts.append(f" lacks the {name} {_first(missing, str)}")
    if extra:
        texts.append(f" has the extra {name} {_first(extra, str)}")
    found, right = _first(got, comparer.show), _first(expected, comparer.show)
    return texts or [f" has its {name} in the order {found}, not {right}"]


def _wrong_cells(got: Any, expected: Any, comparer: Comparer) -> Iterator[str]:
    show = comparer.show
    for own, wanted in zip(columns_of(got), columns_of(expected), strict=True):
        column = f", column {show(wanted.name)}" if expected.ndim == 2 else ""
        for row, mismatch in wrong_cells(own, wanted, comparer):
            place = f" at row {show(expected.index[row])}{column}"
            text = f"{place} is {show(own.iloc[row])}, not {show(wanted.iloc[row])}"
            if mismatch is Mismatch.WRONG_TYPE:
                yield f"{text} (the dtype is {own.dtype}, not {wanted.dtype})"
                break
            yield text
