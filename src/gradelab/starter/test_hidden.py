"""The checks that run only in grading."""

import pytest

SEED = 0


@pytest.mark.exercise("mean_squared_error")
@pytest.mark.parametrize("examples", [1, 4, 25])
def test_squared_error_of_any_size(matches_reference, rng, examples):
    """The error is right for any number of examples."""
    matches_reference(rng.normal(size=examples), rng.normal(size=examples))


@pytest.mark.exercise("typical_error")
@pytest.mark.parametrize("examples", [3, 20])
def test_typical_error_of_any_size(matches_reference, rng, examples):
    """The typical error is right for any number of examples."""
    matches_reference(rng.normal(size=examples), rng.normal(size=examples))
