"""Turn a .py file that was exported from a notebook back into cells."""

import ast
import re
from collections.abc import Iterator
from importlib.util import decode_source

from gradelab.errors import Unreadable
from gradelab.model.feedback import Damage
from gradelab.notebooks.cells import Cell
from gradelab.notebooks.code import statements
from gradelab.notebooks.one_file import FileCell, without_additions

_CELL_MARKER = re.compile(r"^# ?(?:In ?\[.*\]:?|%%.*)[ \t]*$", re.MULTILINE)
_PARAGRAPH_BREAK = re.compile(r"\n\n+(?=\S)")
_DEFINITION = ("def ", "class ", "@")


def read_script(name: str, content: bytes) -> list[Cell]:
    try:
        text = decode_source(content)
    except (SyntaxError, ValueError, LookupError) as error:
        raise Unreadable(Damage.NOT_UTF_8.filled(file=name)) from error
    cells: list[Cell] = []
    for chunk in _CELL_MARKER.split(text):
        continues = False
        for cell in (without_additions(_cell(text)) for text in _paragraphs(chunk)):
            # A cell for each definition, so that one syntax error costs one exercise.
            if continues and cell.kind == "code" and not cell.source.startswith(_DEFINITION):
                cell = Cell("code", f"{cells.pop().source}\n\n{cell.source}")
            cells.append(cell)
            continues = cell.kind == "code" and not isinstance(cell, FileCell)
    return cells


def _paragraphs(chunk: str) -> Iterator[str]:
    """The text between blank lines that lie outside any statement."""
    inside = {n for s in statements(chunk) for n in range(s.lineno + 1, (s.end_lineno or 0) + 1)}
    start, position, line = 0, 0, 1
    for gap in _PARAGRAPH_BREAK.finditer(chunk):
        line, position = line + chunk.count("\n", position, gap.end()), gap.end()
        if line not in inside:
            yield from filter(str.strip, [chunk[start:position].strip("\n")])
            start = position
    yield from filter(str.strip, [chunk[start:].strip("\n")])


def _cell(text: str) -> Cell:
    if all(line.startswith("#") for line in text.splitlines()):
        return Cell("markdown", re.sub(r"(?m)^# ?", "", text))
    match statements(text):
        case [ast.Expr(ast.Constant(str()))]:  # Colab's way to write prose.
            return Cell("markdown", text.strip("\"'\n"))
        case [
            ast.Expr(
                ast.Call(
                    ast.Attribute(attr="run_cell_magic"),
                    [ast.Constant(str(magic)), ast.Constant(str(line)), ast.Constant(str(body))],
                )
            )
        ]:
            return Cell("code", f"%%{magic} {line}".rstrip() + f"\n{body}")
    return Cell("code", text)
