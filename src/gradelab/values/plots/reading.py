"""Read the data out of matplotlib's objects."""

import io
from collections.abc import Iterator
from typing import Any

import numpy as np

from gradelab.values.libraries import derives_from, library
from gradelab.values.plots.data import Bar, Marks, Panel, Plot

_PICTURE_PIXELS = 720


def read_plot(value: Any) -> Plot:
    """A figure gives all its axes, and anything else the axes that it is in."""
    axes = [each for each in dict.fromkeys(_axes_of(value)) if not hasattr(each, "_colorbar")]
    if (figure := _figure_of(value)) is None:
        return Plot("", [])
    legend = [text.get_text() for each in figure.legends for text in each.get_texts()]
    return Plot(figure.get_suptitle(), [_panel(each, legend) for each in axes])


def _figure_of(value: Any) -> Any:
    figure = getattr(next(_axes_of(value), value), "figure", None)
    return figure and figure.figure  # The whole, if this is a subfigure.


def _is(artist: Any, *names: str) -> bool:
    return derives_from(type(artist), "matplotlib", *names)


def _axes_of(value: Any) -> Iterator[Any]:
    if isinstance(value, list | tuple):
        for part in value:
            yield from _axes_of(part)
    elif _is(value, "FigureBase"):
        yield from value.axes
    elif axes := getattr(value, "axes", None):
        yield axes


def draw(value: Any) -> bytes | None:
    if (figure := _figure_of(value)) is None:
        return None
    file = io.BytesIO()
    try:
        figure.savefig(file, format="png", dpi=_PICTURE_PIXELS / max(figure.get_size_inches()))
    except Exception:  # A label with broken mathematics, say. The data stand.
        return None
    return file.getvalue()


def _panel(axes: Any, figure_legend: list[str]) -> Panel:
    lines, points, images, unread = [], [], [], []
    bars = [container for container in axes.containers if _is(container, "BarContainer")]
    in_bars = {id(patch) for container in bars for patch in container}
    labels: dict[int, str] = {}
    for container in (each for each in axes.containers if _is(each, "ErrorbarContainer")):
        line, caps, whiskers = container
        labels[id(line)] = _label(container)
        in_bars |= set(map(id, (*caps, *whiskers)))
    for artist in (*axes.lines, *axes.collections, *axes.images, *axes.patches):
        if not artist.get_visible() or id(artist) in in_bars:
            continue
        label = labels.get(id(artist)) or _label(artist)
        if _is(artist, "Line2D"):
            if artist.get_linestyle() != "None":
                lines.append(_marks(artist.get_xydata(), label, axes))
            elif artist.get_marker() not in ("None", "none", "", " "):
                points.append(_marks(artist.get_xydata(), label, axes))
        elif _is(artist, "LineCollection"):
            lines += [_marks(segment, label, axes) for segment in artist.get_segments()]
        elif _is(artist, "PathCollection"):
            points.append(_marks(artist.get_offsets(), label, axes))
        elif _is(artist, "AxesImage", "QuadMesh") and artist.get_array() is not None:
            images.append(_numbers(artist.get_array()))
        else:
            unread.append(type(artist).__name__)
    legend = axes.get_legend()
    titles = (axes.get_title(side) for side in ("center", "left", "right"))
    return Panel(
        title=next(filter(None, titles), ""),
        xlabel=axes.get_xlabel(),
        ylabel=axes.get_ylabel(),
        xscale=axes.get_xscale(),
        yscale=axes.get_yscale(),
        xlim=axes.get_xlim(),
        ylim=axes.get_ylim(),
        xticklabels=[text for _, text in _ticks(axes.xaxis)],
        yticklabels=[text for _, text in _ticks(axes.yaxis)],
        legend=[text.get_text() for text in legend.get_texts()] if legend else figure_legend,
        # Empty ones are drawn only for a legend's sake.
        lines=[line for line in lines if len(line.x)],
        points=[group for group in points if len(group.x)],
        bars=[bar for container in bars for bar in _bars(container, axes)],
        images=images,
        unread=unread,
    )


def _numbers(values: Any) -> np.ndarray:
    return np.asarray(np.ma.filled(np.ma.asarray(values, float), np.nan))


def _label(artist: Any) -> str:
    label = str(artist.get_label() or "")
    return "" if label.startswith("_") else label


def _marks(pairs: Any, label: str, axes: Any) -> Marks:
    x, y = _numbers(pairs).reshape(-1, 2).T
    # pandas' own plots number regular dates as periods, and note their frequency on the axes.
    frequency, pandas = getattr(axes, "freq", None), library("pandas")
    if not frequency or not pandas or (x % 1 != 0).any():
        return Marks(x, y, label, np.zeros_like(x))
    start, end = (
        _days(pandas.PeriodIndex.from_ordinals(x.astype(int) + step, freq=frequency))
        for step in (0, 1)
    )
    return Marks(start, y, label, end - start)


def _days(periods: Any) -> np.ndarray:
    return _numbers(library("matplotlib.dates").date2num(periods.start_time.to_numpy()))


def _ticks(axis: Any) -> list[tuple[float, str]]:
    low, high = sorted(axis.get_view_interval())
    places = axis.get_majorticklocs()
    texts = axis.get_major_formatter().format_ticks(places)
    return [(at, str(text)) for at, text in zip(places, texts, strict=True) if low <= at <= high]


def _bars(container: Any, axes: Any) -> Iterator[Bar]:
    horizontal = container.orientation == "horizontal"
    axis = axes.yaxis if horizontal else axes.xaxis
    is_named = _is(axis.get_major_formatter(), "StrCategoryFormatter", "FixedFormatter") or (
        _is(axis.get_major_formatter(), "FuncFormatter")
        and _is(axis.get_major_locator(), "FixedLocator")
    )
    ticks = _ticks(axis) if is_named else []
    label = _label(container) or next(map(_label, container), "")
    for patch in (patch for patch in container if patch.get_visible()):
        along, across = (patch.get_x(), patch.get_width()), (patch.get_y(), patch.get_height())
        (start, width), (base, height) = (across, along) if horizontal else (along, across)
        middle = float(start + width / 2)
        category = min(((abs(at - middle), text) for at, text in ticks), default=(0, ""))[1]
        yield Bar(middle, float(height), float(width), float(base), horizontal, category, label)
