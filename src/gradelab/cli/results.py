"""A grading run as a table, and as JSON."""

import json
import math
import statistics
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from gradelab import __version__
from gradelab.cli.common import printable
from gradelab.cli.lists import by_cause, some_lines
from gradelab.gradebook.updates import GradebookUpdate
from gradelab.model.feedback import in_words
from gradelab.model.results import CellScore, Result
from gradelab.model.states import GradingState, Lateness, Outcome
from gradelab.reports.numbers import adding_up, counted, number
from gradelab.teaching.grading_run import GradingRun, Move

_MOST_ROWS = 40


def _updates(run: GradingRun) -> list[GradebookUpdate]:
    missing = [GradebookUpdate(Result(student, GradingState.MISSING)) for student in run.missing]
    shared = [
        replace(
            update,
            result=replace(update.result, student=member),
            date_problem=update.problem_for(member),
        )
        for update in run.updates.values()
        for member in (update.result.student, *update.partners)
    ]
    return sorted([*shared, *missing], key=lambda update: update.result.student)


def _owners(run: GradingRun) -> dict[str, str]:
    """Who handed in, for each member of a group."""
    return {
        m: s for s, update in run.updates.items() if update.partners for m in (s, *update.partners)
    }


def as_json(run: GradingRun) -> str:
    return json.dumps(as_data(run))


def as_data(run: GradingRun) -> list[dict[str, Any]]:
    def exercise(cell: CellScore) -> dict[str, Any]:
        data = {name: getattr(cell, name) for name in ("outcome", "score", "max_score", "mistake")}
        if cell.measurements:
            # JSON has no NaN and no infinity.
            values = cell.measurements.items()
            data["measurements"] = {n: v if math.isfinite(v) else None for n, v in values}
        return data

    owners = _owners(run)
    return [
        {
            "student": update.result.student,
            "status": update.result.status,
            "score": update.result.score,
            "max_score": run.spec.automatic_points,
            "notes": list(filter(None, [*map(str, update.result.notes), update.date_problem])),
            "exercises": {
                run.spec.titles[m.notebook, m.cell]: exercise(m) for m in update.result.automatic
            },
        }
        | ({"handed_in_by": owners[update.result.student]} if update.partners else {})
        for update in _updates(run)
    ]


def as_text(run: GradingRun, show_all: bool) -> str:
    """A class that does not fit a screen is summed up, with what needs a person last."""
    updates = _updates(run)
    if show_all or len(updates) <= _MOST_ROWS:
        return as_table(run)
    lines = [f"{counted(len(updates), 'student')}; --all prints a row for each."]
    results = [update.result for update in updates]
    if scores := [result.score for result in results if result.score is not None]:
        lowest, median, highest = (number(f(scores)) for f in (min, statistics.median, max))
        lines.append(
            f"{len(scores)} with a score out of {number(run.spec.automatic_points)}: "
            f"lowest {lowest}, median {median}, highest {highest}."
        )
        outcomes = defaultdict(list)
        for cell in (cell for result in results for cell in result.automatic):
            outcomes[run.spec.titles[cell.notebook, cell.cell]].append(cell.outcome)
        lines.append("")
        lines += [f"{o.count(Outcome.PASSED):>5} passed  {title}" for title, o in outcomes.items()]
    concerns = sorted(concern for update in updates for concern in _concerns(update))
    remarks = ((kind, f"{kind}: {cause}".removesuffix(": "), s) for kind, s, cause in concerns)
    if to_look_at := by_cause("Needs a look", remarks, show_all):
        lines += ["", *to_look_at]
    return "\n".join(lines)


def _concerns(update: GradebookUpdate) -> Iterator[tuple[str, str, str]]:
    """Each is a kind, the student and the cause."""
    result = update.result
    if result.status is not GradingState.GRADED:
        yield result.status, result.student, in_words(result.notes)
    elif result.review_flags:
        yield "flagged", result.student, in_words(result.review_flags)
    elif _is_untouched(result):
        yield "not attempted", result.student, ""
    if update.date_problem:
        yield Lateness.UNDATED, result.student, update.date_problem


def _is_untouched(result: Result) -> bool:
    return {cell_score.outcome for cell_score in result.automatic} == {Outcome.NOT_ATTEMPTED}


def as_table(run: GradingRun) -> str:
    titles = [
        run.spec.titles[t.name, s.grade_id]
        for t in run.spec.templates
        for s in t.cells
        if s.is_test
    ]
    rows = [["student", "score", *map(str, range(1, len(titles) + 1)), "remarks"]]
    owners = _owners(run)
    for update in _updates(run):
        result = update.result
        score: str = result.status
        if result.score is not None:
            score = f"{number(result.score)}/{number(run.spec.automatic_points)}"
        scores = adding_up([cell_score.score or 0 for cell_score in result.automatic])
        cell_scores = list(map(number, scores)) or [""] * len(titles)
        owner, remarks = owners.get(result.student, result.student), _remarks(update)
        if owner != result.student:
            remarks = printable(f"handed in by {owner}")
        rows.append([printable(result.student), score, *cell_scores, remarks])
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
    remarks = ["not attempted"] if _is_untouched(result) else [f"{n}: {what}" for n, what in lost]
    remarks += [*map(str, result.review_flags), update.date_problem]
    if len(result.notes) > len(result.review_flags):
        remarks.append(counted(len(result.notes), "note"))
    return printable(", ".join(filter(None, remarks)))


def summary(run: GradingRun, dry_run: bool, show_all: bool = False) -> str:
    lines = []
    if run.earlier_versions:
        earlier = " and ".join(sorted(run.earlier_versions))
        lines.append(f"gradelab {__version__} grades again what version {earlier} graded.")
    moves = sorted(run.moves, key=lambda move: move.after.student)
    # By direction, so that the few who lose are not hidden among the many who gain.
    lines += some_lines(
        (((m.after.status, (m.after.score or 0) < (m.before.score or 0)), _move(m)) for m in moves),
        show_all,
    )
    unchanged, moved = len(run.updates) - run.regraded, counted(len(run.moves), "score")
    counts = f"{run.regraded} graded, {unchanged} unchanged, {moved} moved."
    lines += [*run.notices, f"{counts} A dry run: nothing was written." if dry_run else counts]
    results = run.results.values()
    if any(len(r.notes) > len(r.review_flags) for r in results if r.cell_scores):
        lines.append("The notes stand in --json, in formgrader and in the feedback.")
    if any(cell.score is None for result in results for cell in result.cell_scores):
        by_hand = run.spec.points - run.spec.automatic_points
        rest = "point" if number(by_hand) == "1" else f"{number(by_hand)} points"
        lines.append(
            f"These are the automatic scores. For the other {rest}, run: "
            f"gradelab mark {run.spec.assignment}"
        )
    return "\n".join(lines)


def _move(move: Move) -> str:
    old, new = (r.status if r.score is None else f"{r.score:g}" for r in (move.before, move.after))
    causes = " and ".join(f"the {cause}" for cause in move.causes)
    why = f"{causes} changed" if causes else "graded again"
    return printable(f"{move.after.student}: {old} -> {new} ({why}) {', '.join(move.cells)}")
