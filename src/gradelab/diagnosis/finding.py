"""What a diagnosis is given, and what it gives."""

from dataclasses import dataclass
from functools import cached_property

from gradelab.checks.answer_key import ReferenceFacts
from gradelab.checks.calls import Call
from gradelab.checks.exercise_run import ExerciseRun
from gradelab.model.feedback import Feedback
from gradelab.notebooks.code import Program


@dataclass(frozen=True)
class Evidence:
    run: ExerciseRun
    program: Program
    """The student's code, for reading."""

    @cached_property
    def wrong(self) -> list[Call]:
        """The calls that returned something other than they should."""
        return [call for call in self.run.calls if call.difference]

    @property
    def reference(self) -> ReferenceFacts:
        return self.run.key.facts(self.run.exercise)


@dataclass(frozen=True)
class Diagnosis:
    mistake: str | None
    """The name under which reports count it."""
    feedback: Feedback
    crash: Feedback | None = None
    """The error and its line, where `feedback` says something else of an answer that crashed."""

    @property
    def all_feedback(self) -> list[Feedback]:
        return [self.feedback, self.crash] if self.crash else [self.feedback]

    @classmethod
    def named_after(cls, feedback: Feedback) -> "Diagnosis":
        return cls(feedback.code, feedback)
