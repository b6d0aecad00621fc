"""The pairs that a person should look at, what each shares, and the rings that they form."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gradelab.similarity.closeness import LEVELS
from gradelab.similarity.comparison import Comparison, Respect
from gradelab.similarity.traits import OF_CODE, Aspect
from gradelab.similarity.work import Work

_LARGEST_RING_IN_FULL = 30
_WORTH_SHOWING, _MOST_NAMES = 2, 12


@dataclass(frozen=True)
class Evidence:
    aspect: Aspect
    exercise: str
    """Empty for names, comments and mistakes, which are taken over the whole submission."""
    likeness: float
    others: int
    """How many other submissions come as close to one of the two."""
    shared: tuple[str, ...] = ()
    """The rarest names, or the exercises with the same wrong results."""


@dataclass(frozen=True)
class Pair:
    first: Work
    second: Work
    score: float
    """From 0.5, at the threshold, towards 1."""
    evidence: list[Evidence]


@dataclass(frozen=True)
class Ring:
    """Those whom pairs connect, even if there are only two."""

    members: list[Work]
    links: list[Pair]
    """The fewest and strongest pairs that connect them all, strongest first."""
    pairs: list[Pair]
    """All of the pairs; in a large ring, only the links."""


@dataclass(frozen=True)
class Findings:
    rings: list[Ring]
    compared: int
    earlier: int
    """How many of those come from other terms."""
    blank: int
    unreadable: dict[str, str]
    """Why, by student."""

    @property
    def pairs(self) -> list[Pair]:
        return sorted((p for ring in self.rings for p in ring.pairs), key=lambda p: -p.score)


def find_rings(works: Sequence[Work]) -> list[Ring]:
    """Strongest first. Two from other terms are no concern of this one."""
    if len(works) < 2:
        return []
    comparison = Comparison(works)
    describe, log_odds = _Describer(comparison), comparison.log_odds
    earlier = np.array([work.is_earlier for work in works])
    flagged = (log_odds >= comparison.threshold) & ~np.outer(earlier, earlier)
    rings = []
    for links in _strongest_trees(np.where(flagged, log_odds, 0)):
        members = sorted({member for link in links for member in link})
        wanted = links
        if len(members) <= _LARGEST_RING_IN_FULL:
            wanted = [(a, b) for a in members for b in members if a < b and flagged[a, b]]
        pairs = {pair: describe(*pair) for pair in wanted}
        strongest = sorted((pairs[link] for link in links), key=lambda pair: -pair.score)
        rings.append(Ring([works[member] for member in members], strongest, list(pairs.values())))
    return sorted(rings, key=lambda ring: -ring.links[0].score)


def _strongest_trees(strengths: NDArray[np.float32]) -> Iterator[list[tuple[int, int]]]:
    """Prim's algorithm, once for each connected set."""
    left = np.asarray(strengths.any(axis=1))
    while left.any():
        newest, links = int(left.argmax()), []
        best, source = np.zeros(len(left)), np.zeros(len(left), int)
        while True:
            left[newest] = False
            source[strengths[newest] > best] = newest
            best = np.where(left, np.maximum(best, strengths[newest]), 0)
            if not best.any():
                break
            newest = int(best.argmax())
            links.append((min(newest, int(source[newest])), max(newest, int(source[newest]))))
        yield links


class _Describer:
    def __init__(self, comparison: Comparison) -> None:
        self._comparison = comparison
        self._users = Counter(name for work in comparison.works for name in _names(work))

    def __call__(self, first: int, second: int) -> Pair:
        comparison = self._comparison
        odds = {r: n.odds_of(first, second) for r, n in comparison.neighbours.items()}
        levels = {r: n.levels[first, second] for r, n in comparison.neighbours.items()}
        shown: dict[tuple[bool, object], Respect] = {}
        for respect in sorted(odds, key=lambda respect: -odds[respect]):
            if odds[respect] >= _WORTH_SHOWING or levels[respect] == LEVELS:
                # Of the views of an exercise's code, the strongest.
                is_code = respect.aspect in OF_CODE
                shown.setdefault((is_code, respect.exercise if is_code else respect), respect)
        log_odds = float(comparison.log_odds[first, second])
        return Pair(
            comparison.works[first],
            comparison.works[second],
            round(log_odds / (log_odds + comparison.threshold), 3),
            [self._evidence(respect, first, second) for respect in shown.values()],
        )

    def _evidence(self, respect: Respect, first: int, second: int) -> Evidence:
        levels = self._comparison.neighbours[respect].levels
        level = levels[first, second]
        one, other = self._comparison.works[first], self._comparison.works[second]
        others = int((np.maximum(levels[first], levels[second]) >= level).sum()) - 2
        shared = []
        if respect.aspect is Aspect.NAMES:
            names = _names(one) & _names(other)
            shared = sorted(names, key=lambda name: (self._users[name], name))[:_MOST_NAMES]
        elif respect.aspect is Aspect.MISTAKES:
            shared = sorted(name for name, _ in one.mistakes.items() & other.mistakes.items())
        return Evidence(respect.aspect, respect.exercise, int(level) / LEVELS, others, (*shared,))


def _names(work: Work) -> set[str]:
    return {name for answer in work.code.values() for name in answer.names}
