"""What a student handed in, for a person to look at. Nothing in it is trusted."""

import json
import mimetypes
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, field
from enum import StrEnum, auto
from pathlib import Path, PurePosixPath
from typing import Any

from gradelab.course.files import list_files
from gradelab.course.submissions import SECRET_FILE
from gradelab.folders import LITTER, digest
from gradelab.grading.spec import GradingSpec
from gradelab.model.limits import MEGABYTE
from gradelab.notebooks.attachments import PICTURE_TYPES
from gradelab.notebooks.cells import Cell
from gradelab.notebooks.choose import is_notebook
from gradelab.notebooks.one_file import abridged
from gradelab.notebooks.read import cells_of

_LARGEST_SHOWN, _LONGEST_TEXT = 30 * MEGABYTE, 200_000


class Showing(StrEnum):
    NOTEBOOK = auto()
    PICTURE = auto()
    TEXT = auto()
    NOTHING = auto()


@dataclass(frozen=True)
class WorkFile:
    name: str
    path: Path
    size: int

    @property
    def id(self) -> str:
        """For addresses, since a file's name often holds its owner's."""
        return digest({self.name: b""})[:12]

    @property
    def mime(self) -> str:
        return mimetypes.guess_type(f"file{PurePosixPath(self.name).suffix}")[0] or ""


@dataclass(frozen=True)
class Preview:
    showing: Showing
    content: bytes = b""
    cells: list[tuple[Cell, Any]] = field(default_factory=list)
    """Each with the outputs that the student saved."""
    is_cut: bool = False


def work_files(spec: GradingSpec, folder: Path, first: Collection[str]) -> list[WorkFile]:
    """The student's own, also of work that is past a limit. Notebooks follow those in `first`."""

    def litter(_folder: str, names: list[str]) -> list[str]:
        return [name for name in names if any(PurePosixPath(name).match(p) for p in LITTER)]

    found = list_files(folder, litter) if folder.is_dir() else {}
    own = spec.own_files(dict.fromkeys(found, b"")).keys() - {SECRET_FILE}
    files = [
        WorkFile(n, found[n], found[n].stat().st_size) for n in own if not found[n].is_symlink()
    ]
    return sorted(
        files,
        key=lambda f: (f.name not in first, not is_notebook(f.name), -f.size, f.name),
    )


def preview(file: WorkFile) -> Preview:
    """A notebook that cannot be read is shown as the text that it is."""
    with file.path.open("rb") as opened:
        content = opened.read(_LARGEST_SHOWN)
    if file.mime in PICTURE_TYPES and len(content) == file.size:
        return Preview(Showing.PICTURE, content)
    is_cut, content = file.size > len(content), abridged(content)
    with suppress(ValueError, RecursionError):
        notebook = json.loads(content)
        cells = cells_of(notebook)
        outputs = [cell.get("outputs") for cell in notebook["cells"] if isinstance(cell, dict)]
        return Preview(Showing.NOTEBOOK, cells=list(zip(cells, outputs, strict=True)))
    text = content[:_LONGEST_TEXT]
    if b"\0" in text or text.startswith(b"%PDF"):
        return Preview(Showing.NOTHING)
    return Preview(Showing.TEXT, text, is_cut=is_cut or len(content) > len(text))
