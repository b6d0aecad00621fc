"""Choose the assignment's column in a sheet, and read its maximum and its way with numbers."""

import re

from gradelab.errors import GradelabError
from gradelab.platforms.grid import Row
from gradelab.platforms.layouts import Column, Sheet, find_columns
from gradelab.platforms.people import CANVAS, MOODLE, words

_NUMBER = re.compile(r"-?\d+(?:([.,])\d+)?(?:[Ee][+-]?\d\d?)?")


def number(cell: str) -> float | None:
    return float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else None


def require_columns(sheet: Sheet) -> None:
    if not sheet.columns:
        raise GradelabError(
            f"This {sheet.platform} sheet has no column that takes points. Create the assignment "
            f"in {sheet.platform}, download the sheet again and leave its headings as they are."
        )


def choose_column(
    sheet: Sheet, assignment: str, wanted: str | None, *, in_term: bool = False
) -> Column:
    """`in_term`: other assignments look for their columns too, so a lone one proves nothing."""
    require_columns(sheet)
    found = _guess(sheet, assignment) if wanted is None else _named(sheet, wanted)
    if not found and wanted is None and not in_term:
        found = _only_one(sheet, assignment)
    if len(found) != 1:
        way = f'column = "..." under [{assignment}] in deadlines.toml,' if in_term else "--column"
        candidates = ", ".join(repr(column.heading) for column in found or sheet.columns)
        raise GradelabError(
            f"{'Several columns fit' if found else 'No column fits'} {wanted or assignment!r}. "
            f"Choose with {way} among: {candidates}."
        )
    if found[0].kind.lower() not in ("", "score"):
        raise GradelabError(
            f"The column {found[0].heading!r} does not hold points. Set its primary display to "
            "Score and download the sheet again."
        )
    return found[0]


def _terms(title: str) -> list[str]:
    return [word.lstrip("0") or "0" for word in words(title)]


def _named(sheet: Sheet, name: str) -> list[Column]:
    exact = [column for column in sheet.columns if column.heading == name.strip()]
    return exact or [column for column in sheet.columns if _terms(column.title) == _terms(name)]


def _guess(sheet: Sheet, assignment: str) -> list[Column]:
    if sheet.platform == MOODLE:
        return sheet.columns  # A worksheet belongs to one assignment.
    if named := _named(sheet, assignment):
        return named
    ours = set(_terms(assignment))
    # A title may say less than the name. One that says more may be a quiz on the same topic.
    return [c for c in sheet.columns if _is_short_for(set(_terms(c.title)), ours)]


def _only_one(sheet: Sheet, assignment: str) -> list[Column]:
    only, *others = sheet.columns
    in_use = any(number(row.get(only.index)) is not None for row in sheet.students)
    misnumbered = any(term.isdigit() for term in set(_terms(only.title)) - set(_terms(assignment)))
    return [] if others or in_use or misnumbered else [only]


def _is_short_for(title: set[str], assignment: set[str]) -> bool:
    return bool(title) and title <= assignment and not any(map(str.isdigit, assignment - title))


def stated_maxima(sheet: Sheet, column: Column) -> dict[Row, str | None]:
    """What the sheet says that each student's grade is out of."""
    if sheet.platform == MOODLE:
        # In any language, the maximum or the scale follows the grade.
        following = [column.index + 1] if len(sheet.columns) > 1 else []
        places = find_columns(sheet.header, "maximumgrade", "scale") + following
        return {row: row.get(places[0]) if places else None for row in sheet.students}
    stated = _points_possible(sheet, column) if sheet.platform == CANVAS else column.points or None
    return dict.fromkeys(sheet.students, stated)


def maximum(column: Column, stated: str | None) -> float | None:
    if stated is None:
        return None
    points = number(stated)
    # 1,000 and 1.000 are a thousand in one country and one in the next.
    if points is None or points <= 0 or re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", stated):
        raise GradelabError(
            f"The column {column.heading!r} is out of {stated!r}, which cannot be scaled to. "
            "Check that it is the right column, and give it a plain maximum such as 1000 or 12.5."
        )
    return points


def _points_possible(sheet: Sheet, column: Column) -> str | None:
    """Sorting in a spreadsheet can move Canvas's row anywhere. Translated, it is known by place."""
    for row in sheet.body:
        if not row.get(sheet.id) and "possible" in words(sheet.name(row)):
            return row.get(column.index) or None
    above = (row.get(column.index) for row in sheet.body[: sheet.body.index(sheet.students[0])])
    return next((cell for cell in above if number(cell) is not None), None)


def decimal_mark(sheet: Sheet, column: Column) -> str:
    """The mark of the nearest numbers, or else the one that goes with the delimiter."""
    indexes = [column.index, column.index + 1, *(other.index for other in sheet.columns)]
    for cell in (row.get(index) for index in indexes for row in sheet.body):
        if (found := _NUMBER.fullmatch(cell)) and found[1]:
            return found[1]
    return "," if sheet.header.delimiter == ";" else "."
