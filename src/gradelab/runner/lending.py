"""Have the grader answer in place of the student's wrong or blank functions and classes."""

import inspect
from collections.abc import Callable, Collection
from contextlib import ExitStack
from typing import Any

from gradelab.runner.namespaces import Namespaces
from gradelab.runner.ownership import is_students
from gradelab.runner.substitute import Substitution, put_item

AskFor = Callable[[str, list[tuple[str, Any]]], Any]
"""Calls the reference of a name. Each argument has the student's name for it, or an empty one."""


def borrow(code: Namespaces, names: Collection[str], ask: AskFor, undo: ExitStack) -> None:
    """Until `undo` closes, every way to the functions of these names leads to the grader."""
    found = {name: code.loaded(name).get(name) for name in names}
    own = {id(value): name for name, value in found.items() if callable(value)}

    def replacement(value: Any) -> Any:
        # An alias may be older than the function's last definition.
        is_function = inspect.isfunction(value) and is_students(value.__globals__)
        name = own.get(id(value), value.__qualname__ if is_function else None)
        return _stand_in(name, value, ask) if name and name in names else value

    substitution = Substitution(replacement, undo)
    for namespace in code.all_loaded:
        substitution.within(namespace)
        for name in (name for name in names if name not in own.values()):
            put_item(namespace, name, _stand_in(name, None, ask), undo)


def _stand_in(name: str, own: Any, ask: AskFor) -> Callable[..., Any]:
    try:
        parameters = list(inspect.signature(own).parameters.values())
    except (TypeError, ValueError):
        parameters = []
    positional = [p.name for p in parameters if p.kind <= p.POSITIONAL_OR_KEYWORD]
    defaults = {p.name: p.default for p in parameters if p.default is not p.empty}

    def stand_in(*arguments: Any, **keywords: Any) -> Any:
        named = defaults | dict(zip(positional, arguments, strict=False)) | keywords
        pairs = [(key, named.pop(key)) for key in positional if key in named]
        pairs += [*(("", value) for value in arguments[len(positional) :]), *named.items()]
        return ask(name, pairs)

    stand_in.__name__ = name
    return stand_in
