"""Tell from its packed form whether a function changed an argument."""

from typing import Any

from gradelab.values.registry import BY_TAG


def is_changed(before: Any, after: Any) -> bool:
    """Drawing from a generator, say, is no change."""
    if before == after:
        return False
    return str(_protected(before)) != str(_protected(after))  # As text, NaN equals NaN.


def _protected(packed: Any) -> Any:
    if isinstance(packed, list):
        return list(map(_protected, packed))
    if isinstance(packed, dict):
        return {
            tag: _protected(BY_TAG[tag].protected(body) if tag in BY_TAG else body)
            for tag, body in packed.items()
        }
    return packed
