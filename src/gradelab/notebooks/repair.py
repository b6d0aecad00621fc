"""Rebuild a submission: the instructor's cells in the instructor's order, the student's work."""

from collections import defaultdict
from dataclasses import dataclass, field, replace

from gradelab.notebooks.additions import additions, definitions
from gradelab.notebooks.cells import Cell, Template, TemplateCell
from gradelab.notebooks.code import defined_names
from gradelab.notebooks.demos import CodeCell, needed_from_demos
from gradelab.notebooks.match import is_attempt, match_cells, same_text

_RETYPED = "Cell types were changed back"


@dataclass(frozen=True)
class RebuiltCell:
    """A cell of the rebuilt notebook."""

    cell: Cell
    label: str
    """How a message names the cell."""
    slot: TemplateCell | None = None
    attempted: bool = False
    found: bool = True
    answered_nearby: bool = False
    """The cell is untouched, but the student wrote something next to it."""
    skipped: bool = False
    edits: tuple[str, ...] = ()
    """For a demo cell, the student's versions of it."""

    @property
    def is_students(self) -> bool:
        return self.slot is None or not self.slot.cell.is_locked

    @property
    def is_written_by_student(self) -> bool:
        given = self.slot.cell.source if self.slot else ""
        return not same_text(self.cell.source, given)

    @property
    def runs(self) -> bool:
        """Whether the cell is run for a score. Pytest checks run outside the notebook."""
        is_check = self.slot is not None and bool(self.slot.exercise)
        return self.cell.kind == "code" and not (self.cell.is_demo or is_check or self.skipped)


@dataclass
class RebuiltNotebook:
    template: Template
    parts: list[RebuiltCell] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    stops_at_failures: bool = False
    """Whether the student's cells too end at a failing statement, as the instructor's do."""

    @property
    def attempts(self) -> list[str]:
        return [part.cell.source for part in self.parts if part.attempted]

    @property
    def likeness(self) -> float:
        """The share of the instructor's cells that the submission holds."""
        found = len({id(part.slot) for part in self.parts if part.slot and part.found})
        return found / max(len(self.template.slots), 1)

    @property
    def code(self) -> list[str]:
        return [part.cell.source for part in self.parts if part.runs]

    @property
    def steps(self) -> list[tuple[str, str]]:
        """All that a score depends on: the code that runs, and where each test stands in it."""
        return [
            (part.cell.grade_id if part.cell.is_test else "", part.cell.source)
            for part in self.parts
            if part.cell.is_test or (part.runs and part.cell.source.strip())
        ]


@dataclass
class _Layout:
    """The submitted cells, sorted around the template's slots."""

    versions: dict[int, list[Cell]] = field(default_factory=lambda: defaultdict(list))
    before: dict[int, list[RebuiltCell]] = field(default_factory=lambda: defaultdict(list))
    after: dict[int, list[RebuiltCell]] = field(default_factory=lambda: defaultdict(list))
    left_in_place: set[int] = field(default_factory=set)


def _lay_out(template: Template, cells: list[Cell], places: list[int | None]) -> _Layout:
    layout, previous = _Layout(), -1
    added: list[RebuiltCell] = []
    for number, (cell, place) in enumerate(zip(cells, places, strict=True), start=1):
        label = f"cell {number}"
        if place is None:
            added.append(own_cell(cell, label))
            continue
        slot = template.slots[place]
        if slot.cell.kind == "code" and not slot.cell.is_answer and not slot.cell.is_locked:
            # An ordinary code cell is the student's to edit and to move.
            own = replace(slot.cell, source=cell.source, id=f"cell-{number}")
            layout.after[previous] += [*added, RebuiltCell(own, label, slot)]
            layout.left_in_place.add(place)
        elif slot.cell.is_answer and _is_above_an_earlier_test(template, place, places[number:]):
            layout.after[previous] += [*added, *_code(definitions(cell.source), label)]
        else:
            # Cells just above an answer are its helpers, and move with it.
            leads_in = slot.cell.is_answer and not layout.versions[place]
            (layout.before[place] if leads_in else layout.after[previous]).extend(added)
            previous = place
        layout.versions[place].append(cell)
        added = []
    layout.after[previous] += added
    return layout


def rebuild(template: Template, cells: list[Cell]) -> RebuiltNotebook:
    places = match_cells(template, cells)
    layout = _lay_out(template, cells, places)
    rebuilt = RebuiltNotebook(template, parts=layout.after[-1])
    repairs: dict[str, list[str]] = defaultdict(list)
    for index, slot in enumerate(template.slots):
        label = f"the {slot.cell.grade_id} cell" if slot.cell.grade_id else f"cell {index + 1}"
        versions = layout.versions[index]
        if index in layout.left_in_place:
            if any(cell.kind != "code" for cell in versions):
                repairs[_RETYPED].append(label)
            continue
        fill = restore if slot.cell.is_locked else _last_attempt
        rebuilt.parts += [*layout.before[index], *fill(slot, versions, label), *layout.after[index]]
        if slot.cell.is_answer or slot.cell.is_graded or slot.cell.kind == "code":
            for repair in _repairs(slot, versions):
                repairs[repair].append(slot.cell.grade_id or label)
    rebuilt.parts = _without_overriding_stubs(with_needs_from_demos(rebuilt.parts))
    for position, part in enumerate(rebuilt.parts):
        neighbours = rebuilt.parts[max(position - 1, 0) : position + 2]
        if (
            part.cell.is_answer
            and part.cell.is_graded
            and not part.attempted
            and any(
                other.is_written_by_student and not other.cell.is_answer for other in neighbours
            )
        ):
            rebuilt.parts[position] = replace(part, answered_nearby=True)
            repairs["The answer may be in the cell beside its own"].append(part.cell.grade_id)
    rebuilt.notes = [f"{repair}: {', '.join(names)}." for repair, names in repairs.items()]
    order = [p for p in dict.fromkeys(places) if p is not None and template.slots[p].cell.grade_id]
    if order != sorted(order):
        rebuilt.notes.append("Cells were out of order and have been put back.")
    return rebuilt


def own_cell(cell: Cell, label: str) -> RebuiltCell:
    """A student's cell, without the tags and marks that only the instructor may set."""
    kind = "code" if cell.kind == "code" else "markdown"
    return RebuiltCell(Cell(kind, cell.source, attachments=cell.attachments), label)


def _last_attempt(slot: TemplateCell, versions: list[Cell], label: str) -> list[RebuiltCell]:
    attempts = [cell for cell in versions if is_attempt(cell, slot)]
    if not attempts:
        return [RebuiltCell(slot.cell, label, slot, found=bool(versions))]
    *earlier, last = attempts
    # Earlier attempts stay above the last, which may need their helpers.
    kept = [own_cell(replace(cell, kind=slot.cell.kind), f"a copy of {label}") for cell in earlier]
    cell = replace(slot.cell, source=last.source, attachments=last.attachments)
    return [*kept, RebuiltCell(cell, label, slot, attempted=slot.cell.is_answer)]


def restore(slot: TemplateCell, versions: list[Cell], label: str) -> list[RebuiltCell]:
    """The instructor's text, amid whatever the student defined in a cell that is not theirs."""
    restored = RebuiltCell(slot.cell, label, slot, found=bool(versions))
    edited = [c.source for c in versions if not same_text(c.source, slot.released)]
    if slot.cell.kind != "code":
        return [restored]
    if slot.cell.is_demo:
        return [replace(restored, edits=tuple(edited))]
    where = f"the code added to {label}"
    added = [additions(source, slot) for source in edited]
    above = [part for each in added for part in _code(each.above, where)]
    return [*above, restored, *(part for each in added for part in _code(each.below, where))]


def with_needs_from_demos(parts: list[RebuiltCell]) -> list[RebuiltCell]:
    """Above each demo cell, whatever of it must run all the same."""
    if not any(part.cell.is_demo for part in parts):
        return parts
    cells = [(index, cell) for index, part in enumerate(parts) for cell in _code_cells(part)]
    kept: dict[int, list[RebuiltCell]] = defaultdict(list)
    for (index, _), code in zip(cells, needed_from_demos([c for _, c in cells]), strict=True):
        kept[index] += _code(code, f"the code kept from {parts[index].label}")
    return [each for index, part in enumerate(parts) for each in (*kept[index], part)]


def _code_cells(part: RebuiltCell) -> list[CodeCell]:
    if part.slot and part.cell.is_test:
        return [CodeCell(part.cell.source, tested=(part.slot.exercise,))]
    if part.slot and part.cell.is_demo and part.cell.kind == "code":
        given = part.slot.released
        unedited = () if part.cell.asks_to_be_skipped else (given,)
        return [CodeCell(source, given, is_demo=True) for source in part.edits or unedited]
    return [CodeCell(part.cell.source)] if part.runs else []


def _is_above_an_earlier_test(template: Template, place: int, below: list[int | None]) -> bool:
    """Then the student may have moved the answer up because that test needs its functions."""
    tests = (template.slots[other] for other in below if other is not None and other < place)
    return any(slot.cell.is_test and not slot.exercise for slot in tests)


def _code(texts: list[str], label: str) -> list[RebuiltCell]:
    """These statements, if there are any, as a cell of the student's own."""
    return [own_cell(Cell("code", "\n\n".join(texts)), label)] if texts else []


def _without_overriding_stubs(parts: list[RebuiltCell]) -> list[RebuiltCell]:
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


def _repairs(slot: TemplateCell, versions: list[Cell]) -> list[str]:
    if not versions:
        return ["Missing cells were put back"]
    repairs = []
    if len(versions) > 1:
        repairs.append("Found more than once, and the last attempt counts")
    if any(cell.kind != slot.cell.kind for cell in versions):
        repairs.append(_RETYPED)
    if all(cell.grade_id != slot.cell.grade_id for cell in versions) and slot.cell.is_answer:
        repairs.append("Answers had lost their marks and were found by name or position")
    if slot.cell.is_locked and not any(same_text(cell.source, slot.released) for cell in versions):
        repairs.append("Read-only cells were set to the instructor's text")
    return repairs
