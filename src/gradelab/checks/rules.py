"""The rules of one exercise, as `@pytest.mark.rules(...)` sets them."""

from dataclasses import dataclass, fields
from typing import Any

from gradelab.errors import did_you_mean


@dataclass(frozen=True)
class Rules:
    loops: bool = True
    """False for an answer that must be vectorised."""
    in_place: bool = False
    """Whether it may change its arguments."""
    all_or_nothing: bool = False
    seconds: float = 0.0
    """For all its checks. 0 leaves the course's limit."""


def rule_error(name: str, value: Any) -> str:
    """Empty if this is a rule with a value that it can take."""
    known = [field.name for field in fields(Rules)]
    if name not in known:
        return f"{name} is not a rule.{did_you_mean(name, known) or f' They are: {known}.'}"
    if name == "seconds":
        is_time = type(value) in (int, float) and 0 < value < 1e9
        return "" if is_time else "seconds must be a number above 0."
    return "" if isinstance(value, bool) else f"{name} must be True or False."
