"""An assignment's sample answers as students would type them. Runs in a worker."""

from gradelab.grading.bench import Bench


def sample_cells(bench: Bench) -> dict[str, dict[str, list[str]]]:
    authored = bench.key.authored
    return {
        exercise: {
            "right": [a.as_cell() for a in authored.right_answers if a.exercise == exercise],
            "wrong": [a.as_cell() for a in authored.mistakes if a.exercise == exercise],
        }
        for exercise in bench.kit.exercises
    }
