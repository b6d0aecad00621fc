"""The warm server: imports the libraries once, then forks a confined child on each request.

It is a fresh interpreter that is told only folder and module names, so neither its memory nor
its descriptors hold a solution, a check or a submission for a child to find.
"""

import contextlib
import gc
import importlib
import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from typing import Any, NoReturn

from gradelab.model.limits import Limits
from gradelab.runner.confined import libc
from gradelab.runner.confined.means import JAIL, Oversight
from gradelab.runner.confined.parallel import use_private_memory
from gradelab.runner.confined.rehearsal import rehearse, rehearse_plotting
from gradelab.runner.confined.rlimits import ProcessLimits
from gradelab.runner.serve import Server, detach_standard_streams
from gradelab.runner.shell import Shell


class Forker:
    def __init__(self, control: socket.socket, settings: dict[str, Any]) -> None:
        self._control = control
        self._limits = Limits(**settings["limits"])
        self._sandbox = None
        if settings["confined"]:
            from gradelab.runner.confined.sandbox import Sandbox

            self._sandbox = Sandbox(settings["base"], settings["readable"], settings["private"])
        self._shell = Shell.start(self._limits)
        gc.freeze()  # The rehearsal ends with a collection, which would look at every module.
        rehearse(self._shell)
        use_private_memory()
        self._child = 0
        self._scratch = ""
        self._has_failed_to_load = False
        self._process_limits: ProcessLimits | None = None

    def serve(self) -> None:
        libc.adopt_orphans()  # They stay our descendants, where the watchdog counts them.
        detach_standard_streams()
        _say(self._control, self._sandbox.description if self._sandbox else {})
        try:
            while True:
                message, descriptors, _, _ = socket.recv_fds(self._control, 1 << 16, 1)
                if not message:
                    return
                if not (request := json.loads(message)):
                    self._control.send(str(self._fatal_signal()).encode())
                    continue
                self._end_child()
                if request["modules"] or not self._process_limits:
                    self._import(request["modules"])
                if random := sys.modules.get("numpy.random"):
                    random.seed(int.from_bytes(os.urandom(4)))  # Or all would draw alike.
                self._scratch, self._child = request["scratch"], os.fork()
                if self._child == 0:
                    self._become_student(socket.socket(fileno=descriptors[0]))
                os.close(descriptors[0])
        finally:
            self._end_child()

    def _import(self, names: list[str]) -> None:
        for name in names:
            # A name may be a function's, or a missing module's: the notebook will say.
            try:
                importlib.import_module(name)
            except Exception as error:
                self._has_failed_to_load |= not isinstance(error, ModuleNotFoundError)
        if "matplotlib.pyplot" in names and (pyplot := sys.modules.get("matplotlib.pyplot")):
            rehearse_plotting(self._shell, pyplot)
        gc.freeze()  # Or a child's first collection would copy every page.
        self._process_limits = ProcessLimits(self._limits, self._has_failed_to_load)

    def _fatal_signal(self) -> int:
        """Of a child that has ended. It is not reaped, so that its id stays ours to kill."""
        end = os.waitid(os.P_PID, self._child, os.WEXITED | os.WNOWAIT)
        return end.si_status if end and end.si_code != os.CLD_EXITED else 0

    def _end_child(self) -> None:
        if self._child:
            for kill in (os.kill, os.killpg):
                with contextlib.suppress(ProcessLookupError):
                    kill(self._child, signal.SIGKILL)
            with contextlib.suppress(ChildProcessError):
                while True:
                    os.waitpid(-self._child, 0)
            if self._sandbox:
                self._sandbox.close_folder(self._scratch)

    def _become_student(self, channel: socket.socket) -> NoReturn:
        try:
            self._control.close()
            os.setpgid(0, 0)
            assert self._process_limits
            greeting = {"pid": os.getpid(), "shortfalls": self._process_limits.shortfalls}
            if self._sandbox and self._sandbox.means.oversight is Oversight.TRACER:
                # Once it is another user's, a container's root could no longer attach to it.
                _say(channel, greeting)
                channel.recv(1)
            try:
                listeners = self._enter(self._process_limits)
            except Exception as error:
                _say(channel, {"refused": str(error)})
                raise
            _say(channel, greeting, listeners)
            for listener in listeners:
                os.close(listener)
            # As plain files, since a socket's own go through Python code for each message.
            with (
                open(channel.fileno(), "rb", closefd=False) as incoming,
                open(channel.fileno(), "wb", closefd=False) as outgoing,
            ):
                Server(self._shell, incoming, outgoing).serve()
        finally:
            os._exit(0)

    def _enter(self, limits: ProcessLimits) -> list[int]:
        os.chdir(self._scratch)
        if self._sandbox:
            self._sandbox.restrict_files(self._scratch)
        os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = os.getcwd()
        sys.dont_write_bytecode = True
        limits.apply()
        return self._sandbox.filter.load() if self._sandbox else []


def _say(channel: socket.socket, message: object, descriptors: Sequence[int] = ()) -> None:
    socket.send_fds(channel, [json.dumps(message).encode()], descriptors)


def _run(settings: dict[str, Any]) -> None:
    control = socket.socket(fileno=settings["control"])
    try:
        forker = Forker(control, settings)
    except Exception as error:
        _say(control, {"refused": str(error) or type(error).__name__})
    else:
        forker.serve()


def _remove(base: str) -> None:
    """Unlike shutil.rmtree, these cope with any depth and any mode that a student can make."""
    if not os.path.exists(os.path.join(base, JAIL)):  # Its files may be links to the system's.
        subprocess.run(["chmod", "-R", "u+rwX", base], check=False)
    subprocess.run(["rm", "-rf", base], check=False)


if __name__ == "__main__":
    start_settings = json.loads(sys.argv.pop())
    try:
        with contextlib.suppress(ConnectionError):  # The grader was stopped meanwhile.
            _run(start_settings)
    finally:
        _remove(start_settings["base"])
    os._exit(0)  # Taking the libraries apart would keep the grader waiting.
