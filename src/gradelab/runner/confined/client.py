"""Start the warm server, and have it fork confined processes."""

import contextlib
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

import gradelab
from gradelab.folders import write_files
from gradelab.model.limits import Limits
from gradelab.runner.confined import rlimits
from gradelab.runner.confined.listener import Listener
from gradelab.runner.confined.means import (
    Files,
    Means,
    Oversight,
    Unconfined,
    UnusableHost,
    cannot_confine,
)
from gradelab.runner.confined.process import ConfinedProcess
from gradelab.runner.confined.tracer import Tracer
from gradelab.runner.confined.watchdog import Watchdog
from gradelab.runner.faults import MachineFault
from gradelab.runner.process import SETTINGS

# These choose how libraries load and compute, and hold nothing secret.
_INHERITED = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "TZ")
_SERVER_ENDED = "the server that starts student code was ended from outside."


class WarmServer:
    """Raises UnusableHost where it cannot start."""

    def __init__(
        self, limits: Limits, *, confined: bool, private: Sequence[str], readable: Sequence[str]
    ) -> None:
        self.shortfalls: Mapping[str, int] = {}
        self._start = partial(self._launch, limits, confined, private, readable)
        self._start()

    def _launch(
        self, limits: Limits, confined: bool, private: Sequence[str], readable: Sequence[str]
    ) -> None:
        self._base = Path(tempfile.mkdtemp(prefix="gradelab-scratch-"))
        self._imported: set[str] = set()
        self._scratches: list[Path] = []
        self._kept: set[Path] = set()
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        fonts = _font_cache(self._base)
        import_path = _import_path(private)
        settings = {
            "control": theirs.fileno(),
            "base": str(self._base),
            "limits": asdict(limits),
            "confined": confined,
            "private": [*private, os.path.expanduser("~"), tempfile.gettempdir()],
            "readable": [*readable, *import_path, str(fonts)],
        }
        environment = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        environment |= SETTINGS | {
            "PATH": f"{Path(sys.executable).parent}:/usr/local/bin:/usr/bin:/bin",
            "PYTHONPATH": os.pathsep.join([*import_path, str(Path(gradelab.__file__).parents[1])]),
            "HOME": str(self._base),
            "USER": "student",
            "LOGNAME": "student",
            "JOBLIB_MULTIPROCESSING": "0",  # `n_jobs` then gives the same results in one process.
            "LANG": "C.UTF-8",
            "MALLOC_ARENA_MAX": "2",  # Each arena takes 64 MB of the address-space limit.
            "MPLCONFIGDIR": str(fonts),
            "NBGRADER_EXECUTION": "autograde",
        }
        # For `!a | b`. When a child ends while seccomp's listener holds a fork, dash gives up.
        if bash := shutil.which("bash", path=os.defpath):
            environment["SHELL"] = bash
        with theirs:
            # In its own session it outlasts a killed grader, just long enough to clean up.
            self._server = subprocess.Popen(
                [sys.executable, "-P", "-m", f"{__package__}.server", json.dumps(settings)],
                cwd=self._base,
                env=environment,
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                start_new_session=True,
            )
        try:
            ready, _ = _hear(self._control)
        except OSError as error:
            self.close()
            cause = f"The server that starts student code cannot run here: {error}."
            raise (cannot_confine(error) if confined else UnusableHost(cause)) from error
        except BaseException:  # Told to stop meanwhile. Nobody else has this server to close yet.
            self.close()
            raise
        self.means = Means(Files(ready["files"]), Oversight(ready["oversight"])) if ready else None
        self._folder = Path(ready.get("scratches", self._base))
        self._owner: int | None = ready.get("user")

    def fork(
        self, files: Mapping[str, bytes], modules: Iterable[str], earlier: Path | None = None
    ) -> ConfinedProcess:
        """A fresh process, which ends the one before it.

        Its scratch folder holds `files` or else a copy of `earlier`, which `keep_scratch` gave.
        """
        if not self._kept and (self._server.poll() is not None or not self._base.is_dir()):
            self.close()
            self._start()
        channel, theirs = socket.socketpair()
        try:
            with contextlib.ExitStack() as on_failure:
                on_failure.enter_context(channel)
                with theirs:
                    scratch = self._request(modules, theirs)
                write_files(scratch, {} if earlier else files)
                greeting, listeners = _hear(channel)
                given = sum(len(content) + 4096 for content in files.values())
                watchdog = Watchdog(self._server.pid, greeting["pid"], scratch, given)
                process = ConfinedProcess(greeting["pid"], channel, watchdog, self)
                on_failure.callback(process.close)
                if listeners:
                    process.oversee_with(Listener(listeners[0], process.held_calls))
                elif self.means:
                    process.oversee_with(Tracer(greeting["pid"], process.held_calls))
                    channel.send(b"!")
                    _hear(channel)
                self.shortfalls = greeting["shortfalls"]
                rlimits.require_enough(self.shortfalls)
                # The earlier process is surely dead by now, so it cannot swap a file for a link.
                self._clear_out(scratch)
                if earlier:
                    _copy(earlier, scratch, watchdog)
                if self._owner:
                    _hand_over(scratch, self._owner)
                on_failure.pop_all()
        except OSError as error:
            raise MachineFault(f"student code could not be started: {error}.") from error
        return process

    def _request(self, modules: Iterable[str], channel: socket.socket) -> Path:
        scratch = Path(tempfile.mkdtemp(dir=self._folder))
        self._scratches.append(scratch)
        new = sorted(set(modules) - self._imported)
        self._imported.update(new)
        request = json.dumps({"scratch": str(scratch), "modules": new}).encode()
        socket.send_fds(self._control, [request], [channel.fileno()])
        return scratch

    def _clear_out(self, current: Path) -> None:
        for used in set(self._scratches) - self._kept - {current}:
            with contextlib.suppress(RecursionError):
                shutil.rmtree(used, ignore_errors=True)  # The server removes whatever is left.
        self._scratches = [*self._kept, current]

    def require_alive(self) -> None:
        """Without the server, nothing would measure what its children use."""
        if self._server.poll() is not None:
            raise MachineFault(_SERVER_ENDED)

    def fatal_signal(self) -> int:
        try:
            self._control.send(b"{}")
            return int(self._control.recv(16))
        except (OSError, ValueError) as error:
            raise MachineFault(_SERVER_ENDED) from error

    def keep_scratch(self) -> Path:
        """The last process's folder, which stays until `drop_scratches`, for a later `fork`."""
        self._kept.add(self._scratches[-1])
        return self._scratches[-1]

    def drop_scratches(self) -> None:
        self._kept.clear()

    def close(self) -> None:
        self._control.close()
        if self._server.wait():  # It was killed, and so has not cleaned up.
            shutil.rmtree(self._base, ignore_errors=True)


def _hear(channel: socket.socket) -> tuple[dict[str, Any], list[int]]:
    """A message from the server or from a new process, and the descriptors sent with it."""
    data, descriptors, _, _ = socket.recv_fds(channel, 1 << 16, 1)
    message = json.loads(data or '{"refused": "its process ended at the start"}')
    if "refused" in message:
        raise Unconfined(message["refused"])
    return message, descriptors


def _hand_over(scratch: Path, user: int) -> None:
    for folder, folders, files in os.walk(scratch):
        for name in (*folders, *files):
            os.lchown(os.path.join(folder, name), user, user)


def _copy(earlier: Path, scratch: Path, watchdog: Watchdog) -> None:
    try:
        shutil.copytree(earlier, scratch, symlinks=True, dirs_exist_ok=True)
    except (RecursionError, shutil.Error):
        # A student can leave what cannot be copied, but a full disk is not their doing.
        watchdog.require_allowance()


def _import_path(private: Sequence[str]) -> list[str]:
    """Our own import path, less the course's folders other than the Python installation."""
    kept = [Path(base).resolve() / "lib" for base in (sys.prefix, sys.base_prefix)]
    entries = [Path(entry).resolve() for entry in sys.path if entry]
    return [
        str(entry)
        for entry in entries
        if any(entry.is_relative_to(library) for library in kept)
        or not any(entry.is_relative_to(Path(secret).resolve()) for secret in private)
    ]


def _font_cache(fallback: Path) -> Path:
    """Where matplotlib keeps its font list, which takes seconds to make, between runs."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))
    for folder in (cache / "gradelab-matplotlib", fallback / "matplotlib"):
        with contextlib.suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            break
    return folder
