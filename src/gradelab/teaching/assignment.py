"""An assignment as it is today, and which of its stored results still hold."""

from functools import cached_property
from typing import Self

from gradelab import __version__
from gradelab.course.fingerprint import fingerprint
from gradelab.course.from_0_1 import VERSION as FIRST_VERSION
from gradelab.course.layout import Course
from gradelab.course.specs import load_spec, spec_for_reading
from gradelab.course.submissions import Submission
from gradelab.folders import digest
from gradelab.gradebook import from_0_1
from gradelab.gradebook.store import Store
from gradelab.grading.spec import GradingSpec
from gradelab.model.results import Result
from gradelab.model.states import GradingState


class LoadedAssignment:
    def __init__(self, course: Course, spec: GradingSpec, *, dry_run: bool = False) -> None:
        self.course, self.spec, self.name = course, spec, spec.assignment
        self.store = Store(course, self.name)
        self._fingerprint, self._dry_run = fingerprint(course, spec), dry_run

    @classmethod
    def for_grading(cls, course: Course, name: str) -> Self:
        return cls(course, load_spec(course, name))

    @classmethod
    def for_reading(cls, course: Course, name: str) -> Self:
        return cls(course, spec_for_reading(course, name))

    @classmethod
    def for_feedback(cls, course: Course, name: str) -> Self:
        """With today's prose, since the pages quote it."""
        return cls(course, load_spec(course, name, remember=False))

    @property
    def digest(self) -> str:
        """Of all in the course that can change a score or a hint."""
        return digest({"": repr(self._fingerprint).encode()})

    def result(self, student: str) -> Result | None:
        """The stored one, whether or not it holds."""
        result = self.store.result(student)
        if result and result.version == FIRST_VERSION:
            known, inputs = self._digests_of_0_1, result.inputs.items()
            result.inputs = {part: known.get(f"{part} {old}", old) for part, old in inputs}
        return result

    def holds(self, result: Result, submission: Submission) -> bool:
        """Whether nothing that can change its scores has changed."""
        today = self._inputs(submission)
        if submission.refusal and result.version == FIRST_VERSION:
            today["submission"] = str(submission.refusal)  # It stored the words for a digest.
        return result.inputs == today

    def is_up_to_date(self, result: Result, submission: Submission) -> bool:
        """Whether grading again would give nothing new: no score, no hint and no graded copy."""
        return (
            self.holds(result, submission)
            and (result.version, result.wording) == (__version__, self._fingerprint.wording)
            and result.status is not GradingState.GRADER_ERROR
            and self.store.has_graded_copy(result)
        )

    def stamp(self, result: Result, submission: Submission) -> None:
        """Note in a new result what it was made from."""
        result.inputs = self._inputs(submission)
        result.version, result.wording = __version__, self._fingerprint.wording

    def _inputs(self, submission: Submission) -> dict[str, str]:
        return {"submission": submission.digest} | self._fingerprint.inputs

    @cached_property
    def _digests_of_0_1(self) -> dict[str, str]:
        today = self._fingerprint.inputs
        return from_0_1.translations(self.course, self.spec, today, keep=not self._dry_run)
