"""A trusted process that holds one assignment's checks and runs tasks with them.

Pickle is safe on this pipe: both ends are the grader's, and student code never holds it.
"""

import contextlib
import gc
import importlib
import os
import pickle
import signal
import sys
import tempfile
import traceback
import warnings
from pathlib import Path
from typing import Any, BinaryIO

from gradelab.errors import GradelabError
from gradelab.grading.submission import SubmissionGrader
from gradelab.model.limits import MEGABYTE

_OWN_MEMORY_MB = 4096


def serve(requests: BinaryIO, replies: BinaryIO) -> None:
    spec = pickle.load(requests)
    _limit_memory(spec.limits.memory_mb + _OWN_MEMORY_MB)
    with (
        tempfile.TemporaryDirectory(prefix="gradelab-kit-") as folder,
        contextlib.closing(SubmissionGrader(spec, Path(folder))) as grader,
    ):
        for served in range(sys.maxsize):
            task, arguments = pickle.load(requests)
            replies.write(pickle.dumps(_run(grader, task, arguments)))
            replies.flush()
            if not served:
                gc.freeze()  # pytest's many objects are here to stay.


def _run(grader: SubmissionGrader, task: str, arguments: tuple[Any, ...]) -> Any:
    module, _, name = task.partition(":")
    try:
        function = (
            getattr(importlib.import_module(module), name)
            if module
            else getattr(SubmissionGrader, name)
        )
        return function(grader, *arguments)
    except GradelabError as error:
        return error
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        where = f"{Path(place.filename).name}, line {place.lineno}"
        return GradelabError(f"{type(error).__name__}: {error} ({where})")


def _limit_memory(megabytes: float) -> None:
    """A reference that is lent to student code can be asked for an array of any size."""
    if sys.platform == "linux":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if soft == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_DATA, (int(megabytes * MEGABYTE), hard))


if __name__ == "__main__":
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
