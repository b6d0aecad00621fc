"""Right answers, written unlike the references. Each must earn everything."""

import math

from gradelab.checks import right_answer


# The usual slips in this loop, such as `=` for `+=`, become known mistakes with their own hints.
@right_answer("mean_squared_error", loop_mistakes=True)
def in_a_loop(y, predictions):
    total = 0
    for a, b in zip(y, predictions, strict=True):
        total += (a - b) ** 2
    return total / len(y)


@right_answer("typical_error")
def from_a_distance(y, predictions):
    return math.dist(y, predictions) / math.sqrt(len(y))
