"""Rebuild a submission: the instructor's cells in the instructor's order, the student's work."""

from collections import defaultdict
from dataclasses import dataclass, field, replace

from gradelab.model.feedback import Feedback, Note, Place
from gradelab.notebooks.additions import additions, definitions
from gradelab.notebooks.cells import Cell, Template, TemplateCell
from gradelab.notebooks.code import defined_names
from gradelab.notebooks.demos import CodeCell, needed_from_demos
from gradelab.notebooks.match import is_attempt, match_cells, same_text
from gradelab.notebooks.one_file import AddedCell, is_left_out
from gradelab.notebooks.rebuilt import RebuiltCell, RebuiltNotebook


@dataclass
class _Layout:
    """The submitted cells, sorted around the template's cells."""

    versions: dict[int, list[Cell]] = field(default_factory=lambda: defaultdict(list))
    before: dict[int, list[RebuiltCell]] = field(default_factory=lambda: defaultdict(list))
    after: dict[int, list[RebuiltCell]] = field(default_factory=lambda: defaultdict(list))
    left_in_place: set[int] = field(default_factory=set)


def _lay_out(template: Template, cells: list[Cell], places: list[int | None]) -> _Layout:
    layout, previous = _Layout(), -1
    added: list[RebuiltCell] = []
    for number, (cell, place) in enumerate(zip(cells, places, strict=True), start=1):
        if is_left_out(cell):
            continue
        label = Place.NUMBERED_CELL.filled(number=number)
        if place is None:
            added.append(own_cell(cell, label))
            continue
        template_cell = template.cells[place]
        if (
            template_cell.kind == "code"
            and not template_cell.is_answer
            and not template_cell.is_locked
        ):
            # An ordinary code cell is the student's to edit and to move.
            own = RebuiltCell.standing_for(template_cell, label)
            own = replace(own, source=cell.source, id=f"cell-{number}")
            layout.after[previous] += [*added, own]
            layout.left_in_place.add(place)
        elif template_cell.is_answer and _is_above_an_earlier_test(
            template, place, places[number:]
        ):
            layout.after[previous] += [*added, *_code(definitions(cell.source), label)]
        else:
            # Cells just above an answer are its helpers, and move with it.
            leads_in = template_cell.is_answer and not layout.versions[place]
            (layout.before[place] if leads_in else layout.after[previous]).extend(added)
            previous = place
        layout.versions[place].append(cell)
        added = []
    layout.after[previous] += added
    return layout


def rebuild(template: Template, cells: list[Cell]) -> RebuiltNotebook:
    places = match_cells(template, cells)
    layout = _lay_out(template, cells, places)
    rebuilt = RebuiltNotebook(template, cells=layout.after[-1])
    repairs: dict[Note, list[str | Feedback]] = defaultdict(list)
    # Bundles are made for editors that drop marks.
    may_lack_marks = any(isinstance(cell, AddedCell) for cell in cells)
    for index, template_cell in enumerate(template.cells):
        label = Place.NUMBERED_CELL.filled(number=index + 1)
        if template_cell.grade_id:
            label = Place.NAMED_CELL.filled(grade_id=template_cell.grade_id)
        versions = layout.versions[index]
        if index in layout.left_in_place:
            if any(cell.kind != "code" for cell in versions):
                repairs[Note.RETYPED].append(label)
            continue
        fill = restore if template_cell.is_locked else _last_attempt
        rebuilt.cells += [
            *layout.before[index],
            *fill(template_cell, versions, label),
            *layout.after[index],
        ]
        if template_cell.is_answer or template_cell.is_graded or template_cell.kind == "code":
            added = (*layout.before[index], *layout.after[index])
            is_guess = not template_cell.defines and any(
                cell.template_cell is None and cell.source.strip() for cell in added
            )
            for repair in _repairs(template_cell, versions):
                if repair is not Note.FOUND_WITHOUT_MARKS or is_guess or not may_lack_marks:
                    repairs[repair].append(template_cell.grade_id or label)
    rebuilt.cells = _without_overriding_stubs(with_needs_from_demos(rebuilt.cells))
    for position in _answered_nearby(rebuilt.cells):
        rebuilt.cells[position] = replace(rebuilt.cells[position], answered_nearby=True)
        repairs[Note.ANSWERED_NEARBY].append(rebuilt.cells[position].grade_id)
    rebuilt.notes = [repair.filled(cells=names) for repair, names in repairs.items()]
    order = [p for p in dict.fromkeys(places) if p is not None and template.cells[p].grade_id]
    if order != sorted(order):
        rebuilt.notes.append(Note.REORDERED.filled())
    return rebuilt


def _answered_nearby(cells: list[RebuiltCell]) -> list[int]:
    """The positions of untouched written answers beside which the student wrote something."""
    positions = []
    for position, cell in enumerate(cells):
        is_blank = cell.is_answer and cell.is_graded and not cell.attempted
        neighbours = cells[max(position - 1, 0) : position + 2]
        if is_blank and any(c.is_written_by_student and not c.is_answer for c in neighbours):
            positions.append(position)
    return positions


def own_cell(cell: Cell, label: Feedback) -> RebuiltCell:
    """A student's cell, without the tags and marks that only the instructor may set."""
    kind = "code" if cell.kind == "code" else "markdown"
    return RebuiltCell(kind, cell.source, attachments=cell.attachments, label=label)


def _last_attempt(
    template_cell: TemplateCell, versions: list[Cell], label: Feedback
) -> list[RebuiltCell]:
    attempts = [cell for cell in versions if is_attempt(cell, template_cell)]
    given = RebuiltCell.standing_for(template_cell, label, found=bool(versions))
    if not attempts:
        return [given]
    *earlier, last = attempts
    # Earlier attempts stay above the last, which may need their helpers.
    kept = [
        own_cell(replace(cell, kind=template_cell.kind), Place.COPY_OF_CELL.filled(cell=label))
        for cell in earlier
    ]
    cell = replace(given, source=last.source, attachments=last.attachments)
    return [*kept, replace(cell, attempted=template_cell.is_answer)]


def restore(
    template_cell: TemplateCell, versions: list[Cell], label: Feedback
) -> list[RebuiltCell]:
    """The instructor's text, amid whatever the student defined in a cell that is not theirs."""
    restored = RebuiltCell.standing_for(template_cell, label, found=bool(versions))
    edited = [c.source for c in versions if not same_text(c.source, template_cell.released)]
    if template_cell.kind != "code":
        return [restored]
    if template_cell.is_demo:
        return [replace(restored, edits=tuple(edited))]
    where = Place.ADDED_TO_CELL.filled(cell=label)
    added = [additions(source, template_cell) for source in edited]
    above = [cell for each in added for cell in _code(each.above, where)]
    return [*above, restored, *(cell for each in added for cell in _code(each.below, where))]


def with_needs_from_demos(rebuilt_cells: list[RebuiltCell]) -> list[RebuiltCell]:
    """Above each demo cell, whatever of it must run all the same."""
    if not any(rebuilt_cell.is_demo for rebuilt_cell in rebuilt_cells):
        return rebuilt_cells
    cells = [
        (index, cell)
        for index, rebuilt_cell in enumerate(rebuilt_cells)
        for cell in _code_cells(rebuilt_cell)
    ]
    kept: dict[int, list[RebuiltCell]] = defaultdict(list)
    needed = needed_from_demos(tuple(cell for _, cell in cells))
    for (index, _), code in zip(cells, needed, strict=True):
        kept[index] += _code(code, Place.KEPT_FROM_CELL.filled(cell=rebuilt_cells[index].label))
    return [
        each
        for index, rebuilt_cell in enumerate(rebuilt_cells)
        for each in (*kept[index], rebuilt_cell)
    ]


def _code_cells(cell: RebuiltCell) -> list[CodeCell]:
    if cell.template_cell and cell.is_test:
        return [CodeCell(cell.source, tested=(cell.template_cell.exercise,))]
    if cell.template_cell and cell.is_demo and cell.kind == "code":
        given = cell.template_cell.released
        unedited = () if cell.asks_to_be_skipped else (given,)
        return [CodeCell(source, given, is_demo=True) for source in cell.edits or unedited]
    return [CodeCell(cell.source)] if cell.runs else []


def _is_above_an_earlier_test(template: Template, place: int, below: list[int | None]) -> bool:
    """Then the student may have moved the answer up because that test needs its functions."""
    tests = (template.cells[other] for other in below if other is not None and other < place)
    return any(template_cell.is_test and not template_cell.exercise for template_cell in tests)


def _code(texts: list[str], label: Feedback) -> list[RebuiltCell]:
    """These statements, if there are any, as a cell of the student's own."""
    return [own_cell(Cell("code", "\n\n".join(texts)), label)] if texts else []


def _without_overriding_stubs(cells: list[RebuiltCell]) -> list[RebuiltCell]:
    """Empty each stub whose function the student wrote somewhere else."""
    written = {
        name
        for cell in cells
        if cell.runs and (cell.attempted or cell.template_cell is None)
        for name in defined_names(cell.source)
    }
    return [
        replace(cell, source="# Answered in another cell.")
        if cell.template_cell
        and not cell.attempted
        and written.intersection(cell.template_cell.defines)
        and set(defined_names(cell.source)) <= written
        else cell
        for cell in cells
    ]


def _repairs(template_cell: TemplateCell, versions: list[Cell]) -> list[Note]:
    if not versions:
        return [Note.PUT_BACK]
    repairs = []
    if len(versions) > 1:
        repairs.append(Note.REPEATED)
    if any(cell.kind != template_cell.kind for cell in versions):
        repairs.append(Note.RETYPED)
    if (
        all(cell.grade_id != template_cell.grade_id for cell in versions)
        and template_cell.is_answer
    ):
        repairs.append(Note.FOUND_WITHOUT_MARKS)
    if template_cell.is_locked and not any(
        same_text(cell.source, template_cell.released) for cell in versions
    ):
        repairs.append(Note.TEXT_RESTORED)
    return repairs
