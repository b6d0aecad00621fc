"""What one submission may use, and how going past it is reported."""

from dataclasses import dataclass, replace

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
        outcome, what = _EXCEEDED[name]
        return Stopped(outcome, f"{what.format(getattr(self, name))} (the limit {name})")


_EXCEEDED = {
    "cpu_seconds": (Outcome.TIMEOUT, "ran for more than {:g} s, perhaps in an endless loop"),
    "wall_seconds": (Outcome.TIMEOUT, "waited for more than {:g} s"),
    "memory_mb": (Outcome.OUT_OF_MEMORY, "used more than {:g} MB of memory"),
    "disk_mb": (Outcome.ERROR, "wrote more than {:g} MB of files"),
    "processes": (Outcome.ERROR, "started more than {} processes and threads"),
    "result_mb": (Outcome.ERROR, "produced a result of more than {:g} MB"),
}


class Stopped(BaseException):
    """The student's process was ended. No `except Exception` in a check may swallow this."""

    def __init__(self, outcome: Outcome, reason: str) -> None:
        super().__init__(reason)
        self.outcome = outcome
        self.reason = reason


def crashed() -> Stopped:
    return Stopped(Outcome.ERROR, "ended Python, by exiting or crashing")


def garbled() -> Stopped:
    return Stopped(Outcome.ERROR, "sent the grader something that is not a result")
