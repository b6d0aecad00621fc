"""A CSV file as rows that can be edited and written back in the file's own dialect."""

import csv
import io
from collections.abc import Iterator
from dataclasses import dataclass

from gradelab.errors import GradelabError

DELIMITERS = ",;\t"
_BOM = "\ufeff"


@dataclass(eq=False)
class Row:
    line: int
    cells: list[str]
    source: str
    """Written back as it is unless a cell changes."""
    delimiter: str

    def get(self, index: int | None) -> str:
        return "" if index is None or index >= len(self.cells) else self.cells[index].strip()

    def put(self, index: int, value: str) -> None:
        self.cells += [""] * (index + 1 - len(self.cells))
        self.cells[index] = value
        text = io.StringIO()
        csv.writer(text, delimiter=self.delimiter).writerow(self.cells)
        ending = self.source[len(self.source.rstrip("\r\n")) :]
        self.source = text.getvalue().removesuffix("\r\n") + ending


def decode(content: bytes) -> tuple[str, str]:
    """The byte-order mark, if any, and the text after it."""
    try:
        text = content.decode()
    except UnicodeDecodeError as error:
        raise GradelabError(
            "The sheet is not UTF-8 text: it is a workbook, or has another encoding. "
            'Download it as comma-separated values, or save it from Excel as "CSV UTF-8".'
        ) from error
    return _BOM if text.startswith(_BOM) else "", text.removeprefix(_BOM)


def read_rows(text: str, delimiter: str, strict: bool) -> Iterator[Row]:
    lines = io.StringIO(text, newline="").readlines()
    reader = csv.reader(lines, delimiter=delimiter, strict=strict)
    start = 0
    try:
        for cells in reader:
            yield Row(start + 1, cells, "".join(lines[start : reader.line_num]), delimiter)
            start = reader.line_num
    except csv.Error as error:
        raise GradelabError(
            f"Line {start + 1} of the sheet is not valid CSV ({error}). Download the sheet again."
        ) from error
