"""Cells that hold the student's files. Colab keeps the notebook, but not the files beside it."""

import itertools
from collections.abc import Iterable
from pathlib import Path

from gradelab.folders import digest, write_files
from gradelab.notebooks.cells import Cell
from gradelab.notebooks.one_file import FileCell, as_file
from gradelab.student.unpack import read_state, write_state


def digest_of(file: bytes) -> str:
    return digest({"": as_file(file.decode(errors="replace"))})


def write(folder: Path, name: str, cell: str) -> str:
    """Unlike `%%writefile`, it never loses what was typed into the file itself."""
    state, path, new = read_state(folder), folder / name, as_file(cell)
    written = state.get("written", {})
    if name not in written:
        return "Nothing was written. Run the set-up cell first, and keep this cell's first line."
    said = f"Wrote {name}."
    if path.is_file() and digest_of(path.read_bytes()) not in (written[name], digest_of(new)):
        if digest_of(new) == written[name]:
            return (
                f"Kept {name}, which you have edited as a file. Copy its text into this cell, so "
                "that it is saved and handed in with the notebook."
            )
        copies = (path.with_name(f"{path.name}.{number}.bak") for number in itertools.count(1))
        copy = path.rename(next(each for each in copies if not each.exists()))
        said += f" You had also edited the file itself: that text is now in {copy.name}."
    write_files(folder, {name: new})
    write_state(folder, state | {"written": written | {name: digest_of(new)}})
    return said


def files_unlike(cells: Iterable[Cell], folder: Path) -> list[str]:
    """The files that do not hold what their cells do."""
    last = {cell.path: cell.file for cell in cells if isinstance(cell, FileCell)}
    return [
        name
        for name, file in last.items()
        if (folder / name).is_file() and digest_of((folder / name).read_bytes()) != digest_of(file)
    ]
