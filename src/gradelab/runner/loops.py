"""Where a function loops in Python, for an exercise that must be vectorised."""

import dis
from functools import lru_cache
from types import CodeType

LOOP = "a Python loop"
# These loop in Python on their caller's behalf.
LOOPS_IN_DISGUISE = (
    *("map", "filter", "functools.reduce", "itertools.starmap", "numpy.vectorize"),
    *("numpy.frompyfunc", "numpy.apply_along_axis", "pandas.DataFrame.apply"),
    "pandas.Series.apply",
)


@lru_cache(maxsize=256)
def looping_lines(code: CodeType) -> frozenset[int]:
    """A comprehension is a loop too."""
    return frozenset(
        step.positions.lineno
        for step in dis.get_instructions(code)
        if step.opname == "FOR_ITER" or _goes_back(step)
        if step.positions and step.positions.lineno
    )


def _goes_back(step: dis.Instruction) -> bool:
    # Python also jumps back after an `except` block, which it puts at the end.
    return "BACKWARD" in step.opname and "NO_INTERRUPT" not in step.opname
