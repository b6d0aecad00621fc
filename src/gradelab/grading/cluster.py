"""The same workers on a Dask cluster. Nothing is shared but the data that is sent."""

import contextlib
import uuid
from collections.abc import Mapping
from concurrent.futures import Future
from typing import Any

from distributed import Client, WorkerPlugin, get_worker

from gradelab import __version__
from gradelab.errors import GradelabError
from gradelab.grading.pool import Pool
from gradelab.grading.spec import GradingSpec
from gradelab.model.results import Graded
from gradelab.runner.confined.support import landlock_version

_SECONDS_TO_CONNECT = 10


class _Equipment(WorkerPlugin):
    """Dask sends this once to every worker, also to those that join later."""

    def __init__(self, spec: GradingSpec) -> None:
        self._spec, self._version = spec, __version__

    def setup(self, worker: Any) -> None:
        if self._version != __version__:
            raise GradelabError(f"It has gradelab {__version__}, not {self._version}.")
        if self._spec.sandbox:
            landlock_version()
        self.pool = Pool(self._spec, worker.state.nthreads)

    def teardown(self, worker: Any) -> None:
        if hasattr(self, "pool"):
            self.pool.close()


def _grade(equipment: str, student: str, files: Mapping[str, bytes]) -> Graded:
    plugins: Any = get_worker().plugins
    pool: Pool = plugins[equipment].pool
    return pool.submit(student, files).result()


class Cluster:
    def __init__(self, spec: GradingSpec, address: str) -> None:
        self._name = f"gradelab-{uuid.uuid4().hex}"
        try:
            self._client = Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise GradelabError(f"Cannot reach a Dask scheduler at {address}: {error}") from error
        try:
            self._client.wait_for_workers(1, timeout=_SECONDS_TO_CONNECT)
            self._client.register_plugin(_Equipment(spec), name=self._name)
        except Exception as error:
            self.close()
            raise GradelabError(f"A worker of the cluster cannot grade. {error}") from error
        self.size: int = sum(self._client.nthreads().values())
        self._executor = self._client.get_executor(pure=False)

    def submit(self, student: str, files: Mapping[str, bytes]) -> Future[Graded]:
        future: Future[Graded] = self._executor.submit(_grade, self._name, student, files)
        return future

    def close(self) -> None:
        with contextlib.suppress(ValueError, OSError):
            self._client.unregister_worker_plugin(self._name)
        self._client.close()
