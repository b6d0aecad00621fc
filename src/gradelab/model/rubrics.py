"""A question's rubric, and what a marker gave one answer by it."""

from dataclasses import dataclass, replace
from enum import StrEnum, auto
from typing import Self

PLACES = 4


class MarkState(StrEnum):
    UNMARKED = auto()
    AUTOMATIC = auto()
    """The automatic score stands: that of code, or the 0 of a blank answer."""
    MARKED = auto()
    TO_CONFIRM = auto()
    """It was given to an earlier attempt."""

    @classmethod
    def of(cls, by_hand: float | None, is_waiting: bool) -> "MarkState":
        if by_hand is None:
            return cls.UNMARKED if is_waiting else cls.AUTOMATIC
        return cls.TO_CONFIRM if is_waiting else cls.MARKED


class Scoring(StrEnum):
    ADD = auto()
    """Items count up from nothing."""
    DEDUCT = auto()
    """Items count down from full marks."""


@dataclass(frozen=True)
class RubricItem:
    id: int
    text: str
    """Markdown, which a student sees once the item is applied to their answer."""
    points: float
    extra: bool = False
    """Extra credit, which may take a score past the question's points."""


@dataclass(frozen=True)
class Rubric:
    items: tuple[RubricItem, ...] = ()
    scoring: Scoring = Scoring.ADD
    guidance: str = ""
    """For markers only."""


@dataclass(frozen=True)
class Given:
    """How a mark came about. It holds its own items, so that feedback never reads the rubric."""

    items: tuple[RubricItem, ...] = ()
    adjustment: float = 0
    start: float | None = None
    """What the items and the adjustment count from. None for a score that was typed."""
    score: float | None = None
    extra_credit: float | None = None
    overruled: tuple[RubricItem, ...] = ()
    """Items that gave way to a typed number."""
    marker: str = ""

    @property
    def ordinary(self) -> tuple[RubricItem, ...]:
        return tuple(item for item in self.items if not item.extra)

    @property
    def extras(self) -> tuple[RubricItem, ...]:
        return tuple(item for item in self.items if item.extra)

    @property
    def tally(self) -> float:
        """Before it is kept between nothing and the question's points."""
        points = sum(item.points for item in self.ordinary)
        return round((self.start or 0) + points + self.adjustment, PLACES)

    def with_score(self, score: float | None) -> Self:
        overruled = (*self.overruled, *self.ordinary)
        return replace(
            self, items=self.extras, adjustment=0, start=None, score=score, overruled=overruled
        )

    def with_extra_credit(self, extra_credit: float | None) -> Self:
        overruled = (*self.overruled, *self.extras)
        return replace(self, items=self.ordinary, extra_credit=extra_credit, overruled=overruled)

    def beside(self, score: float | None, extra_credit: float | None) -> Self:
        """Given what the gradebook holds now: a number that was changed there wins."""
        given = self
        if score != self.score:
            given = replace(given.with_score(score), marker="")
        if (extra_credit or 0) != (self.extra_credit or 0):
            given = given.with_extra_credit(extra_credit)
        return given
