"""Values as plain data: all that crosses between student code and the grader."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, Protocol

import numpy as np

from gradelab.values import budget
from gradelab.values.kind import Garbage
from gradelab.values.kinds.numbers import is_vast
from gradelab.values.kinds.opaque import Opaque, Others
from gradelab.values.registry import BY_TAG, owner

MAX_DEPTH = 120
_NATIVE = frozenset({type(None), bool, int, float, str})
# The commonest of the rest. They always cross as values, so no time goes on asking.
_NEVER_HANDLES = frozenset({np.ndarray, np.float64, np.int64, list, tuple, dict})


class Handles(Protocol):
    """Keeps on its own side an object that no kind owns, and gives the other side a handle."""

    def export(self, value: Any, is_plain: bool) -> list[Any] | None:
        """The handle, which ends in the name of the object's type. None to send the value."""

    def resolve(self, handle: Any) -> Any: ...


class Packer:
    """There is one for each level of nesting, so that no kind has to count how deep it is."""

    def __init__(self, handles: Handles | None = None, depth: int = 0) -> None:
        self._handles, self._depth = handles, depth

    @cached_property
    def _inner(self) -> "Packer":
        return Packer(self._handles, self._depth + 1)

    def pack(self, value: Any) -> Any:
        """`value` in a form that a message can hold."""
        if type(value) in _NATIVE and not (type(value) is int and is_vast(value)):
            return value
        if self._depth > MAX_DEPTH:
            return {"opaque": "structure nested too deeply"}
        kind = owner(value)
        handles = None if type(value) in _NEVER_HANDLES else self._handles
        if handles and (handle := handles.export(value, type(kind) is not Others)):
            return {"handle": handle}
        return kind.encode(value, self._inner.pack)

    def unpack(self, packed: Any) -> Any:
        """A fresh copy of the value. Raises Garbage on anything that `pack` cannot have made."""
        whole = budget.remaining.set(budget.ELEMENTS)
        try:
            return self._unpack(packed)
        except Exception as error:  # A library may refuse a forgery with any error.
            raise Garbage(str(error)) from error
        finally:
            budget.remaining.reset(whole)

    def _unpack(self, packed: Any) -> Any:
        if type(packed) in _NATIVE:
            return packed
        if self._depth > MAX_DEPTH + 1:
            raise ValueError("nested too deeply")
        [(tag, body)] = [("list", packed)] if isinstance(packed, list) else packed.items()
        if tag == "handle":
            return self._handles.resolve(body) if self._handles else Opaque(str(body[-1])[:80])
        return BY_TAG[tag].decode(tag, body, self._inner._unpack)


_PLAIN = Packer()
pack, unpack = _PLAIN.pack, _PLAIN.unpack


def has_handle(packed: Any) -> bool:
    if isinstance(packed, dict):
        return "handle" in packed or any(map(has_handle, packed.values()))
    return isinstance(packed, list) and any(map(has_handle, packed))


def opaque_types(packed: Any) -> Iterator[str]:
    """The names of the types inside a packed value that could not cross."""
    if isinstance(packed, list):
        for item in packed:
            yield from opaque_types(item)
    elif isinstance(packed, dict) and "opaque" in packed:
        yield packed["opaque"]
    elif isinstance(packed, dict):
        yield from opaque_types([*packed.values()])
