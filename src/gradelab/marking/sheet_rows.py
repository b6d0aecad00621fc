"""Find the header and the rows of a marking sheet, however a spreadsheet has saved it."""

from collections.abc import Iterator
from itertools import islice

from gradelab.errors import GradelabError
from gradelab.marking.sheet_cells import TO_FILL, Heading
from gradelab.platforms.grid import DELIMITERS, Row, decode, read_rows

_ROWS_ABOVE_THE_HEADER = 20


def sheet_rows(content: bytes) -> Iterator[tuple[int, dict[Heading, str]]]:
    """Each with the number of its first line."""
    _, text = decode(content)
    for delimiter in DELIMITERS:
        top = islice(read_rows(text, delimiter, strict=False), _ROWS_ABOVE_THE_HEADER)
        if header := next(filter(_columns, top), None):
            columns = _columns(header)
            for row in read_rows(text, delimiter, strict=True):
                if row.line > header.line and _columns(row) != columns:
                    yield row.line, {heading: row.get(n) for heading, n in columns.items()}
            return
    raise GradelabError(
        "The sheet has no header with the columns key and mark. Fill in the one that "
        "`gradelab mark --export` wrote, and leave its headings as they are."
    )


def _columns(row: Row) -> dict[Heading, int]:
    """Empty unless the row is a header."""
    names = [" ".join(cell.replace("_", " ").lower().split()) for cell in row.cells]
    found = {heading: names.index(heading) for heading in Heading if heading in names}
    if Heading.KEY not in found or Heading.MARK not in found:
        return {}
    if twice := next((heading for heading in found if names.count(heading) > 1), None):
        raise GradelabError(f"The sheet has two columns called {twice}. Rename one of them.")
    missing = [heading for heading in TO_FILL if heading not in found]
    if missing and (unknown := [name for name in names if name and name not in found]):
        raise GradelabError(
            f'The sheet has no column "{missing[0]}", and "{unknown[0]}" would not be read. '
            "Give the columns their own headings back."
        )
    return found
