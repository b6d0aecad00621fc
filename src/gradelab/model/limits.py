"""What one submission may use, and how going past it is reported."""

from dataclasses import dataclass, replace

from gradelab.model.feedback import Fault, Feedback
from gradelab.model.states import Outcome

MEGABYTE = 1 << 20


@dataclass(frozen=True)
class Limits:
    submission_mb: float = 100
    files: int = 2000
    folder_depth: int = 16
    cells: int = 5000
    code_mb: float = 5
    """The text of one notebook's code cells."""
    cpu_seconds: float = 10
    """For each cell, and for all the checks of each exercise."""
    wall_seconds: float = 10
    """Time spent asleep or blocked. Waiting for a free processor does not count."""
    notebook_seconds: float = 600
    """Once a notebook has used this much, only its imports and definitions are still run."""
    memory_mb: float = 2048
    disk_mb: float = 256
    processes: int = 64
    output_kb: float = 100
    """Printed text kept for each cell."""
    result_mb: float = 16
    """One returned value, and all the figures of one notebook."""

    def with_seconds(self, seconds: float) -> "Limits":
        """For an exercise that has a time limit of its own. 0 means that it has none."""
        return replace(self, cpu_seconds=seconds, wall_seconds=seconds) if seconds else self

    def exceeded(self, name: str) -> "Stopped":
        outcome, fault = _EXCEEDED[name]
        return Stopped(outcome, fault.filled(most=f"{getattr(self, name):g}", limit=name))


_EXCEEDED = {
    "cpu_seconds": (Outcome.TIMEOUT, Fault.RAN_TOO_LONG),
    "wall_seconds": (Outcome.TIMEOUT, Fault.WAITED_TOO_LONG),
    "memory_mb": (Outcome.OUT_OF_MEMORY, Fault.USED_TOO_MUCH_MEMORY),
    "disk_mb": (Outcome.ERROR, Fault.WROTE_TOO_MUCH),
    "processes": (Outcome.ERROR, Fault.STARTED_TOO_MANY),
    "result_mb": (Outcome.ERROR, Fault.RESULT_TOO_LARGE),
}


class Stopped(BaseException):
    """The student's process was ended. No `except Exception` in a check may swallow this."""

    def __init__(self, outcome: Outcome, reason: Feedback) -> None:
        super().__init__(reason)
        self.outcome = outcome
        self.reason = reason


def crashed() -> Stopped:
    return Stopped(Outcome.ERROR, Fault.CRASHED.filled())


def garbled() -> Stopped:
    return Stopped(Outcome.ERROR, Fault.GARBLED.filled())
