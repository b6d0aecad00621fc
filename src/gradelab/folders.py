"""Folders as plain data: file contents by relative name."""

import hashlib
from collections.abc import Mapping
from pathlib import Path


def write_files(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


def digest(files: Mapping[str, bytes]) -> str:
    hashed = hashlib.sha256()
    for name in sorted(files):
        hashed.update(f"{name!a} {len(files[name])} ".encode())
        hashed.update(files[name])
    return hashed.hexdigest()[:32]
