"""Carry out a check's requests in the process that holds the code, on fresh copies of the data."""

import ast
import contextlib
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, replace
from functools import partial
from typing import Any

from gradelab.notebooks.code import statements
from gradelab.runner.given_arrays import GivenArrays
from gradelab.runner.lending import borrow
from gradelab.runner.messages import (
    BeginExercise,
    Borrow,
    CallFunction,
    Failed,
    FindSuspects,
    LimitReached,
    Message,
    ReadVariable,
    Request,
    Returned,
    UseObject,
)
from gradelab.runner.module_loader import error_defining
from gradelab.runner.namespaces import Namespaces
from gradelab.runner.objects import Action, Link, Remote, builtin_error, split_keywords
from gradelab.runner.printed import Printed
from gradelab.runner.replies import Cause, Raised, describe, limit_behind
from gradelab.runner.signatures import WrongSignature, call_fitting
from gradelab.runner.substitute import put_item
from gradelab.runner.watch import Watch
from gradelab.values.blobs import pack_bytes
from gradelab.values.changes import is_changed
from gradelab.values.kinds.files import GivenPath
from gradelab.values.packing import pack
from gradelab.values.pictures import first_picture

Ask = Callable[[Borrow | UseObject], Message]
"""Sends the grader a request of the student's code, and returns the answer."""


class _Absent(Exception):
    """The code does not define the name that a check asks for."""


class Invoker:
    """For one exercise."""

    def __init__(
        self, namespace: dict[str, Any], terms: BeginExercise, ask: Ask, catch: type[BaseException]
    ) -> None:
        self._terms, self._ask, self._catch = terms, ask, catch
        self._names = Namespaces(namespace, terms, catch)
        self._link, self._given = Link(self._use), GivenArrays()
        self._undo = contextlib.ExitStack()
        self._is_prepared, self._wants_picture = False, terms.picture
        if terms.lent:
            borrow(self._names, terms.lent, self._borrow, self._undo)
        self._watch = Watch(self._names.own, terms, self._undo)

    def close(self) -> None:
        self._undo.close()

    def call(self, request: Request) -> Message:
        if not self._terms.printed:
            return self._answer(request)
        with Printed() as printed:
            answer = self._answer(request)
        if printed.text and isinstance(answer, Returned | Failed):
            return replace(answer, printed=printed.text)
        return answer

    def _answer(self, request: Request) -> Message:
        packer = self._link.packer
        values = packer.unpack(request.arguments)
        if self._terms.in_place:
            self._given.note(request.name, values)
        try:
            with _figures_closed(), _with_files(values) as given:
                self._prepare()
                arguments, keywords = split_keywords(given, request.keywords)
                with self._watch.call(self._is_exercises_own(request)):
                    result = self._operation(request)(arguments, keywords)
                value = packer.pack(result) if request.objects else pack(result)
                picture = self._picture(result)
        except self._catch as error:
            return self._watch.use or self._failure(error)
        pairs = enumerate(zip(request.arguments, map(packer.pack, values), strict=True))
        after = {i: now for i, (was, now) in pairs if was != now and self._differs(was, now)}
        kept = list(after.values()) if self._terms.in_place else []
        arrays = list(self._given.changes())
        return self._watch.use or Returned(value, list(after), kept, picture, changed_arrays=arrays)

    def _picture(self, result: Any) -> Any:
        if not self._wants_picture or "matplotlib" not in sys.modules:
            return None
        picture = first_picture(result)
        self._wants_picture = picture is None
        return picture and pack_bytes(picture)

    def _differs(self, sent: Any, now: Any) -> bool:
        """A handle reads differently from each side."""
        packer = self._link.packer
        return is_changed(packer.pack(packer.unpack(sent)), now)

    def _is_exercises_own(self, request: Request) -> bool:
        return isinstance(request, UseObject) or request.name == self._terms.exercise

    def _operation(self, request: Request) -> Callable[[list[Any], dict[str, Any]], Any]:
        if isinstance(request, UseObject):
            return partial(call_fitting, self._link.operation(request), names=())
        namespace = self._names.holding(request.name)
        if request.name not in namespace:
            error = error_defining(request.name, namespace)
            raise error or _Absent(f"name {request.name!r} is not defined")
        found = namespace[request.name]
        if isinstance(request, FindSuspects):
            from gradelab.suspects.search import Brief, Search

            return lambda arguments, keywords: Search(
                namespace, request.name, Brief(**keywords)
            ).run()
        if isinstance(request, ReadVariable):
            return lambda arguments, keywords: found
        is_own = isinstance(request, CallFunction) and self._is_exercises_own(request)
        return partial(call_fitting, found, names=self._terms.parameters if is_own else ())

    def _prepare(self) -> None:
        """What needs the grader's answers waits for the first request, when it is listening."""
        self._names.require_own()
        if not self._is_prepared:
            self._is_prepared = True
            for name in self._terms.lent_variables:
                value = self._borrow(name, [])
                for namespace in self._names.all_loaded:
                    put_item(namespace, name, value, self._undo)
            for statement in statements(self._terms.run_again):
                exec(compile(ast.Module([statement], []), "<again>", "exec"), self._names.own)

    def _failure(self, error: BaseException) -> Message:
        if limit := limit_behind(error):
            return LimitReached(limit)
        if isinstance(error, _Absent):
            return Failed(asdict(Raised("NameError", str(error), cause=Cause.ABSENT)))
        if isinstance(error, WrongSignature):
            return Failed(asdict(Raised("TypeError", str(error), cause=Cause.SIGNATURE)))
        return Failed(describe(error, self._names.notebook, self._terms.modules.values()))

    def _borrow(self, name: str, pairs: list[tuple[str, Any]]) -> Any:
        packed = [self._link.packer.pack(value) for _, value in pairs]
        return self._from_grader(Borrow(name, [key for key, _ in pairs], packed))

    def _use(
        self,
        remote: Remote,
        action: Action,
        name: str,
        values: Sequence[Any],
        named: dict[str, Any],
    ) -> Any:
        return self._from_grader(self._link.request(remote, action, name, values, named))

    def _from_grader(self, request: Borrow | UseObject) -> Any:
        with self._watch.paused():
            answer = self._ask(request)
        if isinstance(answer, Failed):
            raise builtin_error(answer.error["kind"])(answer.error["message"])
        assert isinstance(answer, Returned)
        return self._link.packer.unpack(answer.value)


@contextlib.contextmanager
def _with_files(arguments: list[Any]) -> Iterator[list[Any]]:
    """The arguments, with a real path for each file that the check gave."""
    with contextlib.ExitStack() as cleanup:
        yield [a.written(cleanup) if isinstance(a, GivenPath) else a for a in arguments]


@contextlib.contextmanager
def _figures_closed() -> Iterator[None]:
    """Each call draws on a clean slate, and leaves no figure for a notebook to show."""

    def numbers() -> set[int]:
        pyplot = sys.modules.get("matplotlib.pyplot")
        return set(pyplot.get_fignums()) if pyplot else set()

    before = numbers()
    try:
        yield
    finally:
        for number in numbers() - before:
            sys.modules["matplotlib.pyplot"].close(number)
