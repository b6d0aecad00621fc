"""matplotlib's figures, axes and artists. They arrive as a Plot, which holds their data."""

from itertools import islice
from typing import Any

from gradelab.values.kind import Compare, Comparer, Convert, Kind, Mismatch, Tolerance
from gradelab.values.libraries import derives_from
from gradelab.values.plots.artists import Artists, is_drawn

_DIFFERENCES_SHOWN = 4


class Plots(Kind):
    """Its workings are imported when they are first needed, as few assignments have plots."""

    tags = ("plot",)

    def owns(self, cls: type) -> bool:
        return cls is Artists or is_drawn(cls) or derives_from(cls, "gradelab", "Plot")

    def encode(self, value: Any, pack: Convert) -> Any:
        from gradelab.values.plots import data, encoding, reading

        plot = value if isinstance(value, data.Plot) else reading.read_plot(value)
        return {"plot": [plot.suptitle, pack(encoding.as_plain(plot.axes))]}

    def decode(self, tag: str, body: Any, unpack: Convert) -> Any:
        from gradelab.values.plots import data, encoding

        match body:
            case [str(suptitle), axes]:
                return data.Plot(suptitle, encoding.as_panels(unpack(axes)))
        raise ValueError("not a plot")

    def compare(
        self, got: Any, expected: Any, tolerance: Tolerance, compare: Compare
    ) -> Mismatch | None:
        from gradelab.values.plots import comparing

        got, expected = _as_plot(got), _as_plot(expected)
        if got is None or not comparing.can_be_judged(expected):
            return Mismatch.WRONG_TYPE
        comparer = Comparer(lambda own, right: compare(own, right, tolerance), str, tolerance)
        return Mismatch.VALUES if any(comparing.differences(got, expected, comparer)) else None

    def explain(self, got: Any, expected: Any, comparer: Comparer) -> list[str]:
        from gradelab.values.plots import comparing

        if (plot := _as_plot(got)) is None:
            return [" should be a Figure or an Axes"]
        found = comparing.differences(plot, _as_plot(expected), comparer)
        return list(islice(found, _DIFFERENCES_SHOWN))

    def show(self, value: Any, digits: int, show: Convert) -> str:
        axes = _as_plot(value).axes
        counts = {
            "line": sum(len(panel.lines) for panel in axes),
            "point": sum(len(group.x) for panel in axes for group in panel.points),
            "bar": sum(len(panel.bars) for panel in axes),
            "image": sum(len(panel.images) for panel in axes),
        }
        parts = [f"{n} {what}" if n == 1 else f"{n} {what}s" for what, n in counts.items() if n]
        return f"a plot of {', '.join(parts)}" if parts else "a plot without data"

    def picture(self, value: Any) -> bytes | None:
        from gradelab.values.plots import reading

        return reading.draw(value)


def _as_plot(value: Any) -> Any:
    from gradelab.values.plots import data, reading

    if type(value) is tuple and value and all(isinstance(part, data.Plot) for part in value):
        return value[0]  # As in `return fig, ax`.
    if is_drawn(type(value)):
        return reading.read_plot(value)
    return value if isinstance(value, data.Plot) else None
