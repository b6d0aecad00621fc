"""Numbers as they are shown: scores to the export's four places, rows that add up, and counts."""

from collections.abc import Sequence

_PLACES = 4


def number(value: float) -> str:
    return f"{round(value, _PLACES) + 0.0:.{_PLACES}f}".rstrip("0").rstrip(".")


def adding_up(values: Sequence[float]) -> list[float]:
    """Rounded so that their sum is the rounded sum. Those that lost most to rounding give way."""
    rounded = [round(value, _PLACES) for value in values]
    missing = round((round(sum(values), _PLACES) - sum(rounded)) * 10**_PLACES)
    sign = 1 if missing > 0 else -1
    order = sorted(range(len(values)), key=lambda i: sign * (rounded[i] - values[i]))
    for index in order[: abs(missing)]:
        rounded[index] = round(rounded[index] + sign / 10**_PLACES, _PLACES)
    return rounded


def counted(count: int, noun: str, *, with_commas: bool = False) -> str:
    digits = f"{count:,}" if with_commas else str(count)
    return f"{digits} {noun}" if count == 1 else f"{digits} {noun}s"
