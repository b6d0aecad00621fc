"""Standings in the same words for the terminal and for the notebook."""

import re
import textwrap
from collections.abc import Sequence
from html import escape

from gradelab.diagnosis.problem import Preformatted
from gradelab.model.insight import Insight
from gradelab.student.standing import Progress, Standing, explained

_SUSPECT = "background:var(--jp-warn-color3, #ffe0b2);color:#000;white-space:pre-wrap"
_PREFORMATTED = (
    "margin:2px 0;padding:3px 8px;min-width:0;white-space:pre;overflow-x:auto;"
    "background:rgba(128,128,128,.1)"
)
_CONTROL_CODES = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|[\x00-\x08\x0b-\x1f\x7f]")
_WIDTH = 80
# JupyterLab's own variables follow its theme; the fallbacks serve other viewers.
_COLOURS = {
    Progress.DONE: "var(--jp-success-color1, #388e3c)",
    Progress.RECORDED: "var(--jp-info-color1, #1976d2)",
    Progress.NOT_YET: "var(--jp-warn-color1, #f57c00)",
    Progress.NOT_STARTED: "var(--jp-border-color0, #9e9e9e)",
}


def as_text(standings: Sequence[Standing], footer: str = "", *, every_problem: bool = False) -> str:
    width = max((len(standing.exercise) for standing in standings), default=0)
    detailed = explained(standings, every_problem)
    rows = []
    for standing in standings:
        rows.append(f"{standing.exercise:{width}}   {standing.state} {standing.count}".rstrip())
        if standing in detailed:
            for label, text in standing.lines:
                rows += _labelled(label, text)
            rows += [row for line in standing.hint.splitlines() for row in _wrapped(line, "  ")]
            rows += [
                f"  Look at line {s.line}:  {s.text.strip()}" for s in standing.insight.suspects
            ]
            # Wrapped, a call could not be pasted.
            rows += [f"  {clue}" for clue in standing.insight.clues]
    return "\n".join([*rows, "", *_wrapped(footer, "")] if footer else rows)


def as_html(standings: Sequence[Standing], footer: str = "") -> str:
    detailed = explained(standings, every_problem=False)
    panels = []
    for standing in standings:
        body = f"<code>{escape(standing.exercise)}</code> &ensp;<b>{standing.state}</b> "
        body += standing.count
        if standing in detailed:
            body += "".join(
                '<div style="display:flex;align-items:baseline;margin-top:2px">'
                f'<span style="flex:0 0 7em;opacity:.7">{_plain(label)}</span>'
                f"{_value_html(text)}</div>"
                for label, text in standing.lines
            )
            if standing.hint:
                body += f'<div style="margin-top:6px">{_with_code(standing.hint)}</div>'
            body += _insight_html(standing.insight)
        style = f"border-left:4px solid {_COLOURS[standing.state]};padding:5px 12px;margin:3px 0"
        panels.append(f'<div style="{style}">{body}</div>')
    return "".join(panels) + f'<div style="opacity:.7;margin:4px 16px">{_with_code(footer)}</div>'


def _labelled(label: str, text: str) -> list[str]:
    lead = f"  {label:12} "
    if not isinstance(text, Preformatted):
        return _wrapped(text, lead)
    first, *rest = _printable(text).split("\n")
    return [lead + first, *(" " * len(lead) + line for line in rest)]


def _printable(text: str) -> str:
    """Without the codes with which output could recolour or wipe the screen."""
    return _CONTROL_CODES.sub("", text).expandtabs()


def _value_html(text: str) -> str:
    if isinstance(text, Preformatted):
        return f'<pre style="{_PREFORMATTED}">{escape(_printable(text))}</pre>'
    return f"<span>{_with_code(text)}</span>"


def _insight_html(insight: Insight) -> str:
    lines = [
        f"Look at line {each.line}: <code style='{_SUSPECT}'>{_plain(each.text.strip())}</code>"
        for each in insight.suspects
    ]
    lines += [_with_code(str(clue)) for clue in insight.clues]
    return "".join(f'<div style="margin-top:6px">{line}</div>' for line in lines)


def hidden_footer(standings: Sequence[Standing], hidden_checks: int, written: str = "") -> str:
    noun = "check" if hidden_checks == 1 else "checks"
    remaining = f"{hidden_checks} hidden {noun} will run in grading."
    done = f"{sum(s.done for s in standings)} of {len(standings)} exercises done."
    return " ".join(filter(None, [done if len(standings) > 1 else "", written, remaining]))


def _wrapped(text: str, lead: str) -> list[str]:
    return textwrap.wrap(text, _WIDTH, initial_indent=lead, subsequent_indent=" " * len(lead))


def _plain(text: str) -> str:
    # JupyterLab would typeset what stands between dollar signs.
    return escape(text).replace("$", "<span>$</span>").replace("\n", "<br>")


def _with_code(text: str) -> str:
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", _plain(text))
