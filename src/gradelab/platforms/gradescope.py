"""Grade one submission in Gradescope's folder layout. A bundle's run_autograder starts this."""

import contextlib
import json
import signal
import sys
from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import msgspec

from gradelab.course.files import read_folder, write_file
from gradelab.errors import GradelabError, Unreadable, refuse_newer
from gradelab.grading.pool import Pool
from gradelab.grading.spec import GradingSpec
from gradelab.model.feedback import Note, in_words
from gradelab.model.insight import Insight
from gradelab.model.results import CellScore, Result
from gradelab.model.states import GradingState
from gradelab.notebooks.cells import Template
from gradelab.runner.confined.means import UnusableHost

KIT_FILE, _KIT_FORMAT = "kit.json", 2
_TELL_THE_INSTRUCTOR = "Please tell your instructor, who can see why in the autograder's output."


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
    pool: Pool, result: Result, files: dict[str, bytes], line_hints: bool
) -> dict[str, Insight]:
    if wrong := frozenset(c.name for c in result.cell_scores if c.calls_for_a_closer_look):
        from gradelab.grading.closer_look import LookCloser  # It brings pytest and NumPy.

        with contextlib.suppress(GradelabError):  # It costs only the hint.
            return pool.run(lambda: LookCloser(files, line_hints, only=wrong)).result()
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


def not_graded(reason: str) -> dict[str, Any]:
    """Gradescope insists on a number, so the student is told at once that it is not a mark."""
    return {"score": 0, "output": f"NOT GRADED. {reason}", "output_format": "text", "tests": []}


def _graded(spec: GradingSpec, result: Result, insights: dict[str, Insight]) -> dict[str, Any]:
    notes = "\n".join(map(str, result.notes))
    if result.status is GradingState.GRADER_ERROR:
        raise GradelabError(in_words(result.notes))
    if result.status is not GradingState.GRADED:
        return not_graded(f"Please submit again:\n{notes}")
    return {
        "score": result.score or 0,
        "output": notes or "Your notebook was read without problems.",
        "output_format": "text",
        "tests": [
            _test(spec, cell, insights.get(cell.name, Insight())) for cell in result.automatic
        ],
    }


def _results(root: Path) -> Iterator[dict[str, Any]]:
    """The scores come first, so that a closer look that takes too long costs only its hints."""
    spec, line_hints = _read_kit(root)
    try:
        files = read_folder(root / "submission", [], spec.limits)
    except Unreadable as error:
        notes = [Note.UNREADABLE.filled(cause=error.cause)]
        yield _graded(spec, Result("student", GradingState.UNREADABLE, notes), {})
        return
    with contextlib.closing(Pool(spec, 1)) as pool:
        result = pool.submit("student", files).result().result
        yield _graded(spec, result, {})
        yield _graded(spec, result, _look_closer(pool, result, files, line_hints))


def main(root: Path) -> None:
    def write(results: dict[str, Any]) -> None:
        write_file(root / "results" / "results.json", json.dumps(results).encode())

    try:
        for results in _results(root):
            write(results)
    except GradelabError as failure:
        # Only instructors see the cause, which may quote a reference or a hidden check.
        what = "cannot run on this machine" if isinstance(failure, UnusableHost) else "failed"
        write(not_graded(f"The autograder {what}. {_TELL_THE_INSTRUCTOR}"))
        sys.exit(str(failure))


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("Grading ran out of time."))
    main(Path(sys.argv[1]))
