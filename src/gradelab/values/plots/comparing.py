"""Compare plots as a marker would: data and scales, not colours, wording or order of drawing."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from gradelab.values.kind import Comparer
from gradelab.values.plots.data import Bar, Marks, Panel, Plot
from gradelab.values.sorting import order_of


def can_be_judged(plot: Plot) -> bool:
    """Not if some axes show only what is not read, such as a pie: a blank would match them."""
    return not any(a.unread and not (a.lines or a.points or a.bars or a.images) for a in plot.axes)


def differences(got: Plot, expected: Plot, comparer: Comparer) -> Iterator[str]:
    if len(got.axes) != len(expected.axes):
        yield f" has {len(got.axes)} axes, not {len(expected.axes)}"
        return
    for number, pair in enumerate(zip(got.axes, expected.axes, strict=True)):
        place = f".axes[{number}]" if len(expected.axes) > 1 else ""
        yield from (place + text for text in _of_panel(*pair, comparer))


def _of_panel(got: Panel, expected: Panel, comparer: Comparer) -> Iterator[str]:
    show = comparer.show
    for name in ("xscale", "yscale"):
        if (own := getattr(got, name)) != (wanted := getattr(expected, name)):
            yield f".{name} is {show(own)}, not {show(wanted)}"
    counts = [(what, n, _counts(expected)[what]) for what, n in _counts(got).items()]
    if wrong := [f" has {n} {what}, not {right}" for what, n, right in counts if n != right]:
        yield from wrong
        return
    unmatched = list(got.lines)
    for line in expected.lines:
        if match := next((own for own in unmatched if _same_line(own, line, comparer)), None):
            unmatched.remove(match)
        else:
            yield f" has no line with x {show(line.x)} and y {show(line.y)}"
    yield from _first_wrong("point", _points(got), _points(expected), comparer)
    if {bar.horizontal for bar in got.bars} != {bar.horizontal for bar in expected.bars}:
        yield " has its bars in the other direction"
    else:
        yield from _first_wrong("bar", *_bars(got.bars, expected.bars), comparer)
    if comparer.differ(tuple(got.images), tuple(expected.images)):
        yield f".images is {show(got.images)}, not {show(expected.images)}"


def _counts(panel: Panel) -> dict[str, int]:
    points = sum(len(group.x) for group in panel.points)
    lines, bars, images = len(panel.lines), len(panel.bars), len(panel.images)
    return {"lines": lines, "points": points, "bars": bars, "images": images}


def _same_line(got: Marks, expected: Marks, comparer: Comparer) -> bool:
    """It may be drawn from either end."""
    if len(got.x) != len(expected.x):
        return False
    for way in (1, -1):
        x, y, span = got.x[::way], got.y[::way], got.span[::way]
        # A period stands for any date in it, such as a month's first day or its last.
        is_within = (x - expected.x < expected.span) & (expected.x - x < span)
        if not comparer.differ((np.where(is_within, expected.x, x), y), (expected.x, expected.y)):
            return True
    return False


def _first_wrong(what: str, got: Any, expected: Any, comparer: Comparer) -> Iterator[str]:
    if comparer.differ(got, expected):
        own, wanted = next(p for p in zip(got, expected, strict=True) if comparer.differ(*p))
        own, wanted = comparer.show(tuple(own)), comparer.show(tuple(wanted))
        yield f" has the {what} {own} where {wanted} should be"


def _points(panel: Panel) -> Any:
    groups = [np.column_stack([group.x, group.y]) for group in panel.points]
    points = np.concatenate([np.zeros((0, 2)), *groups])
    return points[order_of(list(points.T), len(points))]


def _bars(got: list[Bar], expected: list[Bar]) -> tuple[list[Any], list[Any]]:
    """For each bar, what it stands for and its height."""
    got, expected = (
        sorted(bars, key=lambda bar: (round(bar.position, 9), bar.base)) for bars in (got, expected)
    )
    own, wanted = ([_name(bar) for bar in bars] for bars in (got, expected))
    if any(bar.category for bar in (*got, *expected)) and sorted(own) == sorted(wanted):
        return _by_name(got), _by_name(expected)
    if not any(bar.category for bar in expected):
        return _by_position(got), _by_position(expected)
    # Where every name is worded differently, only the order is left to go by.
    is_reworded = all(bar.category for bar in got) and set(own).isdisjoint(wanted)
    return _heights(wanted if is_reworded else own, got), _heights(wanted, expected)


def _name(bar: Bar) -> str:
    name = bar.category or str(bar.position)
    return f"{float(name):.9g}" if _is_number(name) else name.casefold()


def _is_number(text: str) -> bool:
    try:
        float(text)
    except ValueError:
        return False
    return True


def _heights(places: list[Any], bars: list[Bar]) -> list[Any]:
    return [(place, bar.height) for place, bar in zip(places, bars, strict=True)]


def _by_name(bars: list[Bar]) -> list[Any]:
    return [(_name(bar), bar.height) for bar in sorted(bars, key=_name)]


def _by_position(bars: list[Bar]) -> list[Any]:
    return [(bar.position, bar.height) for bar in bars]
