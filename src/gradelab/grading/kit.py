"""Everything needed to grade an assignment, as data that can travel to another machine."""

from dataclasses import dataclass, field

from gradelab.notebooks.cells import Template
from gradelab.runner.limits import Limits


@dataclass(frozen=True)
class Kit:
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
