"""A check, the calls that it makes, and one run of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from statistics import mean
from typing import Any

from gradelab.model.feedback import Feedback, Wording
from gradelab.runner.messages import Request, UseObject
from gradelab.runner.objects import Action
from gradelab.runner.replies import Raised, Reply
from gradelab.values.compare import alike
from gradelab.values.kind import Mismatch, Tolerance
from gradelab.values.packing import has_handle, unpack


class CallFailed(BaseException):
    """Ends a check; its last call holds the reason."""


@dataclass(frozen=True)
class Check:
    id: str
    exercise: str
    description: str
    weight: float
    hidden: bool
    forbidden: tuple[str, ...]
    rules: tuple[tuple[str, Any], ...] = ()
    """Those that its markers set, for the whole exercise."""


@dataclass(frozen=True)
class Call:
    """What a check asks of the student's code and, once it is made, what came back."""

    request: Request
    is_comparison: bool = False
    expected: Any = None
    # Loose, as this default only serves to recognise a known mistake.
    tolerance: Tolerance = field(default_factory=lambda: Tolerance(1e-4, 1e-6))
    up_to: Callable[[Any], Any] | None = None
    compares_arguments: bool = False
    """Whether the arguments, as the call leaves them, stand in for its result."""
    reply: Reply = field(default_factory=Reply)
    compared: Any = None
    """The result, less what the check leaves free."""
    difference: Mismatch | None = None

    @property
    def function(self) -> str:
        """A global name or, after a dot, a method's or an attribute's."""
        return f".{self.request.name}" if self.is_on_object else self.request.name

    @property
    def is_on_object(self) -> bool:
        return isinstance(self.request, UseObject)

    @property
    def is_of_method(self) -> bool:
        return isinstance(self.request, UseObject) and self.request.action == Action.CALL_METHOD

    @property
    def packed(self) -> list[Any]:
        return self.request.arguments

    @property
    def arguments(self) -> list[Any]:
        """Those that go by name come last."""
        return [unpack(argument) for argument in self.packed]

    def argument_names(self, parameters: Sequence[str]) -> list[str]:
        """One for each of `arguments`, given the function's parameters. Empty past their end."""
        by_position = len(self.packed) - len(self.request.keywords)
        names = list(parameters[:by_position])
        return names + [""] * (by_position - len(names)) + list(self.request.keywords)

    @property
    def identity(self) -> str:
        """The same for calls of one function on the same arguments."""
        return f"{self.function} {self.packed} {self.request.keywords}"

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
        except CallFailed:
            raise
        except Exception:
            return value


@dataclass(frozen=True)
class Measurement:
    name: str
    value: float
    zero_at: float
    full_at: float

    @property
    def share(self) -> float:
        share = (self.value - self.zero_at) / (self.full_at - self.zero_at)
        return min(share, 1.0) if share > 0 else 0.0  # NaN earns nothing too.

    def as_feedback(self) -> Feedback:
        figures = {name: f"{getattr(self, name):.4g}" for name in ("value", "zero_at", "full_at")}
        return Wording.MEASURED.filled(name=self.name, **figures)


@dataclass
class CheckRun:
    check: Check
    calls: list[Call] = field(default_factory=list)
    references_used: int = 0
    lends_reference: bool = False
    """Whether a function that it passed to the student's code called the reference."""
    failure: BaseException | None = None
    failed_at: tuple[str, int] | None = None
    """The file and line, in the check's own function, from which the failure came."""
    assertion: str = ""
    """Tells the assertion that failed, if one did, from the check's others."""
    counts: bool = True
    """Not if pytest skipped the check, or expected it to fail."""
    changed_arguments: bool = False
    """Against the exercise's rules."""
    measurements: list[Measurement] = field(default_factory=list)

    @property
    def share(self) -> float:
        """Of the check's weight, that its results earn."""
        if self.failure is not None:
            return 0.0
        return mean(each.share for each in self.measurements) if self.measurements else 1.0

    @property
    def passed(self) -> bool:
        return self.share == 1 and not self.changed_arguments

    @property
    def error(self) -> Raised | None:
        """The student's, if it ended the check. A check may also expect one."""
        is_fatal = self.calls and isinstance(self.failure, CallFailed)
        return self.calls[-1].reply.error if is_fatal else None

    @property
    def only_compares(self) -> bool:
        """Then it cannot depend on the student, and its calls can be made again without it."""
        return not self.measurements and all(
            call.is_comparison
            and not (call.reply.error or call.difference or has_handle(call.packed))
            for call in self.calls
        )
