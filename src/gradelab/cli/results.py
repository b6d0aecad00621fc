"""A grading run as a table, and as JSON."""

import json
import re
from typing import Any

from gradelab.cli.common import counted
from gradelab.gradebook.sync import GradebookUpdate
from gradelab.model.feedback import in_words
from gradelab.model.results import CellScore, Result
from gradelab.model.states import GradingState, Outcome
from gradelab.reports.numbers import adding_up, number
from gradelab.teaching.grade import Run

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def printable(text: str) -> str:
    """Students choose their file names, and must not get to steer the instructor's terminal."""
    return _CONTROL.sub("?", text)


def _updates(run: Run) -> list[GradebookUpdate]:
    missing = [GradebookUpdate(Result(student, GradingState.MISSING)) for student in run.missing]
    return sorted([*run.updates.values(), *missing], key=lambda update: update.result.student)


def needs_attention(run: Run) -> bool:
    return any(
        e.result.status is not GradingState.GRADED or e.result.review_flags or e.date_problem
        for e in run.updates.values()
    )


def as_json(run: Run) -> str:
    def exercise(cell_score: CellScore) -> dict[str, Any]:
        return {
            name: getattr(cell_score, name) for name in ("outcome", "score", "max_score", "mistake")
        }

    return json.dumps(
        [
            {
                "student": update.result.student,
                "status": update.result.status,
                "score": update.result.score,
                "max_score": run.spec.automatic_points,
                "notes": list(filter(None, [*map(str, update.result.notes), update.date_problem])),
                "exercises": {
                    run.spec.titles[m.notebook, m.cell]: exercise(m)
                    for m in update.result.automatic
                },
            }
            for update in _updates(run)
        ]
    )


def as_table(run: Run) -> str:
    titles = [
        run.spec.titles[t.name, s.grade_id]
        for t in run.spec.templates
        for s in t.cells
        if s.is_test
    ]
    rows = [["student", "score", *map(str, range(1, len(titles) + 1)), "remarks"]]
    for update in _updates(run):
        result = update.result
        score: str = result.status
        if result.score is not None:
            score = f"{number(result.score)}/{number(run.spec.automatic_points)}"
        scores = adding_up([cell_score.score or 0 for cell_score in result.automatic])
        cell_scores = list(map(number, scores)) or [""] * len(titles)
        rows.append([printable(result.student), score, *cell_scores, _remarks(update)])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [
        "  ".join(
            [row[0].ljust(widths[0]), *map(str.rjust, row[1:-1], widths[1:]), row[-1]]
        ).rstrip()
        for row in rows
    ]
    key = [f"{n:>3}  {title}" for n, title in enumerate(titles, start=1)]
    return "\n".join([*lines, "", *key])


def _remarks(update: GradebookUpdate) -> str:
    result = update.result
    if result.status is not GradingState.GRADED:
        return printable(in_words(result.notes))
    lost = [
        (n, m.mistake or m.outcome)
        for n, m in enumerate(result.automatic, 1)
        if m.outcome is not Outcome.PASSED
    ]
    if lost and all(cell_score.outcome is Outcome.NOT_ATTEMPTED for cell_score in result.automatic):
        remarks = ["not attempted"]
    else:
        remarks = [f"{n}: {what}" for n, what in lost]
    remarks += [*map(str, result.review_flags), update.date_problem]
    if len(result.notes) > len(result.review_flags):
        remarks.append(counted(len(result.notes), "note"))
    return printable(", ".join(filter(None, remarks)))


def summary(run: Run, dry_run: bool) -> str:
    lines = []
    for move in sorted(run.moves, key=lambda move: move.after.student):
        old, new = (
            r.status if r.score is None else f"{r.score:g}" for r in (move.before, move.after)
        )
        was = {
            (cell_score.notebook, cell_score.cell): cell_score.score
            for cell_score in move.before.cell_scores
        }
        where = [m.name for m in move.after.automatic if was.get((m.notebook, m.cell)) != m.score]
        causes = " and ".join(f"the {cause}" for cause in move.causes)
        why = f"{causes} changed" if causes else "graded again"
        lines.append(printable(f"{move.after.student}: {old} -> {new} ({why}) {', '.join(where)}"))
    unchanged = len(run.updates) - run.regraded
    counts = (
        f"{run.regraded} graded, {unchanged} unchanged, {counted(len(run.moves), 'score')} moved."
    )
    lines += [*run.notices, f"{counts} A dry run: nothing was written." if dry_run else counts]
    if any(
        len(e.result.notes) > len(e.result.review_flags)
        for e in run.updates.values()
        if e.result.cell_scores
    ):
        lines.append("The notes stand in --json, in formgrader and in the feedback.")
    waiting = sum(any(m.score is None for m in e.result.cell_scores) for e in run.updates.values())
    if waiting:
        by_hand = run.spec.points - run.spec.automatic_points
        lines.append(f"These are the automatic scores. Formgrader awards {by_hand:g} more points.")
    return "\n".join(lines)
