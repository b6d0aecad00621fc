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
from gradelab.model.results import CellScore, Result
from gradelab.model.states import GradingState
from gradelab.notebooks.cells import Template
from gradelab.runner.confined.support import landlock_version

KIT_FILE, _KIT_FORMAT = "kit.json", 2


def kit(spec: GradingSpec) -> bytes:
    """The spec without its files, which lie beside it in the bundle."""
    settings = asdict(replace(spec, secrets={}, support={}, private=(), readable=()))
    settings["templates"] = list(map(Template.to_data, spec.templates))
    return json.dumps({"format": _KIT_FORMAT, "kit": settings}).encode()


def _spec(root: Path) -> GradingSpec:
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
    return replace(
        spec, templates=templates, secrets=secrets, support=support, private=(str(root),)
    )


def _test(spec: GradingSpec, cell_score: CellScore) -> dict[str, Any]:
    failed = [f"Failed: {text}" for text in dict.fromkeys(cell_score.failed_checks.values())]
    return {
        "name": spec.titles[cell_score.notebook, cell_score.cell],
        "score": cell_score.score,
        "max_score": cell_score.max_score,
        "output": "\n".join(
            filter(None, [cell_score.outcome.replace("_", " "), cell_score.hint, *failed])
        ),
        "output_format": "text",
        # Shown at once, results would let students probe the hidden checks by resubmitting.
        "visibility": "after_published",
    }


def results(root: Path) -> dict[str, Any]:
    spec = _spec(root)
    if spec.sandbox:
        landlock_version()
    try:
        files = read_folder(root / "submission", [], spec.limits)
        with contextlib.closing(Worker(spec)) as worker:
            result = worker.grade("student", files).result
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
        "tests": [_test(spec, cell_score) for cell_score in result.automatic],
    }


if __name__ == "__main__":
    try:
        text = json.dumps(results(Path(sys.argv[1])))
    except GradelabError as failure:
        sys.exit(str(failure))  # With no results.json, Gradescope reports the failure and no score.
    write_file(Path(sys.argv[1], "results", "results.json"), text.encode())
