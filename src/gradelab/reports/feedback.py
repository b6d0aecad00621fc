"""One student's feedback on one notebook.

It shows no cell output: code that has seen hidden inputs could print them.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from gradelab.model.grades import StudentGrade
from gradelab.model.results import CellScore
from gradelab.notebooks.cells import Cell, Template
from gradelab.reports.markup import render


@dataclass
class Scored:
    mark: CellScore
    score: float | None
    test: str
    """An assert cell as students were given it."""


@dataclass
class Section:
    """An answer and the cells that score it."""

    title: str
    question: str
    answer: Cell | None
    comment: str
    marks: list[Scored] = field(default_factory=list)

    @property
    def points(self) -> float:
        return sum(scored.mark.max_score for scored in self.marks)

    @property
    def score(self) -> float | None:
        scores = [scored.score for scored in self.marks]
        return None if None in scores else sum(filter(None, scores))


def feedback_page(template: Template, record: StudentGrade, cells: Sequence[Cell]) -> bytes:
    sections = _sections(template, record, cells) if record.has_marks else []
    penalty = record.penalties.get(template.name, 0)
    added = [c.source for c in cells if c.id.startswith("added-") and c.kind == "code"]
    return render(
        "feedback.html",
        title=template.name,
        record=record,
        notes=record.result.notes if record.result else [],
        sections=sections,
        penalty=penalty,
        score=max(0, sum(s.score or 0 for section in sections for s in section.marks) - penalty),
        points=sum(section.points for section in sections),
        waiting=sum(s.mark.max_score for x in sections for s in x.marks if s.score is None),
        added=list(filter(str.strip, added)),
    )


def _sections(template: Template, record: StudentGrade, cells: Sequence[Cell]) -> list[Section]:
    assert record.result
    answers = {cell.grade_id: cell for cell in cells if cell.is_answer}
    marks = {mark.cell: mark for mark in record.result.marks if mark.notebook == template.name}
    sections: dict[str, Section] = {}
    question, current = "", None
    for slot in template.slots:
        name, key = slot.cell.grade_id, (template.name, slot.cell.grade_id)
        if slot.cell.is_answer or slot.cell.is_task or (slot.cell.is_test and not current):
            asked = slot.released if slot.cell.is_task else question
            current = Section(name, asked, answers.get(name), record.comments.get(key, ""))
            sections[name], question = current, ""
        elif slot.cell.kind == "markdown":
            question = slot.released
        if current and name in marks:
            test = slot.released if slot.cell.is_test and not slot.exercise else ""
            owner = sections.get(slot.exercise, current)
            owner.marks.append(Scored(marks[name], record.scores.get(key), test))
    return list(sections.values())
