"""Formgrader shows Markdown with no sanitizer, on a page that holds the instructor's session."""

import re
from collections.abc import Mapping
from html import escape
from typing import Any

from gradelab.notebooks.attachments import picture_urls

_PASTED_PICTURE = re.compile(r"!\[[\w .-]*\]\((attachment:[\w.-]+)\)")
# It errs on the safe side, and asks nothing about context, where parsers disagree.
_MAY_BE_ACTIVE = re.compile(
    r"""
      <[/!?] | (?<![A-Za-z0-9])<[A-Za-z] | <[A-Za-z][\w+.-]*+(?:[\s/:>]|\Z)  # a tag
    | \][(:][\s>]*+(?!https?://)[^\s()\]:&\\<]*+[:&\\<]  # a link that may have a scheme
    | !\[  # a picture from elsewhere
    """,
    re.VERBOSE,
)


def inert_markdown(text: str, attachments: Mapping[str, Any]) -> str:
    """The text itself, or else one block of sanitized HTML that looks the same."""
    urls = picture_urls(attachments)
    if not _MAY_BE_ACTIVE.search(
        _PASTED_PICTURE.sub(lambda m: " " if m[1] in urls else m[0], text)
    ):
        return text
    from gradelab.notebooks.prose import Formula, prose_html  # Slow to import, and seldom needed.

    def as_tex(formula: Formula) -> str:
        delimiter = "$$" if formula.display else "$"
        return escape(f"{delimiter}{formula.latex}{delimiter}")

    html = prose_html(text, formula=as_tex, picture=urls.get)
    # As character references, these cannot end the block or start more Markdown.
    return "<div>" + re.sub(r"[\n\r\[\]`$\\]", lambda m: f"&#{ord(m[0])};", html) + "</div>"
