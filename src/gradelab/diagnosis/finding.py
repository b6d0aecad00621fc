"""What a diagnosis is given, and what it gives."""

from dataclasses import dataclass
from functools import cached_property

from gradelab.checks.answer_key import ReferenceFacts
from gradelab.checks.calls import Call, CheckRun
from gradelab.checks.exercise_run import ExerciseRun
from gradelab.model.feedback import Feedback
from gradelab.notebooks.code import Program


@dataclass(frozen=True)
class Evidence:
    run: ExerciseRun
    program: Program
    """The student's code, for reading."""

    @property
    def check(self) -> CheckRun:
        """The one that the student is shown, so whatever is said must be true of it."""
        return self.run.foremost

    @cached_property
    def shown(self) -> Call | None:
        """That check's call which returned something other than it should."""
        return next((call for call in self.check.calls if call.difference), None)

    @cached_property
    def wrong(self) -> list[Call]:
        """All such calls, for finding a pattern; none if the check that is shown has none."""
        return [call for call in self.run.calls if call.difference] if self.shown else []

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
