"""Tell the student's code, in the notebook or in a module beside it, from libraries."""

import os
import sys
import sysconfig
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

# Worked out before any student's folder joins the path.
LIBRARY_FOLDERS = (
    sysconfig.get_path("stdlib"),
    *(
        os.path.join(entry, "")
        for entry in sys.path
        if entry.endswith("-packages") or (entry and any(Path(entry).glob("*.dist-info")))
    ),
)
"""With those that `pip install --target` or a cluster's `module load` puts on the path."""


def import_from(folder: str) -> None:
    """As a Jupyter kernel does from its folder: after the standard library, before the others."""
    libraries = (i for i, entry in enumerate(sys.path) if entry.endswith("-packages"))
    sys.path.insert(next(libraries, len(sys.path)), folder)


def is_students(namespace: Mapping[str, Any]) -> bool:
    """For the globals of a function or a frame."""
    name = namespace.get("__name__")
    return not isinstance(name, str) or is_students_module(name)


def is_students_module(name: str) -> bool:
    module = sys.modules.get(name)
    if name == "__main__" or module is None:
        return True
    file = getattr(module, "__dict__", {}).get("__file__")
    return isinstance(file, str) and not _is_installed(name, file)


@lru_cache(maxsize=4096)
def _is_installed(name: str, file: str) -> bool:
    is_ours = name.partition(".")[0] == "gradelab"
    return is_ours or "-packages" in file or file.startswith(LIBRARY_FOLDERS)
