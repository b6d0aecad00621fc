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
