"""Arrange a submission as stock nbgrader runs it: the student's order, with no repairs."""

from dataclasses import replace

from gradelab.model.feedback import Feedback, Note, Place
from gradelab.notebooks.cells import Cell, TemplateCell
from gradelab.notebooks.match import is_attempt, match_cells
from gradelab.notebooks.one_file import is_left_out
from gradelab.notebooks.rebuilt import RebuiltCell, RebuiltNotebook
from gradelab.notebooks.repair import own_cell, restore, with_needs_from_demos


def as_written(repaired: RebuiltNotebook, cells: list[Cell]) -> RebuiltNotebook:
    """Read-only cells still get the instructor's text, and deleted tests run at the end."""
    template = repaired.template
    places = match_cells(template, cells)
    holders = _holders(template.cells, cells, places)
    known = {id(rebuilt_cell.template_cell): rebuilt_cell for rebuilt_cell in repaired.cells}
    rebuilt_cells: list[RebuiltCell] = []
    for position, (cell, place) in enumerate(zip(cells, places, strict=True)):
        if is_left_out(cell):
            continue
        label = Place.NUMBERED_CELL.filled(number=position + 1)
        template_cell = None if place is None else template.cells[place]
        if template_cell and template_cell.is_demo:
            [demo] = restore(template_cell, [cell], label)
            # A copy must not repeat the marks and the id of its original.
            copy = replace(
                demo,
                source=cell.source,
                id="",
                metadata={"tags": template_cell.tags},
                attachments={},
            )
            rebuilt_cells.append(demo if position in holders else copy)
        elif template_cell is None or position not in holders:
            rebuilt_cells.append(replace(own_cell(cell, label), skipped=cell.asks_to_be_skipped))
        else:
            rebuilt_cells.append(_in_place(known[id(template_cell)], template_cell, cell, label))
    rebuilt_cells += [
        replace(known[id(template_cell)], skipped=not template_cell.is_test)
        for place, template_cell in enumerate(template.cells)
        if place not in places and (template_cell.is_answer or template_cell.is_graded)
    ]
    return RebuiltNotebook(
        template,
        with_needs_from_demos(rebuilt_cells),
        [Note.AS_WRITTEN.filled()],
        stops_at_failures=True,
        modules=repaired.modules,
    )


def _holders(
    template_cells: tuple[TemplateCell, ...], cells: list[Cell], places: list[int | None]
) -> set[int]:
    """The position of the one cell that stands for each of the template's: the last copy."""
    best: dict[int, tuple[bool, int]] = {}
    for position, (cell, place) in enumerate(zip(cells, places, strict=True)):
        if place is not None:
            template_cell = template_cells[place]
            # A person marks that one cell, so it must not be a blank copy.
            marked_by_hand = template_cell.is_answer and template_cell.is_graded
            fits = (
                is_attempt(cell, template_cell)
                if marked_by_hand
                else cell.grade_id == template_cell.grade_id
            )
            best[place] = max(best.get(place, (False, 0)), (fits, position))
    return {position for _, position in best.values()}


def _in_place(
    rebuilt_cell: RebuiltCell, template_cell: TemplateCell, cell: Cell, label: Feedback
) -> RebuiltCell:
    if template_cell.is_locked:
        return rebuilt_cell
    written = replace(
        rebuilt_cell, source=cell.source, attachments=cell.attachments, id=template_cell.id
    )
    is_marked = bool(cell.grade_id) and cell.grade_id == template_cell.grade_id
    if not template_cell.grade_id and cell.kind != template_cell.kind:
        return own_cell(cell, label)
    skipped = cell.asks_to_be_skipped or not (is_marked or cell.kind == "code")
    label = rebuilt_cell.label if template_cell.grade_id else label
    return replace(written, label=label, skipped=skipped)
