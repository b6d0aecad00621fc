"""What a feedback page quotes of the lesson. The page has none of the notebook's plots."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import takewhile
from typing import Any

from markdown_it import MarkdownIt

from gradelab.notebooks.cells import Template, TemplateCell

_DRAWS = re.compile(r"plt\.|sns\.|px\.|plot|imshow|chart|draw|figure|\.hist\b|\.show\b|display\(")
_OWN_PICTURE = re.compile(r"!\[|<img\b|<svg\b")
_PLOT = r"(?:plot|figure|graph|chart|picture|panel|histogram|curve|image)s?"
_POINTS_AT_A_PLOT = re.compile(
    rf"""\b{_PLOT}\ (?:above|below|on\ the\ (?:left|right))\b(?!\ (?:the|a|an|it|zero)\b|\ [$\d])
       | \b(?:above|previous|next|following)\ {_PLOT}\b
       | \b(?:look\ at|see|in|from)\ (?:the|this|these|those)\ (?:\w+\ ){{0,2}}(?:plot|chart)s?\b
       | \b(?:the|this|these)\ (?:plot|chart)s?\ show | \bthe\ plots\b""",
    re.IGNORECASE | re.VERBOSE,
)
_SENTENCE_END = re.compile(r"(?<=[.?!])\s+(?=[A-Z*])")
_MARKDOWN = MarkdownIt("commonmark").enable("table").disable("inline")


@dataclass(frozen=True)
class Excerpt:
    text: str
    attachments: dict[str, Any]
    follows_a_plot: bool
    """Whether it may be about a plot just above it, so that the page has to say where that is."""


def excerpt(template: Template, position: int, answer: TemplateCell) -> Excerpt:
    """Of the Markdown cell at this position, which leads up to `answer`."""
    cell = template.cells[position]
    above = takewhile(lambda each: each.kind == "code", reversed(template.cells[:position]))
    given = [each for each in above if not each.is_answer and not each.is_test]
    draws = any(_DRAWS.search(each.released) for each in given)
    text = cell.released
    is_written = answer.kind != "code" or answer.is_task
    section = _from_first_heading(text) if draws or any(each.is_demo for each in given) else ""
    # What stands between an output and the next heading comments on it, unless it is the question.
    if section and not (is_written and "?" in text and "?" not in section):
        text, draws = section, False
    elif draws and not is_written and (rest := _after_first_paragraph(text)):
        text, draws = rest, False
    if _OWN_PICTURE.search(text):
        return Excerpt(text, cell.attachments, follows_a_plot=False)
    if is_written:
        # Here the sentence about the plot may be the very question.
        draws = draws or bool(_POINTS_AT_A_PLOT.search(" ".join(text.split())))
        return Excerpt(text, cell.attachments, draws)
    return Excerpt(_without_pointers(text), cell.attachments, draws)


def _from_first_heading(text: str) -> str:
    """Empty unless there is a heading with something under it."""
    return next((rest for kind, rest in _blocks(text)[:-1] if kind == "heading_open"), "")


def _after_first_paragraph(text: str) -> str:
    """Empty unless the text starts with a paragraph and goes on."""
    blocks = _blocks(text)
    return blocks[1][1] if len(blocks) > 1 and blocks[0][0] == "paragraph_open" else ""


@lru_cache(maxsize=256)
def _blocks(text: str) -> list[tuple[str, str]]:
    """The kind of each block, and the text from there on."""
    lines, tokens = text.split("\n"), _MARKDOWN.parse(text)
    return [(t.type, "\n".join(lines[t.map[0] :])) for t in tokens if t.level == 0 and t.map]


@lru_cache(maxsize=256)
def _without_pointers(text: str) -> str:
    """Less the sentences of its paragraphs that send the reader to a plot."""
    lines = text.split("\n")
    for token in reversed(_MARKDOWN.parse(text)):
        if token.type == "paragraph_open" and token.level == 0 and token.map:
            span = slice(*token.map)
            sentences = _SENTENCE_END.split("\n".join(lines[span]))
            if any(map(_is_pointer, sentences)):
                lines[span] = [" ".join(each for each in sentences if not _is_pointer(each))]
    return "\n".join(lines)


def _is_pointer(sentence: str) -> bool:
    """Not one that would take a displayed formula, or half of some markup, with it."""
    is_whole = all(sentence.count(mark) % 2 == 0 for mark in ("$", "`", "**"))
    points = _POINTS_AT_A_PLOT.search(" ".join(sentence.split()))
    return bool(points and is_whole and "$$" not in sentence)
