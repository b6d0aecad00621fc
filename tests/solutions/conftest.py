import numpy as np
import pytest


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def finite_differences():
    """The gradient of a function of one array, by central differences."""

    def gradient(function, point, step=1e-6):
        point = np.asarray(point, dtype=float)
        nudges = step * np.eye(point.size).reshape(point.size, *point.shape)
        slopes = [(function(point + d) - function(point - d)) / (2 * step) for d in nudges]
        return np.reshape(slopes, point.shape)

    return gradient
