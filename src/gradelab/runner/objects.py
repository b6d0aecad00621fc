"""An object that is not plain data stays on its side, and crosses as a handle."""

import builtins
import copy
import inspect
import itertools
from collections.abc import Callable, Sequence
from enum import StrEnum, auto
from functools import cached_property, lru_cache, partial
from typing import Any

from gradelab.runner.messages import UseObject
from gradelab.runner.ownership import is_students_module
from gradelab.values.kinds.opaque import Opaque, name_of
from gradelab.values.packing import Packer

_LONGEST_ITERATION = 100_000
_MOST_METHODS = 500
# No operator is among these, or an object could claim to equal or to cancel whatever it meets.
_PROTOCOLS = ("__call__", "__len__", "__getitem__", "__iter__", "__next__")


class Action(StrEnum):
    CALL_METHOD = auto()
    GET = auto()
    SET = auto()


Use = Callable[["Remote", Action, str, Sequence[Any], dict[str, Any]], Any]
"""Does something with an object on the other side, and returns the result."""


class Remote(Opaque):
    """Stands for an object on the other side. Like any opaque value, it equals nothing."""

    _link: "Link"
    _number: int
    _methods: frozenset[str]

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if name in self._methods:
            return partial(self._call_method, name)
        return self._link.use(self, Action.GET, name, (), {})

    def __setattr__(self, name: str, value: Any) -> None:
        self._link.use(self, Action.SET, name, (value,), {})

    def __bool__(self) -> bool:
        return self._link.is_truthy

    def __repr__(self) -> str:
        return f"<{self.type_name}>"

    def __copy__(self) -> "Remote":
        return self

    def __deepcopy__(self, memo: Any) -> Any:
        return self if "__call__" in self._methods else self._call_method("__deepcopy__")

    def _call_method(self, name: str, /, *arguments: Any, **keywords: Any) -> Any:
        result = self._link.use(self, Action.CALL_METHOD, name, arguments, keywords)
        return iter(result) if name == "__iter__" else result


def number_of(value: Any) -> int | None:
    """Under which the other side knows the object, if this is a handle."""
    return value._number if isinstance(value, Remote) else None


@lru_cache
def _remote_class(protocols: frozenset[str]) -> type[Remote]:
    """Python looks for these on the class, and NumPy takes whatever has a length for a list."""

    def forwarding(name: str) -> Callable[..., Any]:
        return lambda self, /, *args, **keywords: self._call_method(name, *args, **keywords)

    return type("Remote", (Remote,), {name: forwarding(name) for name in protocols})


class Link:
    """One side's objects that the other may use, and its handles on the other's."""

    is_truthy = True
    """What `bool` says of the other side's objects."""

    def __init__(self, use: Use) -> None:
        self.use = use
        self.packer = Packer(self)
        self._objects: list[Any] = []
        self._numbers: dict[int, int] = {}

    def export(self, value: Any, is_plain: bool) -> list[Any] | None:
        if isinstance(value, Remote) and value._link is self:
            return ["yours", value._number, [], value.type_name]
        if type(value) is Opaque or (is_plain and not _has_behaviour(type(value))):
            return None
        if id(value) not in self._numbers:
            self._numbers[id(value)] = len(self._objects)
            self._objects.append(value)
        return ["mine", self._numbers[id(value)], self.methods_of(value), name_of(value)]

    def resolve(self, handle: Any) -> Any:
        match handle:
            case ["yours", int(number), _, _] if number >= 0:
                return self._objects[number]
            case ["mine", int(number), list(names), str(name)] if len(names) <= _MOST_METHODS:
                methods = frozenset(map(str, names))
                remote = object.__new__(_remote_class(methods.intersection(_PROTOCOLS)))
                fields = {"_link": self, "_number": number, "_methods": methods}
                vars(remote).update(fields, type_name=name[:80])
                return remote
        raise ValueError("not a handle")

    def request(
        self,
        remote: Remote,
        action: Action,
        name: str,
        values: Sequence[Any],
        named: dict[str, Any],
    ) -> UseObject:
        packed = [self.packer.pack(value) for value in (*values, *named.values())]
        return UseObject(remote._number, action, name, packed, list(named))

    def operation(self, request: UseObject) -> Callable[..., Any]:
        """What the other side asks for, as a function of the request's arguments."""
        target, name = self.resolve(["yours", request.number, [], ""]), request.name
        if not self.allows(target, Action(request.action), name):
            raise AttributeError(f"{name} is not there to be used", name=name, obj=target)
        if request.action == Action.GET:
            return partial(getattr, target, name)
        if request.action == Action.SET:
            return partial(setattr, target, name)
        special = {"__call__": target, "__iter__": partial(_items, target)}
        special["__deepcopy__"] = partial(copy.deepcopy, target)
        function: Callable[..., Any] = special[name] if name in special else getattr(target, name)
        return function

    def methods_of(self, value: Any) -> list[str]:
        return sorted(value._methods) if isinstance(value, Remote) else _methods(type(value))

    def allows(self, target: Any, action: Action, name: str) -> bool:
        return True


def _items(iterable: Any) -> list[Any]:
    items = list(itertools.islice(iterable, _LONGEST_ITERATION + 1))
    if len(items) > _LONGEST_ITERATION:
        raise OverflowError(f"it yields more than {_LONGEST_ITERATION} items")
    return items


def _methods(cls: type) -> list[str]:
    members = {
        name: member for base in reversed(cls.__mro__) for name, member in vars(base).items()
    }
    return [
        name
        for name, member in members.items()
        if name in _PROTOCOLS or not name.startswith("_")
        if inspect.isroutine(member) and not isinstance(member, cached_property)
    ][:_MOST_METHODS]


def _has_behaviour(cls: type) -> bool:
    """A dataclass with methods of the author's own is a model, not a record."""
    own = (base for base in cls.__mro__ if is_students_module(str(base.__module__)))
    members = (item for base in own for item in vars(base).items())
    return any(
        inspect.isfunction(member) and (name == "__call__" or not name.startswith("_"))
        for name, member in members
    )


def split_keywords(values: list[Any], names: Sequence[str]) -> tuple[list[Any], dict[str, Any]]:
    """A request's last arguments go by name."""
    count = len(values) - len(names)
    return values[:count], dict(zip(names, values[count:], strict=True))


def builtin_error(name: str) -> type[Exception]:
    found = vars(builtins).get(name)
    if not isinstance(found, type) or not issubclass(found, Exception):
        return Exception
    # These take more than a message.
    return Exception if issubclass(found, UnicodeError | ExceptionGroup) else found
