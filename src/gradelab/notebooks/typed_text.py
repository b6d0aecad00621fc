"""An autograded cell whose text had to be made inert keeps what the student typed."""

from html import escape, unescape
from typing import Any

from gradelab.notebooks.cells import Cell

_KEY = "gradelab_typed"


def metadata_keeping_text(cell: Cell, shown: str) -> dict[str, Any]:
    metadata = {name: value for name, value in cell.metadata.items() if name != _KEY}
    return metadata if shown == cell.source else metadata | {_KEY: escape(cell.source)}


def typed_text(cell: Cell) -> str:
    kept = cell.metadata.get(_KEY)
    return unescape(kept) if isinstance(kept, str) else cell.source
