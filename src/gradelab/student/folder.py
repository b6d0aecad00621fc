"""The released folder: its recording and its public checks."""

import atexit
import contextlib
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from gradelab.checks.plugin import PUBLIC_FILE
from gradelab.checks.recording import RECORDING_FILE, Recording, missing
from gradelab.checks.suite import Suite, open_suite


def open_folder(folder: Path) -> Recording:
    recording = Recording.load(folder)
    if not (folder / PUBLIC_FILE).is_file():
        raise missing(PUBLIC_FILE)
    return recording


def require_all(recording: Recording, collected: Iterable[str]) -> None:
    """With fewer checks than were released, "done" would mean nothing."""
    if recording.check_ids.difference(collected):
        raise missing(PUBLIC_FILE)


@contextlib.contextmanager
def public_checks(folder: Path, recording: Recording) -> Iterator[Suite]:
    with contextlib.ExitStack() as session:
        try:
            suite = session.enter_context(open_suite(folder, folder))
        finally:
            for name in (Path(PUBLIC_FILE).stem, "conftest"):
                sys.modules.pop(name, None)  # The next session must see the files as they are then.
        require_all(recording, (c.id for name in suite.exercises for c in suite.checks(name)))
        yield suite


class KeptChecks:
    """Loading the checks takes many times as long as passing them, so a kernel does it once."""

    def __init__(self) -> None:
        self._session = contextlib.ExitStack()
        self._stamps: list[object] = []
        self._checks: tuple[Recording, Suite]
        atexit.register(self.close)

    @contextlib.contextmanager
    def of(self, folder: Path) -> Iterator[tuple[Recording, Suite]]:
        stamps = [_stamp(folder / name) for name in (RECORDING_FILE, PUBLIC_FILE, "conftest.py")]
        try:
            if stamps != self._stamps:
                self.close()
                recording = open_folder(folder)
                suite = self._session.enter_context(public_checks(folder, recording))
                self._checks, self._stamps = (recording, suite), stamps
            yield self._checks
        except BaseException:
            self.close()  # A check may have been left half run.
            raise

    def close(self) -> None:
        self._stamps = []
        self._session.close()


def _stamp(path: Path) -> object:
    try:
        status = path.stat()
    except OSError:
        return None
    return path, status.st_mtime_ns, status.st_ctime_ns, status.st_size
