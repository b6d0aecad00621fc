"""What a one-file bundle adds to a notebook, and how a reader takes it out again.

Everything is known by its text, since Colab and other editors may drop ids and metadata.
"""

import re
from dataclasses import dataclass, replace
from urllib.parse import unquote

from gradelab.notebooks.cells import Cell
from gradelab.notebooks.code import statement_texts
from gradelab.notebooks.names import binds

SET_UP = "_gradelab_set_up"
"""The function that the set-up cell defines and calls."""
PACKED = "gradelab-files:"
"""Before its argument, which is a zip in URL-safe base64."""
FILE_MAGIC = "your_file"
PYTEST_CELL = "# Before you hand in: check the whole notebook afresh, as the grader will.\n%pytest"
REMARK = "<!-- gradelab -->"
"""Ends a paragraph that was added to the lesson's prose."""
PICTURE = "gradelab-was"
"""The parameter of a picture's data URL that keeps its address in the lesson."""

_PACKED = re.compile(rf"{PACKED}([\w=-]{{20,}})", re.ASCII)
_FILE_CELL = re.compile(rf"\s*%%{FILE_MAGIC}[ \t]+(.*)\n?")
_REMARK = re.compile(rf"\n\n> [^\n]{{0,400}}{REMARK}")
_PICTURE = re.compile(rf"data:[\w/+.-]{{1,40}};{PICTURE}=([^;\s]{{1,999}});base64,[\w+/=]*")


class AddedCell(Cell):
    """One of the bundle's own, without the bundle's text."""


@dataclass(frozen=True, kw_only=True)
class FileCell(AddedCell):
    """It holds a file that the student edits, and is no part of the notebook's code."""

    path: str
    file: bytes


def is_left_out(cell: Cell) -> bool:
    return isinstance(cell, AddedCell) and not cell.source


def as_file(text: str) -> bytes:
    """Editors differ in what they leave at the end of a cell."""
    return text.replace("\r\n", "\n").rstrip().encode(errors="replace") + b"\n"


def packed_in(source: str) -> list[str]:
    return _PACKED.findall(source)


def abridged(notebook: bytes) -> bytes:
    """For a person to read: whole, but for the packed files."""
    return re.sub(_PACKED.pattern.encode(), f"{PACKED}...".encode(), notebook)


def without_additions(cell: Cell) -> Cell:
    """An added cell is left empty, so that those below it keep their numbers."""
    source = cell.source
    if header := _FILE_CELL.match(source):
        file = as_file(source[header.end() :])
        return FileCell("code", "", path=header[1].strip(), file=file)
    if _is_set_up(source):
        return AddedCell("code", _students_part(source))
    if source.strip() == PYTEST_CELL:
        return AddedCell("code", "")
    if REMARK in source or PICTURE in source:
        source = _PICTURE.sub(lambda found: unquote(found[1]), _REMARK.sub("", source))
        return replace(cell, source=source)
    return cell


def _is_set_up(source: str) -> bool:
    return SET_UP in source or (PACKED in source and bool(_PACKED.search(source)))


def _students_part(set_up: str) -> str:
    """As in any read-only cell, only their statements that bind a name are kept."""
    statements = statement_texts(_PACKED.sub(SET_UP, set_up))
    return "\n\n".join(t for node, t in statements if SET_UP not in t and binds(node, t))
