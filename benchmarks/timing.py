"""Time whole processes from a cold start."""

import contextlib
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import psutil

BIN = Path(sys.executable).parent
RUNS = 3
_SECONDS_BETWEEN_SAMPLES = 1


@dataclass(frozen=True)
class Timed:
    seconds: float
    peak_mb: float
    """All of the command's processes together, with shared pages counted once."""
    output: str


def timed(
    folder: Path, program: str, *arguments: object, watch_memory: bool = False, **variables: str
) -> Timed:
    environment = os.environ | variables | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # It would double the peer's time.
    command = [str(BIN / program), *map(str, arguments)]
    os.sync()  # Or the command would compete with writing out the files that were made for it.
    with tempfile.TemporaryFile("w+") as output:
        started, peak = time.perf_counter(), 0.0
        process = subprocess.Popen(
            command, cwd=folder, env=environment, stdout=output, stderr=output
        )
        while watch_memory and process.poll() is None:
            peak = max(peak, _memory_mb(psutil.Process(process.pid)))
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(_SECONDS_BETWEEN_SAMPLES)
        status, seconds = process.wait(), time.perf_counter() - started
        output.seek(0)
        text = output.read()
    if status:
        raise RuntimeError(f"{' '.join(command)} failed:\n{text[-3000:]}")
    return Timed(seconds, peak, text)


def median(folder: Path, program: str, *arguments: object) -> float:
    """For a command that changes nothing that its next run could use."""
    return statistics.median(timed(folder, program, *arguments).seconds for _ in range(RUNS))


def median_afresh(
    folder: Path, program: str, *arguments: object, then: Callable[[Path], None] = lambda _: None
) -> float:
    """Each run has its own copy of the folder, which `then` may examine. The last changes it."""
    seconds = []
    with tempfile.TemporaryDirectory(dir=folder.parent) as copies:
        others = [shutil.copytree(folder, Path(copies, str(number))) for number in range(1, RUNS)]
        for each in (*others, folder):
            seconds.append(timed(each, program, *arguments).seconds)
            then(each)
    return statistics.median(seconds)


def _memory_mb(root: psutil.Process) -> float:
    total = 0
    for process in (root, *root.children(recursive=True)):
        with contextlib.suppress(psutil.Error):
            total += process.memory_full_info().pss
    return total / 2**20
