"""The log odds from which a pair is worth a person's time."""

import math

import numpy as np

from gradelab.similarity.chance import Floats

_FEWEST_PAIRS = 500
"""A small class has few pairs, but no more reason to be suspected."""
_FEWEST_FOR_A_TREND, _MOST_RELIEF, _MOST_INFLATION = 20, 10, 3
_THICKENING = 1.35
"""Scores spread further at the top of the list than below."""


def threshold_by_size(students: int) -> float:
    """At most one unrelated pair is expected to reach it, if answers are independent."""
    return math.log(math.comb(students, 2) + _FEWEST_PAIRS)


def threshold(log_odds: Floats, votes: Floats) -> float:
    by_size = threshold_by_size(len(votes))
    if votes.sum() < _FEWEST_FOR_A_TREND:
        return by_size
    # Among several pairs to look at, one by chance costs less: the bound may be half of them.
    best = np.sort(log_odds.max(axis=1))[::-1][1::2][:_MOST_RELIEF]
    bars = by_size - np.log(np.maximum(np.arange(1, len(best) + 1) / 2, 1))
    relieved = float(bars[best >= bars].min(initial=by_size))
    return max(relieved, min(_by_trend(log_odds, votes, by_size), _MOST_INFLATION * by_size))


def _by_trend(log_odds: Floats, votes: Floats, by_size: float) -> float:
    """Where this class's own run of high scores leaves one pair.

    A habit shows in every answer, so answers are not quite independent. The trend is read far
    enough down the list that copies are few there, and without those above the threshold so far.
    """
    first, second = np.nonzero(np.triu(log_odds > -1))
    order = np.argsort(-log_odds[first, second])
    scores, weights = log_odds[first, second][order], (votes[first] * votes[second])[order]
    near, far = float(votes.sum()) / 5, float(votes.sum())
    reach = by_size
    for _ in range(5):
        if not (below := scores < max(reach, by_size)).any():
            return 0
        high, low = np.interp([near, far], np.cumsum(weights[below]), scores[below])
        reach = float(high + _THICKENING * (high - low) * math.log(near) / math.log(far / near))
    return reach
