"""How unlikely it is, in this class, that two students come so close by themselves.

If a share p of the class lies within some distance of a student, then an unrelated classmate is
there with chance p. So 1/p for those inside, and 0 for the rest, averages 1 over classmates, and
so does any mean of such odds over distances, and any product over independent answers. Odds that
average 1 reach t for at most one pair in t, whatever the assignment and the size of the class.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from gradelab.similarity.closeness import LEVELS
from gradelab.similarity.traits import Aspect

Floats = NDArray[np.float32]
_LIKENESS = np.arange(LEVELS + 1) / LEVELS
_MOST_VARIETY, _UNCHANGED = 40, 0.3


@dataclass(frozen=True)
class Assumptions:
    """What a class cannot tell about itself. The logarithms are natural."""

    variety: float
    """The log odds against two people choosing alike, for each token, name or word."""
    usual: float
    """How alike two unrelated answers may be, where no third can show it."""
    least: float
    """How alike a copy is at least. It is the more likely the more alike."""
    steepness: float

    def likeness_of_copies(self) -> NDArray[np.float64]:
        """The chance of each level."""
        changed = np.where(self.least <= _LIKENESS, np.exp(self.steepness * _LIKENESS), 0)
        changed *= (1 - _UNCHANGED) / changed.sum()
        changed[-1] += _UNCHANGED
        return changed


ASSUMED = {
    Aspect.LOGIC: Assumptions(variety=0.1, usual=0.8, least=0.4, steepness=4),
    Aspect.IDIOMS: Assumptions(variety=0.12, usual=0.8, least=0.4, steepness=4),
    Aspect.FORM: Assumptions(variety=0.15, usual=0.7, least=0.4, steepness=3),
    Aspect.NAMES: Assumptions(variety=1, usual=0.6, least=0.3, steepness=1),
    Aspect.COMMENTS: Assumptions(variety=0.6, usual=0.4, least=0.25, steepness=0),
    Aspect.PROSE: Assumptions(variety=0.6, usual=0.4, least=0.25, steepness=0),
    Aspect.MISTAKES: Assumptions(variety=0, usual=1, least=0.4, steepness=1),
}


class Neighbours:
    """The odds of each level of likeness, as seen from each student, in one respect."""

    def __init__(
        self, aspect: Aspect, levels: NDArray[np.uint8], sizes: NDArray[np.int64], votes: Floats
    ) -> None:
        """A student with the size 0 has nothing of the kind, which says nothing either way."""
        self.levels, self._present = levels, sizes > 0
        assumed, votes = ASSUMED[aspect], np.where(self._present, votes, np.float32(0))
        at = np.array([np.bincount(row, votes, LEVELS + 1) for row in levels])
        # Someone who shares a vote with others stands for them, and else is no neighbour.
        at[np.arange(len(votes)), levels.diagonal()] -= np.where(votes == 1, 1, 0)
        inside = np.maximum(np.cumsum(at[:, ::-1], axis=1)[:, ::-1], 1)
        everyone = inside[:, :1]
        # Counting ends at one in the class. Beyond that goes what no outsider has too.
        taken = np.maximum.accumulate(np.where(at > 1e-6, _LIKENESS, 0), axis=1)
        outsider = np.pad(taken[:, :-1], ((0, 0), (1, 0))) + 1 / LEVELS
        outsider = np.maximum(outsider, assumed.usual / np.sqrt(everyone - inside + 1))
        variety = _MOST_VARIETY * np.tanh(assumed.variety * sizes / _MOST_VARIETY)
        unexplained = variety[:, None] * np.maximum(_LIKENESS - outsider, 0) / np.sqrt(inside)
        odds = assumed.likeness_of_copies() * everyone / inside * np.exp(unexplained)
        self._odds = np.cumsum(odds, axis=1).astype(np.float32)

    def odds(self) -> Floats:
        """Of each row's student against each column's."""
        odds = np.array([own[row] for own, row in zip(self._odds, self.levels, strict=True)])
        odds[~self._present] = 1
        odds[:, ~self._present] = 1
        return odds

    def odds_of(self, first: int, second: int) -> float:
        if not (self._present[first] and self._present[second]):
            return 1
        level = self.levels[first, second]
        return math.sqrt(float(self._odds[first, level]) * float(self._odds[second, level]))


def odds_against_sameness(same: int, students: int, tokens: int, words: int) -> float:
    """The log odds against so many handing in the very same work, however obvious it is.

    Rarity cannot see this, since what most of a class hands in is not rare.
    """
    chance, share = math.exp(-min(0.01 * tokens + 0.1 * words, 100)), (same - 1) / (students - 1)
    if share <= chance or chance == 1:
        return 0
    rest = (1 - share) * math.log((1 - share) / (1 - chance)) if share < 1 else 0
    return (students - 1) * (share * math.log(share / chance) + rest)
