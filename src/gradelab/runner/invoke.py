"""Call functions on fresh copies of their arguments, and describe what happened as messages."""

import contextlib
import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict
from typing import Any

from gradelab.runner.lending import Ask, borrow
from gradelab.runner.messages import (
    BeginExercise,
    Borrow,
    CallFunction,
    Failed,
    Lent,
    LimitReached,
    Message,
    Returned,
)
from gradelab.runner.replies import Cause, Raised, Reply, describe, limit_behind
from gradelab.runner.watch import Watch
from gradelab.values.kinds.files import GivenPath
from gradelab.values.packing import pack, unpack

Caller = Callable[[str, list[Any]], Reply]
"""Calls the examined function of a name with packed arguments, wherever it lives."""

Lenders = Mapping[str, Callable[[Borrow], Lent]]
"""What answers, on the grader's side, for the student's functions of these names."""


class Invoker:
    """Makes the calls of one exercise, in the process that holds the functions."""

    def __init__(
        self, namespace: dict[str, Any], terms: BeginExercise, ask: Ask, catch: type[BaseException]
    ) -> None:
        self._namespace, self._terms, self._catch = namespace, terms, catch
        self._undo = contextlib.ExitStack()
        if terms.lent:
            borrow(namespace, terms.lent, ask, self._undo)
        self._watch = Watch(namespace, terms, self._undo)

    def close(self) -> None:
        self._undo.close()

    def call(self, request: CallFunction) -> Message:
        if request.function not in self._namespace:
            text = f"name {request.function!r} is not defined"
            return Failed(asdict(Raised("NameError", text, cause=Cause.NO_SUCH_FUNCTION)))
        arguments = unpack(request.arguments)
        try:
            with with_files(arguments) as given, self._watch.call(request.function):
                result = _call(self._namespace[request.function], given, self._terms.parameters)
            value = pack(result)
        except self._catch as error:
            return self._watch.use or self._failure(error)
        # Compared as text, in which NaN equals NaN.
        pairs = enumerate(zip(request.arguments, map(pack, arguments), strict=True))
        changed = [i for i, (was, now) in pairs if was != now and str(was) != str(now)]
        return self._watch.use or Returned(value, changed)

    def _failure(self, error: BaseException) -> Message:
        if limit := limit_behind(error):
            return LimitReached(limit)
        if isinstance(error, _WrongSignature):
            return Failed(asdict(Raised("TypeError", str(error), cause=Cause.SIGNATURE)))
        return Failed(describe(error, self._namespace))


class _WrongSignature(Exception):
    pass


def _call(function: Callable[..., Any], arguments: list[Any], names: Sequence[str]) -> Any:
    """By position or, where the function takes some arguments only so, by the stub's names."""
    try:
        return function(*arguments)
    except TypeError as error:
        if _accepts(function, arguments, {}) is not False:
            raise
        problem = str(error)
    for count in reversed(range(len(arguments))) if len(names) >= len(arguments) else ():
        keywords = dict(zip(names[count:], arguments[count:], strict=False))
        if _accepts(function, arguments[:count], keywords):
            return function(*arguments[:count], **keywords)
    raise _WrongSignature(problem)


def _accepts(function: Any, arguments: list[Any], keywords: dict[str, Any]) -> bool | None:
    """None where there is no signature to tell by."""
    try:
        signature = inspect.signature(function)
    except (TypeError, ValueError):
        return None
    try:
        signature.bind(*arguments, **keywords)
    except TypeError:
        return False
    return True


@contextlib.contextmanager
def with_files(arguments: list[Any]) -> Iterator[list[Any]]:
    """The arguments, with a real path for each file that the check gave."""
    with contextlib.ExitStack() as cleanup:
        yield [a.written(cleanup) if isinstance(a, GivenPath) else a for a in arguments]


@contextlib.contextmanager
def in_this_process(
    namespace: dict[str, Any], terms: BeginExercise, lenders: Lenders
) -> Iterator[Caller]:
    """For the instructor's functions, and a student's own kernel: nothing is confined."""

    def call(function: str, arguments: list[Any]) -> Reply:
        message = invoker.call(CallFunction(function, arguments))
        if isinstance(message, LimitReached):
            return Reply(error=Raised("MemoryError", "the function asked for too much"))
        return Reply.from_message(message)

    def ask(request: Borrow) -> Lent:
        return lenders[request.function](request)

    with contextlib.closing(Invoker(namespace, terms, ask, Exception)) as invoker:
        yield call
