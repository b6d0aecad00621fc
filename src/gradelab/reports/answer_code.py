"""The code behind a wrong answer, as the class report and the marking pages show it."""

import ast
import re
from collections.abc import Callable, Mapping, Sequence

from gradelab.model.results import Result
from gradelab.notebooks.cells import Cell, Template
from gradelab.notebooks.code import statements
from gradelab.notebooks.modules import part_of
from gradelab.reports.topics import WrongAnswer

ReadAnswers = Callable[[Result], Mapping[str, list[Cell]] | None]


def code_of(wrong: WrongAnswer, templates: Sequence[Template], read_answers: ReadAnswers) -> str:
    """The student's code that the test cell is about. Empty if it is lost."""
    cell_score, answer_id = wrong.cell_score, ""
    template = next(each for each in templates if each.name == cell_score.notebook)
    for cell in template.cells:
        if cell.is_answer and cell.kind == "code":
            answer_id = cell.grade_id
        if cell.grade_id == cell_score.cell:
            if text := wrong.result.modules.get(cell.module):
                return _without_docstring(part_of(text, cell.exercise, template.exercises))
            break
    cells = (read_answers(wrong.result) or {}).get(template.name, [])
    sources = {cell.grade_id: cell.source for cell in cells if cell.is_answer}
    return _without_docstring(sources.get(cell_score.name) or sources.get(answer_id, ""))


def _without_docstring(source: str) -> str:
    """The stub's docstring is longer than most answers, and the instructor wrote it."""
    lines = re.split(r"\r\n|\r|\n", source)
    for node in reversed(statements(source)):
        if isinstance(node, ast.FunctionDef) and ast.get_docstring(node) and node.body[1:]:
            first, last = node.body[0].lineno, node.body[0].end_lineno or 0
            if node.lineno < first and last < node.body[1].lineno:
                del lines[first - 1 : last]
    return "\n".join(lines).strip()
