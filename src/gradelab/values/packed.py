"""Work on values while they are packed."""

from collections.abc import Callable
from typing import Any

from gradelab.values.blobs import Blob
from gradelab.values.kind import Kind
from gradelab.values.registry import BY_TAG


def is_changed(before: Any, after: Any) -> bool:
    """Whether a function changed an argument. Drawing from a generator, say, does not."""
    if before == after:
        return False
    was, now = (_cut(each, lambda kind, body: kind.protected(body)) for each in (before, after))
    return str(was) != str(now)  # As text, NaN equals NaN.


def for_storage(packed: Any) -> Any:
    """As plain JSON, which `unpack` reads too."""
    return _cut(packed, lambda kind, body: kind.stored(body))


def _cut(packed: Any, keep: Callable[[Kind, Any], Any]) -> Any:
    if isinstance(packed, list):
        return [_cut(item, keep) for item in packed]
    if isinstance(packed, dict):
        return {
            tag: _cut(keep(BY_TAG[tag], body) if tag in BY_TAG else body, keep)
            for tag, body in packed.items()
        }
    return packed.as_text() if isinstance(packed, Blob) else packed
