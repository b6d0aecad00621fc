from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gradelab.gradebook.weights import Weights
from gradelab.model.states import GradingState
from gradelab.model.term import TermEntry

PARTS = st.tuples(st.integers(0, 12), st.integers(1, 10), st.integers(1, 30), st.booleans())


@given(st.lists(PARTS, min_size=1, max_size=6), st.integers(0, 7), st.booleans())
def test_no_other_choice_of_drops_gives_more(parts, drop_lowest, by_points):
    entries, weights, kept = {}, {}, set()
    for name, (score, points, weight, never_drop) in zip("abcdef", parts, strict=False):
        entries[name] = TermEntry(GradingState.GRADED, score, max_score=points)
        weights[name] = weight
        if never_drop:
            kept.add(name)

    def total_without(dropped):
        rest = {n: e for n, e in entries.items() if n not in dropped}
        shares = {n: weights[n] * (e.max_score if by_points else 1) for n, e in rest.items()}
        earned = sum(shares[n] * e.score / e.max_score for n, e in rest.items())
        return 100 * earned / sum(shares.values())

    total = Weights(weights, by_points, drop_lowest, frozenset(kept)).add_up(entries)
    counts = range(min(drop_lowest, len(entries) - 1) + 1)
    choices = [choice for n in counts for choice in combinations(entries.keys() - kept, n)]
    dropped = {name for name, entry in entries.items() if entry.dropped}
    assert dropped in map(set, choices)
    assert total == pytest.approx(max(map(total_without, choices)), abs=1e-3)
    assert total == pytest.approx(total_without(dropped), abs=1e-3)
