"""Why a graded cell lost marks. It holds hidden inputs, so it is for the instructor alone."""

from dataclasses import dataclass, field

from gradelab.model.insight import Suspect


@dataclass(frozen=True)
class Failure:
    """One failed check, as text. What does not apply to it is empty."""

    check: str
    """Its id, or that of the graded cell."""
    hidden: bool = False
    description: str = ""
    reason: str = ""
    function: str = ""
    """What the check called when it failed."""
    arguments: str = ""
    result: str = ""
    expected: str = ""
    output: str = ""
    """What was printed."""
    traceback: str = ""


@dataclass(frozen=True)
class Explanation:
    hint: str = ""
    failures: list[Failure] = field(default_factory=list)
    suspects: list[Suspect] = field(default_factory=list)
