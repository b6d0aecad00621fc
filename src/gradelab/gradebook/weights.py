"""How assignments add up to the term: weights, and the lowest that are dropped."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Self

from gradelab.course.layout import Course
from gradelab.gradebook.rules_file import read_rules
from gradelab.model.term import TermEntry


@dataclass(frozen=True)
class _Part:
    share: Fraction
    weight: Fraction


@dataclass(frozen=True)
class Weights:
    by_assignment: dict[str, float]
    by_points: bool = False
    drop_lowest: int = 0
    never_dropped: frozenset[str] = frozenset()

    @classmethod
    def load(cls, course: Course) -> Self:
        term = read_rules(course)
        own = {name: read_rules(course, name) for name in course.assignments()}
        return cls(
            {name: rules.get("weight", 1) for name, rules in own.items()},
            term.get("weigh_by_points", False),
            term.get("drop_lowest", 0),
            frozenset(name for name, rules in own.items() if rules.get("never_drop")),
        )

    def add_up(self, entries: Mapping[str, TermEntry]) -> float | None:
        """In percent, of the entries that have a score. Notes each one's weight, and the drops."""
        for name, entry in entries.items():
            entry.weight = self._weight(name, entry.max_score)
        parts = {
            name: _Part(_exact(entry.score) / _exact(entry.max_score), _exact(entry.weight))
            for name, entry in entries.items()
            if entry.score is not None and entry.max_score and entry.weight
        }
        if not parts:
            return None
        # With unequal weights the lowest share is not always the best to drop. What drags an
        # average down most is, once that average is the best one; each round gets closer to it.
        dropped: list[str] = []
        best = _average(parts, dropped)
        while (better := _average(parts, tried := self._dragging(parts, best))) > best:
            best, dropped = better, tried
        for name in dropped:
            entries[name].dropped = True
        return float(round(100 * best, 4))

    def _weight(self, assignment: str, points: float | None) -> float:
        """`points` is None while nothing is handed in."""
        if points == 0:
            return 0
        weight = self.by_assignment[assignment]
        return weight * points if self.by_points and points else weight

    def _dragging(self, parts: Mapping[str, _Part], average: Fraction) -> list[str]:
        pulls = {name: part.weight * (part.share - average) for name, part in parts.items()}
        below = [name for name in parts if pulls[name] < 0 and name not in self.never_dropped]
        return sorted(below, key=pulls.__getitem__)[: self.drop_lowest]


def _exact(number: float) -> Fraction:
    """As it is written, so that 0.1 of 1 and 1 of 10 are a tie."""
    return Fraction(str(number))


def _average(parts: Mapping[str, _Part], without: Collection[str]) -> Fraction:
    kept = [part for name, part in parts.items() if name not in without]
    return Fraction(sum(part.weight * part.share for part in kept), sum(p.weight for p in kept))
