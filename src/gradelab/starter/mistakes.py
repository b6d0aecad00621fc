"""Known mistakes: each tests the checks, and gives its hint to students who make it."""

import numpy as np

from gradelab.checks import mistake


@mistake("mean_squared_error", "Your errors cancel. Square each one before you average.")
def squared_after_averaging(y, predictions):
    return np.mean(predictions - y) ** 2


@mistake("mean_squared_error", "You add the squares up. What turns a sum into a mean?")
def not_averaged(y, predictions):
    return np.sum((predictions - y) ** 2)


@mistake("typical_error", "You take each root before averaging. The root comes last.")
def root_first(y, predictions):
    return np.mean(np.sqrt((predictions - y) ** 2))
