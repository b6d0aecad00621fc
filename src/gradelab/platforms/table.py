"""CSV that is safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")


def as_text(cell: str) -> str:
    """Quotes do not stop a spreadsheet from running a formula; a leading apostrophe does."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def csv_text(rows: Iterable[Sequence[str | float | None]]) -> str:
    """Text is quoted, numbers are not, and None is an empty cell."""
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n").writerows(
        [as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return text.getvalue()
