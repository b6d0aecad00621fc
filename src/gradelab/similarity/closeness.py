"""How alike every two students are in one respect, with rare traits counting for most."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Self

import numpy as np
from numpy.typing import NDArray

LEVELS = 20
"""Likeness is counted in this many steps above 0."""
_FEW = 24
_COLUMNS_AT_ONCE = 2000


@dataclass
class Overlap:
    shared: NDArray[np.float32]
    """The weight of the traits that each two students share; on the diagonal, of all of one's."""

    @classmethod
    def of(cls, traits: Sequence[Collection[int]]) -> Self:
        distinct: dict[frozenset[int], int] = {}
        places = [distinct.setdefault(frozenset(own), len(distinct)) for own in traits]
        return cls(_shared(list(distinct))[places][:, places])

    def __add__(self, other: Self) -> Self:
        return type(self)(self.shared + other.shared)

    def levels(self) -> NDArray[np.uint8]:
        """The cosine, from 0 to LEVELS."""
        scale = np.sqrt(LEVELS / np.maximum(self.shared.diagonal(), np.float32(1)))
        cosine = self.shared * scale
        cosine *= scale[:, None]
        cosine += 0.001
        return cosine.astype(np.uint8)


def _shared(rows: Sequence[frozenset[int]]) -> NDArray[np.float32]:
    owners = np.repeat(np.arange(len(rows)), [len(row) for row in rows])
    digests = np.fromiter(chain.from_iterable(rows), np.int64, len(owners))
    _, traits, holders = np.unique(digests, return_inverse=True, return_counts=True)
    # Whole numbers add up the same in any order.
    weights = np.rint(4 * np.log1p(len(rows) / holders)).astype(np.float32)
    shared = np.zeros((len(rows), len(rows)), np.float32)
    by_trait, starts = owners[np.argsort(traits)], np.cumsum(holders) - holders
    # Most traits have few holders, and a matrix product would spend its time on zeros.
    for count in range(2, _FEW):
        chosen = np.flatnonzero(holders == count)
        who = by_trait[starts[chosen, None] + np.arange(count)]
        cells = (who[:, :, None] * len(rows) + who[:, None, :]).ravel()
        np.add.at(shared.reshape(-1), cells, np.repeat(weights[chosen], count**2))
    common = np.flatnonzero(holders >= _FEW)
    for first in range(0, len(common), _COLUMNS_AT_ONCE):
        chosen = common[first : first + _COLUMNS_AT_ONCE]
        held, wanted = np.zeros((len(rows), len(chosen)), np.float32), np.isin(traits, chosen)
        held[owners[wanted], np.searchsorted(chosen, traits[wanted])] = 1
        shared += (held * weights[chosen]) @ held.T
    np.fill_diagonal(shared, np.bincount(owners, weights[traits], len(rows)))
    return shared
