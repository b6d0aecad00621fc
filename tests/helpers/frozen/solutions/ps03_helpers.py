"""An earlier answer, which ps04 hands out."""

import numpy as np


def sigmoid(z):
    ### BEGIN SOLUTION
    return 1 / (1 + np.exp(-np.asarray(z)))
    ### END SOLUTION
