"""The warm server: imports the libraries once, then forks a confined child on each request.

It is a fresh interpreter that is told only folder and module names, so neither its memory nor
its descriptors hold a solution, a check or a submission for a child to find.
"""

import contextlib
import ctypes
import gc
import importlib
import json
import os
import resource
import signal
import socket
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

import psutil

from gradelab.model.limits import MEGABYTE, Limits
from gradelab.runner.confined.parallel import use_private_memory
from gradelab.runner.serve import Server, detach_standard_streams
from gradelab.runner.shell import Shell

_SET_CHILD_SUBREAPER = 36
_OPEN_FILES = 256


class Forker:
    def __init__(self, control: socket.socket, settings: dict[str, Any]) -> None:
        self._control = control
        self._limits = Limits(**settings["limits"])
        self._confined = settings["confined"]
        if self._confined:
            from gradelab.runner.confined import files, syscalls

            readable = files.installation() + [Path(path) for path in settings["readable"]]
            rules = files.read_only_rules(readable, [Path(path) for path in settings["private"]])
            self._restrict_files = partial(files.enforce, rules)
            self._filter = syscalls.Filter()
        self._shell = Shell.start(self._limits)
        self._shell.warm_up()
        use_private_memory()
        self._child = 0
        self._address_space = 0

    def serve(self) -> None:
        # Orphans then stay our descendants, where the watchdog counts them.
        ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
        detach_standard_streams()
        try:
            while True:
                message, descriptors, _, _ = socket.recv_fds(self._control, 1 << 16, 1)
                if not message:
                    return
                if not (request := json.loads(message)):
                    self._control.send(str(self._fatal_signal()).encode())
                    continue
                self._end_child()
                if request["modules"] or not self._address_space:
                    self._import(request["modules"])
                self._child = os.fork()
                if self._child == 0:
                    self._become_student(socket.socket(fileno=descriptors[0]), request["scratch"])
                os.close(descriptors[0])
        finally:
            self._end_child()

    def _import(self, names: list[str]) -> None:
        for name in names:
            # A name may be a function's, or a missing module's: the notebook will say.
            with contextlib.suppress(Exception):
                importlib.import_module(name)
        if "matplotlib.pyplot" in names and (pyplot := sys.modules.get("matplotlib.pyplot")):
            pyplot.plot([0, 1])
            self._shell.events.trigger("post_execute")
        gc.freeze()  # Or a child's first collection would copy every page.
        self._address_space = psutil.Process().memory_info().vms

    def _fatal_signal(self) -> int:
        """Of a child that has ended. It is not reaped, so that its id stays ours to kill."""
        end = os.waitid(os.P_PID, self._child, os.WEXITED | os.WNOWAIT | os.WNOHANG)
        return end.si_status if end and end.si_code != os.CLD_EXITED else 0

    def _end_child(self) -> None:
        if self._child:
            for kill in (os.kill, os.killpg):
                with contextlib.suppress(ProcessLookupError):
                    kill(self._child, signal.SIGKILL)
            with contextlib.suppress(ChildProcessError):
                while True:
                    os.waitpid(-self._child, 0)

    def _become_student(self, channel: socket.socket, scratch: str) -> NoReturn:
        try:
            self._control.close()
            try:
                listeners = self._enter(scratch)
            except Exception as error:
                channel.sendall(json.dumps({"refused": str(error)}).encode())
                raise
            socket.send_fds(channel, [json.dumps({"pid": os.getpid()}).encode()], listeners)
            for listener in listeners:
                os.close(listener)
            Server(self._shell, channel.makefile("rb"), channel.makefile("wb")).serve()
        finally:
            os._exit(0)

    def _enter(self, scratch: str) -> list[int]:
        os.setpgid(0, 0)
        os.chdir(scratch)
        os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = scratch
        sys.dont_write_bytecode = True
        if random := sys.modules.get("numpy.random"):
            random.seed(int.from_bytes(os.urandom(4)))
        for kind, amount in (
            (resource.RLIMIT_AS, self._address_space + int(self._limits.memory_mb * MEGABYTE)),
            (resource.RLIMIT_FSIZE, int(self._limits.disk_mb * MEGABYTE)),
            (resource.RLIMIT_NOFILE, _OPEN_FILES),
            (resource.RLIMIT_CORE, 0),
        ):
            resource.setrlimit(kind, (amount, amount))
        if not self._confined:
            return []
        self._restrict_files(scratch)
        return [self._filter.load()]


if __name__ == "__main__":
    start_settings = json.loads(sys.argv.pop())
    try:
        Forker(socket.socket(fileno=start_settings["control"]), start_settings).serve()
    finally:
        # Unlike shutil.rmtree, these cope with any depth and any mode that a student can make.
        for command in (["chmod", "-R", "u+rwX"], ["rm", "-rf"]):
            subprocess.run([*command, start_settings["base"]], check=False)
