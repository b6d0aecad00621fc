"""The picture of a result, for the marker."""

import struct
from itertools import islice
from typing import Any

from gradelab.values.blobs import unpack_bytes
from gradelab.values.kind import ITEMS_SHOWN
from gradelab.values.registry import owner

_LEVELS_SEARCHED = 2
_PNG_OPENING = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"
_MAX_BYTES = 1 << 21
_MAX_PIXELS = 2000


def first_picture(value: Any, level: int = 0) -> bytes | None:
    """A PNG file of the result, or of one of its first few parts."""
    kind = owner(value)
    if (picture := kind.picture(value)) or level == _LEVELS_SEARCHED:
        return picture
    parts = islice(kind.parts(value).values(), ITEMS_SHOWN)
    return next(filter(None, (first_picture(part, level + 1) for part in parts)), None)


def unpack_picture(packed: Any) -> bytes | None:
    """None unless it is a PNG file of a size that a page can show."""
    try:
        data = unpack_bytes(packed)
    except (TypeError, ValueError):
        return None
    if not data.startswith(_PNG_OPENING) or not 24 < len(data) <= _MAX_BYTES:
        return None
    return data if max(struct.unpack(">II", data[16:24])) <= _MAX_PIXELS else None
