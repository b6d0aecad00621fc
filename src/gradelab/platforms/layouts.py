"""Where each platform's grade sheet keeps its students, its grades and their maximum."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from gradelab.errors import GradelabError
from gradelab.platforms.grid import DELIMITERS, Row, read_rows
from gradelab.platforms.people import BLACKBOARD, BRIGHTSPACE, CANVAS, MOODLE, words


@dataclass(frozen=True)
class Layout:
    """Headings are compared without case, spaces and punctuation."""

    platform: str
    marks: str
    """A pattern that some heading of this platform's sheet matches."""
    ids: tuple[str, ...]
    logins: tuple[str, ...]
    names: tuple[str, ...]
    grades: str
    """A pattern for the headings of columns that take grades."""


MOODLE_GRADEBOOK = "Moodle gradebook"
"""The export of a whole course. Its rows do not have the numbers that downloads have."""

_BLACKBOARD_GRADES = r"(?P<title>.*?) *\[Total Pts: *(?P<points>\d[\d.,]*) *(?P<kind>.*)\] *\|\d+"
_LAYOUTS = (
    Layout(
        CANVAS,
        marks=r"SIS.(Login|User).ID",
        ids=("id",),
        logins=("sisloginid",),
        names=("student", "firstname", "lastname"),
        grades=r"(?P<title>.*?) *\(\d+\)",
    ),
    Layout(
        MOODLE,
        marks=r"Identifier",
        ids=("identifier",),
        logins=("username", "emailaddress"),
        names=("fullname",),
        grades=r"(?P<title>Grade)",
    ),
    Layout(
        MOODLE_GRADEBOOK,
        marks=r"Last.downloaded.from.this.course|.*\(Real\)",
        ids=("emailaddress", "username", "idnumber"),
        logins=("username", "emailaddress"),
        names=("firstname", "lastname", "surname"),
        grades=r"(?:Assignment: *)?(?P<title>.*?) *\(Real\)",
    ),
    Layout(
        BRIGHTSPACE,
        marks=r"End.of.Line.Indicator|Org.?Defined.?Id",
        ids=("orgdefinedid", "username"),
        logins=("username", "email"),
        names=("firstname", "lastname"),
        grades=r"(?P<title>.*?) *Points Grade(?: *<(?:.*?Max.?Points: *(?P<points>[\d.,]+))?.*>)?",
    ),
    Layout(
        BLACKBOARD,
        marks=r"Username|.*\[Total Pts:.*",
        ids=("username",),
        logins=("username",),
        names=("firstname", "lastname"),
        grades=_BLACKBOARD_GRADES,
    ),
)


@dataclass(frozen=True)
class Column:
    index: int
    heading: str
    title: str
    points: str = ""
    """The maximum, where the heading states it."""
    kind: str = ""


@dataclass
class Sheet:
    platform: str
    rows: list[Row]
    header: Row
    id: int
    login: int | None
    names: list[int]
    columns: list[Column]

    @cached_property
    def body(self) -> list[Row]:
        below = self.rows[self.rows.index(self.header) + 1 :]
        return [row for row in below if row.cells != self.header.cells]

    @cached_property
    def students(self) -> list[Row]:
        return [row for row in self.body if row.get(self.id) or row.get(self.login)]

    def name(self, row: Row) -> str:
        return " ".join(" ".join(row.get(index) for index in self.names).split())


def find_columns(header: Row, *headings: str) -> list[int]:
    plain = ["".join(words(cell)) for cell in header.cells]
    return [plain.index(heading) for heading in headings if heading in plain]


def read_sheet(text: str, expect_moodle: bool) -> Sheet:
    """The header is the first row that some platform would write, with some delimiter."""
    for delimiter in DELIMITERS:
        top = list(islice(read_rows(text, delimiter, strict=False), 20))
        for position, header in enumerate(top):
            layout = next((each for each in _LAYOUTS if _heads(each, header)), None)
            if layout or (expect_moodle and _heads_participants(header, top[position + 1 :])):
                rows = list(read_rows(text, delimiter, strict=True))
                return _checked(_sheet(layout, rows, rows[position]))
    raise GradelabError(
        "The sheet has no header of a Canvas, Moodle, Blackboard or Brightspace grade sheet; it "
        f"starts with {text[:60]!r}. Download it again as CSV, with the platform set to English."
    )


def _heads(layout: Layout, row: Row) -> bool:
    marked = any(re.fullmatch(layout.marks, cell.strip(), re.IGNORECASE) for cell in row.cells)
    return marked and bool(find_columns(row, *layout.ids))


def _heads_participants(row: Row, below: Sequence[Row]) -> bool:
    """Moodle translates its headings, but the first column is always a word and a number."""
    ids = [each.get(0) for each in below if each.get(0)]
    return (
        len(row.cells) > 3
        and bool(ids and row.get(0) and row.get(1))
        and all(re.fullmatch(r"[^\d,;\t]+\d+", each) for each in ids)
    )


def _sheet(layout: Layout | None, rows: list[Row], header: Row) -> Sheet:
    headings = list(enumerate(cell.strip() for cell in header.cells))
    if layout is None:
        columns = [Column(index, heading, heading) for index, heading in headings[1:]]
        return Sheet(MOODLE, rows, header, 0, None, [1], columns)
    return Sheet(
        layout.platform,
        rows,
        header,
        id=find_columns(header, *layout.ids)[0],
        login=next(iter(find_columns(header, *layout.logins)), None),
        names=find_columns(header, *layout.names),
        columns=[
            Column(index, heading, **found.groupdict(""))
            for index, heading in headings
            if (found := re.fullmatch(layout.grades, heading, re.IGNORECASE | re.DOTALL))
        ],
    )


def _checked(sheet: Sheet) -> Sheet:
    if not sheet.students:
        raise GradelabError("The sheet has a header but no students. Download it with all users.")
    for row in sheet.students:
        if any(cell.strip() for cell in row.cells[len(sheet.header.cells) :]):
            raise GradelabError(
                f"Line {row.line} of the sheet has more cells than the header, so its columns "
                "may have shifted. Download the sheet again."
            )
        if re.fullmatch(r"\d([.,]\d+)?E\+\d+|\d+[.,]0+", row.get(sheet.id), re.IGNORECASE):
            raise GradelabError(
                f"A spreadsheet has changed the id on line {row.line} to {row.get(sheet.id)}. "
                "Download the sheet again, and use it without saving it in between."
            )
    return sheet
