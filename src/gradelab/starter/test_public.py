"""The checks that you can run yourself: type `pytest` in this folder."""

import numpy as np
import pytest

pytestmark = pytest.mark.forbid("sklearn")


@pytest.mark.exercise("mean_squared_error")
def test_squared_error_of_the_example(matches_reference):
    """The lesson's worked example comes out right."""
    matches_reference(np.array([1.0, 2.0, 6.0]), np.array([2.0, 0.0, 6.0]))


@pytest.mark.exercise("typical_error")
def test_typical_error_of_random_data(matches_reference, rng):
    """The typical error is in the units of the targets."""
    matches_reference(rng.normal(size=5), rng.normal(size=5))
