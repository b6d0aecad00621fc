"""A trusted process that holds one assignment's checks and runs tasks with them.

Pickle is safe on this pipe: both ends are the grader's, and student code never holds it.
"""

import contextlib
import gc
import itertools
import os
import pickle
import signal
import sys
import tempfile
import traceback
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from gradelab.errors import GradelabError
from gradelab.folders import write_files
from gradelab.grading.submission import SubmissionGrader
from gradelab.grading.tasks import Task
from gradelab.model.limits import MEGABYTE

if TYPE_CHECKING:
    from gradelab.grading.assignment_code import AssignmentCode

_OWN_MEMORY_MB = 4096


def serve(requests: BinaryIO, replies: BinaryIO) -> None:
    def answer_tasks(code: "AssignmentCode | None") -> None:
        with contextlib.closing(SubmissionGrader(spec, root, code)) as grader:
            for served in itertools.count():
                task: Task[object] = pickle.load(requests)
                send(_answer(task, grader))
                if not served:
                    gc.freeze()  # pytest's many objects are here to stay.

    def send(answer: object) -> None:
        replies.write(pickle.dumps(answer))
        replies.flush()

    spec = pickle.load(requests)
    _limit_memory(spec.limits.memory_mb + _OWN_MEMORY_MB)
    try:
        with tempfile.TemporaryDirectory(prefix="gradelab-spec-") as folder:
            root = Path(folder).resolve()
            if not spec.exercises:
                return answer_tasks(None)
            # Imported here so that a course of assert cells does not wait for pytest.
            from gradelab.grading.assignment_code import with_assignment_code

            write_files(root, spec.secrets)
            (source := root / "source").mkdir()
            write_files(source, spec.support)
            os.environ["MPLBACKEND"] = "Agg"
            with contextlib.chdir(source):
                with_assignment_code(root, spec, answer_tasks)
    except (GradelabError, OSError) as error:
        while pickle.load(requests):
            send(_with_traceback(GradelabError(str(error)), error))


def _answer(task: Task[object], grader: SubmissionGrader) -> object:
    try:
        return task.run(grader)
    except GradelabError as error:
        return _with_traceback(error, error)
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        where = f"{Path(place.filename).name}, line {place.lineno}"
        return _with_traceback(GradelabError(f"{type(error).__name__}: {error} ({where})"), error)


def _with_traceback(told: GradelabError, error: BaseException) -> GradelabError:
    """Pickle drops a traceback, but keeps a note."""
    told.add_note("".join(["In the worker:\n", *traceback.format_exception(error)]))
    return told


def _limit_memory(megabytes: float) -> None:
    """A reference that is lent to student code can be asked for an array of any size."""
    if sys.platform == "linux":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if soft == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_DATA, (int(megabytes * MEGABYTE), hard))


def _take_longer_turns() -> None:
    """Student code inherits this, and then is not interrupted for each message that it sends."""
    if sys.platform == "linux":
        with contextlib.suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))


if __name__ == "__main__":
    _take_longer_turns()
    warnings.simplefilter("ignore")
    gc.set_threshold(20_000)
    # The one exception that pytest does not take for a failed check.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with (
        contextlib.suppress(EOFError, BrokenPipeError, KeyboardInterrupt),
        open(os.dup(1), "wb") as pipe,
    ):
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # A check that prints must not reach the pipe.
        serve(sys.stdin.buffer, pipe)
    os._exit(0)
