"""Formgrader's button grades one student a press, so the worker waits a while for the next."""

import atexit
import threading

from gradelab.grading.pool import Pool
from gradelab.grading.spec import GradingSpec

_SECONDS_TO_WAIT = 60


class Standby:
    """Holds at most one pool that nobody is using."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._waiting: tuple[GradingSpec, Pool, threading.Timer] | None = None
        atexit.register(self.close)

    def keep(self, spec: GradingSpec, pool: Pool) -> None:
        timer = threading.Timer(_SECONDS_TO_WAIT, self.close)
        timer.daemon = True
        with self._lock:
            self.close()
            self._waiting = spec, pool, timer
            timer.start()

    def take(self, spec: GradingSpec | None) -> Pool | None:
        """The pool that waits, if it was started for this very spec. Any other is closed."""
        with self._lock:
            if not self._waiting:
                return None
            (its_spec, pool, timer), self._waiting = self._waiting, None
            timer.cancel()
            if its_spec == spec:
                return pool
            pool.close()
            return None

    def close(self) -> None:
        self.take(None)
