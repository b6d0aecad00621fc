"""The patients that the final model is scored on. Students get neither this file nor its data."""

from pathlib import Path

import numpy as np

# scikit-learn's diabetes data. Those who are not held out are the students' patients.csv.
ALL_PATIENTS = Path(__file__).parent / "all_patients.csv"


def disguised(rng, X):
    """Anyone can load these patients. In this form no row can be found by its values, and no
    weights that were fitted elsewhere apply, but a model that learns from them does as well."""
    blurred = (X - X.mean(axis=0)) / X.std(axis=0) + rng.normal(0, 0.1, X.shape)
    blurred[rng.random(X.shape) < 0.015] = np.nan
    n = X.shape[1]
    return (blurred[:, rng.permutation(n)] + rng.uniform(3, 9, n)) * 10 ** rng.uniform(-1, 2, n)
