"""What the warm server prepares once, by this host's means, and each of its children enters."""

import contextlib
import importlib
import os
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from gradelab.runner.confined import files, syscalls
from gradelab.runner.confined.jail import Jail
from gradelab.runner.confined.means import JAIL, Files
from gradelab.runner.confined.moves import move_by_copying
from gradelab.runner.confined.probe import find_means


class Sandbox:
    def __init__(self, base: str, readable: Sequence[str], private: Sequence[str]) -> None:
        with contextlib.suppress(Exception):  # Once, for the probe too, which reports a failure.
            importlib.import_module("py_landlock")
        self.means = find_means()
        self.filter = syscalls.for_students(self.means.oversight)
        self.description: dict[str, Any] = asdict(self.means)
        opened = [*files.installation(), *map(Path, readable)]
        closed = [Path(path) for path in private]
        if self.means.is_jail:
            mounts = self.means.files is Files.MOUNTED_JAIL
            jail = Jail(Path(base, JAIL), opened, closed, mounts=mounts)
            self.description |= {"scratches": str(jail.scratches), "user": jail.user}
            self.restrict_files = jail.enter
            _settle_font_cache()
        else:
            from gradelab.runner.confined.landlock import Rules

            rules = Rules(files.allowed([*map(Path, files.SYSTEM), *opened], closed))
            self.restrict_files = rules.enter
            if not rules.allows_moves:
                move_by_copying()

    def close_folder(self, scratch: str) -> None:
        """In a jail the next student is the same user, and this folder may be kept for a while."""
        if self.means.is_jail:
            with contextlib.suppress(FileNotFoundError):
                os.chown(scratch, os.getuid(), os.getgid())


def _settle_font_cache() -> None:
    """Asked later, matplotlib would find its folder read-only, warn, and list all fonts anew."""
    with contextlib.suppress(ImportError):
        matplotlib = importlib.import_module("matplotlib")
        matplotlib.get_configdir()
        matplotlib.get_cachedir()
