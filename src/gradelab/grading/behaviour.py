"""A digest that is the same for wrong answers that behave alike."""

import hashlib
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np

from gradelab.checks.calls import CheckRun
from gradelab.values.compare import show
from gradelab.values.numeric import as_numbers, leading_digits
from gradelab.values.registry import owner

_MOST_PIECES = 2000


def signature(failed: Sequence[CheckRun]) -> str:
    """Of which checks failed, and of the call at which each ended. Empty if none did."""
    digest = hashlib.sha256()
    for run in failed:
        digest.update(ascii([run.check.id, run.assertion, len(run.calls)]).encode())
        for call in run.calls[-1:]:
            if error := call.reply.error:
                result: Any = [error.kind, error.message]
            else:
                result = [call.compared if call.is_comparison else call.reply.value]
            pieces = _pieces({"changed": call.reply.changed, "result": result})
            for piece in islice(pieces, _MOST_PIECES):
                digest.update(piece if isinstance(piece, bytes) else ascii(piece).encode())
    return digest.hexdigest()[:12] if failed else ""


def _pieces(value: Any) -> Iterator[object]:
    """A list counts as the array of its numbers, and the last digits do not count."""
    for part in value[:_MOST_PIECES] if isinstance(value, list | tuple) else [value]:
        if hasattr(type(part), "to_numpy"):  # A table's labels count.
            yield from map(str, getattr(part, "axes", ()))
    if (numbers := as_numbers(value)) is not None:
        yield numbers.shape
        yield _rounded(numbers)
    elif isinstance(value, str | bytes):
        yield value
    elif isinstance(value, int):  # Too large for NumPy, and perhaps for `str`.
        yield hex(value)
    elif isinstance(value, set | frozenset):
        yield sorted(ascii(list(_pieces(item))) for item in value)
    elif hasattr(type(value), "__array__"):
        yield from _pieces(np.asarray(value).ravel()[:_MOST_PIECES].tolist())
    elif parts := owner(value).parts(value):
        for key in sorted(parts, key=str) if isinstance(value, dict) else parts:
            yield str(key)
            yield from _pieces(parts[key])
    else:
        yield show(value)


def _rounded(numbers: np.ndarray) -> bytes:
    with np.errstate(all="ignore"):
        flat = numbers.real.ravel()
        if flat.size > _MOST_PIECES:  # Rounding them all would slow grading.
            flat = np.append(flat[:: flat.size // _MOST_PIECES], abs(flat).sum())
        return leading_digits(np.nan_to_num(flat.astype(float), nan=-1e200))
