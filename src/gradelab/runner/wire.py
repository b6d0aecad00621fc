"""Plain data as JSON: all that crosses between student code and the grader."""

import json
import math
import re
from binascii import a2b_base64, b2a_base64
from collections.abc import Callable, KeysView, Mapping, ValuesView
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

MAX_DEPTH = 120
_MAX_ELEMENTS = 1 << 26
_NUMERIC_DTYPE = re.compile(r"[<>|][biufc]\d\d?")
_SCALARS = (type(None), bool, int, float, str)
_HEADER_BYTES = 4


class Garbage(ValueError):
    """The bytes are not a message."""


class TooLarge(Garbage):
    pass


@dataclass(frozen=True)
class Opaque:
    """Stands for a value that is not plain data."""

    type_name: str


def pack(value: Any, depth: int = 0) -> Any:
    """`value` in a form that JSON can hold."""
    if type(value) in _SCALARS:
        return value
    if depth > MAX_DEPTH:
        return {"opaque": "structure nested too deeply"}
    if isinstance(value, list | range | KeysView | ValuesView):
        return [pack(item, depth + 1) for item in value]
    if isinstance(value, tuple):
        return {"tuple": [pack(item, depth + 1) for item in value]}
    if isinstance(value, str):
        return "".join(value)
    if isinstance(value, complex) or (hasattr(value, "__array__") and not isinstance(value, type)):
        return _pack_array(np.asarray(value), depth)
    if isinstance(value, Mapping):
        return {"dict": [[pack(k, depth + 1), pack(v, depth + 1)] for k, v in value.items()]}
    if isinstance(value, set | frozenset):
        return {"set": sorted((pack(item, depth + 1) for item in value), key=repr)}
    if isinstance(value, Real):
        return int(value) if isinstance(value, int) else float(value)
    return {"opaque": value.type_name if isinstance(value, Opaque) else type(value).__name__}


def _pack_array(array: np.ndarray, depth: int) -> Any:
    kind = array.dtype.kind
    if kind == "f" and array.itemsize > 8:
        array = array.astype(float)
    if kind in "biufc" and (array.ndim or kind == "c"):
        data = b2a_base64(array.tobytes(), newline=False).decode()
        return {"array": [array.dtype.str, list(array.shape), data]}
    if kind == "U" and array.ndim:
        return {"strings": [list(array.shape), array.ravel().tolist()]}
    return pack(array.tolist(), depth + 1)


def unpack(packed: Any) -> Any:
    """A fresh copy of the value. Raises Garbage on anything that `pack` cannot have made."""
    try:
        return _unpack(packed, 0)
    except (ValueError, TypeError, AttributeError, OverflowError) as error:
        raise Garbage(str(error)) from error


def _unpack(packed: Any, depth: int) -> Any:
    if type(packed) in _SCALARS:
        return packed
    if depth > MAX_DEPTH + 1:
        raise ValueError("nested too deeply")
    if isinstance(packed, list):
        return [_unpack(item, depth + 1) for item in packed]
    [(tag, body)] = packed.items()
    match tag, body:
        case "array", [str(dtype), list(shape), str(data)] if _NUMERIC_DTYPE.fullmatch(dtype):
            return np.frombuffer(a2b_base64(data), dtype).reshape(_bounded(shape)).copy()
        case "tuple", list():
            return tuple(_unpack(item, depth + 1) for item in body)
        case "dict", list():
            return {_unpack(key, depth + 1): _unpack(item, depth + 1) for key, item in body}
        case "set", list():
            return {_unpack(item, depth + 1) for item in body}
        case "strings", [list(shape), list(items)] if all(type(item) is str for item in items):
            _bounded([len(items), max(map(len, items), default=0)])
            return np.array(items, dtype=str).reshape(_bounded(shape))
        case "opaque", str():
            return Opaque(body[:80])
    raise ValueError("unknown kind of value")


def _bounded(shape: list[Any]) -> list[int]:
    # An empty array costs nothing to send, whatever its other sides, but a lot to loop over.
    if len(shape) > 32 or not all(type(side) is int and side >= 0 for side in shape):
        raise ValueError("not a shape")
    if math.prod(max(side, 1) for side in shape) > _MAX_ELEMENTS:
        raise ValueError("array too large")
    return shape


def frame(message: Mapping[str, Any]) -> bytes:
    body = json.dumps(message).encode()
    return len(body).to_bytes(_HEADER_BYTES) + body


def read_frame(read: Callable[[int], bytes], max_bytes: float = math.inf) -> dict[str, Any]:
    """The next message. `read` returns fewer bytes than asked for only at the end."""
    header = read(_HEADER_BYTES)
    size = int.from_bytes(header)
    # Every message is an object, which tells noise from a message that is merely too large.
    if len(header) < _HEADER_BYTES or not (opening := read(1)):
        raise EOFError
    if opening != b"{" or size < 2:
        raise Garbage("not a message")
    if size > max_bytes:
        raise TooLarge
    try:
        message: dict[str, Any] = json.loads(opening + read(size - 1))
    except (ValueError, RecursionError) as error:
        raise Garbage(str(error)) from error
    return message
