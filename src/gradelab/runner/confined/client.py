"""Start the warm server, and talk to the confined processes that it forks."""

import contextlib
import json
import os
import select
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

import gradelab
from gradelab.errors import GradelabError
from gradelab.folders import write_files
from gradelab.model.limits import Limits
from gradelab.runner.confined.watchdog import INTERVAL, Watchdog
from gradelab.runner.process import SETTINGS

# These choose how libraries load and compute, and hold nothing secret.
_INHERITED = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "TZ")


class WarmServer:
    def __init__(
        self, limits: Limits, *, confined: bool, private: Sequence[str], readable: Sequence[str]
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
            "LANG": "C.UTF-8",
            "MALLOC_ARENA_MAX": "2",  # Each arena takes 64 MB of the address-space limit.
            "MPLCONFIGDIR": str(fonts),
            "NBGRADER_EXECUTION": "autograde",
        }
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

    def fork(
        self, files: Mapping[str, bytes], modules: Iterable[str], earlier: Path | None = None
    ) -> "ConfinedProcess":
        """A fresh process, which ends the one before it.

        Its scratch folder holds `files` or else a copy of `earlier`, which `keep_scratch` gave.
        """
        scratch = Path(tempfile.mkdtemp(dir=self._base))
        new = sorted(set(modules) - self._imported)
        self._imported.update(new)
        channel, theirs = socket.socketpair()
        try:
            with theirs:
                request = json.dumps({"scratch": str(scratch), "modules": new}).encode()
                socket.send_fds(self._control, [request], [theirs.fileno()])
            write_files(scratch, {} if earlier else files)
            message, listeners, _, _ = socket.recv_fds(channel, 4096, 1)
        except ConnectionError:
            message, listeners = b"", []
        greeting = json.loads(message or '{"refused": "the warm server ended"}')
        if "pid" not in greeting:
            channel.close()
            raise GradelabError(f"Student code could not be started: {greeting['refused']}.")
        # The earlier process is surely dead by now, so it cannot swap a file for a link.
        with contextlib.suppress(RecursionError, shutil.Error):
            if earlier:
                shutil.copytree(earlier, scratch, symlinks=True, dirs_exist_ok=True)
            for used in (path for path in self._scratches if path not in self._kept):
                shutil.rmtree(used, ignore_errors=True)  # The server removes whatever is left.
        self._scratches = [*self._kept, scratch]
        given = sum(len(content) + 4096 for content in files.values())
        watchdog = Watchdog(self._server.pid, greeting["pid"], scratch, given)
        return ConfinedProcess(greeting["pid"], channel, listeners, watchdog)

    def keep_scratch(self) -> Path:
        """The last process's folder, which stays until `drop_scratches`, for a later `fork`."""
        self._kept.add(self._scratches[-1])
        return self._scratches[-1]

    def drop_scratches(self) -> None:
        self._kept.clear()

    def close(self) -> None:
        self._control.close()
        self._server.wait()


class ConfinedProcess:
    def __init__(
        self,
        pid: int,
        channel: socket.socket,
        listeners: list[int],
        watchdog: Watchdog,
    ) -> None:
        self._pid, self._channel, self._listeners = pid, channel, listeners
        self._watchdog = watchdog
        self._received = bytearray()
        channel.setblocking(False)
        self._poll = select.poll()
        for listener in listeners:
            self._poll.register(listener, select.POLLIN)

    @property
    def seconds_used(self) -> float:
        return self._watchdog.seconds_used

    def start_clock(self, limits: Limits) -> None:
        self._watchdog.start(limits)

    def write(self, data: bytes) -> None:
        unsent = memoryview(data)
        while unsent:
            try:
                unsent = unsent[self._channel.send(unsent) :]
            except BlockingIOError:
                self._wait(select.POLLOUT)
            except ConnectionError:
                return  # The next read reports the death.

    def read(self, size: int) -> bytes:
        with contextlib.suppress(ConnectionError):
            while len(self._received) < size:
                self._wait(select.POLLIN)
                if not (chunk := self._channel.recv(1 << 16)):
                    break
                self._received += chunk
        data = bytes(self._received[:size])
        del self._received[:size]
        return data

    def confirm_limit(self, name: str) -> None:
        pass

    def _wait(self, event: int) -> None:
        self._poll.register(self._channel, event)
        while True:
            ready = dict(self._poll.poll(INTERVAL * 1000))
            for listener in self._listeners:
                if ready.get(listener, 0) & select.POLLIN:
                    from gradelab.runner.confined.syscalls import permit_start

                    self._watchdog.count_start()
                    permit_start(listener)
            self._watchdog.look(silent=not ready)
            if self._channel.fileno() in ready:
                return

    def close(self) -> None:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self._pid, signal.SIGKILL)
        self._channel.close()
        for listener in self._listeners:
            os.close(listener)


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
