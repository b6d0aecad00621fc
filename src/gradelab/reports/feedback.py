"""One student's feedback on one notebook.

It shows no cell output: code that has seen hidden inputs could print them.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from gradelab.model.feedback import in_words
from gradelab.model.grades import StudentGrade
from gradelab.model.insight import Insight
from gradelab.model.results import CellScore
from gradelab.model.rubrics import PLACES, Given
from gradelab.notebooks.cells import Cell, Template, TemplateCell
from gradelab.notebooks.typed_text import typed_text
from gradelab.reports.excerpt import Excerpt, excerpt
from gradelab.reports.listings import Listings
from gradelab.reports.markup import Prose, render
from gradelab.reports.numbers import adding_up, number


@dataclass
class Reason:
    text: str
    points: float
    is_extra: bool = False


@dataclass
class Scored:
    cell_score: CellScore
    score: float | None
    test: str
    """An assert cell as students were given it."""
    insight: Insight
    given: Given

    @property
    def without_extra(self) -> float | None:
        extra = self.given.extra_credit or 0
        return None if self.score is None else round(self.score - extra, 6)

    @property
    def reasons(self) -> list[Reason]:
        """How a person came to the mark. Their points add up to it."""
        given, found = self.given, []
        if given.start is not None and given.score is not None:
            if given.start:
                source = "Full marks" if self.cell_score.manual else "The automatic mark"
                found.append(Reason(source, given.start))
            found += [Reason(item.text, item.points) for item in given.ordinary]
            if given.adjustment:
                found.append(Reason("Adjusted by your instructor", given.adjustment))
            if (cut := round(given.score - given.tally, PLACES)) != 0:
                limit = "below 0" if cut > 0 else f"above {number(self.cell_score.max_score)}"
                found.append(Reason(f"A mark does not go {limit}", cut))
        found += [Reason(item.text, item.points, is_extra=True) for item in given.extras]
        if given.extra_credit and not given.extras:
            found.append(Reason("", given.extra_credit, is_extra=True))
        return found

    @property
    def hint(self) -> str:
        return in_words(self.insight.beside(self.cell_score.feedback))


@dataclass
class Section:
    """An answer and the cells that score it."""

    title: str
    question: Excerpt | None
    answer: Cell | None
    comment: str
    cell_scores: list[Scored] = field(default_factory=list)
    score: float = 0
    """What has been awarded so far. This and `points` are rounded for the page."""
    points: float = 0

    @property
    def is_marked(self) -> bool:
        return all(scored.score is not None for scored in self.cell_scores)


def feedback_page(
    template: Template,
    grade: StudentGrade,
    cells: Sequence[Cell],
    insights: Mapping[str, Insight],
    folder: Path | None = None,
) -> bytes:
    """`insights` are by exercise. `folder` holds the pictures that the notebook names by path."""
    listings = Listings(template, cells, grade.result.modules if grade.result else {}, insights)
    sections = _sections(template, grade, cells, listings) if grade.has_scores else []
    _add_up(sections)
    earned = sum(section.score for section in sections)
    penalty = min(grade.penalties.get(template.name, 0), max(earned, 0))
    lesson = [
        template_cell.released
        for template_cell in template.cells
        if template_cell.kind == "markdown"
    ]
    added = [c.source for c in cells if c.is_added and c.kind == "code"]
    return render(
        "feedback.html",
        title=template.name,
        grade=grade,
        notes=list(map(str, grade.result.notes)) if grade.result else [],
        sections=sections,
        penalty=penalty,
        prose=Prose(lesson, folder),
        typed_text=typed_text,
        marks=listings.marks_in,
        score=max(0, earned - round(penalty, 4)),
        has_other_notebooks=any(notebook != template.name for notebook, _ in grade.scores),
        points=sum(section.points for section in sections),
        waiting=sum(
            s.cell_score.max_score for x in sections for s in x.cell_scores if s.score is None
        ),
        added=list(filter(str.strip, added)),
    )


def _add_up(sections: Sequence[Section]) -> None:
    scores = adding_up([sum(s.score or 0 for s in section.cell_scores) for section in sections])
    points = adding_up(
        [sum(s.cell_score.max_score for s in section.cell_scores) for section in sections]
    )
    for section, score, most in zip(sections, scores, points, strict=True):
        section.score, section.points = score, most


def _sections(
    template: Template, grade: StudentGrade, cells: Sequence[Cell], listings: Listings
) -> list[Section]:
    assert grade.result
    answers = {cell.grade_id: cell for cell in cells if cell.is_answer}
    cell_scores = {
        cell_score.cell: cell_score
        for cell_score in grade.result.cell_scores
        if cell_score.notebook == template.name
    }
    sections: dict[str, Section] = {}
    question: int | None = None
    current = None

    def quoted(position: int | None, answer: TemplateCell) -> Excerpt | None:
        return None if position is None else excerpt(template, position, answer)

    for position, template_cell in enumerate(template.cells):
        name, key = template_cell.grade_id, (template.name, template_cell.grade_id)
        if template_cell.module:
            exercise, asked = template_cell.exercise, quoted(question, template_cell)
            text = listings.module_parts.get(exercise)
            code = Cell("code", text) if text else None
            sections[exercise] = Section(exercise, asked, code, grade.comments.get(key, ""))
            current, question = sections[exercise], None
        elif (
            template_cell.is_answer
            or template_cell.is_task
            or (template_cell.is_test and not current)
        ):
            asked = quoted(position if template_cell.is_task else question, template_cell)
            current = Section(name, asked, answers.get(name), grade.comments.get(key, ""))
            sections[name], question = current, None
        elif template_cell.kind == "markdown":
            question = position
        if current and name in cell_scores:
            test = (
                template_cell.released
                if template_cell.is_test and not template_cell.exercise
                else ""
            )
            owner = sections.get(template_cell.exercise, current)
            insight = listings.insights.get(template_cell.exercise, Insight())
            given = grade.given.get(key, Given())
            owner.cell_scores.append(
                Scored(cell_scores[name], grade.scores.get(key), test, insight, given)
            )
    return list(sections.values())
