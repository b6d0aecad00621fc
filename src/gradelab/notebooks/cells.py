"""Cells as nbgrader marks them, and the template that submissions are rebuilt against."""

from dataclasses import dataclass, field, fields
from typing import Any, Self

_ADDED = "added-"


def id_of_added_cell(position: int) -> str:
    return f"{_ADDED}{position}"


@dataclass(frozen=True)
class Cell:
    kind: str
    source: str
    id: str = ""
    metadata: dict[str, Any] = field(default_factory=dict)
    attachments: dict[str, Any] = field(default_factory=dict)

    @property
    def content(self) -> dict[str, Any]:
        """The fields of a plain cell, from which to make a cell of another class."""
        return {each.name: getattr(self, each.name) for each in fields(Cell)}

    def _mark(self, name: str) -> Any:
        marks = self.metadata.get("nbgrader")
        return marks.get(name) if isinstance(marks, dict) else None

    @property
    def grade_id(self) -> str:
        return str(self._mark("grade_id") or "")

    @property
    def points(self) -> float:
        return float(self._mark("points") or 0)

    @property
    def is_answer(self) -> bool:
        return bool(self._mark("solution"))

    @property
    def is_task(self) -> bool:
        return bool(self._mark("task"))

    @property
    def is_graded(self) -> bool:
        return bool(self._mark("grade")) or self.is_task

    @property
    def is_test(self) -> bool:
        return bool(self._mark("grade")) and self.kind == "code" and not self.is_answer

    @property
    def is_added(self) -> bool:
        """In a graded copy, whether the student put the cell there."""
        return self.id.startswith(_ADDED)

    @property
    def tags(self) -> list[Any]:
        tags = self.metadata.get("tags")
        return tags if isinstance(tags, list) else []

    @property
    def asks_to_be_skipped(self) -> bool:
        return "skip-execution" in self.tags

    @property
    def is_demo(self) -> bool:
        """Whether the cell is left out when running for a score, as nbclient's own tag asks too."""
        return "demo" in self.tags or self.asks_to_be_skipped

    @property
    def is_locked(self) -> bool:
        return not self.is_answer and (self.is_graded or self.is_demo or bool(self._mark("locked")))


@dataclass(frozen=True, kw_only=True)
class TemplateCell(Cell):
    """One of the instructor's cells, with stubs for answers and with any hidden tests."""

    released: str
    """The text that students were given."""
    defines: tuple[str, ...] = ()
    """The names that an answer cell must bind."""
    exercise: str = ""
    """For a test cell that pytest checks stand behind, the function that they examine."""
    module: str = ""
    """The path of the file that holds that exercise, where no answer cell does."""


@dataclass(frozen=True)
class Template:
    name: str
    metadata: dict[str, Any]
    cells: tuple[TemplateCell, ...]
    modules: dict[str, str] = field(default_factory=dict)
    """The text that students were given of each module that holds an exercise, by its path."""

    @property
    def exercises(self) -> list[str]:
        return [cell.exercise for cell in self.cells if cell.exercise]

    def stub_of(self, exercise: str) -> str:
        """The answer cell, or the module, as students were given it."""
        for cell in self.cells:
            if cell.module and cell.exercise == exercise:
                return self.modules[cell.module]
        return next((cell.released for cell in self.cells if exercise in cell.defines), "")

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Self:
        cells = (
            TemplateCell(
                **c["cell"],
                released=c["released"],
                defines=tuple(c["defines"]),
                exercise=c["exercise"],
                module=c.get("module", ""),
            )
            for c in data["slots"]
        )
        return cls(data["name"], data["metadata"], tuple(cells), data.get("modules", {}))

    def to_data(self) -> dict[str, Any]:
        """Releases and bundles hold these keys."""
        cells = [
            {
                "cell": c.content,
                "released": c.released,
                "defines": c.defines,
                "exercise": c.exercise,
                **({"module": c.module} if c.module else {}),
            }
            for c in self.cells
        ]
        modules = {"modules": self.modules} if self.modules else {}
        return {"name": self.name, "metadata": self.metadata, "slots": cells, **modules}
