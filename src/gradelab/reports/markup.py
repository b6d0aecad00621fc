"""Prose, formulas and code as HTML that needs no script and no network, and can run nothing."""

import re
from functools import lru_cache
from typing import Any

import nh3
from jinja2 import Environment, PackageLoader, StrictUndefined
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markupsafe import Markup, escape
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers.python import PythonLexer

_MATH_TAGS = """
    math mfrac mi mn mo mover mpadded mphantom mroot mrow mspace msqrt mstyle msub msubsup msup
    mtable mtd mtext mtr munder munderover
"""
_MATH_ATTRIBUTES = """
    accent columnalign display displaystyle fence form linethickness mathvariant maxsize minsize
    movablelimits stretchy width
"""
_LONGEST_HIGHLIGHTED, _LONGEST_PROSE = 20_000, 100_000
_LEXER, _FORMATTER = PythonLexer(), HtmlFormatter(nowrap=True)


def _formula(latex: str, options: dict[str, Any]) -> str:
    try:
        mathml = convert(latex, display="block" if options["display_mode"] else "inline")
    except Exception:  # The converter has no common error type, and students write the input.
        return f"<code>{escape(latex)}</code>"
    # \text{...} and \href{...} pass through the converter as they are.
    attributes = {"*": set(_MATH_ATTRIBUTES.split())}
    return nh3.clean(mathml, tags=set(_MATH_TAGS.split()), attributes=attributes)


_MARKDOWN = (
    MarkdownIt("commonmark", {"html": False})
    .enable("table")
    .disable("image")
    .use(
        dollarmath_plugin,
        renderer=_formula,
        double_inline=True,
        allow_labels=False,
        allow_space=False,
    )
)


@lru_cache(maxsize=256)
def prose(text: str) -> Markup:
    return Markup(_MARKDOWN.render(text[:_LONGEST_PROSE]))


def hint(text: str) -> Markup:
    """Hints quote code, so only their backticks are markup."""
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", str(escape(text))))


@lru_cache(maxsize=256)
def code(text: str) -> Markup:
    if len(text) > _LONGEST_HIGHLIGHTED:
        return escape(text)
    return Markup(highlight(text, _LEXER, _FORMATTER))


def number(value: float) -> str:
    return f"{round(value, 2):g}"


_PAGES = Environment(
    loader=PackageLoader("gradelab.reports"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_PAGES.filters.update(prose=prose, hint=hint, code=code, number=number)


def render(page: str, **values: Any) -> bytes:
    return _PAGES.get_template(page).render(values).encode(errors="replace")
