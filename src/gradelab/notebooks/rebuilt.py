"""A submission's notebook as it will be run."""

from dataclasses import dataclass, field
from typing import Self

from gradelab.model.feedback import Feedback
from gradelab.notebooks.cells import Cell, Template, TemplateCell
from gradelab.notebooks.match import same_text
from gradelab.notebooks.modules import NO_MODULES, Modules


@dataclass(frozen=True, kw_only=True)
class RebuiltCell(Cell):
    label: Feedback
    """How feedback names the cell."""
    template_cell: TemplateCell | None = None
    attempted: bool = False
    found: bool = True
    answered_nearby: bool = False
    """The cell is untouched, but the student wrote something next to it."""
    skipped: bool = False
    edits: tuple[str, ...] = ()
    """For a demo cell, the student's versions of it."""

    @classmethod
    def standing_for(cls, template_cell: TemplateCell, label: Feedback, found: bool = True) -> Self:
        return cls(**template_cell.content, label=label, template_cell=template_cell, found=found)

    @property
    def is_students(self) -> bool:
        return self.template_cell is None or not self.template_cell.is_locked

    @property
    def is_written_by_student(self) -> bool:
        given = self.template_cell.source if self.template_cell else ""
        return not same_text(self.source, given)

    @property
    def has_hidden_tests(self) -> bool:
        given = self.template_cell
        return self.is_test and given is not None and given.released != self.source

    @property
    def runs(self) -> bool:
        """Whether the cell is run for a score. Pytest checks run outside the notebook."""
        is_check = self.template_cell is not None and bool(self.template_cell.exercise)
        return self.kind == "code" and not (self.is_demo or is_check or self.skipped)


@dataclass
class RebuiltNotebook:
    template: Template
    cells: list[RebuiltCell] = field(default_factory=list)
    notes: list[Feedback] = field(default_factory=list)
    stops_at_failures: bool = False
    """Whether the student's cells too end at a failing statement, as the instructor's do."""
    modules: Modules = NO_MODULES
    """The student's own, which lie beside it."""
    is_handed_in: bool = True

    @property
    def attempts(self) -> list[str]:
        return [cell.source for cell in self.cells if cell.attempted]

    @property
    def likeness(self) -> float:
        """The share of the instructor's cells that the submission holds."""
        found = len(
            {id(cell.template_cell) for cell in self.cells if cell.template_cell and cell.found}
        )
        return found / max(len(self.template.cells), 1)

    @property
    def code(self) -> list[str]:
        return [cell.source for cell in self.cells if cell.runs]

    @property
    def steps(self) -> list[tuple[str, str]]:
        """All that a score depends on: the code that runs, and where each test stands in it."""
        return [
            (cell.grade_id if cell.is_test else "", cell.source)
            for cell in self.cells
            if cell.is_test or (cell.runs and cell.source.strip())
        ]
