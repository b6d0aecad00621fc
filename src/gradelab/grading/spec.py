"""Everything needed to grade an assignment, as data that can travel to another machine."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from gradelab.model.limits import Limits
from gradelab.notebooks.cells import Template

# Released for self-checks, the last in bundles. They come back with the notebook.
_SELF_CHECK = {
    "conftest.py",
    "test_public.py",
    "checks.json",
    "clues.json",
    "pytest.ini",
    "gradelab",
}


@dataclass(frozen=True)
class GradingSpec:
    assignment: str
    templates: tuple[Template, ...]
    secrets: dict[str, bytes] = field(repr=False)
    """The references and the checks, by their paths in the course."""
    support: dict[str, bytes] = field(repr=False)
    """The source folder's other files. They replace a student's files of the same name."""
    students_own: tuple[str, ...] = ()
    """Support files that students are meant to edit."""
    limits: Limits = field(default_factory=Limits)
    sandbox: bool = True
    private: tuple[str, ...] = ()
    """Folders that student code may not read, even inside one that it may."""
    readable: tuple[str, ...] = ()

    @property
    def exercises(self) -> list[str]:
        return [name for template in self.templates for name in template.exercises]

    @cached_property
    def given_files(self) -> dict[str, bytes]:
        """The instructor's copy of a file that students edit may be the solution: it stays out."""
        return {n: content for n, content in self.support.items() if n not in self.students_own}

    @cached_property
    def module_stubs(self) -> dict[str, str]:
        """The modules that hold exercises, as released."""
        return {path: stub for t in self.templates for path, stub in t.modules.items()}

    @cached_property
    def module_references(self) -> dict[str, bytes]:
        return {path: self.support[path] for path in self.module_stubs}

    def own_files(self, submitted: Mapping[str, bytes]) -> dict[str, bytes]:
        """The submission without the files that the instructor gave, changed or not."""
        unused = _SELF_CHECK if self.exercises else set()
        return {
            name: content
            for name, content in submitted.items()
            if name not in self.given_files and name.partition("/")[0] not in unused
        }

    @cached_property
    def titles(self) -> dict[tuple[str, str], str]:
        """What tables call each graded cell, by its notebook and id."""
        cells = [(t.name, s) for t in self.templates for s in t.cells if s.is_graded]
        names = [cell.exercise or cell.grade_id for _, cell in cells]
        return {
            (notebook, cell.grade_id): name if names.count(name) == 1 else f"{notebook}/{name}"
            for (notebook, cell), name in zip(cells, names, strict=True)
        }

    @cached_property
    def points(self) -> float:
        return sum(s.points for t in self.templates for s in t.cells if s.is_graded)

    @cached_property
    def automatic_points(self) -> float:
        return sum(s.points for t in self.templates for s in t.cells if s.is_test)
