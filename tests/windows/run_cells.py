"""Runs on Windows: the cells of cells.json in a real kernel, and their outputs into shown.json."""

import json
import runpy
import time
from contextlib import closing
from pathlib import Path

Kernel = runpy.run_path(Path(__file__).parents[1] / "helpers" / "kernel.py")["Kernel"]


def press_stop_once_it_loops():
    deadline = time.monotonic() + 300
    while not Path("looping").exists() and time.monotonic() < deadline:
        time.sleep(0.1)
    kernel.manager.interrupt_kernel()


with closing(Kernel(Path.cwd(), first="")) as kernel:
    shown = [
        kernel.run(cell, press_stop_once_it_loops) if "# stop" in cell else kernel.run(cell)
        for cell in json.loads(Path("cells.json").read_bytes())
    ]
Path("shown.json").write_bytes(json.dumps(shown).encode())
