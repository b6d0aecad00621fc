"""Rubrics in the source: nbgrader's mark-scheme regions, with an item on each line of points."""

import re
import textwrap
from dataclasses import dataclass

from gradelab.course.layout import Course
from gradelab.model.rubrics import Rubric, RubricItem, Scoring

# nbgrader would take a marker in lower case for text, and hand it out with all that follows.
_LOOSE_MARKER = re.compile(r"(?i)\W*(begin|end)[\W_]*mark(?:ing)?[\W_]*scheme\W*")
_ITEM = re.compile(
    r"""(?P<bullet>(?:[-*+•]|\d+[.)])\s+)? [*(\[]*
        (?P<sign>[-+−–])? (?P<size>\d+(?:[.,]\d+)?|\.\d+)
        (?P<unit>\s*(?:points?|pts?|marks?)\b)?
        (?P<extra>[\s,(]*(?:extra[-\ ]credit|extra|bonus)(?:\ (?:points?|marks?))?
            (?=[*)\]]*\s*:|[)\]]))?
        (?P<end>[*)\]]*\s*:\**\s*|[*)\]]*\s+) (?P<text>\S.*)""",
    re.IGNORECASE | re.VERBOSE,
)


@dataclass(frozen=True)
class Split:
    rest: str
    scheme: str
    is_closed: bool


def split_scheme(course: Course, source: str) -> Split:
    """A cell's text without its mark schemes, and their lines."""
    rest, scheme, inside = list[str](), list[str](), False
    is_closed = True
    for line in source.split("\n"):
        if (begins := _marker(course, line)) is None:
            (scheme if inside else rest).append(line)
        else:
            if begins == inside:  # A second beginning, or an end without one.
                is_closed = False
            inside = begins
    text = "\n".join(rest)
    return Split(
        text if text == source else text.rstrip(), "\n".join(scheme), is_closed and not inside
    )


def has_scheme(course: Course, source: str) -> bool:
    return any(_marker(course, line) is not None for line in source.split("\n"))


def _marker(course: Course, line: str) -> bool | None:
    """Whether the line begins a scheme or ends one. None for any other."""
    for region in (each for each in course.settings.regions if each.is_scheme):
        if region.begin.decode() in line or region.end.decode() in line:
            return region.begin.decode() in line
    loose = _LOOSE_MARKER.fullmatch(line)
    return loose[1].lower() == "begin" if loose else None


def parse_scheme(scheme: str, *, is_code: bool = False) -> Rubric:
    """Any line that is no item is guidance. The items are numbered from 1."""
    if is_code:
        scheme = re.sub(r"(?m)^[ \t]*#+", "", scheme)
    found: list[tuple[re.Match[str], list[str]]] = []
    guidance: list[str] = []
    open_item: list[str] | None = None
    for line in textwrap.dedent(scheme).splitlines():
        if (match := _ITEM.fullmatch(line.strip())) and _states_points(match):
            found.append((match, open_item := [match["text"]]))
        elif open_item and line.strip() and line[0].isspace():
            open_item.append(line.strip())
        else:
            open_item = None
            guidance.append(line)
    items = tuple(
        RubricItem(number, " ".join(lines), _points(match), bool(match["extra"]))
        for number, (match, lines) in enumerate(found, start=1)
    )
    signs = {item.points > 0 for item in items if item.points and not item.extra}
    scoring = Scoring.DEDUCT if signs == {False} else Scoring.ADD
    return Rubric(items, scoring, "\n".join(guidance).strip())


def _states_points(match: re.Match[str]) -> bool:
    """Unlike "- 3 examples will do", or "1: read it twice"."""
    is_labelled = match["bullet"] and any(mark in match["end"] for mark in ":)]")
    return bool(match["sign"] or match["unit"] or is_labelled)


def _points(match: re.Match[str]) -> float:
    size = float(match["size"].replace(",", "."))
    return size if match["sign"] in (None, "+") or not size else -size
