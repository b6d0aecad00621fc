"""See whether the student's code calls something forbidden while a check runs.

Python reports calls of Python functions to a profiler. Other callables get a tripwire.
"""

import builtins
import contextlib
import inspect
import sys
import threading
from collections.abc import Callable, Iterator
from types import FrameType, ModuleType
from typing import Any

from gradelab.runner.forbidden import Forbidden
from gradelab.runner.loops import LOOP, LOOPS_IN_DISGUISE, looping_lines
from gradelab.runner.messages import BeginExercise, UsedForbidden
from gradelab.runner.ownership import is_students
from gradelab.runner.substitute import Substitution, put_item

# Profiling slows code, and must not run a right answer out of time.
_EVENTS_FOR_EACH_CALL = 200_000
# Through these, code can reach any module without an import statement.
_DOORS = ("sys", "importlib")


class _Tripwire:
    """Stands in for a callable, and reports before it passes a call on."""

    def __init__(self, original: Any, report: Callable[[FrameType, Any], None]) -> None:
        self.__wrapped__, self._report = original, report

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        self._report(sys._getframe(1), self)
        return self.__wrapped__(*arguments, **keywords)

    def __getattr__(self, name: str) -> Any:
        found = getattr(self.__wrapped__, name)
        is_method = inspect.isbuiltin(found) and not name.startswith("_")
        return _Tripwire(found, self._report) if is_method else found

    def __instancecheck__(self, instance: Any) -> bool:
        return isinstance(instance, self.__wrapped__)

    def __mro_entries__(self, bases: Any) -> tuple[Any]:
        return (self.__wrapped__,)


class Watch:
    def __init__(
        self, namespace: dict[str, Any], terms: BeginExercise, undo: contextlib.ExitStack
    ) -> None:
        self.use: UsedForbidden | None = None
        self._namespace, self._exempt, self._undo = namespace, terms.exempt, undo
        names = terms.forbidden if terms.loops else [*terms.forbidden, *LOOPS_IN_DISGUISE]
        self._forbidden = list(map(Forbidden, names))
        self._tracer = None if terms.loops else self._trace_loops
        self._is_on, self._depth = False, 0
        self._loaded = [item for item in self._forbidden if item.package in sys.modules]
        self._wired: dict[str, int] = {}
        self._import = builtins.__import__
        self._events_left = 0
        if self._loaded:
            Substitution(self._replacement, undo).within(namespace)
            for item in self._loaded:
                if not isinstance(item.target, ModuleType):
                    self._wire(item)

    @contextlib.contextmanager
    def call(self, is_watched: bool) -> Iterator[None]:
        """Around one call of the student's code."""
        self.use = self.use if self._depth else None
        if not self._forbidden or not is_watched:
            yield
            return
        self._events_left = _EVENTS_FOR_EACH_CALL
        imports, builtins.__import__ = builtins.__import__, self._importing
        self._depth += 1
        try:
            with self._hooks(self._event if self._loaded else None, self._tracer, is_on=True):
                yield
        finally:
            self._depth -= 1
            builtins.__import__ = imports

    def paused(self) -> contextlib.AbstractContextManager[None]:
        """While the check's own function runs, which may use what it likes."""
        return self._hooks(None, None, is_on=False) if self._is_on else contextlib.nullcontext()

    @contextlib.contextmanager
    def _hooks(self, profiler: Any, tracer: Any, *, is_on: bool) -> Iterator[None]:
        before = sys.getprofile(), threading.getprofile(), sys.gettrace(), self._is_on
        self._is_on = is_on
        if self._tracer:
            sys.settrace(tracer)
        self._profile(profiler)
        try:
            yield
        finally:
            sys.setprofile(before[0])
            threading.setprofile(before[1])
            if self._tracer:
                sys.settrace(before[2])
            self._is_on = before[3]

    def _trace_loops(self, frame: FrameType, event: str, argument: Any) -> Any:
        lines = looping_lines(frame.f_code) if is_students(frame.f_globals) else ()
        if event == "line" and frame.f_lineno in lines:
            self._found(LOOP, frame)
            return None
        return self._trace_loops if lines and not self.use else None

    def _profile(self, function: Any) -> None:
        threading.setprofile(function)
        sys.setprofile(function)

    def _importing(self, name: str, *arguments: Any, **keywords: Any) -> Any:
        """A library that is not loaded costs nothing to watch, until this loads it."""
        caller = sys._getframe(1)
        if not self._is_on:
            return self._import(name, *arguments, **keywords)
        if not is_students(caller.f_globals):
            module = self._import(name, *arguments, **keywords)
            if not self._loaded and any(item.package in sys.modules for item in self._forbidden):
                self._loaded = self._forbidden
                self._profile(self._event)
            return module
        sys.setprofile(None)
        try:
            return self._import(name, *arguments, **keywords)
        finally:
            self._refresh(name)
            self._profile(self._event if self._loaded else None)

    def _refresh(self, imported: str) -> None:
        self._loaded = [item for item in self._forbidden if item.package in sys.modules]
        for item in self._loaded:
            if imported.partition(".")[0] in (item.package, *_DOORS):
                self._wire(item)

    def _replacement(self, value: Any) -> Any:
        if isinstance(value, ModuleType):
            self._refresh(vars(value).get("__name__", ""))
        elif item := next((item for item in self._loaded if item.owns(value)), None):
            return self._tripwire(item, value)
        return value

    def _wire(self, item: Forbidden) -> None:
        """Wiring a whole library takes milliseconds, so it waits until the code can reach it."""
        if self._wired.get(item.name) != len(sys.modules):
            self._wired[item.name] = len(sys.modules)
            if item.target is None:
                item.look_up()
            for holder, key in list(item.silent_callables(self._namespace)):
                if not isinstance(original := holder.get(key, item.target), _Tripwire):
                    put_item(holder, key, self._tripwire(item, original), self._undo)

    def _tripwire(self, item: Forbidden, original: Any) -> _Tripwire:
        return _Tripwire(original, lambda caller, wire: self._called(item, caller, wire))

    def _event(self, frame: FrameType, event: str, function: Any) -> None:
        self._events_left -= 1
        if self._events_left < 0 or self.use:
            sys.setprofile(None)
        elif event == "call":
            for item in self._loaded:
                if item.is_entered_by(frame):
                    self._called(item, frame.f_back, frame.f_code)
        elif event == "c_call":
            for item in self._loaded:
                if item.is_builtin(function):
                    self._called(item, frame, function)
        elif event == "return" and frame.f_code.co_name == "import_module":
            self._refresh(getattr(function, "__name__", ""))

    def _called(self, item: Forbidden, caller: FrameType | None, callee: Any) -> None:
        if (
            self._is_on
            and not self.use
            and caller
            and self._is_students_doing(item, caller, callee)
        ):
            self._found(item.name, caller)

    def _found(self, name: str, caller: FrameType | None) -> None:
        stack: list[FrameType] = []
        while caller and caller.f_globals.get("__name__") != f"{__package__}.invoke":
            stack.append(caller)
            caller = caller.f_back
        own = [frame for frame in stack if is_students(frame.f_globals)]
        if not any(frame.f_code.co_qualname.split(".")[0] in self._exempt for frame in own):
            in_notebook = [frame for frame in own if frame.f_globals is self._namespace]
            frame = next(iter(in_notebook or own), None)
            place = (frame.f_code.co_filename, frame.f_lineno) if frame else ("", 0)
            self.use = UsedForbidden(name, *place)

    def _is_students_doing(self, item: Forbidden, caller: FrameType, callee: Any) -> bool:
        """What an allowed library does inside is its own affair, unless it was handed `callee`."""
        module = caller.f_globals.get("__name__")
        if item.covers(module) or module == __name__:
            return False
        if is_students(caller.f_globals):
            return True
        held = list(caller.f_locals.values())
        held += [part for value in held for part in _parts_of(value)]
        return any(callee is f or callee is _code_of(f) for f in held if callable(f))


def _parts_of(value: Any) -> list[Any]:
    """A pool of threads keeps the function that it was handed in a tuple or in an object."""
    if type(value) is tuple:
        return list(value[:8])
    is_object = type(value).__dictoffset__ and not isinstance(value, type | ModuleType)
    return list(getattr(value, "__dict__", {}).values()) if is_object else []


def _code_of(function: Any) -> Any:
    return getattr(inspect.unwrap(function), "__code__", None)
