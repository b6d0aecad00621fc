"""Any value that no other kind owns. Only its type's name crosses, so it matches nothing."""

import inspect
from dataclasses import dataclass
from typing import Any

from gradelab.values.kind import Compare, Convert, Kind, Mismatch, Tolerance


@dataclass(frozen=True, eq=False)
class Opaque:
    type_name: str

    def __eq__(self, other: object) -> bool:
        return False

    # A check that asks for a difference must not pass on it either.
    __ne__ = __eq__
    __hash__ = object.__hash__

    def __bool__(self) -> bool:
        return False


class Others(Kind):
    tags = ("opaque",)
    generality = 100

    def owns(self, cls: type) -> bool:
        return True

    def encode(self, value: Any, pack: Convert) -> Any:
        return {"opaque": _type_name(value)}

    def decode(self, tag: str, body: Any, unpack: Convert) -> Opaque:
        if not isinstance(body, str):
            raise ValueError("not a name")
        return Opaque(body[:80])

    def compare(self, got: Any, expected: Any, tolerance: Tolerance, compare: Compare) -> Mismatch:
        return Mismatch.WRONG_TYPE

    def show(self, value: Any, digits: int, show: Convert) -> str:
        return described(_type_name(value))


def name_of(value: Any) -> str:
    """What a handle calls its object: by its type, or as `class Tree` or `function score`."""
    if isinstance(value, type):
        return f"class {value.__name__}"
    if inspect.isroutine(value) and getattr(value, "__name__", "").isidentifier():
        return f"function {value.__name__}"
    return _type_name(value)


def described(name: str) -> str:
    if name.startswith(("class ", "function ")):
        return f"the {name}"
    return f"a {name}" if name in ("function", "module") else f"a {name} object"


def _type_name(value: Any) -> str:
    return value.type_name if isinstance(value, Opaque) else type(value).__name__
