"""An assignment's graded cells, with what the source says about each."""

from dataclasses import dataclass, replace
from typing import Any

from gradelab.course.layout import Course
from gradelab.course.schemes import parse_scheme, split_scheme
from gradelab.course.sources import generation_files
from gradelab.errors import GradelabError
from gradelab.grading.spec import GradingSpec
from gradelab.model.grades import CellKey
from gradelab.model.rubrics import Rubric
from gradelab.notebooks.cells import Cell, Template
from gradelab.notebooks.expand import expand
from gradelab.notebooks.read import read_notebook
from gradelab.reports.excerpt import excerpt


@dataclass(frozen=True)
class Question:
    key: CellKey
    title: str
    points: float
    manual: bool
    """Whether a person marks it, and no test."""
    kind: str
    is_task: bool
    prompt: str
    prompt_attachments: dict[str, Any]
    model_answer: Cell | None
    scheme: Rubric
    """As the source has it. Markers work with a copy in the gradebook."""


def read_questions(course: Course, spec: GradingSpec) -> dict[CellKey, Question]:
    written = _source_cells(course, spec)
    return {
        (template.name, cell.grade_id): _question(course, spec, template, position, written)
        for template in spec.templates
        for position, cell in enumerate(template.cells)
        if cell.is_graded
    }


def _source_cells(course: Course, spec: GradingSpec) -> dict[CellKey, Cell]:
    """Those of a header or a footer are under no notebook's name."""
    own = {f"{template.name}.ipynb" for template in spec.templates}
    found: dict[CellKey, Cell] = {}
    for place, content in generation_files(course, spec.assignment).items():
        if (name := place.partition(" ")[2]).endswith(".ipynb"):
            notebook = name.removesuffix(".ipynb") if name in own else ""
            found |= {(notebook, cell.grade_id): cell for cell in read_notebook(name, content)}
    return found


def _question(
    course: Course,
    spec: GradingSpec,
    template: Template,
    position: int,
    written: dict[CellKey, Cell],
) -> Question:
    cell = template.cells[position]
    key = template.name, cell.grade_id
    source = written.get(key) or written.get(("", cell.grade_id)) or cell
    split = split_scheme(course, source.source)
    asking = position if cell.is_task else _asking(template, position)
    prompt = None if asking is None else excerpt(template, asking, cell)
    return Question(
        key=key,
        title=spec.titles[key],
        points=cell.points,
        manual=not cell.is_test,
        kind=cell.kind,
        is_task=cell.is_task,
        prompt=prompt.text if prompt else "",
        prompt_attachments=prompt.attachments if prompt else {},
        model_answer=_model_answer(course, spec, replace(source, source=split.rest)),
        scheme=parse_scheme(split.scheme, is_code=cell.kind == "code"),
    )


def _asking(template: Template, position: int) -> int | None:
    """The instructor's last words above the cell."""
    above = reversed(list(enumerate(template.cells[:position])))
    return next((n for n, cell in above if cell.kind == "markdown" and not cell.is_answer), None)


def _model_answer(course: Course, spec: GradingSpec, cell: Cell) -> Cell | None:
    if not cell.is_answer:
        return None
    try:
        text = expand(cell, spec.assignment, course.root / "solutions")
    except GradelabError:
        text = cell.source
    regions = [region for region in course.settings.regions if region.is_solution]
    markers = [marker.decode() for region in regions for marker in (region.begin, region.end)]
    lines = (line for line in text.split("\n") if not any(marker in line for marker in markers))
    return replace(cell, source="\n".join(lines).strip("\n"))
