"""Dicts. The order of their keys is free."""

from collections.abc import Mapping
from itertools import islice
from typing import Any

from gradelab.values.kind import (
    ITEMS_SHOWN,
    Compare,
    Convert,
    Kind,
    Mismatch,
    Tolerance,
    as_key,
    listing,
)


class Mappings(Kind):
    tags = ("dict",)
    generality = 3

    def owns(self, cls: type) -> bool:
        return issubclass(cls, Mapping)

    def encode(self, value: Any, pack: Convert) -> Any:
        return {"dict": [[pack(key), pack(item)] for key, item in value.items()]}

    def decode(self, tag: str, body: Any, unpack: Convert) -> dict[Any, Any]:
        if not isinstance(body, list):
            raise ValueError("not a dict")
        return {as_key(unpack(key)): unpack(item) for key, item in body}

    def compare(
        self, got: Any, expected: Any, tolerance: Tolerance, compare: Compare
    ) -> Mismatch | None:
        if not isinstance(got, Mapping):
            return Mismatch.WRONG_TYPE
        if got.keys() != expected.keys():
            return Mismatch.VALUES
        return compare([got[key] for key in expected], tuple(expected.values()), tolerance)

    def show(self, value: Any, digits: int, show: Convert) -> str:
        items = [f"{key!r}: {show(item)}" for key, item in islice(value.items(), ITEMS_SHOWN)]
        return listing("{}", items, len(value))

    def parts(self, value: Any) -> Mapping[Any, Any]:
        return dict(value)
