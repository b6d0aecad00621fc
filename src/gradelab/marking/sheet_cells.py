"""What a marking sheet's cells hold, on the way out and on the way back."""

import re
from dataclasses import dataclass
from enum import StrEnum
from string import ascii_uppercase
from typing import Self

from gradelab.errors import GradelabError
from gradelab.folders import digest
from gradelab.model.grades import CellKey
from gradelab.platforms.columns import number
from gradelab.platforms.table import as_text

# A spreadsheet that expects another delimiter starts new cells inside a quoted one.
_INNER_FORMULA = re.compile(r"""(?<=[\n;,\t])(?=[ "]*[=+\-@＝＋－＠])""")
_JOINER = "\u2060"
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f]")
_FAILED_FORMULA = re.compile(r"#[A-ZÄÖ/0¡¿]+[?!]|#N/[AVD]|(?:Err|Fehler):\d{3}")
_TICKET = re.compile(r"q(\w{8})\.(\w{6})\.(\w{6})\.(\w{6})\.(\w{6})((?: A-\w+/v\w*-\w+)+)")


class Heading(StrEnum):
    QUESTION = "question"
    LABEL = "label"
    STUDENT = "student"
    NAME = "name"
    ANSWER = "answer"
    NOTE = "note"
    OUT_OF = "out of"
    ITEMS = "items"
    MARK = "mark"
    EXTRA = "extra credit"
    COMMENT = "comment"
    KEY = "key"


TO_FILL = (Heading.ITEMS, Heading.MARK, Heading.EXTRA, Heading.COMMENT)
Value = tuple[int, ...] | float | str | None


@dataclass(frozen=True)
class Ticket:
    """A row's key. With it a row can be moved anywhere, and shows what the marker changed."""

    question: str
    sent: dict[Heading, str]
    """A digest of what each cell to fill held when the sheet went out."""
    seen: dict[str, str]

    def __str__(self) -> str:
        seen = " ".join(f"{label}/{version}" for label, version in self.seen.items())
        return f"q{self.question}.{'.'.join(self.sent[each] for each in TO_FILL)} {seen}"

    @classmethod
    def parse(cls, cell: str) -> Self:
        if not (found := _TICKET.fullmatch(" ".join(cell.split()))):
            raise GradelabError("Its key is missing or has been changed.")
        question, *sent, seen = found.groups()
        pairs = (each.split("/") for each in seen.split())
        return cls(question, dict(zip(TO_FILL, sent, strict=True)), dict(pairs))


def question_code(assignment: str, key: CellKey) -> str:
    return digest({"": ascii([assignment, *key]).encode()})[:8]


def fingerprint(value: Value) -> str:
    plain = " ".join(value.split()) if isinstance(value, str) else value
    return digest({"": ascii(plain).encode()})[:6]


def letter(item: int) -> str:
    """A spreadsheet would turn "1,3" into a number, and "1-3" into a date."""
    rounds, place = divmod(item - 1, len(ascii_uppercase))
    return f"{ascii_uppercase[place]}{rounds or ''}"


def inert(text: str) -> str:
    return _INNER_FORMULA.sub(_JOINER, _UNPRINTABLE.sub("", text))


def value_of(heading: Heading, cell: str) -> Value:
    cell = cell.replace(_JOINER, "").strip()
    if heading is Heading.COMMENT:
        has_our_apostrophe = cell == as_text(cell[1:])
        return cell[1:] if has_our_apostrophe else cell
    if heading is Heading.ITEMS:
        return _items(cell)
    if not cell:
        return None
    if (found := number(re.sub(r"^\+?(?=[.,]?\d)", "0", cell))) is None:
        raise GradelabError(f"The {heading} {cell[:40]!r} is no number. Write it like 1.5 or 1,5.")
    return found


def refuse_failed_formula(comment: Value) -> None:
    if isinstance(comment, str) and _FAILED_FORMULA.fullmatch(comment):
        raise GradelabError(
            f"Its comment is {comment}, since the spreadsheet took it for a formula. "
            "Type it again, with an apostrophe before the -, + or =."
        )


def _items(cell: str) -> tuple[int, ...]:
    if not re.fullmatch(r"(?:[A-Z]\d{0,3}[\s,;+&./]*)*", cell.upper()):
        raise GradelabError(f"The items {cell[:40]!r} are not the rubric's letters, like A C.")
    found = re.findall(r"([A-Z])(\d*)", cell.upper())
    size = len(ascii_uppercase)
    return tuple(sorted({ascii_uppercase.index(c) + 1 + size * int(n or 0) for c, n in found}))
