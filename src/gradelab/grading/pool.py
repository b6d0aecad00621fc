"""Workers on this machine, one for each core."""

import contextlib
import os
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor

from gradelab.errors import GradelabError
from gradelab.grading.spec import GradingSpec
from gradelab.grading.tasks import Answer_co, GradeSubmission, Task, UseSpec, WarmUp
from gradelab.model.credentials import without_credentials
from gradelab.model.results import Graded
from gradelab.notices import debugging
from gradelab.runner.confined.means import UnusableHost, cannot_confine

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


class Worker:
    """Starts with its first task, and again after one that killed it."""

    def __init__(self, spec: GradingSpec, core: int | None = None) -> None:
        self._spec, self._core = spec, core
        self._process: subprocess.Popen[bytes] | None = None
        self._is_busy = False
        self._spec_sent = spec

    def use(self, spec: GradingSpec) -> None:
        """From the next task on. Neither spec may have checks, and both must confine alike."""
        self._spec = spec

    def run(self, task: Task[Answer_co]) -> Answer_co:
        try:
            return self._run(task)
        except GradelabError as error:
            debugging.debug("A worker's task failed:", exc_info=error)
            raise

    def _run(self, task: Task[Answer_co]) -> Answer_co:
        spec = self._spec
        if self._process and self._process.poll() is not None:
            self.close()  # It ended while it waited, which is nothing to do with this task.
        if self._process and spec is not self._spec_sent:
            self._spec_sent = spec
            self._run(UseSpec(spec))
        messages: list[object] = [task]
        if self._process is None:
            self._spec_sent = spec
            messages.insert(0, spec)
            environment = {
                k: v
                for k, v in without_credentials(os.environ).items()
                if not k.startswith("PYTEST_")
            }
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "gradelab.grading.worker"],
                env=environment | _ONE_THREAD | {"PYTHONHASHSEED": "0"},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                start_new_session=True,  # Ctrl-C is for the parent, which ends us in good order.
            )
            if self._core is not None:
                os.sched_setaffinity(self._process.pid, [self._core])
        process = self._process
        assert process.stdin
        assert process.stdout
        self._is_busy = True
        try:
            process.stdin.write(b"".join(map(pickle.dumps, messages)))
            process.stdin.flush()
            reply = pickle.load(process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError) as error:
            self.close()
            raise GradelabError(
                f"a grading process ended with status {process.returncode}"
            ) from error
        finally:
            self._is_busy = False
        if isinstance(reply, GradelabError):
            raise reply
        answer: Answer_co = reply
        return answer

    def grade(self, student: str, files: Mapping[str, bytes]) -> Graded:
        try:
            return self._run(GradeSubmission(student, files))
        except UnusableHost:
            raise
        except GradelabError as error:
            self.close()  # Whatever went wrong must not reach the next student.
            return Graded.of_failure(student, error)

    def interrupt(self) -> None:
        """An idle one is left alone, or the signal could cut its clean-up short."""
        if (process := self._process) and self._is_busy:
            process.terminate()

    def close(self) -> None:
        if process := self._process:
            self._process = None
            with contextlib.suppress(OSError), process:
                pass  # Leaving closes its input, on which it cleans up and exits.


class Pool:
    def __init__(self, spec: GradingSpec, size: int) -> None:
        if spec.sandbox and sys.platform != "linux":
            raise cannot_confine("this is not Linux")
        self.size = size
        # A worker and its student take turns, which is quickest when they share one core.
        pinned = sys.platform == "linux" and size == cores()
        self._workers = [
            Worker(spec, core) for core in (os.sched_getaffinity(0) if pinned else [None] * size)
        ]
        self._idle: queue.SimpleQueue[Worker] = queue.SimpleQueue()
        for worker in self._workers:
            self._idle.put(worker)
        self._threads = ThreadPoolExecutor(size)
        self._is_closing = False

    def warm_up(self) -> None:
        """Returns at once, and leaves a core to the caller. The first task reports any failure."""
        spare_cores = threading.Semaphore(max(cores() - 1, 1))

        def in_turn() -> None:
            with spare_cores:
                if not self._is_closing:
                    self._run(WarmUp)

        for _ in self._workers:
            self._threads.submit(in_turn)

    def use(self, spec: GradingSpec) -> None:
        for worker in self._workers:
            worker.use(spec)

    def submit(self, student: str, files: Mapping[str, bytes]) -> Future[Graded]:
        return self._threads.submit(self._grade, student, files)

    def run(self, make_task: Callable[[], Task[Answer_co]]) -> Future[Answer_co]:
        """The task is made when its turn comes, so that few submissions are in memory at once."""
        return self._threads.submit(self._run, make_task)

    def _grade(self, student: str, files: Mapping[str, bytes]) -> Graded:
        with self._worker() as worker:
            return worker.grade(student, files)

    def _run(self, make_task: Callable[[], Task[Answer_co]]) -> Answer_co:
        task = make_task()
        with self._worker() as worker:
            try:
                return worker.run(task)
            except GradelabError:
                worker.close()  # Whatever went wrong must not reach the next task.
                raise

    @contextlib.contextmanager
    def _worker(self) -> Iterator[Worker]:
        worker = self._idle.get()
        try:
            yield worker
        finally:
            self._idle.put(worker)

    def close(self) -> None:
        self._is_closing = True
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in self._workers:
            worker.interrupt()
        self._threads.shutdown()
        for worker in self._workers:
            worker.close()
