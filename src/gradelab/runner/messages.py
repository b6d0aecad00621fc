"""All that the grader and the student's process can say to one another."""

from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Ready:
    """The process has started."""


@dataclass(frozen=True)
class RunCell:
    """Answered by a Statement before each statement, and then by CellFinished."""

    file: str
    source: str
    strict: bool
    """Whether a statement that fails stops those after it."""
    students: bool
    """Whether the student wrote the cell."""
    given: str = ""
    """The instructor's text of the cell."""
    skip: list[int] = field(default_factory=list)
    """The first lines of the statements to leave out."""
    definitions_only: bool = False


@dataclass(frozen=True)
class Statement:
    line: int


@dataclass(frozen=True)
class CellFinished:
    outputs: list[Any]
    errors: list[Any]
    complained: bool


@dataclass(frozen=True)
class BeginExercise:
    """The terms of the calls that follow, until the next cell or exercise. Not answered."""

    exercise: str = ""
    parameters: list[str] = field(default_factory=list)
    """What the stub calls the arguments, for a function that takes some only by name."""
    lent: list[str] = field(default_factory=list)
    """The functions for which the grader answers."""
    forbidden: list[str] = field(default_factory=list)
    exempt: list[str] = field(default_factory=list)
    """The student's functions that may use what is forbidden."""


@dataclass(frozen=True)
class CallFunction:
    """Answered by Returned, Failed or UsedForbidden, after any number of Borrows."""

    function: str
    arguments: list[Any]


@dataclass(frozen=True)
class Returned:
    value: Any
    changed: list[int]


@dataclass(frozen=True)
class Failed:
    error: dict[str, Any]


@dataclass(frozen=True)
class UsedForbidden:
    name: str
    file: str
    line: int


@dataclass(frozen=True)
class Borrow:
    """The student's code calls a lent function. Answered by Lent."""

    function: str
    names: list[str]
    """The student's name for each argument; empty where it has none."""
    arguments: list[Any]


@dataclass(frozen=True)
class Lent:
    value: Any
    accepted: bool


@dataclass(frozen=True)
class LimitReached:
    """Can answer any request."""

    limit: str


Message = (
    Ready
    | RunCell
    | Statement
    | CellFinished
    | BeginExercise
    | CallFunction
    | Returned
    | Failed
    | UsedForbidden
    | Borrow
    | Lent
    | LimitReached
)
