"""The instructor's side of a check: live in grading, recorded at home."""

import ast
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any, Protocol, Self

from gradelab.checks.calls import Call, Check
from gradelab.notebooks.code import Program
from gradelab.notebooks.questions import Question
from gradelab.notebooks.quizzes import Quiz
from gradelab.runner.guard import GraderLink
from gradelab.runner.messages import Message, Request
from gradelab.runner.replies import Reply


@dataclass(frozen=True)
class KnownMistake:
    name: str
    hint: str
    failures: dict[str, list[Reply]]
    """For each check that catches it, what it returned there."""
    assertions: dict[str, str] = field(default_factory=dict)
    """For those of them that catch it with an assertion, which one."""
    any_signs: bool = False


@dataclass(frozen=True)
class ReferenceFacts:
    """What students may know of a reference."""

    kind: Question = Question.FUNCTION
    parameters: list[str] = field(default_factory=list)
    signature: str = ""
    reads: list[str] = field(default_factory=list)
    """The parameters that it has a use for."""
    builds_on: list[str] = field(default_factory=list)
    """The other exercises that it calls."""

    @classmethod
    def of_stub(cls, exercise: str, program: Program) -> Self:
        return cls(
            parameters=program.parameters(exercise), signature=signature_of(exercise, program)
        )


def signature_of(name: str, program: Program) -> str:
    """As it is written, without annotations. Empty unless a `def` gives it."""
    function = program.bindings.get(name)
    if not isinstance(function, ast.FunctionDef):
        return ""
    parameters = deepcopy(function.args)
    for node in ast.walk(parameters):
        if isinstance(node, ast.arg):
            node.annotation = None
    return f"{name}({ast.unparse(parameters)})"


class AnswerKey(Protocol):
    scripts: dict[str, list[Call]]
    """The calls of each check that has been seen to do nothing but compare with the reference."""

    def knows(self, check: Check) -> bool:
        """Not if the check was skipped where the key was made."""

    def rng(self, check: Check) -> Any: ...

    def result(self, check: Check, number: int, request: Request, link: GraderLink) -> Message:
        """The reference's answer to the check's request of this number."""

    def may_return_objects(self, exercise: str, function: str) -> bool:
        """Whether the reference does, in the exercise's checks."""

    def quiz(self, exercise: str) -> Quiz | None:
        """Never at home, since it holds the answer."""

    def loop_mistakes(self, exercise: str) -> list[KnownMistake]:
        """Those that are made from right answers. They yield to the written ones."""

    def mistakes(self, exercise: str) -> list[KnownMistake]: ...
    def facts(self, exercise: str) -> ReferenceFacts: ...
