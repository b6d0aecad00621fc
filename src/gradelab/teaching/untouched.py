"""Recognise a hand-in that holds nothing but what was released.

nbgrader's exchange gives feedback only to someone who has handed in, so a group's members do that.
"""

import filecmp
from collections.abc import Mapping
from pathlib import Path

from gradelab.course.layout import Course
from gradelab.course.submissions import RECEIPTS
from gradelab.errors import Unreadable
from gradelab.notebooks.choose import is_notebook
from gradelab.notebooks.read import read_notebook

_MOST_BYTES = 20 * 2**20


def is_untouched(course: Course, assignment: str, files: Mapping[str, Path]) -> bool:
    """Running a notebook, or saving it, changes nothing."""
    release = course.path("release", assignment)
    own = [name for name in files if name not in RECEIPTS and not name.startswith(".")]
    try:
        return all(_adds_nothing(files[name], release / name) for name in own)
    except (OSError, Unreadable):
        return False


def _adds_nothing(own: Path, released: Path) -> bool:
    if is_notebook(own.name) and own.stat().st_size <= _MOST_BYTES:
        return _texts(own) <= _texts(released)
    return filecmp.cmp(own, released, shallow=False)


def _texts(notebook: Path) -> set[str]:
    cells = read_notebook(notebook.name, notebook.read_bytes())
    return {"", *(cell.source.strip() for cell in cells)}
