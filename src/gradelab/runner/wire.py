"""Messages as bytes: a length, then JSON with the message's type and its request's number.

Large arrays follow the JSON as raw bytes, after a zero byte, in the order in which it names them.
"""

import io
import json
import math
from collections.abc import Callable
from dataclasses import fields
from typing import Any, get_args, get_origin

from gradelab.runner.messages import CellFinished, Message
from gradelab.values.blobs import Blob
from gradelab.values.kind import Garbage

_HEADER_BYTES = 4
_TYPES = {cls.__name__: cls for cls in get_args(Message)}
_FIELDS = {
    name: {f.name: object if f.type is Any else get_origin(f.type) or f.type for f in fields(cls)}
    for name, cls in _TYPES.items()
}


class TooLarge(Garbage):
    pass


def frame(message: Message, number: int = 0) -> bytes:
    raw: list[bytes] = []

    def set_aside(blob: Any) -> dict[str, int]:
        if not isinstance(blob, Blob):
            raise TypeError(f"a message cannot hold a {type(blob).__name__}")
        raw.append(blob.data)
        return {"blob": len(blob.data)}

    content = {"type": type(message).__name__, "number": number, "fields": vars(message)}
    text = json.dumps(content, default=set_aside, check_circular=False).encode()
    parts = [text, b"\0", *raw] if raw else [text]
    return b"".join([sum(map(len, parts)).to_bytes(_HEADER_BYTES), *parts])


def read_frame(read: Callable[[int], bytes], max_bytes: float = math.inf) -> tuple[Message, int]:
    """The next message and its number. `read` returns too few bytes only at the end."""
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
        data = _parsed(opening, read(size - 1))
        given, declared = data["fields"], _FIELDS[data["type"]]
        if all(isinstance(given[name], kind) for name, kind in declared.items()):  # type: ignore[arg-type]
            return _TYPES[data["type"]](**given), data["number"]
    except (ValueError, RecursionError, KeyError, TypeError, OverflowError) as error:
        raise Garbage(str(error)) from error
    raise Garbage("a field of the wrong type")


def _parsed(opening: bytes, rest: bytes) -> Any:
    if (end := rest.find(0)) < 0:
        return json.loads(opening + rest)
    raw = io.BytesIO(rest)
    text = opening + raw.read(end + 1)[:-1]

    def take_back(item: dict[str, Any]) -> Any:
        return Blob(raw.read(item["blob"])) if item.keys() == {"blob"} else item

    data = json.loads(text, object_hook=take_back)
    if data["type"] == CellFinished.__name__:
        raise ValueError("a cell's outputs are text")
    return data
