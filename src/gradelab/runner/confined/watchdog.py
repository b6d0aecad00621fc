"""Measure what a submission's processes use between them, and stop them at the limits."""

import contextlib
import os
import tempfile
import time
from pathlib import Path

import psutil

from gradelab.model.limits import MEGABYTE, Limits
from gradelab.runner.confined import libc, rlimits
from gradelab.runner.faults import MachineFault

INTERVAL = 0.1
# Children that come and go between two looks are still paid for, as this share of the clock.
_LEAST_SHARE = 1 / 50
_BLOCK_BYTES = 4096


class Watchdog:
    """Looks only once an interval has passed, so quick code pays nothing for it."""

    def __init__(self, server: int, pid: int, scratch: Path, given_bytes: int) -> None:
        self._server, self._pid = server, pid
        self._scratch, self._given_bytes = scratch, given_bytes
        self._disk = str(scratch.parent)
        self.start(Limits())

    def start(self, limits: Limits) -> None:
        self.limits = limits
        self._started = self._looked = time.monotonic()
        self._cpu_at_start: float | None = None
        self._cpu = self._waited = 0.0

    @property
    def seconds_used(self) -> float:
        return self._cpu + self._waited

    def look(self, silent: bool) -> None:
        """Unless the code has been `silent` for an interval, it may be waiting for the grader."""
        now = time.monotonic()
        if now - self._looked < INTERVAL:
            return
        cpu, memory, busy = 0.0, 0, False
        processes = self._processes()
        for process in processes:
            with contextlib.suppress(psutil.Error):
                cpu += sum(process.cpu_times()[:4])
                busy |= _is_runnable(process)
                if len(processes) > 1:  # One alone is held by its address-space limit.
                    memory += _own_memory(process)
        if self._cpu_at_start is None:
            self._cpu_at_start = cpu
        self._cpu = max(self._cpu, cpu - self._cpu_at_start, (now - self._started) * _LEAST_SHARE)
        if silent and not busy:
            self._waited += INTERVAL
        self._looked = now
        for name, used in (
            ("cpu_seconds", self._cpu),
            ("wall_seconds", self._waited),
            ("memory_mb", memory / MEGABYTE),
            ("disk_mb", self._bytes_written() / MEGABYTE),
        ):
            if used > getattr(self.limits, name):
                raise self.limits.exceeded(name)

    def count_start(self) -> None:
        """Called before each new process or thread."""
        threads = 0
        for process in self._processes():
            with contextlib.suppress(psutil.Error):
                threads += process.num_threads()
        if threads >= self.limits.processes:
            raise self.limits.exceeded("processes")

    def has_ended(self) -> bool:
        try:
            process = psutil.Process(self._pid)
            # Its first thread may be gone while the others are still being ended.
            return process.status() == psutil.STATUS_ZOMBIE and process.num_threads() <= 1
        except psutil.NoSuchProcess:
            return True

    def is_own_thread(self, thread: int) -> bool:
        return os.path.exists(f"/proc/{self._pid}/task/{thread}")

    def is_descendant(self, pid: int) -> bool:
        return any(process.pid == pid for process in self._processes())

    def require_space(self) -> None:
        """Quick enough for every message, since code may hide the error of a full disk."""
        try:
            disk = os.statvfs(self._disk)
        except OSError as error:
            raise MachineFault(f"the temporary folder is gone: {error}.") from error
        if (disk.f_blocks and not disk.f_bavail) or (disk.f_files and not disk.f_favail):
            self.require_allowance()

    def require_allowance(self) -> None:
        """Raise MachineFault if the code could not write as much as it is entitled to."""
        left = self.limits.disk_mb * MEGABYTE - self._bytes_written()
        if left <= 0:
            return
        try:
            with tempfile.TemporaryFile(dir=self._disk) as probe:
                os.posix_fallocate(probe.fileno(), 0, rlimits.largest_file(int(left)))
        except OSError as error:
            raise MachineFault(
                f"the temporary folder {tempfile.gettempdir()} is full ({error.strerror}). "
                "Free some space, or set TMPDIR to another folder."
            ) from error

    def _bytes_written(self) -> float:
        return _disk_use(self._scratch) - self._given_bytes

    def _processes(self) -> list[psutil.Process]:
        return psutil.Process(self._server).children(recursive=True)


def _own_memory(process: psutil.Process) -> int:
    try:
        return int(process.memory_full_info().uss)
    except psutil.AccessDenied:  # A container's root may not look into another user's process.
        with libc.opening_files_as(process.uids().real):
            return int(process.memory_full_info().uss)


def _is_runnable(process: psutil.Process) -> bool:
    states = (psutil.Process(thread.id).status() for thread in process.threads())
    return any(state in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP) for state in states)


def _disk_use(scratch: Path) -> float:
    total, pending = 0, [str(scratch)]
    while pending:
        try:
            with os.scandir(pending.pop()) as entries:
                for entry in entries:
                    total += max(entry.stat(follow_symlinks=False).st_size, _BLOCK_BYTES)
                    if entry.is_dir(follow_symlinks=False):
                        pending.append(entry.path)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:
            return float("inf")  # A folder that cannot be measured could hide anything.
    return total
