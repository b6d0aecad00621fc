"""A code cell's outputs as JupyterLab shows them, as HTML in which nothing runs or is fetched."""

import re
from collections.abc import Iterator
from typing import Any

import nh3
from markupsafe import Markup

from gradelab.notebooks.attachments import PICTURE_TYPES, picture_urls
from gradelab.reports.markup import Prose, data_url

_LONGEST_TEXT = 50_000
_COLOUR_CODE = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")
_OVERWRITTEN = re.compile(r"(?m)^.*\r(?=.)")
_HAS_CONTENT = re.compile(r"<img [^>]*src=|(?:^|>)\s*[^<\s]")
_ATTRIBUTES = {"img": {"alt", "src"}, "td": {"colspan", "rowspan"}, "th": {"colspan", "rowspan"}}


def outputs_html(outputs: Any, prose: Prose) -> Markup:
    """They may come straight from a student's file, so they can have any shape."""
    listed = outputs if isinstance(outputs, list) else []
    return Markup().join(_output(output, prose) for output in listed)


def _output(output: Any, prose: Prose) -> Markup:
    match output:
        case {"output_type": "stream", "text": text}:
            return _printed(_text(text), is_error=output.get("name") == "stderr")
        case {"output_type": "error"}:
            summary = f"{_text(output.get('ename'))}: {_text(output.get('evalue'))}"
            return _printed(_text(output.get("traceback"), "\n") or summary, is_error=True)
        case {"data": dict(bundle)}:
            fallback = _printed("[An output that needs JupyterLab to be shown.]")
            return next(_renderings(bundle, prose), fallback)
    return Markup()


def _renderings(bundle: dict[str, Any], prose: Prose) -> Iterator[Markup]:
    """In JupyterLab's order of preference."""
    if _HAS_CONTENT.search(html := _sanitized(_text(bundle.get("text/html")))):
        yield Markup(f'<div class="prose">{html}</div>')
    for mime in ("text/markdown", "text/latex"):
        if text := _text(bundle.get(mime)):
            yield prose(text)
    if svg := _text(bundle.get("image/svg+xml")):
        yield picture(svg.encode(), "image/svg+xml")
    if bundle.keys() & PICTURE_TYPES:
        yield from map(_image, picture_urls({"": bundle}).values())
    if text := _text(bundle.get("text/plain")):
        yield _printed(text)


def picture(content: bytes, mime: str) -> Markup:
    return _image(data_url(mime, content))


def _image(url: str) -> Markup:
    """Inside <img>, even an SVG can run nothing."""
    return Markup('<div class="prose"><img alt="A picture in the work" src="{}"></div>').format(url)


def _printed(text: str, *, is_error: bool = False) -> Markup:
    if len(text) > _LONGEST_TEXT:
        text = f"{text[:_LONGEST_TEXT]}\n[The rest is too long to show.]"
    text = _OVERWRITTEN.sub("", _COLOUR_CODE.sub("", text).replace("\r\n", "\n"))
    kind = "printed stderr" if is_error else "printed"
    return Markup('<pre class="{}">{}</pre>').format(kind, text)


def _sanitized(html: str) -> str:
    def checked(_tag: str, name: str, value: str) -> str | None:
        return value if name != "src" or value.startswith("data:image/") else None

    return nh3.clean(
        html,
        tags=nh3.ALLOWED_TAGS - {"a", "area", "map"} | {"tfoot"},
        attributes=_ATTRIBUTES,
        attribute_filter=checked,
        url_schemes={"data"},
    )


def _text(value: Any, separator: str = "") -> str:
    lines = value if isinstance(value, list) else [value or ""]
    return separator.join(map(str, lines)).encode(errors="replace").decode()
