"""pandas' DataFrames and Series. They cross as arrays that keep their labels."""

from typing import Any

import numpy as np

from gradelab.values.kind import Compare, Convert, Kind, Mismatch, Tolerance, gravest


class LabelledArray(np.ndarray):
    """A check computes with it as with any array. What is made from it has no labels."""

    labels: list[list[Any]] | None = None
    """For each axis."""
    columns: list[Any] | None = None
    """Each with its own dtype."""


class Tables(Kind):
    tags = ("table",)

    def owns(self, cls: type) -> bool:
        bases = ((base.__module__.partition(".")[0], base.__name__) for base in cls.__mro__)
        return cls is LabelledArray or any(
            library == "pandas" and name in ("DataFrame", "Series") for library, name in bases
        )

    def encode(self, value: Any, pack: Convert) -> Any:
        if isinstance(value, LabelledArray):
            if value.labels is None:
                return pack(np.asarray(value))
            labels, columns = value.labels, value.columns
        else:
            labels = [axis.tolist() for axis in value.axes]
            series = [value] if value.ndim == 1 else [column for _, column in value.items()]
            columns = [np.asarray(column) for column in series]
        return {"table": [pack(labels), pack(columns)]}

    def decode(self, tag: str, body: Any, unpack: Convert) -> LabelledArray:
        match list(map(unpack, body)):
            case [[list(index), *header] as labels, list(columns)] if (
                len(header) <= 1
                and len(columns) == (len(header[0]) if header else 1)
                and all(len(column) == len(index) for column in columns)
            ):
                table = (
                    _cells(columns, len(index)).reshape(list(map(len, labels))).view(LabelledArray)
                )
                table.labels, table.columns = labels, columns
                return table
        raise ValueError("not a table")

    def compare(
        self, got: Any, expected: Any, tolerance: Tolerance, compare: Compare
    ) -> Mismatch | None:
        if getattr(expected, "labels", None) is None:
            return compare(got, np.asarray(expected), tolerance)
        if not isinstance(got, LabelledArray) or got.labels is None:
            return Mismatch.WRONG_TYPE
        if got.shape != expected.shape:
            return Mismatch.WRONG_SHAPE
        if compare(got.labels, expected.labels, tolerance):
            return Mismatch.WRONG_LABELS
        pairs = zip(got.columns or (), expected.columns, strict=True)
        return gravest({compare(*pair, tolerance) for pair in pairs})

    def show(self, value: Any, digits: int, show: Convert) -> str:
        labels = " and ".join(map(show, getattr(value, "labels", None) or ()))
        numbers = str(show(np.asarray(value)))
        return f"{numbers}, labelled {labels}" if labels else numbers


def _cells(columns: list[Any], rows: int) -> np.ndarray:
    if all(isinstance(c, np.ndarray) and c.dtype.kind in "biufc" for c in columns):
        return np.array(columns).T
    cells = np.empty((rows, len(columns)), dtype=object)
    for position, column in enumerate(columns):
        cells[:, position] = np.fromiter(column, dtype=object, count=rows)
    return cells
