"""The states that work can be in."""

from enum import StrEnum, auto


class Outcome(StrEnum):
    """Of one graded cell."""

    PASSED = auto()
    FAILED = auto()
    NOT_ATTEMPTED = auto()
    ERROR = auto()
    TIMEOUT = auto()
    OUT_OF_MEMORY = auto()
    TO_MARK = auto()


class GradingState(StrEnum):
    """Of one student's work. Grading itself ends in one of the first three."""

    GRADED = auto()
    UNREADABLE = auto()
    GRADER_ERROR = auto()
    STALE = auto()
    """Something that can change its score has changed since it was graded."""
    MISSING = auto()


class MarkingState(StrEnum):
    """Whether a person still has a mark to give or to confirm."""

    MARKED = auto()
    UNMARKED = auto()


class Lateness(StrEnum):
    ON_TIME = auto()
    LATE = auto()
    UNDATED = auto()
    """It may be late, and its time is not known well enough to tell."""
