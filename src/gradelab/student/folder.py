"""The released folder: its recording and its public checks."""

import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeVar

from gradelab.checks.plugin import PUBLIC_FILE
from gradelab.checks.recording import Recording, missing
from gradelab.checks.suite import Suite, with_suite

_Result = TypeVar("_Result")


def open_folder(folder: Path) -> Recording:
    recording = Recording.load(folder)
    if not (folder / PUBLIC_FILE).is_file():
        raise missing(PUBLIC_FILE)
    return recording


def require_all(recording: Recording, collected: Iterable[str]) -> None:
    """With fewer checks than were released, "done" would mean nothing."""
    if recording.check_ids.difference(collected):
        raise missing(PUBLIC_FILE)


def with_public_checks(
    folder: Path, recording: Recording, work: Callable[[Suite], _Result]
) -> _Result:
    def checked(suite: Suite) -> _Result:
        require_all(recording, (c.id for name in suite.exercises for c in suite.checks(name)))
        return work(suite)

    try:
        return with_suite(folder, folder, checked)
    finally:
        for name in (Path(PUBLIC_FILE).stem, "conftest"):
            sys.modules.pop(name, None)  # The next check must see the files as they are then.
