"""Replace an object for a while, wherever the student's code keeps it.

A name is not enough: code also reaches a function by an alias, a default argument or a table.
"""

import inspect
import operator
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from types import CellType, FunctionType, MethodType, ModuleType
from typing import Any

from gradelab.runner.ownership import is_students, is_students_module

_DATA = frozenset({type(None), bool, int, float, str, bytes})
# Anything longer is data, and anything deeper is not worth the time.
_LONGEST, _DEEPEST = 2000, 12


class Substitution:
    def __init__(self, replacement: Callable[[Any], Any], undo: ExitStack) -> None:
        """`replacement` sees each object, and returns that or another. `undo` puts them back."""
        self._replacement, self._undo = replacement, undo
        self._seen: dict[int, Any] = {}

    def within(self, holder: dict[Any, Any] | list[Any], depth: int = 0) -> None:
        self._seen[id(holder)] = holder
        for key, value in list(holder.items() if isinstance(holder, dict) else enumerate(holder)):
            if type(value) not in _DATA and (new := self._visit(value, depth)) is not value:
                put_item(holder, key, new, self._undo)

    def _visit(self, value: Any, depth: int) -> Any:
        if (new := self._replacement(value)) is not value or depth > _DEEPEST:
            return new
        kind = type(value)
        if kind is tuple and not _is_data(value):
            items = tuple(self._visit(item, depth + 1) for item in value)
            return value if all(map(operator.is_, items, value)) else items
        if kind is partial:
            self.within(value.keywords, depth + 1)
            parts = (value.func, *value.args)
            new = self._visit(parts, depth + 1)
            return value if new is parts else partial(*new, **value.keywords)
        if kind is staticmethod:
            new = self._visit(value.__func__, depth + 1)
            return value if new is value.__func__ else staticmethod(new)
        if id(value) not in self._seen:
            self._seen[id(value)] = value
            self._enter(value, depth + 1)
        return value

    def _enter(self, value: Any, depth: int) -> None:
        kind = type(value)
        if kind in (dict, list):
            if not _is_data(value):
                self.within(value, depth)
        elif kind is FunctionType:
            if is_students(value.__globals__):
                self._attributes(value, ["__defaults__", "__kwdefaults__"], depth)
                self._visit((value.__globals__, *(value.__closure__ or ())), depth)
        elif kind is CellType:
            self._attributes(value, ["cell_contents"], depth)
        elif kind is MethodType:
            self._visit(value.__self__, depth)
        elif issubclass(kind, ModuleType):
            if is_students_module(vars(value).get("__name__", "builtins")):
                self._visit(vars(value), depth)
        elif inspect.isclass(value):
            if is_students_module(str(value.__module__)):
                self._attributes(value, list(vars(value)), depth)
        elif kind.__dictoffset__ and (callable(value) or is_students_module(kind.__module__)):
            self._visit(getattr(value, "__dict__", None), depth)

    def _attributes(self, holder: Any, names: list[str], depth: int) -> None:
        for name in names:
            try:
                value = vars(holder)[name] if inspect.isclass(holder) else getattr(holder, name)
            except ValueError:  # A closure's variable that has no value yet.
                continue
            if (new := self._visit(value, depth)) is not value:
                setattr(holder, name, new)
                self._undo.callback(setattr, holder, name, value)


def _is_data(collection: Any) -> bool:
    is_row = not isinstance(collection, dict) and len(collection) > 20
    return len(collection) > _LONGEST or (is_row and type(collection[0]) in _DATA)


def put_item(holder: Any, key: Any, value: Any, undo: ExitStack) -> None:
    """Set `holder[key]` until `undo` closes. What the code itself puts there meanwhile stays."""
    absent = isinstance(holder, dict) and key not in holder
    before = None if absent else holder[key]

    def restore() -> None:
        is_there = key in holder if isinstance(holder, dict) else key < len(holder)
        if is_there and holder[key] is value:
            if absent:
                del holder[key]
            else:
                holder[key] = before

    holder[key] = value
    undo.callback(restore)
