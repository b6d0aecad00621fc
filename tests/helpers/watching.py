"""See what a command wrote, and what it imported."""

import re

from tests.helpers.commands import run


def files_in(root, *names):
    """The content and the time of writing of everything under these names."""
    paths = (path for name in names for path in (root / name, *(root / name).rglob("*")))
    return {
        path: (path.stat().st_mtime_ns, path.read_bytes() if path.is_file() else None)
        for path in paths
        if path.exists()
    }


def imported_by(root, program, *arguments, status=0):
    timed = {"PYTHONPROFILEIMPORTTIME": "1"}
    said = run(root, program, *arguments, status=status, environment=timed).stderr
    return set(re.findall(r"^import time:.*\| +(\w+)", said, re.MULTILINE))
