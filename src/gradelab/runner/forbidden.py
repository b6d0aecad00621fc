"""What a name in `forbid` stands for, among the modules that are loaded."""

import builtins
import inspect
import sys
from collections.abc import Iterator
from types import CodeType, FrameType, MethodDescriptorType, ModuleType
from typing import Any

_IMMUTABLE_TYPE = 1 << 8
# Python calls these by itself.
_NOT_CALLED_BY_CODE = ("<module>", "__getattr__", "__del__")


class Forbidden:
    """A module, with all that is in it, or one function, class or method."""

    def __init__(self, name: str) -> None:
        self.name = name
        is_builtin = name.partition(".")[0] in vars(builtins)
        self._parts = ["builtins", *name.split(".")] if is_builtin else name.split(".")
        self._prefix = ".".join(self._parts) + "."
        self.package = self._parts[0]
        self.target: Any = None
        self._holder: Any = None
        self._code: CodeType | None = None
        self.look_up()

    def look_up(self) -> None:
        """Find the target. It imports nothing: what is not loaded cannot be called."""
        found: Any = sys.modules.get(self.package)
        for count, part in enumerate(self._parts[1:], start=2):
            self._holder = found
            found = sys.modules.get(".".join(self._parts[:count])) or (
                vars(found).get(part) if inspect.ismodule(found) else getattr(found, part, None)
            )
        self.target = found
        if callable(found) and not inspect.isclass(found):
            function = inspect.unwrap(found)
            self._code = function.__code__ if inspect.isfunction(function) else None

    def covers(self, module: Any) -> bool:
        return isinstance(module, str) and f"{module}.".startswith(self._prefix)

    def is_entered_by(self, frame: FrameType) -> bool:
        """For the frame of a Python function that has just been called."""
        code = frame.f_code
        if code is self._code:
            return True
        if code.co_name in _NOT_CALLED_BY_CODE:
            return False
        if inspect.isclass(self.target) and code.co_argcount:
            return self.target in type(frame.f_locals.get(code.co_varnames[0])).__mro__
        return self.covers(frame.f_globals.get("__name__"))

    def is_builtin(self, function: Any) -> bool:
        """For a function or a bound method written in C."""
        if isinstance(self.target, MethodDescriptorType):
            owner = getattr(function, "__self__", None)
            is_named = function.__name__ == self.target.__name__
            return is_named and isinstance(owner, self.target.__objclass__)
        return function is self.target

    def silent_callables(self, namespace: dict[str, Any]) -> Iterator[tuple[dict[str, Any], str]]:
        """Where those stand whose calls Python does not report, such as NumPy's ufuncs."""
        if isinstance(self.target, ModuleType):
            for name, module in list(sys.modules.items()):
                if self.covers(name) and "._" not in name:
                    members = getattr(module, "__dict__", {})
                    yield from ((members, k) for k, v in list(members.items()) if self.owns(v))
        elif _is_silent(self.target) and not self._code and inspect.ismodule(self._holder):
            # Python's own functions are needed here too, so the notebook gets a name of its own.
            if self._holder is not builtins:
                yield vars(self._holder), self._parts[-1]
            elif self._parts[-1] not in namespace:
                yield namespace, self._parts[-1]

    def owns(self, value: Any) -> bool:
        """Whether this is a silent callable that is forbidden, and no other library's."""
        if not callable(value) or not _is_silent(value):
            return False
        if not isinstance(self.target, ModuleType):
            return value is self.target and not self._code
        if module := getattr(value, "__module__", None):
            return self.covers(str(module).lstrip("_"))
        # SciPy's ufuncs name no module.
        name = getattr(value, "__name__", "")
        return (
            isinstance(name, str)
            and any(
                vars(module).get(name) is value
                for module in (self.target, *vars(self.target).values())
                if inspect.ismodule(module) and self.covers(module.__name__)
            )
            and (self.package == "numpy" or vars(sys.modules["numpy"]).get(name) is not value)
        )


def _is_silent(value: Any) -> bool:
    if inspect.isclass(value):
        return bool(value.__flags__ & _IMMUTABLE_TYPE) and not issubclass(value, BaseException)
    return (
        callable(value)
        and bool(type(value).__flags__ & _IMMUTABLE_TYPE)
        and not (inspect.isfunction(value) or isinstance(value, MethodDescriptorType))
    )
