"""Right answers, written unlike the references. Each must earn everything."""

import math

from gradelab.checks import right_answer


@right_answer("mean_squared_error")
def in_a_loop(y, predictions):
    return sum((a - b) ** 2 for a, b in zip(y, predictions, strict=True)) / len(y)


@right_answer("typical_error")
def from_a_distance(y, predictions):
    return math.dist(y, predictions) / math.sqrt(len(y))
