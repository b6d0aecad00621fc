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
    modules: list[str] = field(default_factory=list)
    """Those that hold exercises."""
    compiled: list[Any] = field(default_factory=list)
    """Its statements, if the grader has compiled them."""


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
    lent_variables: list[str] = field(default_factory=list)
    run_again: str = ""
    """Code to run once more, with what is lent, before the first request."""
    forbidden: list[str] = field(default_factory=list)
    exempt: list[str] = field(default_factory=list)
    """The student's functions that may use what is forbidden."""
    loops: bool = True
    in_place: bool = False
    """Whether arguments that the code changes are sent back."""
    seconds: float = 0.0
    """In place of the course's time limit."""
    picture: bool = False
    """Whether the first plot that is returned is also drawn."""
    printed: bool = False
    """Whether what each call prints is sent back. Never for a reference: its replies travel on."""
    modules: dict[str, str] = field(default_factory=dict)
    """What to import for each exercise that is not in the notebook."""


@dataclass(frozen=True)
class CallFunction:
    """Like the next two, answered by Returned, Failed or UsedForbidden, after any calls back."""

    name: str
    arguments: list[Any]
    keywords: list[str] = field(default_factory=list)
    """The names of the last arguments."""
    objects: bool = True
    """Whether the result may hold handles."""


@dataclass(frozen=True)
class FindSuspects:
    """Search the function of this name for its faulty line. The keywords are those of a Brief."""

    name: str
    arguments: list[Any]
    keywords: list[str] = field(default_factory=list)
    objects: bool = False


@dataclass(frozen=True)
class ReadVariable:
    name: str
    objects: bool = True
    arguments: list[Any] = field(default_factory=list)
    keywords: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class UseObject:
    """Call a method, or get or set an attribute. The student's code sends it to call back."""

    number: int
    action: str
    name: str
    arguments: list[Any]
    keywords: list[str]
    objects: bool = True


@dataclass(frozen=True)
class Returned:
    value: Any
    changed: list[int] = field(default_factory=list)
    """The positions of the arguments that the code modified."""
    after: list[Any] = field(default_factory=list)
    """What those are now, where that is allowed."""
    picture: Any = None
    printed: str = ""
    changed_arrays: list[Any] = field(default_factory=list)
    """Where that is allowed, as `GivenArrays` reports them."""


@dataclass(frozen=True)
class Failed:
    error: dict[str, Any]
    printed: str = ""


@dataclass(frozen=True)
class UsedForbidden:
    name: str
    file: str
    line: int


@dataclass(frozen=True)
class Borrow:
    """The student's code calls a lent function. Answered by Returned or Failed."""

    function: str
    names: list[str]
    """The student's name for each argument; empty where it has none."""
    arguments: list[Any]


@dataclass(frozen=True)
class LimitReached:
    """Can answer any request."""

    limit: str


Request = CallFunction | FindSuspects | ReadVariable | UseObject
Message = (
    Ready
    | RunCell
    | Statement
    | CellFinished
    | BeginExercise
    | Request
    | Returned
    | Failed
    | UsedForbidden
    | Borrow
    | LimitReached
)
