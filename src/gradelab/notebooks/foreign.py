"""Tell another assignment's notebook, which may share ids and names, from a damaged one."""

from gradelab.notebooks.cells import Cell, Template
from gradelab.notebooks.code import defined_names


def is_foreign(template: Template, name: str, cells: list[Cell]) -> bool:
    """Whether the file holds some other instructor's text, and too little of this notebook."""
    answers, ids = _answers_found(template, cells), {cell.grade_id for cell in cells} - {""}
    has_other_ids = len(ids - {each.grade_id for each in template.cells}) > len(ids) / 4
    if _most(answers) and not has_other_ids:
        return False
    ours = {
        _squeezed(template_cell.released)
        for template_cell in template.cells
        if not template_cell.is_answer
    }
    texts = {_squeezed(cell.source): cell for cell in cells if not cell.is_answer}
    whole, shared = sum(map(len, ours)), sum(map(len, ours & texts.keys()))
    strange = sum(
        len(text)
        for text, cell in texts.items()
        if text not in ours and (cell.grade_id or cell.kind == "markdown")
    )
    if not ids:
        # It lost its marks, or the student started a fresh notebook and wrote some prose.
        return shared <= whole / 2 and strange > max(shared, whole / 4)
    tests, has_our_text = _tests_found(template, cells), shared > whole / 2
    if has_other_ids:
        return not (shared >= strange and (_most(answers) or _most(tests)))
    # Ids such as q1, and a long header, recur in a course; and an instructor may reword anything.
    if not answers + tests:
        return strange > shared and name != f"{template.name}.ipynb"
    is_ours = _most(tests) or (has_our_text and any(answers + tests))
    return strange > 0 and not is_ours


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _most(found: list[bool]) -> bool:
    return sum(found) > len(found) / 2


def _answers_found(template: Template, cells: list[Cell]) -> list[bool]:
    code = (cell for cell in cells if cell.kind == "code" or cell.is_answer)
    defined = {name for cell in code for name in defined_names(cell.source)}
    return [
        not defined.isdisjoint(template_cell.defines)
        for template_cell in template.cells
        if template_cell.defines
    ]


def _tests_found(template: Template, cells: list[Cell]) -> list[bool]:
    """A test that is all hidden says nothing."""
    text = _squeezed("".join(cell.source for cell in cells))
    tests = (
        _squeezed(template_cell.released)
        for template_cell in template.cells
        if template_cell.is_test
    )
    return [test in text for test in tests if test]
