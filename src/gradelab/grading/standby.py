"""Formgrader's button grades one student a press, so the worker waits a while for the next."""

import atexit
import threading
import time

from gradelab.grading.pool import Pool
from gradelab.grading.spec import GradingSpec

# A sandbox sees the machine as it was at its start, so none is used for long.
_SECONDS_OF_USE = 60


class Standby:
    """Lends one pool to one press after another."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._waiting: Pool | None = None
        self._spec: GradingSpec | None = None
        self._served: set[str] = set()
        self._until = 0.0
        self._timer: threading.Timer | None = None
        atexit.register(self.close)

    def take(self, spec: GradingSpec, student: str) -> Pool:
        """A second press for a student gets a new pool: something may have been installed."""
        with self._lock:
            pool, self._waiting = self._waiting, None
            is_same = spec == self._spec and student not in self._served
            if not (pool and is_same and time.monotonic() < self._until):
                if pool:
                    pool.close()
                pool, self._spec, self._served = Pool(spec, 1), spec, set()
                self._until = time.monotonic() + _SECONDS_OF_USE
            self._served.add(student)
            return pool

    def give_back(self, pool: Pool) -> None:
        with self._lock:
            self.close()
            self._waiting = pool
            self._timer = threading.Timer(self._until - time.monotonic(), self.close)
            self._timer.daemon = True
            self._timer.start()

    def close(self) -> None:
        with self._lock:
            if self._timer:
                self._timer.cancel()
            pool, self._waiting = self._waiting, None
            if pool:
                pool.close()
