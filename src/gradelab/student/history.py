"""When each cell last ran in this kernel. IPython keeps their text, but not their times."""

import time
from functools import cache
from typing import Any

from gradelab.notebooks.cells import Cell
from gradelab.notebooks.one_file import without_additions

LAST_RUN: dict[str, float] = {}
"""By the cell's text, stripped."""


def start_recording(shell: Any) -> None:
    def record(info: Any) -> None:
        LAST_RUN[info.raw_cell.strip()] = time.time()

    shell.events.register("pre_run_cell", record)


def cells_run(shell: Any) -> list[str]:
    """As they were typed, in order."""
    return list(filter(None, map(_code_in, shell.history_manager.input_hist_raw)))


@cache
def _code_in(cell: str) -> str:
    return without_additions(Cell("code", cell)).source.strip()
