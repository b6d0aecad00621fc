"""Tell whether checks may time the student's code, which their calls alone would not show."""

from collections.abc import Iterable
from pathlib import Path

from gradelab.notebooks.code import imported

_CLOCKS = {"time", "timeit", "datetime"}


def may_read_a_clock(folders: Iterable[Path], root: Path) -> bool:
    """For the checks in these folders, with their helpers and fixtures."""
    files: list[Path] = []
    for folder in folders:
        files += folder.glob("*.py")
        files += [above / "conftest.py" for above in folder.parents if above.is_relative_to(root)]
    texts = (file.read_text("utf-8-sig", "replace") for file in files if file.is_file())
    return any(name.partition(".")[0] in _CLOCKS for name in imported(texts))
