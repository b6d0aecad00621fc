"""Compare every two submissions in every respect, and add up the evidence."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from gradelab.similarity.answers import OTHER_CODE, OTHER_TEXT
from gradelab.similarity.chance import (
    Floats,
    Neighbours,
    odds_against_sameness,
)
from gradelab.similarity.closeness import LEVELS, Overlap
from gradelab.similarity.threshold import threshold, threshold_by_size
from gradelab.similarity.traits import OF_CODE, Answer, Aspect, Traits
from gradelab.similarity.work import Work

_SHARES_COPIED = (0.3, 0.9)
"""A copy may take a few of the exercises, or nearly all."""
_KEPT = 0.4
"""The chance that a copy keeps the names, the comments or a written answer."""
_WEIGHTS = {Aspect.NAMES: 0.5, Aspect.MISTAKES: 0.5}
"""Like code brings like names and mistakes with it, and has been counted already."""
_NEARLY_THE_SAME = 0.85 * LEVELS
_PLACEHOLDER = 4
"""The size of `return None`, or of "I don't know"."""
_NOTHING = Traits()
_Likeness = tuple[NDArray[np.uint8], NDArray[np.int64]]
"""The level of each two students, and the size of what each wrote."""


@dataclass(frozen=True)
class Respect:
    aspect: Aspect
    exercise: str = ""
    """Empty for what is taken over the whole submission, so that a habit counts once."""


class Comparison:
    def __init__(self, works: Sequence[Work]) -> None:
        """There must be two at least."""
        self.works = works
        found, votes = _likenesses(works)
        self.neighbours = {
            respect: Neighbours(respect.aspect, levels, sizes, votes)
            for respect, (levels, sizes) in found.items()
        }
        self.log_odds = self._total()
        np.fill_diagonal(self.log_odds, -np.inf)
        self.threshold = threshold(self.log_odds, votes)
        self._raise_the_identical()
        np.fill_diagonal(self.log_odds, -np.inf)

    def _total(self) -> Floats:
        total = np.zeros((len(self.works), len(self.works)), np.float32)
        by_share = {share: np.zeros_like(total) for share in _SHARES_COPIED}
        for respect, neighbours in self.neighbours.items():
            if respect.aspect is Aspect.LOGIC:
                # Of views of the same code the mean is fair, where the product is not.
                views = (self.neighbours[Respect(view, respect.exercise)] for view in OF_CODE)
                odds = reduce(np.add, (view.odds() for view in views)) / len(OF_CODE)
                for share in by_share:
                    by_share[share] += np.log(1 - share + share * odds)
            elif respect.aspect not in OF_CODE:
                weight = _WEIGHTS.get(respect.aspect, 1)
                total += weight * np.log(1 - _KEPT + _KEPT * neighbours.odds())
        total += reduce(np.logaddexp, by_share.values()) - np.log(len(by_share))
        both_ways: Floats = (total + total.T) / 2
        return both_ways

    def _raise_the_identical(self) -> None:
        """Sets that differ only in comments and spacing, if they are too large for chance."""
        sets = defaultdict(list)
        for place, work in enumerate(self.works):
            traits = (
                (exercise, aspect, hash(frozenset(own.lines)))
                for exercise, answer in (*work.code.items(), *work.prose.items())
                for aspect, own in answer.traits.items()
                if aspect is not Aspect.COMMENTS and own.lines
            )
            sets[frozenset(traits)].append(place)
        for members in (each for each in sets.values() if len(each) > 1):
            work = self.works[members[0]]
            tokens, words = _size(work.code, Aspect.FORM), _size(work.prose, Aspect.PROSE)
            odds = odds_against_sameness(len(members), len(self.works), tokens, words)
            if odds >= threshold_by_size(len(self.works)):
                block = np.ix_(members, members)
                self.log_odds[block] = np.maximum(self.log_odds[block], max(odds, self.threshold))


def _likenesses(works: Sequence[Work]) -> tuple[dict[Respect, _Likeness], Floats]:
    """And each student's vote on what is usual. A ring has one, or it would hide itself."""
    found: dict[Respect, _Likeness] = {}
    in_code = _exercises(work.code for work in works)
    telling = Aspect.IDIOMS if set(in_code) - {OTHER_CODE} else Aspect.PROSE
    whole = previous = Overlap(np.zeros((len(works), len(works)), np.float32))
    for respect, traits in _respects(works, in_code):
        overlap = Overlap.of([own.lines for own in traits])
        if respect.aspect in OF_CODE[1:]:
            overlap += previous
        if respect.aspect is telling and respect.exercise != OTHER_CODE:
            whole += overlap
        sizes = np.where(overlap.shared.diagonal() > 0, [own.size for own in traits], 0)
        found[respect], previous = (overlap.levels(), sizes), overlap
    alike = (whole.levels() >= _NEARLY_THE_SAME).sum(axis=1)
    return found, (1 / np.maximum(alike, 1)).astype(np.float32)


def _respects(works: Sequence[Work], in_code: list[str]) -> Iterator[tuple[Respect, list[Traits]]]:
    for exercise in in_code:
        for aspect in OF_CODE:
            yield Respect(aspect, exercise), [_traits(w.code, exercise, aspect) for w in works]
    for exercise in _exercises(work.prose for work in works):
        traits = [_traits(work.prose, exercise, Aspect.PROSE) for work in works]
        yield Respect(Aspect.PROSE, exercise), traits
    for aspect in (Aspect.NAMES, Aspect.COMMENTS):
        yield Respect(aspect), [_pooled(work.code.values(), aspect) for work in works]
    mistakes = (dict.fromkeys(map(hash, work.mistakes.items()), 0) for work in works)
    yield Respect(Aspect.MISTAKES), [Traits(own, len(own)) for own in mistakes]


def _exercises(answers: Iterable[dict[str, Answer]]) -> list[str]:
    """Those that two students at least have answered."""
    counts = Counter(exercise for own in answers for exercise in own)
    return [exercise for exercise, count in counts.items() if count > 1]


def _traits(answers: dict[str, Answer], exercise: str, aspect: Aspect) -> Traits:
    return answers[exercise].traits[aspect] if exercise in answers else _NOTHING


def _size(answers: dict[str, Answer], aspect: Aspect) -> int:
    """Without what may have been handed out, where there is more than that."""
    titles = answers.keys() - {OTHER_CODE, OTHER_TEXT} or answers.keys()
    sizes = (answers[title].traits[aspect].size for title in titles)
    return sum(size for size in sizes if size > _PLACEHOLDER)


def _pooled(answers: Iterable[Answer], aspect: Aspect) -> Traits:
    pooled = Traits()
    for answer in answers:
        own, known = answer.traits[aspect], len(pooled.lines)
        pooled.lines |= own.lines
        new = (len(pooled.lines) - known) / max(len(own.lines), 1)
        pooled.size += round(own.size * new)
    return pooled
