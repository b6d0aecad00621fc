"""A plot as a check reads it."""

from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass(frozen=True, eq=False)
class Marks:
    """A line, or a group of points."""

    x: np.ndarray
    y: np.ndarray
    label: str
    span: np.ndarray
    """For each x, the length in days of the period that it begins. Mostly 0."""


@dataclass(frozen=True)
class Bar:
    position: float
    """Of its middle, along the axis that the bars stand on."""
    height: float
    """Its length, also when it lies on its side."""
    width: float
    base: float
    horizontal: bool
    category: str
    """The nearest tick's label, where the ticks were named."""
    label: str


@dataclass(frozen=True, eq=False)
class Panel:
    """One Axes."""

    title: str
    xlabel: str
    ylabel: str
    xscale: str
    yscale: str
    xlim: tuple[float, float]
    ylim: tuple[float, float]
    xticklabels: list[str]
    yticklabels: list[str]
    legend: list[str]
    lines: list[Marks]
    points: list[Marks]
    bars: list[Bar]
    images: list[np.ndarray]
    unread: list[str]
    """The types of whatever else is drawn."""


@dataclass(frozen=True, eq=False)
class Plot:
    suptitle: str
    axes: list[Panel]

    def __getattr__(self, name: str) -> Any:
        """`plot.lines` is `plot.axes[0].lines`, and so on."""
        if name in Panel.__dataclass_fields__ and self.axes:
            return getattr(self.axes[0], name)
        raise AttributeError(f"The plot has no {name}.")
