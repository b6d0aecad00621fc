"""When each cell last ran in this kernel. IPython keeps their text, but not their times."""

import time
from typing import Any

LAST_RUN: dict[str, float] = {}
"""By the cell's text, stripped."""


def start_recording(shell: Any) -> None:
    def record(info: Any) -> None:
        LAST_RUN[info.raw_cell.strip()] = time.time()

    shell.events.register("pre_run_cell", record)


def cells_run(shell: Any) -> list[str]:
    """As they were typed, in order."""
    return [cell.strip() for cell in shell.history_manager.input_hist_raw if cell.strip()]
