"""Rebuild a submission: the instructor's cells in the instructor's order, the student's work."""

import ast
from collections import defaultdict
from dataclasses import dataclass, field, replace

from gradelab.notebooks.cells import Cell, Slot, Template
from gradelab.notebooks.code import bound_names, defined_names, statements
from gradelab.notebooks.match import is_attempt, match_cells, same_text

_DEFINITIONS = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef)


@dataclass(frozen=True)
class Part:
    """A cell of the rebuilt notebook."""

    cell: Cell
    label: str
    """How a message names the cell."""
    slot: Slot | None = None
    attempted: bool = False
    found: bool = True

    @property
    def is_students(self) -> bool:
        return self.slot is None or not self.slot.cell.is_locked

    @property
    def runs(self) -> bool:
        """Whether the cell is run for a score. Pytest checks run outside the notebook."""
        is_check = self.slot is not None and bool(self.slot.exercise)
        return self.cell.kind == "code" and not self.cell.is_demo and not is_check


@dataclass
class Rebuilt:
    template: Template
    parts: list[Part] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def attempts(self) -> list[str]:
        return [part.cell.source for part in self.parts if part.attempted]

    @property
    def likeness(self) -> float:
        """The share of the instructor's cells that the submission holds."""
        found = sum(part.found for part in self.parts if part.slot)
        return found / max(len(self.template.slots), 1)

    @property
    def code(self) -> list[str]:
        return [part.cell.source for part in self.parts if part.runs]


def rebuild(template: Template, cells: list[Cell]) -> Rebuilt:
    places = match_cells(template, cells)
    versions: dict[int, list[Cell]] = defaultdict(list)
    before: dict[int, list[Part]] = defaultdict(list)
    after: dict[int, list[Part]] = defaultdict(list)
    added: list[Part] = []
    previous = -1
    for number, (cell, place) in enumerate(zip(cells, places, strict=True), start=1):
        if place is None:
            added.append(_own(cell, f"cell {number}"))
            continue
        # Cells just above an answer are its helpers, and move with it.
        leads_in = template.slots[place].cell.is_answer and not versions[place]
        (before[place] if leads_in else after[previous]).extend(added)
        versions[place].append(cell)
        added, previous = [], place
    after[previous].extend(added)

    rebuilt = Rebuilt(template, parts=after[-1])
    repairs: dict[str, list[str]] = defaultdict(list)
    for index, slot in enumerate(template.slots):
        label = f"the {slot.cell.grade_id} cell" if slot.cell.grade_id else f"cell {index + 1}"
        fill = _restore if slot.cell.is_locked else _last_attempt
        rebuilt.parts += [*before[index], *fill(slot, versions[index], label), *after[index]]
        if slot.cell.is_answer or slot.cell.is_graded or slot.cell.kind == "code":
            for repair in _repairs(slot, versions[index]):
                repairs[repair].append(slot.cell.grade_id or label)
    rebuilt.parts = _without_overriding_stubs(rebuilt.parts)
    rebuilt.notes = [f"{repair}: {', '.join(names)}." for repair, names in repairs.items()]
    order = [p for p in dict.fromkeys(places) if p is not None and template.slots[p].cell.grade_id]
    if order != sorted(order):
        rebuilt.notes.append("Cells were out of order and have been put back.")
    return rebuilt


def _own(cell: Cell, label: str) -> Part:
    """A student's cell, without the tags and marks that only the instructor may set."""
    kind = "code" if cell.kind == "code" else "markdown"
    return Part(Cell(kind, cell.source, attachments=cell.attachments), label)


def _last_attempt(slot: Slot, versions: list[Cell], label: str) -> list[Part]:
    attempts = [cell for cell in versions if is_attempt(cell, slot)]
    if not attempts:
        return [Part(slot.cell, label, slot, found=bool(versions))]
    *earlier, last = attempts
    # Earlier attempts stay above the last, which may need their helpers.
    kept = [_own(replace(cell, kind=slot.cell.kind), f"a copy of {label}") for cell in earlier]
    cell = replace(slot.cell, source=last.source, attachments=last.attachments)
    return [*kept, Part(cell, label, slot, attempted=slot.cell.is_answer)]


def _restore(slot: Slot, versions: list[Cell], label: str) -> list[Part]:
    """The instructor's text, below whatever the student defined in a cell that is not theirs."""
    own = [
        ast.get_source_segment(cell.source, node) or ""
        for cell in versions
        if slot.cell.kind == "code" and not same_text(cell.source, slot.released)
        for node in statements(cell.source)
        if isinstance(node, _DEFINITIONS)
        if not set(bound_names(node)) <= set(defined_names(slot.cell.source))
    ]
    kept = [_own(Cell("code", "\n\n".join(own)), f"the code added to {label}")] if own else []
    return [*kept, Part(slot.cell, label, slot, found=bool(versions))]


def _without_overriding_stubs(parts: list[Part]) -> list[Part]:
    """Empty each stub whose function the student wrote somewhere else."""
    written = {
        name
        for part in parts
        if part.runs and (part.attempted or part.slot is None)
        for name in defined_names(part.cell.source)
    }
    return [
        replace(part, cell=replace(part.cell, source="# Answered in another cell."))
        if part.slot
        and not part.attempted
        and written.intersection(part.slot.defines)
        and set(defined_names(part.cell.source)) <= written
        else part
        for part in parts
    ]


def _repairs(slot: Slot, versions: list[Cell]) -> list[str]:
    if not versions:
        return ["Missing cells were put back"]
    repairs = []
    if len(versions) > 1:
        repairs.append("Found more than once, and the last attempt counts")
    if any(cell.kind != slot.cell.kind for cell in versions):
        repairs.append("Cell types were changed back")
    if all(cell.grade_id != slot.cell.grade_id for cell in versions) and slot.cell.is_answer:
        repairs.append("Answers had lost their marks and were found by name or position")
    if slot.cell.is_locked and not any(same_text(cell.source, slot.released) for cell in versions):
        repairs.append("Read-only cells were set to the instructor's text")
    return repairs
