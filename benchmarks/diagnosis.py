"""How often a wrong answer gets its known mistake or its faulty line.

`python -m benchmarks.diagnosis [FOLDER]`. The folder holds `wrong_answers.json`, and in `lists/`
a plain-Python assignment with no known mistakes.
"""

import contextlib
import json
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from benchmarks.courses import REPOSITORY, WRONG_ANSWERS
from gradelab.authoring.build import Release, prepare
from gradelab.course.layout import Course
from gradelab.demo.classroom import with_answers
from gradelab.grading.closer_look import LookCloser
from gradelab.grading.pool import Worker, cores
from gradelab.model.feedback import Wording
from tests.helpers.lab import LAB, make_lab


def release_of(assignment: str, folder: Path, scratch: Path) -> Release:
    if assignment != "lists":
        return prepare(Course.open(REPOSITORY), assignment)
    texts = (
        (folder / "lists" / f"{n}.py").read_text()
        for n in ("solutions", "test_public", "test_hidden")
    )
    return prepare(Course.open(make_lab(scratch / "lists", *texts).root), LAB)


def judged(release: Release, cases: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Each case that is really wrong, with what the feedback page would show."""
    found, [notebook] = [], release.notebooks
    with contextlib.closing(Worker(release.spec)) as worker:
        for case in cases:
            answer = with_answers(notebook.solved, {case["exercise"]: case["source"]})
            files = {f"{notebook.template.name}.ipynb": answer}
            scores = worker.grade("student", files).result.cell_scores
            score = next(each for each in scores if each.name == case["exercise"])
            if score.outcome != "passed":
                insight = worker.run(LookCloser(files, line_hints=True)).get(case["exercise"])
                is_known = any(each.wording is Wording.KNOWN_MISTAKE for each in score.feedback)
                lines = [suspect.line for suspect in insight.suspects] if insight else []
                found.append(case | {"known": is_known, "shown": lines, "hint": score.hint})
    return found


def outcome(case: dict[str, Any]) -> str:
    if case["known"]:
        return "known mistake"
    if set(case["shown"]) & set(case["faulty_lines"]):
        return "faulty line"
    return "only false lines" if case["shown"] else "no line"


def rows(cases: list[dict[str, Any]]) -> Iterator[str]:
    columns = ("known mistake", "faulty line", "only false lines", "no line")
    yield f"| answers | how many | found | {' | '.join(columns)} |\n|{'---|' * 7}"
    for name, group in (
        ("all", cases),
        ("one slip", [case for case in cases if case["slips"] == 1]),
        ("two slips", [case for case in cases if case["slips"] > 1]),
        ("crashing", [case for case in cases if case["crashes"]]),
        ("lists, with no catalogue", [case for case in cases if case["assignment"] == "lists"]),
    ):
        counts = Counter(map(outcome, group))
        found = (counts[columns[0]] + counts[columns[1]]) / max(len(group), 1)
        numbers = " | ".join(str(counts[column]) for column in columns)
        yield f"| {name} | {len(group)} | {found:.0%} | {numbers} |"


def measure(folder: Path) -> list[dict[str, Any]]:
    cases = json.loads((folder / "wrong_answers.json").read_bytes())
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(cores()) as threads:
        jobs = [
            threads.submit(
                judged,
                release_of(name, folder, Path(scratch)),
                [case for case in cases if case["assignment"] == name],
            )
            for name in sorted({case["assignment"] for case in cases})
        ]
        return [case for job in jobs for case in job.result()]


if __name__ == "__main__":
    print("\n".join(rows(measure(Path(sys.argv[1]) if sys.argv[1:] else WRONG_ANSWERS))))
