"""Grade one submission in Gradescope's folder layout. A bundle's run_autograder starts this."""

import contextlib
import json
import sys
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import msgspec

from gradelab.course.files import read_folder, write_file
from gradelab.errors import GradelabError, Unreadable, refuse_newer
from gradelab.grading.pool import Worker
from gradelab.grading.spec import GradingSpec
from gradelab.model.feedback import Note, in_words
from gradelab.model.insight import Insight
from gradelab.model.results import CellScore, Result
from gradelab.model.states import GradingState
from gradelab.notebooks.cells import Template
from gradelab.runner.confined.support import landlock_version

KIT_FILE, _KIT_FORMAT = "kit.json", 2


def kit(spec: GradingSpec, line_hints: bool) -> bytes:
    """The spec without its files, which lie beside it in the bundle."""
    settings = asdict(replace(spec, secrets={}, support={}, private=(), readable=()))
    settings["templates"] = list(map(Template.to_data, spec.templates))
    return json.dumps({"format": _KIT_FORMAT, "kit": settings, "line_hints": line_hints}).encode()


def _read_kit(root: Path) -> tuple[GradingSpec, bool]:
    """The spec, and whether students may be shown suspect lines."""
    source = root / "source"
    try:
        stored = json.loads((source / KIT_FILE).read_bytes())
        refuse_newer(source / KIT_FILE, stored["format"], _KIT_FORMAT)
        templates = tuple(map(Template.from_data, stored["kit"]["templates"]))
        spec = msgspec.convert(stored["kit"] | {"templates": []}, GradingSpec, strict=False)
    except (OSError, ValueError, LookupError, TypeError, msgspec.ValidationError) as error:
        raise GradelabError(f"{source / KIT_FILE} is damaged. Make the bundle again.") from error
    secrets, support = (
        read_folder(folder, []) if folder.exists() else {}
        for folder in (source / "secrets", source / "support")
    )
    spec = replace(
        spec, templates=templates, secrets=secrets, support=support, private=(str(root),)
    )
    return spec, stored.get("line_hints", False)


def _look_closer(
    worker: Worker, result: Result, files: dict[str, bytes], line_hints: bool
) -> dict[str, Insight]:
    if wrong := frozenset(c.name for c in result.cell_scores if c.calls_for_a_closer_look):
        from gradelab.grading.closer_look import LookCloser  # It brings pytest and NumPy.

        with contextlib.suppress(GradelabError):  # It costs only the hint.
            return worker.run(LookCloser(files, line_hints, only=wrong))
    return {}


def _test(spec: GradingSpec, cell_score: CellScore, insight: Insight) -> dict[str, Any]:
    hints = [in_words(insight.beside(cell_score.feedback)), *map(str, insight.clues)]
    hints += [f"Look at line {each.line}: {each.text.strip()}" for each in insight.suspects]
    failed = [f"Failed: {text}" for text in dict.fromkeys(cell_score.failed_checks.values())]
    return {
        "name": spec.titles[cell_score.notebook, cell_score.cell],
        "score": cell_score.score,
        "max_score": cell_score.max_score,
        "output": "\n".join(filter(None, [cell_score.outcome.replace("_", " "), *hints, *failed])),
        "output_format": "text",
        # Shown at once, results would let students probe the hidden checks by resubmitting.
        "visibility": "after_published",
    }


def results(root: Path) -> dict[str, Any]:
    spec, line_hints = _read_kit(root)
    insights: dict[str, Insight] = {}
    if spec.sandbox:
        landlock_version()
    try:
        files = read_folder(root / "submission", [], spec.limits)
        with contextlib.closing(Worker(spec)) as worker:
            result = worker.grade("student", files).result
            insights = _look_closer(worker, result, files, line_hints)
    except Unreadable as error:
        result = Result(
            "student", GradingState.UNREADABLE, [Note.UNREADABLE.filled(cause=error.cause)]
        )
    if result.status is GradingState.GRADER_ERROR:
        raise GradelabError(in_words(result.notes))
    # Gradescope insists on a number, so the student is told at once that it is not a mark.
    opening = [] if result.status is GradingState.GRADED else ["NOT GRADED. Please submit again:"]
    return {
        "score": result.score or 0,
        "output": "\n".join([*opening, *map(str, result.notes)])
        or "Your notebook was read without problems.",
        "output_format": "text",
        "tests": [
            _test(spec, cell, insights.get(cell.name, Insight())) for cell in result.automatic
        ],
    }


if __name__ == "__main__":
    try:
        text = json.dumps(results(Path(sys.argv[1])))
    except GradelabError as failure:
        sys.exit(str(failure))  # With no results.json, Gradescope reports the failure and no score.
    write_file(Path(sys.argv[1], "results", "results.json"), text.encode())
