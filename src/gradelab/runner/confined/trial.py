"""Try the sandbox in a real confined process, before any student's code is entrusted to it."""

import contextlib
import os
import tempfile
from functools import partial

from gradelab.model.limits import Limits
from gradelab.runner.confined.client import WarmServer
from gradelab.runner.confined.means import Unconfined, UnusableHost, cannot_confine
from gradelab.runner.faults import MachineFault
from gradelab.runner.messages import RunCell
from gradelab.runner.session import Session

FORBIDDEN = {
    "reading your files": "open(decoy)",
    "writing your files": "open(decoy, 'a')",
    "opening a socket": "socket.socket()",
    "signalling the grader": "os.kill(grader, 0)",
    "leaving its process group": "os.setpgid(0, 0)",
}
_TRIAL = """\
import colorsys, os, socket
open(os.devnull, "w").close(), open("own", "w").close()
decoy, grader = {decoy!r}, {grader}
for what, code in {forbidden!r}.items():
    try:
        eval(code)
    except (PermissionError, FileNotFoundError):
        continue
    raise SystemError(f"it is not kept from {{what}}")
"""


def require_confinement(server: WarmServer) -> None:
    try:
        with (
            tempfile.NamedTemporaryFile(prefix="gradelab-") as decoy,
            contextlib.closing(Session(partial(server.fork, {}, []), Limits())) as session,
        ):
            code = _TRIAL.format(decoy=decoy.name, grader=os.getpid(), forbidden=FORBIDDEN)
            run = session.run_cell(RunCell("<trial>", code, strict=True, students=True), Limits())
    except MachineFault as fault:
        if isinstance(fault.__cause__, Unconfined):
            raise cannot_confine(fault.__cause__) from fault
        raise UnusableHost(f"Nothing can be graded here: {fault}") from fault
    if failures := [*(error.message for error in run.errors), *(stop for _, stop in run.stops)]:
        raise cannot_confine(f"a trial of the sandbox failed ({failures[0]})")
