"""The values that a right answer meets on its way. The build records their digests."""

import ast
from collections.abc import Callable
from typing import Any

from gradelab.suspects.digests import digests_within
from gradelab.suspects.edits import name, places

_MOST_VALUES_SEEN = 400
_COMPUTED = (
    ast.BinOp,
    ast.Call,
    ast.Compare,
    ast.UnaryOp,
    ast.Subscript,
    ast.ListComp,
    ast.DictComp,
)


def values_met(source: str, namespace: dict[str, Any], call: Callable[[], object]) -> list[str]:
    """Define `source` in `namespace`, and watch every expression of it during `call`."""
    tree = ast.parse(source)
    met: dict[str, None] = {}
    left = 0  # Nothing is watched while the source is defined.

    def see(value: Any) -> Any:
        nonlocal left
        if left > 0:
            left -= 1
            met.update(dict.fromkeys(digests_within(value)))
        return value

    for place in reversed(list(places(tree))):
        node = place.get()
        is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        is_whole = place.field != "func" and not isinstance(place.parent, ast.Attribute)
        if is_read and (isinstance(node, _COMPUTED) or (isinstance(node, ast.Name) and is_whole)):
            place.put(ast.Call(name("__see__"), [node], []))
    namespace["__see__"] = see
    exec(compile(ast.fix_missing_locations(tree), "<right answer>", "exec"), namespace)
    left = _MOST_VALUES_SEEN
    call()
    return list(filter(None, met))
