"""Where an exercise stands, in the same words for the terminal and for the notebook."""

import re
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from html import escape

from gradelab.checks.verdict import Verdict, Work, describe_problem

_WIDTH = 80
# JupyterLab's own variables follow its theme; the fallbacks serve other viewers.
_COLOURS = {
    "done": "var(--jp-success-color1, #388e3c)",
    "not yet": "var(--jp-warn-color1, #f57c00)",
    "not started": "var(--jp-border-color0, #9e9e9e)",
}


@dataclass(frozen=True)
class Standing:
    exercise: str
    state: str
    count: str = ""
    lines: list[tuple[str, str]] = field(default_factory=list)
    hint: str = ""

    @property
    def done(self) -> bool:
        return self.state == "done"


def standing_of(verdict: Verdict, work: Work, others: Mapping[str, Standing]) -> Standing:
    """`others` are the earlier exercises, one of which may be the real cause."""
    name = verdict.exercise
    if verdict.outcome == "passed":
        return Standing(name, "done")
    if verdict.outcome == "not_attempted" and not verdict.hint:
        return Standing(name, "not started")
    failed = [trial for trial in verdict.trials if not trial.passed]
    count = f"({len(verdict.trials) - len(failed)} of {len(verdict.trials)} checks)" * bool(failed)
    lines = describe_problem(failed[0], work) if failed else []
    hint = verdict.hint
    if error := work.failure_to_define(name):
        hint = work.explain(error, with_message=True)
    elif waiting := [n for n in work.program.reach(name) if n in others and not others[n].done]:
        hint = f"This uses `{waiting[0]}`, which is not done yet. Finish that first."
    elif lines and lines[-1][0] == "raised" and not verdict.mistake:
        hint = ""
    return Standing(name, "not yet", count, lines, hint)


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
            body += f'<div style="margin-top:6px">{_with_code(standing.hint)}</div>' * bool(
                standing.hint
            )
        style = f"border-left:4px solid {_COLOURS[standing.state]};padding:5px 12px;margin:3px 0"
        panels.append(f'<div style="{style}">{body}</div>')
    return "".join(panels) + f'<div style="opacity:.7;margin:4px 16px">{_with_code(footer)}</div>'


def hidden_footer(standings: Sequence[Standing], hidden_checks: int) -> str:
    remaining = f"{hidden_checks} hidden check{'s' * (hidden_checks != 1)} will run in grading."
    if len(standings) == 1:
        return remaining
    return f"{sum(s.done for s in standings)} of {len(standings)} exercises done. {remaining}"


def _explained(standings: Sequence[Standing], every_problem: bool) -> list[Standing]:
    problems = [standing for standing in standings if standing.state == "not yet"]
    return problems if every_problem else problems[:1]


def _wrapped(text: str, lead: str) -> list[str]:
    return textwrap.wrap(text, _WIDTH, initial_indent=lead, subsequent_indent=" " * len(lead))


def _with_code(text: str) -> str:
    # JupyterLab would typeset what stands between dollar signs.
    safe = escape(text).replace("$", "<span>$</span>").replace("\n", "<br>")
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", safe)
