"""Prose, formulas and code as HTML that needs no script and no network, and can run nothing."""

import base64
import mimetypes
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers.python import PythonLexer

from gradelab.model.limits import MEGABYTE
from gradelab.model.states import Outcome
from gradelab.notebooks.attachments import PICTURE_TYPES, picture_urls
from gradelab.notebooks.prose import prose_html, take_formulas
from gradelab.reports.formulas import formula_html
from gradelab.reports.macros import DEFINITION, Macros
from gradelab.reports.numbers import number

_LONGEST_HIGHLIGHTED, _LARGEST_PICTURE = 20_000, 5 * MEGABYTE
_LEXER, _FORMATTER = PythonLexer(), HtmlFormatter(nowrap=True)


class Prose:
    """Shows the Markdown of one notebook, with its lesson's macros and its folder's pictures."""

    def __init__(
        self, lesson: Iterable[str] = (), folder: Path | None = None, given: Path | None = None
    ) -> None:
        """`given` holds the instructor's files, for a picture that `folder` lacks."""
        self._formula = partial(formula_html, macros=Macros())
        self._folders = [each for each in (folder, given) if each]
        for text in filter(DEFINITION.search, lesson):
            for formula in take_formulas(text)[1].values():
                self._formula(formula)

    def __call__(self, text: str, attachments: Mapping[str, Any] | None = None) -> Markup:
        pasted = picture_urls(attachments or {})
        html = prose_html(
            text,
            formula=self._formula,
            picture=lambda address: pasted.get(address) or self._picture_file(address),
            highlight=_fenced,
        )
        return Markup(f'<div class="prose" dir="auto">{html}</div>')

    def _picture_file(self, address: str) -> str | None:
        for folder in self._folders:
            with suppress(OSError, ValueError, RuntimeError):  # The last is a loop of links.
                mime, path = mimetypes.guess_type(address)[0], (folder / address).resolve()
                is_picture = mime in PICTURE_TYPES and path.is_relative_to(folder.resolve())
                if is_picture and path.is_file() and path.stat().st_size <= _LARGEST_PICTURE:
                    return data_url(str(mime), path.read_bytes())
        return None


def data_url(mime: str, content: bytes) -> str:
    return f"data:{mime};base64,{base64.b64encode(content).decode()}"


def _fenced(text: str, language: str, _options: str) -> str:
    return str(code(text)) if language.lower() in ("python", "python3", "py", "ipython") else ""


def hint(text: str) -> Markup:
    """Hints quote code, so only their backticks are markup."""
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", str(escape(text))))


@lru_cache(maxsize=256)
def code(text: str) -> Markup:
    if len(text) > _LONGEST_HIGHLIGHTED:
        return escape(text)
    return Markup(highlight(text, _LEXER, _FORMATTER))


def marked_code(text: str, marks: Mapping[int, int]) -> Markup:
    """`marks` gives, for each line of the text that is to stand out, the number to show."""
    if not marks:
        return code(text)
    # The highlighter drops leading blank lines, and takes a carriage return for a line's end.
    text = text.replace("\r", "")
    first = len(text) - len(text.lstrip("\n")) + 1
    lines = code(text.lstrip("\n")).split("\n")
    mark = Markup('<mark data-line="{}">{}</mark>')
    return Markup("\n").join(
        mark.format(marks[place], line) if place in marks else line
        for place, line in enumerate(lines, start=first)
    )


def templates_of(package: str) -> Environment:
    pages = Environment(
        loader=PackageLoader(package),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    pages.filters.update(hint=hint, code=code, marked_code=marked_code, number=number)
    pages.globals.update(Outcome=Outcome)
    return pages


_PAGES = templates_of("gradelab.reports")


def render(page: str, **values: Any) -> bytes:
    return _PAGES.get_template(page).render(values).encode(errors="replace")
