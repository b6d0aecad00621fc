"""Merge two changed versions of one file, without ever making a broken one."""

import codecs
from collections import Counter
from dataclasses import dataclass

from gradelab.authoring.adopting.git import merge_lines
from gradelab.authoring.adopting.notebook_merge import merge_notebooks
from gradelab.errors import Unreadable
from gradelab.notebooks.read import read_notebook
from gradelab.notebooks.syntax import syntax_tree


@dataclass(frozen=True)
class Merged:
    content: bytes
    conflicts: tuple[str, ...] = ()
    """Where both sides changed. There the content is the favoured side's."""


def merge(name: str, base: bytes, favoured: bytes, other: bytes) -> Merged:
    whole = Merged(favoured, ("the whole file",))
    if any(b"\0" in version for version in (base, favoured, other)):
        return whole
    if name.endswith(".ipynb"):
        if any(fault_in(name, version) for version in (base, favoured, other)):
            return whole
        content, places = merge_notebooks(base, favoured, other)
    else:
        content, in_conflict = merge_lines(*map(as_plain_lines, (base, favoured, other)))
        places = ["some lines"] if in_conflict else []
        if b"\r\n" in favoured:
            content = content.replace(b"\n", b"\r\n")
        if favoured.startswith(codecs.BOM_UTF8):
            content = codecs.BOM_UTF8 + content
    return whole if fault_in(name, content) else Merged(content, tuple(places))


def as_plain_lines(content: bytes) -> bytes:
    """An editor or git may have changed every line's ending, which is no edit."""
    if b"\0" in content:
        return content
    return content.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")


def fault_in(name: str, content: bytes) -> str:
    """Why a notebook or a Python file is broken; empty if it is not."""
    try:
        if name.endswith(".py"):
            syntax_tree(content)
        elif name.endswith(".ipynb"):
            ids = Counter(cell.grade_id for cell in read_notebook(name, content) if cell.grade_id)
            if twice := [grade_id for grade_id, count in ids.items() if count > 1]:
                return f"has two cells named {twice[0]}"
    except (SyntaxError, ValueError):
        return "is not valid Python"
    except Unreadable:
        return "is not a readable notebook"
    return ""
