"""Folders as plain data: file contents by relative name."""

import hashlib
import os
import stat
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

LITTER = (
    ".DS_Store",
    "._*",
    ".git",
    ".ipynb_checkpoints",
    "__MACOSX",
    "__pycache__",
    "Thumbs.db",
    "desktop.ini",
)
"""What systems and tools leave in a folder, as patterns for `fnmatch`."""


def walk(
    folder: Path, keep: Callable[[str, os.DirEntry[str]], bool], *, follow_links: bool
) -> Iterator[tuple[str, os.DirEntry[str]]]:
    """All that is no folder, in order, by relative name. `keep` is asked about folders too."""
    # No recursion, since a student's folders may be nested a thousand deep.
    pending = _last_first(str(folder), "")
    while pending:
        name, entry = pending.pop()
        if not keep(name, entry):
            continue
        if entry.is_dir(follow_symlinks=follow_links):
            pending += _last_first(entry.path, f"{name}/")
        else:
            yield name, entry


def _last_first(path: str, prefix: str) -> list[tuple[str, os.DirEntry[str]]]:
    with os.scandir(path) as scan:
        entries = sorted(scan, key=lambda entry: entry.name, reverse=True)
    return [(prefix + entry.name, entry) for entry in entries]


def may_be_a_folder(path: str | Path) -> bool:
    """Work that is closed to this account must not pass for missing."""
    try:
        return stat.S_ISDIR(os.stat(path).st_mode)
    except OSError as error:
        return isinstance(error, PermissionError)


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        write_making_folders(os.path.join(folder, name), content)


def write_making_folders(path: str, content: bytes) -> None:
    """The folder is mostly there, and asking first would show in a class of thousands."""
    try:
        _write(path, content)
    except FileNotFoundError:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        _write(path, content)


def _write(path: str, content: bytes) -> None:
    with open(path, "wb") as file:
        file.write(content)


def digest(files: Mapping[str, bytes]) -> str:
    hashed = hashlib.sha256()
    for name in sorted(files):
        hashed.update(f"{name!a} {len(files[name])} ".encode())
        hashed.update(files[name])
    return hashed.hexdigest()[:32]
