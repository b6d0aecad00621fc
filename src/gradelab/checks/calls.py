"""A check, the calls that it makes, and one run of it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from gradelab.runner.replies import Reply
from gradelab.values.compare import alike
from gradelab.values.kind import Mismatch, Tolerance
from gradelab.values.packing import unpack


@dataclass(frozen=True)
class Check:
    id: str
    exercise: str
    description: str
    weight: float
    hidden: bool
    forbidden: tuple[str, ...]


@dataclass(frozen=True)
class Call:
    """What a check asks of the student's function and, once it is made, what came back."""

    function: str
    packed: list[Any]
    is_comparison: bool = False
    expected: Any = None
    # Loose, as this default only serves to recognise a known mistake.
    tolerance: Tolerance = field(default_factory=lambda: Tolerance(1e-4, 1e-6))
    up_to: Callable[[Any], Any] | None = None
    reply: Reply = field(default_factory=Reply)
    difference: Mismatch | None = None

    @property
    def arguments(self) -> list[Any]:
        return [unpack(argument) for argument in self.packed]

    @property
    def identity(self) -> str:
        """The same for calls of one function on the same arguments."""
        return f"{self.function} {self.packed}"

    @property
    def is_swapped(self) -> bool:
        """Whether a pair was expected, and came in the other order."""
        value = self.reply.value
        is_pair = isinstance(value, tuple | list) and len(value) == 2
        is_wrong_pair = is_pair and self.difference and isinstance(self.expected, tuple)
        return bool(is_wrong_pair and self.accepts(value[::-1]))

    def accepts(self, value: Any) -> bool:
        return alike(self.comparable(value), self.expected, self.tolerance)

    def comparable(self, value: Any) -> Any:
        """`value` less what the check leaves free. One of the wrong form stays as it is."""
        try:
            return self.up_to(value) if self.up_to else value
        except Exception:
            return value


@dataclass
class CheckRun:
    check: Check
    calls: list[Call] = field(default_factory=list)
    references_used: int = 0
    failure: BaseException | None = None
    counts: bool = True
    """Not if pytest skipped the check, or expected it to fail."""

    @property
    def changed_arguments(self) -> bool:
        return any(call.reply.changed for call in self.calls)

    @property
    def passed(self) -> bool:
        return self.failure is None and not self.changed_arguments

    @property
    def only_compares(self) -> bool:
        return all(call.is_comparison for call in self.calls)
