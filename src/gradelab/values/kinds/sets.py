"""Sets, whose members must be equal exactly."""

from itertools import islice
from typing import Any

from gradelab.values.kind import ITEMS_SHOWN, Convert, Kind, as_key, listing


class Sets(Kind):
    tags = ("set", "frozenset")
    generality = 1

    def owns(self, cls: type) -> bool:
        return issubclass(cls, set | frozenset)

    def encode(self, value: Any, pack: Convert) -> Any:
        tag = "frozenset" if isinstance(value, frozenset) else "set"
        return {tag: sorted(map(pack, value), key=repr)}

    def decode(self, tag: str, body: Any, unpack: Convert) -> set[Any] | frozenset[Any]:
        if not isinstance(body, list):
            raise ValueError("not a set")
        return (set if tag == "set" else frozenset)(as_key(unpack(item)) for item in body)

    def show(self, value: Any, digits: int, show: Convert) -> str:
        return listing("{}", [show(item) for item in islice(value, ITEMS_SHOWN)], len(value))
