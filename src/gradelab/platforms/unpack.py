"""Lay out one student's files, with their zips unpacked, so that they can all be written."""

import unicodedata
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Generic, TypeVar

from gradelab.archive import FilesOnDisk, Refused, Room, extract_zip, inside

_Content = TypeVar("_Content")


@dataclass
class Tree(Generic[_Content]):
    files: dict[str, _Content] = field(default_factory=dict)
    _is_file: dict[PurePosixPath, bool] = field(default_factory=dict)

    def fits(self, name: str) -> bool:
        path = _folded(name)
        return path not in self._is_file and not any(map(self._is_file.get, path.parents))

    def add(self, name: str, content: _Content) -> None:
        if not self.fits(name):
            raise Refused(f"another file already has the name {name!r}")
        path = _folded(name)
        self._is_file |= dict.fromkeys(path.parents, False) | {path: True}
        self.files[name] = content


def _folded(name: str) -> PurePosixPath:
    # macOS and Windows take names that differ in case alone for the same file.
    return PurePosixPath(unicodedata.normalize("NFC", name.casefold()))


def unpack(tree: Tree[Path], room: Room, scratch: Path) -> tuple[dict[str, Path], Room, list[str]]:
    """The files with each zip replaced by its contents, the room left, and any complaints."""
    complaints = []
    for name in [name for name in tree.files if name.lower().endswith(".zip")]:
        try:
            # Half, so that one huge zip leaves room for the rest of the class.
            contents = extract_zip(tree.files[name], Room(room.mb / 2, room.files // 2), scratch)
            tree = _replace(tree, name, contents)
            room = room.after(contents)
        except Refused as cause:
            complaints.append(f"{name}: kept as a zip, because {cause}")
    return tree.files, room, complaints


def _replace(tree: Tree[Path], archive: str, contents: FilesOnDisk) -> Tree[Path]:
    if not contents:
        raise Refused("it is empty")
    result = Tree[Path]()
    for name, content in tree.files.items():
        if name != archive:
            result.add(name, content)
    # Beside other files, a zip's one folder is likely to be data that a notebook names.
    outer = contents[0][0][: contents[0][0].find("/") + 1]
    if not result.files and all(name.startswith(outer) for name, _ in contents):
        contents = [(name.removeprefix(outer), content) for name, content in contents]
    folder = archive[: archive.rfind("/") + 1]
    if not all(result.fits(folder + name) for name, _ in contents):
        folder = f"{archive[:-4]}_zip/"
    for name, content in contents:
        result.add(inside(folder + name), content)
    return result
