"""Where a kernel's assignment lies, wherever the kernel started and whatever `%cd` did since."""

import os
import sys
from pathlib import Path
from typing import Any

from gradelab.student.unpack import STATE_FILE

_CHECKS = "checks.json"  # Importing its name would load NumPy with the set-up cell.
_BESIDE_THE_PACKAGE = Path(__file__).absolute().parents[2]
_IMPORTED_IN = Path.cwd()


def work_folder(shell: Any) -> Path:
    """That of the student's files."""
    for folder in (Path(), _BESIDE_THE_PACKAGE):
        if os.path.exists(folder / STATE_FILE):
            return folder.absolute()
    start = Path(shell.starting_dir)
    if (start / _CHECKS).exists() or os.path.exists(_release_of(start)):
        return start
    others = (Path(), _IMPORTED_IN, _BESIDE_THE_PACKAGE)
    return next((each for each in others if os.path.exists(each / _CHECKS)), start).absolute()


def checks_folder(shell: Any) -> Path:
    """The same or, for the instructor's source notebook, its release."""
    here = work_folder(shell)
    is_source = not (here / _CHECKS).exists() and os.path.exists(_release_of(here))
    return _release_of(here) if is_source else here


def may_lack_the_notebook(shell: Any) -> bool:
    """Whether a plain `pytest` in the work folder may miss the notebook that is being edited."""
    return "google.colab" in sys.modules or (work_folder(shell) / STATE_FILE).exists()


def _release_of(source: Path) -> Path:
    return source.parent.parent / "release" / source.name
