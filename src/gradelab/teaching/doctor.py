"""What this machine can enforce, and whether the course's parts are in order."""

import contextlib
import os
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from jupyter_client.kernelspec import KernelSpecManager

from gradelab.course.layout import CONFIG_FILE, Course
from gradelab.errors import GradelabError
from gradelab.gradebook.copies import Copies
from gradelab.gradebook.database import open_gradebook
from gradelab.gradebook.deadlines import Deadline
from gradelab.model.limits import Limits
from gradelab.runner.confined.support import landlock_version
from gradelab.runner.messages import RunCell
from gradelab.runner.session import Session

_PROBES = {
    "reading your files": "open({decoy!r}).read()",
    "writing your files": "open({decoy!r}, 'a').write('x')",
    "opening a socket": "import socket; socket.socket()",
    "signalling the grader": "import os; os.kill({grader}, 0)",
    "leaving its process group": "import os; os.setpgid(0, 0)",
}


def examine(course: Course | None) -> Iterator[tuple[str, bool, str]]:
    """For each part: its name, whether it is in order, and the details."""
    parts: dict[str, Callable[[], str]] = {"sandbox": _sandbox, "kernel": _kernel}
    if course:
        own = {
            "exchange": _exchange,
            "gradebook": _gradebook,
            "deadlines": _deadlines,
            "limits": _limits,
        }
        parts |= {name: partial(check, course) for name, check in own.items()}
    for name, check in parts.items():
        try:
            yield name, True, check()
        except GradelabError as error:
            yield name, False, str(error)


def _sandbox() -> str:
    """Tries each forbidden thing in a real confined process."""
    version = landlock_version()
    from gradelab.runner.confined.client import WarmServer

    with contextlib.ExitStack() as stack:
        decoy = Path(stack.enter_context(tempfile.NamedTemporaryFile()).name)
        server = WarmServer(Limits(), confined=True, private=[], readable=[])
        stack.callback(server.close)
        session = Session(partial(server.fork, {}, []), Limits())
        stack.callback(session.close)
        for what, probe in _PROBES.items():
            code = probe.format(decoy=str(decoy), grader=os.getpid())
            errors = session.run_cell(
                RunCell("<probe>", code, strict=True, students=True), Limits()
            ).errors
            if [error.kind for error in errors] != ["PermissionError"]:
                raise GradelabError(f"Student code is not kept from {what}. Do not grade here.")
    return f"Landlock ABI {version} and seccomp deny {', '.join(_PROBES)}."


def _kernel() -> str:
    folder = KernelSpecManager().find_kernel_specs().get("python3")
    if not folder:
        raise GradelabError(
            "Jupyter has no python3 kernel. Run: python -m ipykernel install --user"
        )
    return f"python3, for Validate and worked notebooks: {folder}"


def _exchange(course: Course) -> str:
    if not course.settings.course_id:
        raise GradelabError(f"Set c.CourseDirectory.course_id in {CONFIG_FILE}.")
    nearest = next(path for path in (course.exchange, *course.exchange.parents) if path.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK | os.X_OK):
        raise GradelabError(
            f"{nearest} is not a folder that you can write. Change c.Exchange.root."
        )
    if nearest != course.exchange:
        return f"{course.exchange}, to be made at the first release"
    return str(course.exchange)


def _gradebook(course: Course) -> str:
    copies = Copies(course, course.db_file) if course.db_file else None
    if course.db_file and not course.db_file.exists() and not (copies and copies.all()):
        return f"{course.db_file}, to be made at the first build"
    with open_gradebook(course) as gradebook:
        size = f"assignments: {len(gradebook.assignments)}, students: {len(gradebook.students)}"
    return f"{size}; copies in {copies.folder}" if copies else size


def restore_gradebook(course: Course) -> str:
    if not course.db_file:
        raise GradelabError("gradelab keeps copies only of a gradebook that is an SQLite file.")
    return Copies(course, course.db_file).restore()


def _deadlines(course: Course) -> str:
    dated = [name for name in course.assignments() if Deadline.load(course, name).due]
    return f"set for {', '.join(dated)}" if dated else "none set"


def _limits(course: Course) -> str:
    return ", ".join(f"{name}={value:g}" for name, value in vars(course.limits()).items())
