"""Recognise what matplotlib's functions return."""

from collections.abc import Collection
from typing import Any

from gradelab.values.libraries import derives_from


class Artists(list[Any]):
    """Parts of one figure, which cross as one plot."""

    def picture(self) -> bytes | None:
        from gradelab.values.plots.reading import draw

        return draw(self)


def is_drawn(cls: type) -> bool:
    return derives_from(cls, "matplotlib", "Artist", "Container")


def gathered(items: Collection[Any]) -> Artists | None:
    """The items as one plot, if they are all in one figure, as an array of Axes is."""
    if not hasattr(type(next(iter(items), None)), "get_figure"):
        return None
    is_plot = all(derives_from(type(item), "matplotlib", "Artist") for item in items)
    return Artists(items) if is_plot and len({id(item.figure) for item in items}) == 1 else None
