"""An assignment's sample answers as students would type them. Runs in a worker."""

from dataclasses import dataclass

from gradelab.checks.answers import Answer
from gradelab.grading.submission import SubmissionGrader
from gradelab.notebooks.expand import definition, without_markers


@dataclass(frozen=True)
class SampleCells:
    def run(self, grader: SubmissionGrader) -> dict[str, dict[str, list[str]]]:
        code = grader.rules.key.code

        def cells(answers: list[Answer], exercise: str) -> list[str]:
            kind = code.facts[exercise].kind
            solved = without_markers(definition(code.source_of(exercise), exercise) or "")
            return [each.as_cell(kind, solved) for each in answers if each.exercise == exercise]

        return {
            name: {"right": cells(code.right_answers, name), "wrong": cells(code.mistakes, name)}
            for name in grader.spec.exercises
        }
