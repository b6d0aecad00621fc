"""Nobody wrote a candidate on purpose, so it must leave the student's files alone."""

import os
import sys
import traceback
from functools import cache
from typing import Any

CANDIDATE_FILE = "<candidate>"
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
_EFFECTS = (
    *("os.remove", "os.rename", "os.rmdir", "os.mkdir", "os.truncate", "os.chmod", "os.chdir"),
    *("os.link", "os.symlink", "os.system", "os.fork", "os.kill", "os.exec", "os.posix_spawn"),
    *("subprocess.", "shutil.", "socket.", "sqlite3.connect", "builtins.input"),
)


@cache
def keep_candidates_harmless() -> None:
    sys.addaudithook(_refuse_effects)


def _refuse_effects(event: str, arguments: tuple[Any, ...]) -> None:
    # `open(1)` would take over, and close, the process's own output.
    opens = event == "open" and (isinstance(arguments[0], int) or arguments[2] & _WRITING)
    if opens or event.startswith(_EFFECTS):
        frames = traceback.walk_stack(sys._getframe())
        if any(frame.f_code.co_filename == CANDIDATE_FILE for frame, _ in frames):
            raise PermissionError(event)
