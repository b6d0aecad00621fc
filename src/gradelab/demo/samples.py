"""An assignment's sample answers as students would type them. Runs in a worker."""

from dataclasses import dataclass

from gradelab.grading.submission import SubmissionGrader


@dataclass(frozen=True)
class SampleCells:
    def run(self, grader: SubmissionGrader) -> dict[str, dict[str, list[str]]]:
        code = grader.rules.key.code
        return {
            exercise: {
                "right": [a.as_cell() for a in code.right_answers if a.exercise == exercise],
                "wrong": [a.as_cell() for a in code.mistakes if a.exercise == exercise],
            }
            for exercise in grader.spec.exercises
        }
