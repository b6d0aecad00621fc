"""Named tuples and dataclasses. They arrive as new classes with the same name and fields."""

import collections
import dataclasses
from collections.abc import Mapping
from functools import lru_cache
from itertools import islice
from typing import Any

from gradelab.values.budget import LIBRARY_OBJECT, spend
from gradelab.values.kind import ITEMS_SHOWN, Compare, Convert, Kind, Mismatch, Tolerance, listing

_MAX_NAME = 200


class Records(Kind):
    tags = ("namedtuple", "dataclass")

    def owns(self, cls: type) -> bool:
        if issubclass(cls, tuple):
            return isinstance(getattr(cls, "_fields", None), tuple)
        return dataclasses.is_dataclass(cls) and not cls.__module__.startswith("gradelab.")

    def encode(self, value: Any, pack: Convert) -> Any:
        fields = _fields(value)
        body = [type(value).__name__, list(fields), list(map(pack, fields.values()))]
        if isinstance(value, tuple):
            return {"namedtuple": [*body, True]}
        return {"dataclass": [*body, value.__dataclass_params__.frozen]}

    def decode(self, tag: str, body: Any, unpack: Convert) -> Any:
        match body:
            case [str(name), list(names), list(items), bool(frozen)] if all(
                len(each) <= _MAX_NAME for each in names
            ):
                return _class(tag, name[:_MAX_NAME], tuple(names), frozen)(*map(unpack, items))
        raise ValueError("not a record")

    def compare(
        self, got: Any, expected: Any, tolerance: Tolerance, compare: Compare
    ) -> Mismatch | None:
        own, wanted = _fields(got) if self.owns(type(got)) else {}, _fields(expected)
        if isinstance(expected, tuple) and own.keys() != wanted.keys():
            return compare(got, tuple(expected), tolerance)
        if not self.owns(type(got)) or own.keys() != wanted.keys():
            return Mismatch.WRONG_TYPE
        return compare(own, wanted, tolerance)

    def show(self, value: Any, digits: int, show: Convert) -> str:
        fields = _fields(value)
        items = [f"{name}={show(item)}" for name, item in islice(fields.items(), ITEMS_SHOWN)]
        return listing("()", items, len(fields))

    def parts(self, value: Any) -> Mapping[Any, Any]:
        return _fields(value)


def _fields(record: Any) -> dict[str, Any]:
    if isinstance(record, tuple):
        return dict(zip(record._fields, record, strict=False))  # type: ignore[attr-defined]
    return {field.name: getattr(record, field.name, None) for field in dataclasses.fields(record)}


@lru_cache(maxsize=256)
def _class(tag: str, name: str, names: tuple[str, ...], frozen: bool) -> Any:
    """Both makers compile code that holds the names, so those must be plain identifiers."""
    spend(LIBRARY_OBJECT * (8 + len(names) + len(names) ** 2 // 64))
    if not all(each.isidentifier() and not each.startswith("__") for each in names):
        raise ValueError("not a field's name")
    name = name if name.isidentifier() else "Record"
    if tag == "namedtuple":
        return collections.namedtuple(name, names, rename=True, module="records")
    made = dataclasses.make_dataclass(name, names, frozen=frozen)
    made.__module__ = "records"
    return made
