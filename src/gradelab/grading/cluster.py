"""The same workers on a Dask cluster. Nothing is shared but the data that is sent."""

import contextlib
import logging
import threading
import time
import uuid
from collections.abc import Mapping
from concurrent.futures import CancelledError, Future, InvalidStateError
from typing import Any

from distributed import Client, Reschedule, SchedulerPlugin, WorkerPlugin, get_worker

from gradelab import __version__
from gradelab.errors import GradelabError
from gradelab.grading.pool import Pool
from gradelab.grading.spec import GradingSpec
from gradelab.model.results import Graded
from gradelab.runner.confined.means import UnusableHost

_SECONDS_TO_CONNECT = 10
_SECONDS_TO_ANSWER = 30
# Long enough for Dask to restart a worker that has crashed.
_SECONDS_WITHOUT_WORKERS = 15
_NO_SCHEDULER = "The Dask scheduler has stopped answering."


class _Equipment(WorkerPlugin):
    """Dask sends this once to every worker, also to those that join later."""

    def __init__(self, spec: GradingSpec) -> None:
        self._spec, self._version = spec, __version__
        self.pool: Pool | None = None

    def setup(self, worker: Any) -> None:
        if self._version != __version__:
            raise GradelabError(f"It has gradelab {__version__}, not {self._version}.")
        self.pool = Pool(self._spec, worker.state.nthreads)

    def teardown(self, worker: Any) -> None:
        pool, self.pool = self.pool, None
        if pool:
            pool.close()


class _Removal(SchedulerPlugin):
    """Takes the answers off the cluster when the client goes, since a killed one cannot."""

    def __init__(self, client: str, name: str) -> None:
        self._client, self.name = client, name

    def remove_client(self, scheduler: Any, client: str) -> None:
        if client == self._client:
            scheduler.remove_plugin(self.name)
            # The equipment travels on another connection, and may be a moment behind.
            scheduler.loop.call_later(1, self._remove_equipment, scheduler)

    async def _remove_equipment(self, scheduler: Any) -> None:
        if self.name in scheduler.worker_plugins:
            await scheduler.unregister_worker_plugin(None, self.name)


def _grade(name: str, student: str, files: Mapping[str, bytes]) -> Graded:
    plugins: Any = get_worker().plugins
    equipment: _Equipment = plugins[name]
    graded = equipment.pool.submit(student, files).result() if equipment.pool else None
    if graded is None or equipment.pool is None:
        raise Reschedule  # The worker was stopped, which says nothing of the student.
    return graded


class Cluster:
    """Once the cluster is lost, `submit` and every unfinished future raise a GradelabError."""

    def __init__(self, spec: GradingSpec, address: str) -> None:
        self._name = f"gradelab-{uuid.uuid4().hex}"
        self._pending: dict[Future[Graded], Any] = {}
        self._loss: GradelabError | None = None
        self._closed = threading.Event()
        for name in ("distributed", "distributed.client", "tornado.application"):
            logging.getLogger(name).setLevel(logging.CRITICAL)  # They log a loss as tracebacks.
        try:
            self._client = Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise GradelabError(f"Cannot reach a Dask scheduler at {address}: {error}") from error
        try:
            self._client.wait_for_workers(1, timeout=_SECONDS_TO_CONNECT)
            self._client.register_plugin(_Removal(self._client.id, self._name), name=self._name)
            self._client.register_plugin(_Equipment(spec), name=self._name)
            self.size = self._threads()
        except Exception as error:
            self.close()
            raise GradelabError(f"A worker of the cluster cannot grade. {error}") from error
        threading.Thread(target=self._watch, daemon=True).start()

    def submit(self, student: str, files: Mapping[str, bytes]) -> Future[Graded]:
        future: Future[Graded] = Future()
        try:
            task = self._client.submit(_grade, self._name, student, files, pure=False)
            self._pending[future] = task
            # Not a done-callback: its thread can outlive the client's loop, and then blocks exit.
            loop: Any = self._client.loop
            loop.add_callback(self._finish, future, student, task)
        except Exception:  # Dask has no error type for a client that has lost its scheduler.
            self._give_up(_NO_SCHEDULER)
        if self._loss:
            raise self._loss
        return future

    def close(self) -> None:
        self._closed.set()
        with contextlib.suppress(Exception):  # The scheduler, if there is one, does the rest.
            self._client.close(timeout=_SECONDS_TO_CONNECT)

    async def _finish(self, future: Future[Graded], student: str, task: Any) -> None:
        try:
            graded = await task
        except CancelledError:
            self._give_up(_NO_SCHEDULER)
            return
        except UnusableHost as refusal:
            self._give_up(f"A worker of the cluster cannot grade. {refusal}")
            return
        except Exception as error:
            if self._client.status != "running":
                self._give_up(_NO_SCHEDULER)
                return
            graded = Graded.of_failure(student, error)
        self._pending.pop(future, None)
        with contextlib.suppress(InvalidStateError):
            future.set_result(graded)

    def _threads(self) -> int:
        return sum(self._client.nthreads(callback_timeout=_SECONDS_TO_ANSWER).values())

    def _watch(self) -> None:
        """Left alone, Dask waits for ever for a worker to join."""
        last_seen = time.monotonic()
        while not self._closed.wait(1) and not self._loss:
            try:
                if self._threads():
                    last_seen = time.monotonic()
                elif time.monotonic() - last_seen > _SECONDS_WITHOUT_WORKERS:
                    self._give_up("The Dask cluster has no worker left.")
            except Exception:
                self._give_up(_NO_SCHEDULER)

    def _give_up(self, cause: str) -> None:
        self._loss = self._loss or GradelabError(
            f"{cause} Finished results are kept: run the command again, with or without "
            "--scheduler, to grade the rest."
        )
        for future in list(self._pending):
            with contextlib.suppress(InvalidStateError):
                future.set_exception(self._loss)
