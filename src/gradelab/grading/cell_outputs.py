"""The outputs of an autograded notebook's cells, made safe for formgrader to show."""

import re
from typing import Any
from urllib.parse import quote

import nh3

from gradelab.grading.inert import inert_markdown
from gradelab.model.limits import Limits
from gradelab.model.results import CellScore
from gradelab.runner.executed import ExecutedNotebook

_BASE64 = re.compile(r"[A-Za-z0-9+/=\s]*")


def outputs_of(executed: ExecutedNotebook, index: int, limits: Limits) -> list[dict[str, Any]]:
    if (run := executed.runs.get(index)) is None:
        return []
    outputs = []
    for output in run.outputs:
        match output:
            case {"stream": "stdout" | "stderr" as name, "text": str(text)}:
                outputs.append(stream(text[: int(limits.output_kb * 1024) + 100], name))
            case {"display": dict(bundle)}:
                outputs.append(display(_safe(bundle)))
            case {"result": dict(bundle)}:
                outputs.append(_result(_safe(bundle)))
    for error in run.errors:
        text = str(executed.explain(error, with_message=True))
        outputs.append(_error(error.kind, error.message, text))
    outputs += [_error("Stopped", stop.outcome, f"This {stop.reason}.") for _, stop in run.stops]
    return outputs


def with_score(outputs: list[dict[str, Any]], cell_score: CellScore) -> list[dict[str, Any]]:
    """Outputs from which nbgrader itself would infer exactly this mark."""
    shown = [
        output | {"name": "stdout"} if "name" in output else output
        for output in outputs
        if output["output_type"] != "execute_result"
    ]
    lines = [f"{cell_score.name}: {cell_score.outcome.replace('_', ' ')}"]
    lines += [f"  failed: {text}" for text in dict.fromkeys(cell_score.failed_checks.values())]
    summary = stream("\n".join([*lines, cell_score.hint]).strip() + "\n")
    return [*shown, summary, _result({"text/plain": repr(float(cell_score.score or 0))})]


def _safe(bundle: dict[Any, Any]) -> dict[str, str]:
    safe = {}
    for mime, value in bundle.items():
        if not isinstance(value, str):
            continue
        text = _encodable(value)
        if mime == "text/plain" or (
            mime in ("image/png", "image/jpeg") and _BASE64.fullmatch(text)
        ):
            safe[mime] = text
        elif mime == "text/html":
            safe[mime] = nh3.clean(
                text,
                url_schemes={"data"},
                url_relative="deny",
                link_rel=None,
                tags=nh3.ALLOWED_TAGS - {"a"},
            )
        elif mime == "text/markdown":
            safe[mime] = inert_markdown(text, {})
        elif mime == "text/latex":
            safe[mime] = text.replace("<", "< ")  # TeX ignores the space, and HTML sees no tag.
        elif mime == "image/svg+xml":
            # Inside <img>, an SVG can run nothing.
            safe["text/html"] = f'<img src="data:image/svg+xml,{quote(text)}">'
    return safe


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()


def stream(text: str, name: str = "stdout") -> dict[str, Any]:
    return {"output_type": "stream", "name": name, "text": _encodable(text)}


def display(data: dict[str, str]) -> dict[str, Any]:
    return {"output_type": "display_data", "data": data, "metadata": {}}


def _result(data: dict[str, str]) -> dict[str, Any]:
    return {"output_type": "execute_result", "data": data, "metadata": {}, "execution_count": None}


def _error(kind: str, message: str, text: str) -> dict[str, Any]:
    fields = {"ename": _encodable(kind), "evalue": _encodable(message)}
    return {"output_type": "error", **fields, "traceback": [_encodable(text)]}
