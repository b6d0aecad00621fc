"""An assignment's sample answers as students would type them. Runs in a worker."""

from gradelab.grading.submission import SubmissionGrader


def sample_cells(grader: SubmissionGrader) -> dict[str, dict[str, list[str]]]:
    authored = grader.key.authored
    return {
        exercise: {
            "right": [a.as_cell() for a in authored.right_answers if a.exercise == exercise],
            "wrong": [a.as_cell() for a in authored.mistakes if a.exercise == exercise],
        }
        for exercise in grader.spec.exercises
    }
