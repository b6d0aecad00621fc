"""Turn a saved notebook into cells."""

import json
from typing import Any

from gradelab.errors import Unreadable
from gradelab.model.feedback import Damage
from gradelab.notebooks.cells import Cell
from gradelab.notebooks.one_file import without_additions


def read_notebook(name: str, content: bytes) -> list[Cell]:
    """Without what a one-file bundle added, which is thus never run, shown or compared."""
    return [without_additions(cell) for cell in read_whole(name, content)]


def read_whole(name: str, content: bytes) -> list[Cell]:
    if not content.strip():
        raise Unreadable(Damage.EMPTY_FILE.filled(file=name))
    try:
        return cells_of(json.loads(content))
    except (ValueError, RecursionError) as error:
        if not isinstance(error, json.JSONDecodeError) or not error.doc.lstrip().startswith("{"):
            raise Unreadable(Damage.NOT_A_NOTEBOOK.filled(file=name)) from error
        raise Unreadable(Damage.CUT_OFF.filled(file=name, line=error.lineno)) from error


def cells_of(notebook: Any) -> list[Cell]:
    if not isinstance(notebook, dict) or not isinstance(notebook.get("cells"), list):
        raise ValueError("no list of cells")
    return [_cell(cell) for cell in notebook["cells"] if isinstance(cell, dict)]


def _cell(data: dict[str, Any]) -> Cell:
    source = data.get("source") or ""
    text = "".join(map(str, source)) if isinstance(source, list) else str(source)
    metadata, attachments = data.get("metadata"), data.get("attachments")
    metadata = metadata if isinstance(metadata, dict) else {}
    return Cell(
        kind=str(data.get("cell_type", "code")),
        source=text.encode(errors="replace").decode().replace("\r\n", "\n"),
        id=str(data.get("id", metadata.get("id", ""))),  # Colab keeps it in the metadata.
        metadata=metadata,
        attachments=attachments if isinstance(attachments, dict) else {},
    )
