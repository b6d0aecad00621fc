"""Read who is in the class from a platform's grade sheet, or from a plain table."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import islice

from gradelab.errors import GradelabError
from gradelab.platforms.grid import DELIMITERS, Row, decode, read_rows
from gradelab.platforms.people import BRIGHTSPACE, CANVAS, MOODLE, Person, words


@dataclass(frozen=True)
class Entry:
    """What a platform or a table says of one student."""

    name: str = ""
    login: str = ""
    email: str = ""
    number: str = ""
    """The school's number for them."""
    person: Person | None = None
    group: str = ""
    other_ids: tuple[str, ...] = ()
    line: int = 0


@dataclass(frozen=True)
class ClassList:
    entries: list[Entry]
    has_groups: bool


class _Field(Enum):
    NAME = auto()
    FIRST_NAME = auto()
    LAST_NAME = auto()
    STUDENT = auto()
    """A name in some tables, and an id in others."""
    ID = auto()
    LOGIN = auto()
    EMAIL = auto()
    NUMBER = auto()
    CANVAS_ID = auto()
    BRIGHTSPACE_ID = auto()
    PARTICIPANT = auto()
    OTHER_IDS = auto()
    GROUP = auto()


_HEADINGS = {
    _Field.NAME: "name fullname studentname",
    _Field.FIRST_NAME: "firstname givenname forename first",
    _Field.LAST_NAME: "lastname surname familyname last",
    _Field.STUDENT: "student",
    _Field.ID: "id identifier",
    _Field.LOGIN: "login loginid sisloginid username user netid uid",
    _Field.EMAIL: "email emailaddress mail",
    _Field.NUMBER: "studentid studentno studentnumber idnumber sid sisid sisuserid userid "
    "orgdefinedid",
    _Field.CANVAS_ID: "canvas canvasid canvasuserid",
    _Field.BRIGHTSPACE_ID: "brightspace brightspaceid",
    _Field.OTHER_IDS: "ids otherids alias aliases",
    _Field.GROUP: "group groupname team pair",
}
_FIELDS = {heading: field for field, known in _HEADINGS.items() for heading in known.split()}
_NO_IDS = {_Field.NAME, _Field.FIRST_NAME, _Field.LAST_NAME, _Field.GROUP}
_IN_ANY_LANGUAGE = {_Field.ID, _Field.NAME, _Field.EMAIL, _Field.GROUP}
"""Headings of Moodle's worksheet that a translation may leave recognisable."""
_PLATFORMS = {
    _Field.CANVAS_ID: CANVAS,
    _Field.BRIGHTSPACE_ID: BRIGHTSPACE,
    _Field.PARTICIPANT: MOODLE,
}
_BLANK = {"-", "n/a", "#n/a", "none", "null"}
_SUMS = {"total", "average", "mean"}
_PARTICIPANT = re.compile(r"([^\d,;\t]+)\d+")
_CHANGED_NUMBER = re.compile(r"\d([.,]\d+)?E\+\d+|\d+[.,]0+|\d{1,3}([,. ]\d{3})+", re.IGNORECASE)
_ROWS_ABOVE_A_HEADER = 20

_Columns = dict[_Field, list[int]]


def read_roster(content: bytes) -> ClassList:
    header, body = _table(decode(content)[1])
    columns = _columns(header, body)
    if columns.keys() <= _NO_IDS:
        raise GradelabError(
            f"No column has students' ids: the headings read {', '.join(header.cells)[:80]!r}. "
            "Give a platform's grade sheet, or a table with a heading id, login or email."
        )
    body = [row for row in body if row.get(0).casefold() not in _SUMS or row.get(1)]
    entries = [entry for row in body if (entry := _entry(row, header, columns))]
    if not entries:
        raise GradelabError("The sheet has a header but no students. Download it with all users.")
    return ClassList(entries, _Field.GROUP in columns)


def _table(text: str) -> tuple[Row, list[Row]]:
    """The header is the row with the most headings that are known, with any delimiter."""
    tops = [
        list(islice(read_rows(text, delimiter, strict=False), _ROWS_ABOVE_A_HEADER))
        for delimiter in DELIMITERS
    ]
    candidates = [(row, top[index + 1 :]) for top in tops for index, row in enumerate(top)]
    if not candidates:
        raise GradelabError("The sheet is empty. Download it again.")
    header, _ = max(candidates, key=lambda c: (len(_columns(*c)), len(c[0].cells)))
    rows = read_rows(text, header.delimiter, strict=True)
    return header, [row for row in rows if row.line > header.line and row.cells != header.cells]


def _columns(header: Row, body: Sequence[Row]) -> _Columns:
    headings, columns = _headings(header), defaultdict(list)
    for index, heading in enumerate(headings):
        if heading in _FIELDS:
            columns[_FIELDS[heading]].append(index)

    def rename(old: _Field, new: _Field) -> None:
        if old in columns:
            columns[new] += columns.pop(old)

    if _is_canvas(header):
        rename(_Field.ID, _Field.CANVAS_ID)
        rename(_Field.STUDENT, _Field.NAME)
    elif "identifier" in headings and {"fullname", "grade"} & {*headings}:
        rename(_Field.ID, _Field.PARTICIPANT)
    elif columns.keys() <= _IN_ANY_LANGUAGE and _is_translated_worksheet(header, body):
        mail = [i for i in range(len(headings)) if all("@" in r.get(i) for r in body if r.get(0))]
        return {_Field.PARTICIPANT: [0], _Field.NAME: [1], _Field.EMAIL: mail[:1]}
    has_names = any(" " in row.get(i) for i in columns.get(_Field.STUDENT, ()) for row in body)
    rename(_Field.STUDENT, _Field.NAME if has_names else _Field.LOGIN)
    rename(_Field.ID, _Field.NUMBER if _Field.LOGIN in columns else _Field.LOGIN)
    return dict(columns)


def _headings(header: Row) -> list[str]:
    return ["".join(words(cell)) for cell in header.cells]


def _is_canvas(header: Row) -> bool:
    found = set(_headings(header))
    return bool({"sisloginid", "sisuserid"} & found) or {"student", "id", "section"} <= found


def _is_translated_worksheet(header: Row, body: Sequence[Row]) -> bool:
    """Moodle's first column is always one capitalised word, and a number of the row's own."""
    cells = [row.get(0) for row in body if row.get(0)]
    starts = {found[1] if (found := _PARTICIPANT.fullmatch(cell)) else "" for cell in cells}
    is_word = len(starts) == 1 and len(word := starts.pop()) > 2 and not word.islower()
    heading = next(iter(_headings(header)), "")
    if not is_word or len(header.cells) <= 5 or len(set(cells)) < len(cells):
        return False
    if heading in _FIELDS:
        return _FIELDS[heading] is _Field.ID and word.endswith(" ")
    return heading.isalpha()


def _entry(row: Row, header: Row, columns: _Columns) -> Entry | None:
    def text(field: _Field) -> str:
        return next(filter(None, (_tidy(row.get(i)) for i in columns.get(field, ()))), "")

    ids = {f: [id_ for i in columns[f] if (id_ := _id(row, i))] for f in columns.keys() - _NO_IDS}
    name = text(_Field.NAME) or f"{text(_Field.FIRST_NAME)} {text(_Field.LAST_NAME)}".strip()
    if _Field.CANVAS_ID in columns and name.count(",") == 1:
        name = " ".join(reversed(name.split(","))).strip()
    if not any(ids.values()):
        # Canvas has rows of its own, such as Points Possible.
        if words(name) and not _is_canvas(header):
            raise GradelabError(f"Line {row.line} has no id for {name}. Add one, or delete it.")
        return None
    if any(cell.strip() for cell in row.cells[len(header.cells) :]):
        raise GradelabError(
            f"Line {row.line} of the sheet has more cells than the header, so its columns may "
            "have shifted. Put quotes around a name that holds a comma."
        )
    people = [
        Person(platform, _digits(each, row), name)
        for field, platform in _PLATFORMS.items()
        for each in ids.pop(field, [])
    ]
    others = [
        each for cell in ids.pop(_Field.OTHER_IDS, []) for each in re.split(r"[\s,;|]+", cell)
    ]
    login, email, number = (
        ids[field].pop(0) if ids.get(field) else ""
        for field in (_Field.LOGIN, _Field.EMAIL, _Field.NUMBER)
    )
    if login.endswith("_previewuser") or re.fullmatch(r"[0-9a-f]{40}", login):
        return None  # Blackboard's and Canvas's own test students.
    others += [each for rest in ids.values() for each in rest]
    others += [f"{person.platform.lower()}_{person.id}" for person in people[1:]]
    group = "" if text(_Field.GROUP) in (*_BLANK, "Default group") else text(_Field.GROUP)
    person = people[0] if people else None
    return Entry(name, login, email, number, person, group, tuple(filter(None, others)), row.line)


def _tidy(cell: str) -> str:
    return " ".join(re.sub(r"[\x00-\x1f\x7f]", " ", cell).split())


def _id(row: Row, index: int) -> str:
    """Without what keeps a spreadsheet from taking it for a number."""
    if (cell := row.get(index)).casefold() in _BLANK or not words(cell):
        return ""
    cell = re.sub(r"""^[#']|^="(.*)"$""", r"\1", cell)
    if _CHANGED_NUMBER.fullmatch(cell):
        raise GradelabError(
            f"A spreadsheet has changed the id on line {row.line} to {cell}. "
            "Download the sheet again, and use it without saving it in between."
        )
    return cell


def _digits(cell: str, row: Row) -> str:
    if not (found := re.fullmatch(r"\D*(\d+)", cell)):
        raise GradelabError(f"Line {row.line} has {cell!r} where a platform's number belongs.")
    return found[1]
