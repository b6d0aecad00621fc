"""Where an exercise stands, in the same words for the terminal and for the notebook."""

import re
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from html import escape

from gradelab.checks.verdict import Verdict
from gradelab.diagnosis.diagnose import diagnose
from gradelab.diagnosis.problem import describe_problem
from gradelab.model.feedback import Feedback, Wording
from gradelab.model.states import Outcome
from gradelab.notebooks.questions import Question


class Progress(StrEnum):
    DONE = "done"
    RECORDED = "answer recorded"
    """For a quiz, since only grading says whether it is right."""
    NOT_YET = "not yet"
    NOT_STARTED = "not started"


_WIDTH = 80
# JupyterLab's own variables follow its theme; the fallbacks serve other viewers.
_COLOURS = {
    Progress.DONE: "var(--jp-success-color1, #388e3c)",
    Progress.RECORDED: "var(--jp-info-color1, #1976d2)",
    Progress.NOT_YET: "var(--jp-warn-color1, #f57c00)",
    Progress.NOT_STARTED: "var(--jp-border-color0, #9e9e9e)",
}


@dataclass(frozen=True)
class Standing:
    exercise: str
    state: Progress
    count: str = ""
    lines: list[tuple[str, str]] = field(default_factory=list)
    hint: str = ""

    @property
    def done(self) -> bool:
        return self.state in (Progress.DONE, Progress.RECORDED)


def standing_of(exercise: str, verdicts: Mapping[str, Verdict]) -> Standing:
    verdict = verdicts[exercise]
    is_quiz = verdict.run and verdict.run.key.facts(exercise).kind is Question.QUIZ
    if verdict.passed:
        figures = ", ".join(f"{each.name} {each.value:.4g}" for each in verdict.measurements)
        state = Progress.RECORDED if is_quiz else Progress.DONE
        return Standing(exercise, state, f"({figures})" if figures else "")
    if is_quiz and verdict.failed and isinstance(verdict.failed[0].failure, AssertionError):
        return Standing(
            exercise, Progress.NOT_YET, hint=f"Not recorded: {verdict.failed[0].failure}"
        )
    if verdict.outcome is Outcome.NOT_ATTEMPTED and not verdict.cause:
        return Standing(exercise, Progress.NOT_STARTED)
    hint = str(_hint(verdict, verdicts) or "")
    if not verdict.failed:
        return Standing(exercise, Progress.NOT_YET, hint=hint)
    count = f"({len(verdict.checks) - len(verdict.failed)} of {len(verdict.checks)} checks)"
    lines = describe_problem(verdict.failed[0], verdict.code)
    return Standing(exercise, Progress.NOT_YET, count, lines, hint)


def _hint(verdict: Verdict, verdicts: Mapping[str, Verdict]) -> Feedback | None:
    exercise, code = verdict.exercise, verdict.code
    if failure := code.failure_to_define(exercise, with_message=True):
        return failure
    earlier = list(verdicts)[: list(verdicts).index(exercise)]
    for name in code.program.reach(exercise):
        if name in earlier and not verdicts[name].passed:
            return Wording.WAITS_FOR.filled(other=name)
    diagnosis = diagnose(verdict)
    is_shown_above = any(run.error for run in verdict.failed[:1])
    if not diagnosis or (diagnosis.feedback.wording is Wording.RAISED and is_shown_above):
        return None
    return diagnosis.feedback


def as_text(standings: Sequence[Standing], footer: str = "", *, every_problem: bool = False) -> str:
    width = max((len(standing.exercise) for standing in standings), default=0)
    explained = _explained(standings, every_problem)
    rows = []
    for standing in standings:
        rows.append(f"{standing.exercise:{width}}   {standing.state} {standing.count}".rstrip())
        if standing in explained:
            for label, text in standing.lines:
                rows += _wrapped(text, f"  {label:13}")
            rows += [row for line in standing.hint.splitlines() for row in _wrapped(line, "  ")]
    return "\n".join([*rows, "", *_wrapped(footer, "")] if footer else rows)


def as_html(standings: Sequence[Standing], footer: str = "") -> str:
    explained = _explained(standings, every_problem=False)
    panels = []
    for standing in standings:
        body = f"<code>{escape(standing.exercise)}</code> &ensp;<b>{standing.state}</b> "
        body += standing.count
        if standing in explained:
            body += "".join(
                '<div style="display:flex;margin-top:2px">'
                f'<span style="flex:0 0 7em;opacity:.7">{label}</span>'
                f"<span>{_with_code(text)}</span></div>"
                for label, text in standing.lines
            )
            if standing.hint:
                body += f'<div style="margin-top:6px">{_with_code(standing.hint)}</div>'
        style = f"border-left:4px solid {_COLOURS[standing.state]};padding:5px 12px;margin:3px 0"
        panels.append(f'<div style="{style}">{body}</div>')
    return "".join(panels) + f'<div style="opacity:.7;margin:4px 16px">{_with_code(footer)}</div>'


def hidden_footer(standings: Sequence[Standing], hidden_checks: int) -> str:
    noun = "check" if hidden_checks == 1 else "checks"
    remaining = f"{hidden_checks} hidden {noun} will run in grading."
    if len(standings) == 1:
        return remaining
    return f"{sum(s.done for s in standings)} of {len(standings)} exercises done. {remaining}"


def _explained(standings: Sequence[Standing], every_problem: bool) -> list[Standing]:
    problems = [standing for standing in standings if standing.state is Progress.NOT_YET]
    return problems if every_problem else problems[:1]


def _wrapped(text: str, lead: str) -> list[str]:
    return textwrap.wrap(text, _WIDTH, initial_indent=lead, subsequent_indent=" " * len(lead))


def _with_code(text: str) -> str:
    # JupyterLab would typeset what stands between dollar signs.
    safe = escape(text).replace("$", "<span>$</span>").replace("\n", "<br>")
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", safe)
