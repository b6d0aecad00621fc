"""Unpack a one-file bundle. Its set-up cell runs this text before gradelab can be imported."""

from __future__ import annotations

import importlib
import importlib.util
import itertools
import json
import os
import sys
import zipfile
from pathlib import Path
from typing import Any

STATE_FILE = ".gradelab-notebook.json"
"""Says whose folder this is, and what was last written to each file that the student edits."""
CONTENTS_FILE = "gradelab/contents.json"


def set_up(archive: zipfile.ZipFile) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        raise SystemExit("This notebook needs Python 3.11 or later.")
    files = {name: archive.read(name) for name in archive.namelist()}
    contents = json.loads(files.pop(CONTENTS_FILE))
    folder = _folder_for(contents, files)
    for name, content in files.items():
        path = folder / name
        if not path.exists() or (name in contents["ours"] and _differs(path, content)):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        elif name not in contents["theirs"] and _differs(path, content):
            print(f"Kept your changed {name}, but grading uses the original.", end=" ")
            print("To get that back, delete the file and run this cell again.")
    written = contents["written"] | read_state(folder).get("written", {})
    write_state(folder, {"assignment": contents["assignment"], "written": written})
    os.chdir(folder)
    if str(folder) not in sys.path:
        # Where a kernel puts its folder: after the standard library, before any other gradelab.
        libraries = (i for i, entry in enumerate(sys.path) if entry.endswith("-packages"))
        sys.path.insert(next(libraries, len(sys.path)), str(folder))
    importlib.invalidate_caches()
    importlib.import_module("gradelab.student")
    print(f"Ready. The files of {contents['assignment']} are in {folder}")
    if names := ", ".join(contents["written"]):
        print(f"Edit {names} in the %%your_file cells below, and run a cell after each change.")
        print("What is in the notebook is saved, and handed in, with it.")
    needs = contents["libraries"]
    if lacking := [needs[module] for module in needs if not importlib.util.find_spec(module)]:
        print(f"First run this in a new cell:  %pip install {' '.join(map(json.dumps, lacking))}")


def read_state(folder: Path) -> dict[str, Any]:
    try:
        return dict(json.loads((folder / STATE_FILE).read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def write_state(folder: Path, state: dict[str, Any]) -> None:
    (folder / STATE_FILE).write_bytes(json.dumps(state).encode())


def _folder_for(contents: dict[str, Any], files: dict[str, bytes]) -> Path:
    """The working folder or, if that holds other things under our names, one inside it."""
    assignment, here = contents["assignment"], Path.cwd()
    if package := getattr(sys.modules.get("gradelab"), "__file__", None):
        earlier = Path(package).parents[1]
        if read_state(earlier).get("assignment") == assignment:
            return earlier
    inner = (here / f"{assignment}-files{number if number > 1 else ''}" for number in range(1, 99))
    folders = [here, *inner]
    used = (folder for folder in folders if read_state(folder).get("assignment") == assignment)
    given = {name: content for name, content in files.items() if name not in contents["theirs"]}
    free = (folder for folder in folders if _is_free(folder, given))
    return next(itertools.chain(used, free))


def _is_free(folder: Path, given: dict[str, bytes]) -> bool:
    package = folder / "gradelab"
    if read_state(folder) or (package.exists() and not (package / "student").is_dir()):
        return False
    return not any(_differs(folder / name, content) for name, content in given.items())


def _differs(path: Path, content: bytes) -> bool:
    return path.exists() and (not path.is_file() or path.read_bytes() != content)
