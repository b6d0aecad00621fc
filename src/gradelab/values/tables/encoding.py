"""Tables as plain data and back. A column is a list: its form, then what that form needs."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from gradelab.values.budget import LIBRARY_OBJECT, spend
from gradelab.values.kind import Convert
from gradelab.values.moments import pack_zone, zone_for_pandas
from gradelab.values.tables.plain import as_matrix

_NULLABLE = re.compile(r"U?Int(8|16|32|64)|Float(32|64)|boolean")
_MAX_LEVELS = 32


@dataclass(frozen=True)
class Encoder:
    pd: Any
    pack: Convert

    def table(self, value: Any) -> Any:
        if isinstance(value, self.pd.DataFrame):
            if (matrix := as_matrix(value)) is None:
                cells = [self.column(column) for _, column in value.items()]
            else:
                cells = self.pack(matrix.T)
            return {"frame": [self.index(value.index), self.index(value.columns), cells]}
        if isinstance(value, self.pd.Series):
            return {"series": [self.index(value.index), self.pack(value.name), self.column(value)]}
        if isinstance(value, self.pd.Index):
            return {"index": self.index(value)}
        return {"column": self.column(self.pd.Series(value))}

    def index(self, index: Any) -> list[Any]:
        names = self.pack(list(index.names))
        if isinstance(index, self.pd.RangeIndex):
            return ["range", names, index.start, index.stop, index.step]
        if isinstance(index, self.pd.MultiIndex):
            levels = [self.index(level) for level in index.levels]
            return ["levels", names, levels, [self.pack(np.asarray(c)) for c in index.codes]]
        return ["labels", names, self.column(index), self._frequency(index)]

    def _frequency(self, index: Any) -> str | None:
        """Only one that its name describes in full, which holidays are not."""
        if not isinstance(index, self.pd.DatetimeIndex | self.pd.TimedeltaIndex) or not index.freq:
            return None
        try:
            is_named = self.pd.tseries.frequencies.to_offset(index.freqstr) == index.freq
        except ValueError:
            return None
        return index.freqstr if is_named else None

    def column(self, values: Any) -> list[Any]:
        """`values` is a Series or an Index."""
        pd, pack, dtype, array = self.pd, self.pack, values.dtype, values.array
        if isinstance(dtype, pd.CategoricalDtype):
            return ["category", self.index(dtype.categories), pack(array.codes), dtype.ordered]
        if isinstance(dtype, pd.DatetimeTZDtype):
            return ["zoned", pack(np.asarray(array.tz_convert(None))), pack_zone(dtype.tz)]
        if isinstance(dtype, pd.PeriodDtype):
            return ["period", pack(array.asi8), dtype.name]
        if isinstance(dtype, pd.IntervalDtype):
            return ["interval", self.column(array.left), self.column(array.right), array.closed]
        if isinstance(dtype, pd.StringDtype):
            texts = array.to_numpy(object, na_value=None).tolist()
            return ["text", self._items(texts), dtype.na_value is pd.NA]
        if _NULLABLE.fullmatch(dtype.name):
            filled = array.to_numpy(dtype.numpy_dtype, na_value=dtype.type(0))
            return ["nullable", pack(filled), pack(array.isna()), dtype.name]
        if isinstance(dtype, pd.ArrowDtype):
            return self.column(pd.Series(pd.array(array.to_numpy(object, na_value=None))))
        if (plain := np.asarray(array)).dtype.kind in "biufcmM":
            return ["numpy", pack(plain)]
        return ["object", self._items(plain.tolist())]

    def _items(self, items: list[Any]) -> list[Any]:
        return items if _are_texts(items) else list(map(self.pack, items))


@dataclass(frozen=True)
class Decoder:
    pd: Any
    unpack: Convert

    def table(self, tag: str, body: Any) -> Any:
        spend(LIBRARY_OBJECT)
        match tag, body:
            case "frame", [index, header, list(cells)]:
                rows = self.index(index)
                columns = {n: self._series(column, rows) for n, column in enumerate(cells)}
                frame = self.pd.DataFrame(columns, index=rows)
                frame.columns = self.index(header)
                return frame
            case "frame", [index, header, matrix]:
                numbers = self._array(matrix, "biufc", axes=2).T
                return self.pd.DataFrame(numbers, self.index(index), self.index(header), copy=False)
            case "series", [index, name, column]:
                series = self._series(column, self.index(index))
                series.name = self.unpack(name)
                return series
            case "index", _:
                return self.index(body)
            case "column", _:
                return self._series(body, None).array
        raise ValueError("not a table")

    def _series(self, column: Any, index: Any) -> Any:
        values = self.column(column)
        if index is not None and len(values) != len(index):
            raise ValueError("a column of another length")
        return self.pd.Series(values, index, values.dtype, copy=False)

    def index(self, body: Any) -> Any:
        pd = self.pd
        spend(LIBRARY_OBJECT)
        match body:
            case ["range", names, int(start), int(stop), int(step)]:
                # Each number may become an object of Python's.
                spend(16 * len(range(*map(np.int64, (start, stop, step)))))
                index = pd.RangeIndex(start, stop, step)
            case ["levels", names, list(levels), list(codes)] if len(levels) <= _MAX_LEVELS:
                pairs = [self._coded(*pair) for pair in zip(levels, codes, strict=True)]
                index = pd.MultiIndex(*zip(*pairs, strict=True))
            case ["labels", names, column, None | str() as frequency]:
                values = self.column(column)
                if values.dtype == object:
                    hash(tuple(values))  # pandas takes a list as a label, and fails on it later.
                index = pd.Index(values, values.dtype, tupleize_cols=False)
                if frequency:
                    index = self._with_frequency(index, frequency)
            case _:
                raise ValueError("not an index")
        return index.set_names(self.unpack(list(names)))

    def _coded(self, labels: Any, codes: Any) -> tuple[Any, np.ndarray]:
        index, positions = self.index(labels).to_flat_index(), self._array(codes, "i")
        # One byte for each row can repeat a label of any size.
        match labels:
            case ["labels", _, ["object" | "text", list(items), *_], _]:
                spend(len(positions) * (max(map(len, map(str, items)), default=0) // 4))
            case ["levels", *_] | ["labels", _, ["category", *_], _]:
                spend(len(positions) * min(len(str(labels)) // 4, LIBRARY_OBJECT // 16))
        return index, positions

    def _with_frequency(self, index: Any, frequency: str) -> Any:
        # pandas checks a frequency of the calendar one date at a time, and one step at a time.
        try:
            step = self.pd.tseries.frequencies.to_offset(frequency[:20])
            if not isinstance(step, self.pd.offsets.Tick | self.pd.offsets.Day):
                spend(len(index) * abs(step.n) * LIBRARY_OBJECT // 16)
            return type(index)(index, freq=step)
        except ValueError:  # Also where another version of pandas named it.
            return index

    def column(self, body: Any) -> Any:
        """An array of NumPy's or of pandas'."""
        pd = self.pd
        spend(LIBRARY_OBJECT // 2)
        match body:
            case ["numpy", values]:
                array = self._array(values, "biufcmM")
                return pd.array(array) if array.dtype.kind in "mM" else array
            case ["object", list(items)]:
                return self._objects(items)
            case ["text", list(items), bool(has_na)]:
                return self._texts(self._objects(items), has_na)
            case ["nullable", values, missing, str(name)] if _NULLABLE.fullmatch(name):
                array = pd.array(self._array(values, "biuf"), dtype=name)
                array[self._array(missing, "b")] = pd.NA
                return array
            case ["category", categories, codes, None | bool() as ordered]:
                labels, positions = self._coded(categories, codes)
                return pd.Categorical.from_codes(positions, labels, bool(ordered))
            case ["zoned", values, str() | float() as zone]:
                instants = pd.array(self._array(values, "M")).tz_localize("UTC")
                return _within_calendar(instants.tz_convert(zone_for_pandas(zone)))
            case ["period", ordinals, str(name)] if len(name) < 30:
                dtype = pd.PeriodDtype(name)
                return _within_calendar(pd.arrays.PeriodArray(self._array(ordinals, "i"), dtype))
            case ["interval", [str(form), *_] as left, [str(other), *_] as right, str(closed)] if (
                form == other and form in ("numpy", "zoned", "nullable")
            ):
                ends = self.column(left), self.column(right)
                return pd.arrays.IntervalArray.from_arrays(*ends, closed)
        raise ValueError("not a column")

    def _array(self, packed: Any, kinds: str, axes: int = 1) -> np.ndarray:
        array = self.unpack(packed)
        if type(array) is not np.ndarray or array.ndim != axes or array.dtype.kind not in kinds:
            raise ValueError("not a column")
        return array.astype(array.dtype.newbyteorder("="), copy=False)

    def _objects(self, items: list[Any]) -> np.ndarray:
        values = items if _are_texts(items) else map(self.unpack, items)
        return np.fromiter(values, object, len(items))

    def _texts(self, texts: np.ndarray, has_na: bool) -> Any:
        if not _are_texts(texts):
            raise ValueError("not text")
        if has_na:
            return self.pd.array(texts, dtype="string")
        try:
            return self.pd.array(texts, dtype=self.pd.StringDtype(na_value=np.nan))
        except TypeError:  # Before 2.3, pandas keeps such text as objects.
            return texts


def _are_texts(items: Any) -> bool:
    return set(map(type, items)) <= {str, type(None)}


def _within_calendar(times: Any) -> Any:
    """pandas makes values beyond the calendar's ends, and fails only when they are used."""
    if len(times):
        str(times.min()), str(times.max())
    return times
