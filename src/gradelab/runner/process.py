"""A process that runs student code, and the portable, unconfined way to start one."""

import contextlib
import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import asdict
from pathlib import Path
from typing import Protocol

import gradelab
from gradelab.errors import GradelabError
from gradelab.model.credentials import without_credentials
from gradelab.model.limits import Limits
from gradelab.runner.wire import read_frame

RUNNING = "GRADELAB_RUNNING"
_SECONDS_TO_EXIT = 0.5

SETTINGS = {
    RUNNING: "1",
    "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "PIP_NO_INDEX": "1",  # `!pip install` then fails at once.
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
}


class Process(Protocol):
    """`write` and `read` raise Stopped when a limit is passed."""

    @property
    def seconds_used(self) -> float:
        """Since the clock was last started."""

    def start_clock(self, limits: Limits) -> None: ...

    def write(self, data: bytes) -> None: ...

    def read(self, size: int) -> bytes: ...

    def close(self) -> None: ...

    def confirm_limit(self, name: str) -> None:
        """Called when the code reports a limit. Raises if it was the machine that ran short."""


class PlainProcess:
    """Needs no fork and no signals, so its only limit is time by the clock."""

    def __init__(self, folder: Path, limits: Limits, readable: list[str] | None = None) -> None:
        """Given what grading can read besides the folder, it refuses what the sandbox would."""
        settings = json.dumps({"limits": asdict(limits), "readable": readable})
        # Ours to remove, since a process that is killed tidies nothing.
        self._temporary = tempfile.TemporaryDirectory(
            prefix="gradelab-", ignore_cleanup_errors=True
        )
        own = SETTINGS | {"TMPDIR": self._temporary.name}
        # In a bundle the package lies beside the notebook and is not installed.
        path = [str(Path(gradelab.__file__).parents[1]), os.environ.get("PYTHONPATH", "")]
        own["PYTHONPATH"] = os.pathsep.join(filter(None, path))
        self._child = subprocess.Popen(
            [sys.executable, "-P", "-m", "gradelab.runner.serve", settings],
            cwd=folder,
            env=without_credentials(os.environ) | own,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self._limits = limits
        self._ready = False
        self._timed_out = False
        self.seconds_used = 0.0

    def start_clock(self, limits: Limits) -> None:
        assert self._child.stdout
        if not self._ready:
            try:
                self._ready = bool(read_frame(self._child.stdout.read))
            except EOFError as error:
                raise GradelabError("Python did not start. Are NumPy and IPython there?") from error
        self._limits, self.seconds_used = limits, 0.0

    def write(self, data: bytes) -> None:
        assert self._child.stdin
        with contextlib.suppress(OSError):  # The next read reports the death.
            self._child.stdin.write(data)
            self._child.stdin.flush()

    def read(self, size: int) -> bytes:
        assert self._child.stdout
        timer = threading.Timer(self._limits.cpu_seconds - self.seconds_used, self._time_out)
        started = time.monotonic()
        timer.start()
        try:
            data: bytes = self._child.stdout.read(size)
        finally:
            timer.cancel()
            self.seconds_used += time.monotonic() - started
        if self._timed_out:
            raise self._limits.exceeded("cpu_seconds")
        return data

    def confirm_limit(self, name: str) -> None:
        """There is nothing to tell by."""

    def _time_out(self) -> None:
        self._timed_out = True
        self._child.kill()

    def close(self) -> None:
        with self._temporary, contextlib.suppress(OSError), self._child:
            try:
                # At the end of its input an idle process exits by itself.
                self._child.communicate(timeout=_SECONDS_TO_EXIT)
            except subprocess.TimeoutExpired:
                self._child.kill()
