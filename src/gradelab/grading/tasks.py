"""What a worker can be asked to do."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol, TypeVar

from gradelab.grading.spec import GradingSpec
from gradelab.model.results import Graded

if TYPE_CHECKING:
    from gradelab.grading.submission import SubmissionGrader

Answer_co = TypeVar("Answer_co", covariant=True)


class Task(Protocol[Answer_co]):
    """It is pickled, so its class must stand at the top of a module."""

    def run(self, grader: "SubmissionGrader") -> Answer_co: ...


@dataclass(frozen=True)
class GradeSubmission:
    student: str
    files: Mapping[str, bytes]

    def run(self, grader: "SubmissionGrader") -> Graded:
        return grader.grade(self.student, self.files)


class WarmUp:
    def run(self, grader: "SubmissionGrader") -> None:
        grader.warm_up()


@dataclass(frozen=True)
class UseSpec:
    spec: GradingSpec

    def run(self, grader: "SubmissionGrader") -> None:
        grader.spec = self.spec
