"""Grade one submission in Gradescope's folder layout. A bundle's run_autograder starts this."""

import contextlib
import json
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from gradelab.course.files import read_folder, write_file
from gradelab.errors import GradelabError, Unreadable
from gradelab.grading.pool import Worker
from gradelab.grading.spec import GradingSpec
from gradelab.model.feedback import Wording, in_words
from gradelab.model.limits import Limits
from gradelab.model.results import CellScore, Result
from gradelab.model.states import GradingState
from gradelab.notebooks.cells import Template
from gradelab.runner.confined.support import landlock_version


def _spec(root: Path) -> GradingSpec:
    source = root / "source"
    stored = GradingSpec(**(data := json.loads((source / "kit.json").read_bytes())["kit"]))
    files = {
        n: read_folder(source / n, []) for n in ("secrets", "support") if (source / n).exists()
    }
    return replace(
        stored,
        templates=tuple(map(Template.from_data, data["templates"])),
        limits=Limits(**data["limits"]),
        secrets=files.get("secrets", {}),
        support=files.get("support", {}),
        private=(str(root),),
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
            "student", GradingState.UNREADABLE, [Wording.VERBATIM.filled(text=f"{error}.")]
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
