"""The student's code in one state, as the checks and the feedback need it."""

from contextlib import AbstractContextManager
from typing import Protocol

from gradelab.model.feedback import Feedback
from gradelab.notebooks.code import Program
from gradelab.runner.callers import Caller, Lenders
from gradelab.runner.messages import BeginExercise
from gradelab.runner.replies import Raised


class StudentCode(Protocol):
    @property
    def program(self) -> Program:
        """For reading."""

    def calling(self, terms: BeginExercise, lenders: Lenders) -> AbstractContextManager[Caller]:
        """For running, with a fresh time budget."""

    def forget(self) -> None:
        """Make sure that nothing which the calls so far left behind reaches the next ones."""

    def is_blank(self, name: str) -> bool:
        """Whether the exercise is still its stub."""

    def locate(self, file: str, line: int) -> Feedback | None:
        """A place in the student's own code, with its text; None for any other place."""

    def explain(self, error: Raised, *, with_message: bool) -> Feedback: ...

    def failure_to_define(self, name: str, *, with_message: bool) -> Feedback | None:
        """What kept the last definition of `name` from taking effect."""

    def absence_of(self, name: str) -> Feedback:
        """What to say when nothing has that name."""
