"""Fingerprints of values, which tell that two programs reached the same one and nothing more."""

import zlib
from collections.abc import Iterator
from typing import Any

import numpy as np

from gradelab.values.numeric import as_numbers, leading_digits

_LARGEST, _MOST_PARTS = 2000, 40


def digest(value: Any) -> str:
    """Empty for a value too plain to prove anything, such as a count or an array of zeros."""
    is_sized = isinstance(value, list | tuple | dict | set | str)
    if is_sized and not (len(value) > 1 and is_small(value)):
        return ""
    array = as_numbers(value)
    if array is None:
        return _short(_text(value).encode()) if is_sized else ""
    flat = array.real.astype(float).ravel()
    if not 0 < flat.size <= _LARGEST or not np.isfinite(flat).all():
        return ""
    if (flat == flat[0]).all() and float(flat[0] * 2).is_integer():
        return ""
    return _short(leading_digits(flat))


def is_small(value: Any) -> bool:
    """Counting all that it holds, however deep. An edit can put a list inside itself."""
    pending, left = [value], _LARGEST
    while pending and left >= 0:
        part = pending.pop()
        if isinstance(part, list | tuple | dict | set | str):
            left -= len(part)
            if left >= 0 and not isinstance(part, str):
                pending += part.items() if isinstance(part, dict) else part
    return left >= 0


def digests_within(value: Any) -> Iterator[str]:
    """Also of its rows, columns and entries, which a loop meets one at a time."""
    yield digest(value)
    array = as_numbers(value) if isinstance(value, np.ndarray | list) else None
    if array is not None and array.ndim and array.size <= _MOST_PARTS * _MOST_PARTS:
        lines = [array.T, *array[:_MOST_PARTS], *array.T[:_MOST_PARTS]] if array.ndim > 1 else []
        entries = array.ravel() if array.size <= _MOST_PARTS else ()
        yield from map(digest, (*lines, *entries))


def _text(value: Any) -> str:
    if isinstance(value, dict | set):
        return str(sorted(map(str, value.items() if isinstance(value, dict) else value)))
    return str(list(map(str, value)))


def _short(content: bytes) -> str:
    return f"{zlib.crc32(content) & 0xFFFFFF:06x}"
