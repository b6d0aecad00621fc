"""Pick, among the files handed in, the one that answers each of the assignment's notebooks."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from gradelab.errors import Unreadable
from gradelab.model.feedback import Damage, Feedback, Note
from gradelab.model.limits import MEGABYTE
from gradelab.notebooks.cells import Cell, Template
from gradelab.notebooks.code import defined_names, forget_submission
from gradelab.notebooks.foreign import is_foreign
from gradelab.notebooks.read import read_notebook
from gradelab.notebooks.rebuilt import RebuiltNotebook
from gradelab.notebooks.repair import rebuild
from gradelab.notebooks.script import read_script


@dataclass
class Choice:
    file: str
    """Empty when this notebook was not handed in."""
    notebook: RebuiltNotebook
    review_flags: list[Feedback] = field(default_factory=list)
    """What a person should look at."""
    cells: list[Cell] = field(default_factory=list)
    """As they were handed in."""
    notes: list[Feedback] = field(default_factory=list)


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
            raise Unreadable(Damage.TOO_MANY_CELLS.filled(file=name, most=max_cells))
        if sum(len(cell.source) for cell in cells if cell.kind == "code") > max_code_mb * MEGABYTE:
            raise Unreadable(Damage.TOO_MUCH_CODE.filled(file=name, most=f"{max_code_mb:g}"))
        return cells

    notebooks = {name: content for name, content in files.items() if is_notebook(name)}
    found, damaged = _candidates(templates, notebooks, read)
    if not all(any(c.notebook.attempts for c in candidates) for candidates in found):
        scripts = {name: content for name, content in files.items() if name.lower().endswith(".py")}
        exported, _ = _candidates(templates, scripts, read)
        for candidates, more in zip(found, exported, strict=True):
            candidates += [choice for choice in more if _answers_by_name(choice.notebook)]
    if damaged and not any(found):
        raise unreadable(damaged.values())
    if not any(found):
        expected = [f"{template.name}.ipynb" for template in templates]
        handed_in = sorted(files)[:5] or Damage.NO_FILES.filled()
        raise Unreadable(Damage.NO_NOTEBOOK.filled(expected=expected, found=handed_in))
    return [_best(*pair, damaged) for pair in zip(templates, found, strict=True)]


def unreadable(causes: Iterable[Feedback]) -> Unreadable:
    return Unreadable(Damage.SEVERAL_CAUSES.filled(causes=list(causes)))


def without_notebooks(templates: Sequence[Template]) -> list[Choice]:
    """For a student who handed in only modules."""
    return [_best(template, [], {}) for template in templates]


def _candidates(
    templates: Sequence[Template],
    files: Mapping[str, bytes],
    read: Callable[[str, bytes], list[Cell]],
) -> tuple[list[list[Choice]], dict[str, Feedback]]:
    """The candidates for each template, and why each other file is none."""
    found: list[list[Choice]] = [[] for _ in templates]
    damaged = {}
    for name in sorted(files):
        try:
            cells = read(name, files[name])
        except Unreadable as error:
            damaged[name] = error.cause
            continue
        rebuilt = {
            index: rebuild(template, cells)
            for index, template in enumerate(templates)
            if not is_foreign(template, name, cells)
        }
        fits = {index: _fit(name, notebook) for index, notebook in rebuilt.items()}
        if not fits:
            damaged[name] = _foreign(name, cells)
        elif max(fits.values()) > 0:
            best = max(fits, key=fits.__getitem__)
            found[best].append(Choice(name, rebuilt[best], cells=cells))
        else:
            damaged[name] = Damage.NO_ANSWERS.filled(file=name)
    return found, damaged


def _foreign(name: str, cells: list[Cell]) -> Feedback:
    headings = (cell.source for cell in cells if cell.kind != "code" and cell.source[:1] == "#")
    title = next(headings, "").partition("\n")[0].strip("# ")[:80]
    if title:
        return Damage.FOREIGN_WITH_TITLE.filled(file=name, title=title)
    return Damage.FOREIGN.filled(file=name)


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
    if name == f"{notebook.template.name}.ipynb":
        return notebook.likeness + 0.25
    return notebook.likeness


def _best(template: Template, candidates: list[Choice], damaged: Mapping[str, Feedback]) -> Choice:
    expected = f"{template.name}.ipynb"
    attempted = [choice for choice in candidates if choice.notebook.attempts]
    namesakes = [cause for file, cause in damaged.items() if template.name in file]
    lost = namesakes if candidates else list(damaged.values())
    if lost and not attempted:
        raise unreadable(lost)
    if not candidates:
        missing = replace(rebuild(template, []), notes=[], is_handed_in=False)
        return Choice("", missing, [Note.NOT_HANDED_IN.filled(file=expected)])
    best = max(candidates, key=lambda c: (len(c.notebook.attempts), c.file == expected))
    if best.file != expected:
        best.notes.append(Note.GRADED_AS.filled(file=best.file, expected=expected))
    rivals = [c.file for c in attempted if c.notebook.attempts != best.notebook.attempts]
    if rivals:
        best.review_flags.append(Note.OTHER_ANSWERS.filled(file=best.file, others=rivals))
    best.review_flags += [Note.UNREADABLE.filled(cause=cause) for cause in namesakes]
    return best
