"""What one message may expand to. A few bytes can describe a vast array, or a costly object."""

from contextvars import ContextVar

ELEMENTS = 1 << 26
LIBRARY_OBJECT = 1 << 12
"""The time that it takes to make a column, a tensor or the like, counted in elements."""

remaining: ContextVar[int] = ContextVar("remaining", default=ELEMENTS)


def spend(elements: int) -> None:
    """Call before the work. `unpack` starts each value with the whole budget."""
    left = remaining.get()
    if not 0 <= elements <= left:
        raise ValueError("too large")
    remaining.set(left - elements)
