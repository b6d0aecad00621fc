"""A file or a folder that a check made for the function, which cannot read the check's own."""

import tempfile
from binascii import a2b_base64, b2a_base64
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from gradelab.folders import write_files
from gradelab.values.kind import Convert, Kind


@dataclass(frozen=True)
class GivenPath:
    name: str
    files: dict[str, bytes]
    """By their paths from the folder above. That of an empty folder ends in a slash."""
    as_text: bool

    @classmethod
    def read(cls, path: Path, as_text: bool) -> Self:
        files = {}
        for each in (path, *sorted(path.rglob("*"))):
            name = each.relative_to(path.parent).as_posix()
            if each.is_file():
                files[name] = each.read_bytes()
            elif each.is_dir() and not any(each.iterdir()):
                files[f"{name}/"] = b""
        return cls(path.name, files, as_text)

    def written(self, cleanup: ExitStack) -> str | Path:
        """The path of a fresh copy."""
        folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory()))
        for name, content in self.files.items():
            if name.endswith("/"):
                (folder / name).mkdir(parents=True, exist_ok=True)
            else:
                write_files(folder, {name: content})
        return str(folder / self.name) if self.as_text else folder / self.name


class Files(Kind):
    tags = ("path",)

    def owns(self, cls: type) -> bool:
        return cls is GivenPath

    def encode(self, value: GivenPath, pack: Convert) -> Any:
        files = {name: b2a_base64(content).decode() for name, content in value.files.items()}
        return {"path": [value.name, files, value.as_text]}

    def decode(self, tag: str, body: Any, unpack: Convert) -> GivenPath:
        match body:
            case [str(name), dict(files), bool(as_text)] if not any(map(_escapes, [name, *files])):
                return GivenPath(name, {n: a2b_base64(text) for n, text in files.items()}, as_text)
        raise ValueError("not a path")

    def show(self, value: GivenPath, digits: int, show: Convert) -> str:
        return f"the path of {value.name}"


def _escapes(name: str) -> bool:
    return bool(Path(name).anchor) or ".." in Path(name).parts
