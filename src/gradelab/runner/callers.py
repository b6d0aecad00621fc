"""How checks reach the code that they examine, and how that code is answered when it calls back."""

import contextlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict
from typing import Any

from gradelab.runner.guard import GraderLink
from gradelab.runner.invoke import Invoker
from gradelab.runner.messages import (
    BeginExercise,
    Borrow,
    Failed,
    LimitReached,
    Message,
    Request,
    Returned,
    UseObject,
)
from gradelab.runner.replies import Raised, Reply
from gradelab.values.kind import Garbage
from gradelab.values.packing import Packer

Caller = Callable[[Request, GraderLink], Reply]
"""Has a request carried out, wherever the code lives. The link holds the check's objects."""

Lenders = Mapping[str, Callable[[Borrow, Packer], Returned | Failed]]
"""What answers, on the grader's side, for the student's functions of these names."""


def answer_callback(request: Borrow | UseObject, link: GraderLink, lenders: Lenders) -> Message:
    if isinstance(request, UseObject):
        return link.answer(request)
    if request.function not in lenders:
        raise Garbage("a function that is not lent")
    return lenders[request.function](request, link.packer)


class LocalCode:
    """For the instructor's code, and a student's own kernel: nothing is confined."""

    def __init__(self, namespace: dict[str, Any], terms: BeginExercise, lenders: Lenders) -> None:
        self._invoker = Invoker(namespace, terms, self._answer, Exception)
        self._lenders = lenders
        self._links: list[GraderLink] = []
        """Of the requests under way, the innermost last."""

    def _answer(self, request: Borrow | UseObject) -> Message:
        return answer_callback(request, self._links[-1], self._lenders)

    def send(self, request: Request, link: GraderLink) -> Message:
        self._links.append(link)
        try:
            answer = self._invoker.call(request)
        finally:
            self._links.pop()
        if isinstance(answer, LimitReached):
            return Failed(asdict(Raised("MemoryError", "the function asked for too much")))
        return answer

    def close(self) -> None:
        self._invoker.close()


@contextlib.contextmanager
def in_this_process(
    namespace: dict[str, Any], terms: BeginExercise, lenders: Lenders
) -> Iterator[Caller]:
    with contextlib.closing(LocalCode(namespace, terms, lenders)) as code:
        yield lambda request, link: Reply.of(code.send(request, link), request, link.packer)
