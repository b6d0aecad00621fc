"""References. Students see everything outside the markers."""

import numpy as np


def mean_squared_error(y: np.ndarray, predictions: np.ndarray) -> float:
    """Return the mean of the squared differences. Both arrays have shape (m,), with m >= 1."""
    ### BEGIN SOLUTION
    return float(np.mean((predictions - y) ** 2))
    ### END SOLUTION


def typical_error(y: np.ndarray, predictions: np.ndarray) -> float:
    """Return the square root of the mean squared error. Both arrays have shape (m,)."""
    ### BEGIN SOLUTION
    return float(np.sqrt(mean_squared_error(y, predictions)))
    ### END SOLUTION
