"""Values as plain data: all that crosses between student code and the grader."""

from collections.abc import Iterator
from typing import Any

from gradelab.values.kind import Convert, Garbage
from gradelab.values.registry import BY_TAG, owner

MAX_DEPTH = 120
_NATIVE = frozenset({type(None), bool, int, float, str})


def _packer(inner: Convert) -> Convert:
    def pack_one(value: Any) -> Any:
        return value if type(value) in _NATIVE else owner(value).encode(value, inner)

    return pack_one


def _unpacker(inner: Convert) -> Convert:
    def unpack_one(packed: Any) -> Any:
        if type(packed) in _NATIVE:
            return packed
        [(tag, body)] = [("list", packed)] if isinstance(packed, list) else packed.items()
        return BY_TAG[tag].decode(tag, body, inner)

    return unpack_one


def _cut_off(value: Any) -> Any:
    return value if type(value) in _NATIVE else {"opaque": "structure nested too deeply"}


def _too_deep(packed: Any) -> Any:
    raise ValueError("nested too deeply")


# One function for each level, so that no kind has to count how deep it is.
_pack: Convert = _cut_off
_unpack = _unpacker(_too_deep)
for _ in range(MAX_DEPTH + 1):
    _pack, _unpack = _packer(_pack), _unpacker(_unpack)


def pack(value: Any) -> Any:
    """`value` in a form that JSON can hold."""
    return _pack(value)


def unpack(packed: Any) -> Any:
    """A fresh copy of the value. Raises Garbage on anything that `pack` cannot have made."""
    try:
        return _unpack(packed)
    except (ValueError, TypeError, AttributeError, OverflowError, LookupError) as error:
        raise Garbage(str(error)) from error


def opaque_types(packed: Any) -> Iterator[str]:
    """The names of the types inside a packed value that could not cross."""
    if isinstance(packed, list):
        for item in packed:
            yield from opaque_types(item)
    elif isinstance(packed, dict):
        yield from [packed["opaque"]] if "opaque" in packed else opaque_types([*packed.values()])
