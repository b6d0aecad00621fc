"""A plot's data as dicts and lists, and back, with every field's type checked."""

from dataclasses import fields, is_dataclass
from typing import Any, get_args, get_origin

import numpy as np

from gradelab.values.budget import LIBRARY_OBJECT, spend
from gradelab.values.plots.data import Marks, Panel


def as_plain(value: Any) -> Any:
    if is_dataclass(value):
        return {name: as_plain(item) for name, item in vars(value).items()}
    return list(map(as_plain, value)) if isinstance(value, list) else value


def as_panels(plain: Any) -> list[Panel]:
    panels: list[Panel] = _typed(plain, list[Panel])
    return panels


def _typed(plain: Any, wanted: Any) -> Any:
    container = get_origin(wanted)
    if container in (list, tuple) and type(plain) is container:
        return container(_typed(item, get_args(wanted)[0]) for item in plain)
    if isinstance(wanted, type) and is_dataclass(wanted):
        spend(LIBRARY_OBJECT // 4)
        made = wanted(*(_typed(plain[field.name], field.type) for field in fields(wanted)))
        if isinstance(made, Marks) and not _is_a_line(made):
            raise ValueError("not a line")
        return made
    if wanted is float and type(plain) is int:
        return float(plain)
    if type(plain) is not wanted or (wanted is np.ndarray and plain.dtype != float):
        raise ValueError("not a plot")
    return plain


def _is_a_line(marks: Marks) -> bool:
    return marks.x.shape == marks.y.shape == marks.span.shape == (marks.x.size,)
