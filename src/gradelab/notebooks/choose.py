"""Pick, among the files handed in, the one that answers each of the assignment's notebooks."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from gradelab.errors import Unreadable
from gradelab.notebooks.cells import Cell, Template
from gradelab.notebooks.code import defined_names, forget_submission
from gradelab.notebooks.foreign import is_foreign
from gradelab.notebooks.read import read_notebook
from gradelab.notebooks.repair import RebuiltNotebook, rebuild
from gradelab.notebooks.script import read_script


@dataclass
class Choice:
    file: str
    """Empty when this notebook was not handed in."""
    notebook: RebuiltNotebook
    review_flags: list[str] = field(default_factory=list)
    """What a person should look at."""
    cells: list[Cell] = field(default_factory=list)
    """As they were handed in."""
    notes: list[str] = field(default_factory=list)


def is_notebook(name: str) -> bool:
    # Browsers add .json or .txt to a downloaded notebook.
    return ".ipynb" in PurePosixPath(name.lower()).suffixes


def choose(
    templates: Sequence[Template],
    files: Mapping[str, bytes],
    max_cells: float = math.inf,
    max_code_mb: float = math.inf,
) -> list[Choice]:
    """One choice for each template. Raises Unreadable where a 0 would hide lost work."""
    forget_submission()

    def read(name: str, content: bytes) -> list[Cell]:
        cells = read_notebook(name, content) if is_notebook(name) else read_script(name, content)
        if len(cells) > max_cells:
            raise Unreadable(f"{name} has more than {max_cells} cells (the limit cells)")
        if sum(len(cell.source) for cell in cells if cell.kind == "code") > max_code_mb * 2**20:
            raise Unreadable(f"{name} has more than {max_code_mb:g} MB of code (the limit code_mb)")
        return cells

    notebooks = {name: content for name, content in files.items() if is_notebook(name)}
    found, damaged = _candidates(templates, notebooks, read)
    if not all(any(c.notebook.attempts for c in candidates) for candidates in found):
        scripts = {name: content for name, content in files.items() if name.lower().endswith(".py")}
        exported, _ = _candidates(templates, scripts, read)
        for candidates, more in zip(found, exported, strict=True):
            candidates += [choice for choice in more if _answers_by_name(choice.notebook)]
    if not any(found):
        expected = ", ".join(f"{template.name}.ipynb" for template in templates)
        handed_in = ", ".join(sorted(files)[:5]) or "no files"
        raise Unreadable("; ".join(damaged) or f"expected {expected} but found {handed_in}")
    return [_best(*pair, damaged) for pair in zip(templates, found, strict=True)]


def _candidates(
    templates: Sequence[Template],
    files: Mapping[str, bytes],
    read: Callable[[str, bytes], list[Cell]],
) -> tuple[list[list[Choice]], list[str]]:
    found: list[list[Choice]] = [[] for _ in templates]
    damaged = []
    for name in sorted(files):
        try:
            cells = read(name, files[name])
        except Unreadable as error:
            damaged.append(str(error))
            continue
        rebuilt = {
            index: rebuild(template, cells)
            for index, template in enumerate(templates)
            if not is_foreign(template, name, cells)
        }
        fits = {index: _fit(name, notebook) for index, notebook in rebuilt.items()}
        if not fits:
            damaged.append(f"{name} looks like another assignment's notebook{_title(cells)}")
        elif max(fits.values()) > 0:
            best = max(fits, key=fits.__getitem__)
            found[best].append(Choice(name, rebuilt[best], cells=cells))
        else:
            damaged.append(f"{name} holds none of this assignment's answers")
    return found, damaged


def _title(cells: list[Cell]) -> str:
    headings = (cell.source for cell in cells if cell.kind != "code" and cell.source[:1] == "#")
    title = next(headings, "").partition("\n")[0].strip("# ")[:80]
    return f' ("{title}")' if title else ""


def _answers_by_name(notebook: RebuiltNotebook) -> bool:
    return any(
        set(cell.template_cell.defines) & set(defined_names(cell.source))
        for cell in notebook.cells
        if cell.template_cell and cell.attempted
    )


def _fit(name: str, notebook: RebuiltNotebook) -> float:
    """How surely the file belongs to this notebook; 0 when nothing but chance links them."""
    if not _answers_by_name(notebook) and notebook.likeness <= 0.5:
        return 0
    return notebook.likeness + 0.25 * (name == f"{notebook.template.name}.ipynb")


def _best(template: Template, candidates: list[Choice], damaged: list[str]) -> Choice:
    expected = f"{template.name}.ipynb"
    attempted = [choice for choice in candidates if choice.notebook.attempts]
    if not attempted and (
        lost := [text for text in damaged if not candidates or template.name in text]
    ):
        raise Unreadable("; ".join(lost))
    if not candidates:
        missing = rebuild(template, [])
        missing.notes = []
        return Choice("", missing, [f"{expected} was not handed in."])
    best = max(candidates, key=lambda c: (len(c.notebook.attempts), c.file == expected))
    if best.file != expected:
        best.notes.append(f"Graded {best.file} as {expected}.")
    rivals = [c.file for c in attempted if c.notebook.attempts != best.notebook.attempts]
    if rivals:
        best.review_flags.append(
            f"Graded {best.file}, but {', '.join(rivals)} holds other answers."
        )
    best.review_flags += [f"{text}." for text in damaged if template.name in text]
    return best
