"""Keep student code from files without Landlock: as another user, in a root folder of its own.

That folder holds only what may be read, so nothing depends on the modes of the instructor's files,
and none is changed. Mounts exist only in the student's process, where no clean-up can meet them.
"""

import contextlib
import os
import pwd
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from gradelab.runner.confined import files, libc
from gradelab.runner.confined.mirror import Mirror

# Containers map these ids, and distributions give them to nobody.
_SPARE_USERS = list(range(60578, 61184))
_NEW_MOUNTS = 0x20000
_READ_ONLY, _REMOUNT, _BIND, _RECURSIVE, _PRIVATE = 1, 0x20, 0x1000, 0x4000, 0x40000
_KEPT_FLAGS = os.ST_NOSUID | os.ST_NODEV | os.ST_NOEXEC
_UNLISTED = 0o711


def spare_user() -> int:
    first = os.getpid() % len(_SPARE_USERS)
    for user in _SPARE_USERS[first:] + _SPARE_USERS[:first]:
        try:
            pwd.getpwuid(user)
        except KeyError:
            return user
    raise OSError("no user id is spare")


def own_mounts() -> None:
    """From here on, what this process mounts is seen by no other."""
    libc.call("unshare", _NEW_MOUNTS)
    libc.call("mount", None, b"/", None, _RECURSIVE | _PRIVATE, None)


def bind(source: Path, target: Path) -> None:
    libc.call("mount", bytes(source), bytes(target), None, _BIND | _RECURSIVE, None)
    flags = os.statvfs(source).f_flag & _KEPT_FLAGS
    libc.call("mount", None, bytes(target), None, _BIND | _REMOUNT | _READ_ONLY | flags, None)


class Jail:
    def __init__(
        self, root: Path, readable: Sequence[Path], private: Sequence[Path], *, mounts: bool
    ) -> None:
        self._root, self._mounts, self.user = root, mounts, spare_user()
        self._bound: list[Path] = []
        system = [Path(path) for path in (files.SYSTEM if mounts else files.LEAST_SYSTEM)]
        system.append(Path(os.devnull))
        mirror = Mirror(root.parent, left_out=files.never_imported())
        of_the_system = files.allowed(system, private)
        os.umask(0o022)
        for path in files.allowed([*system, *readable], private):
            self._make_folder(path.parent)
            if mounts and (path in of_the_system or _is_open_to_all(path)):
                self._bound.append(path)
                if path.is_dir():
                    self._inside(path).mkdir()
                else:
                    self._inside(path).touch()
            else:
                mirror.add(str(path), str(self._inside(path)))
        for path in filter(os.path.exists, [*system, *readable, Path(sys.executable)]):
            self._copy_links_to(path)
        for path in private:  # So that the error is "Permission denied", as under Landlock.
            self._make_folder(path.resolve(), 0o700)
        self._make_folder(Path("/proc/self"))
        # The loader finds a relocated Python's libraries by it.
        self._inside(Path("/proc/self/exe")).symlink_to(os.path.realpath(sys.executable))
        self.scratches = self._make_folder(Path("/gradelab-scratch"))

    def enter(self, scratch: str) -> None:
        own_state = [Path(path) for path in files.OWN_STATE]
        for path in own_state:
            self._inside(path).write_bytes(path.read_bytes())
        with contextlib.suppress(FileExistsError):
            self._inside(Path(f"/proc/{os.getpid()}")).symlink_to("self")
        if self._mounts:
            own_mounts()
            for path in (*self._bound, *own_state):
                bind(path, self._inside(path))
        os.chown(scratch, self.user, self.user)
        os.chdir(scratch)
        os.chroot(self._root)
        libc.become(self.user)

    def _inside(self, path: Path) -> Path:
        return self._root / path.relative_to("/")

    def _make_folder(self, path: Path, mode: int = _UNLISTED) -> Path:
        if path != path.parent:
            self._make_folder(path.parent)
        self._inside(path).mkdir(mode, exist_ok=True)
        return self._inside(path)

    def _copy_links_to(self, path: Path) -> None:
        """Those on the way to it, such as /bin where that stands for /usr/bin."""
        for step in filter(Path.is_symlink, (path, *path.parents)):
            folder, target = step.parent.resolve(), step.readlink()
            with contextlib.suppress(FileExistsError):
                (self._make_folder(folder) / step.name).symlink_to(target)
            self._copy_links_to(folder / target)


def _is_open_to_all(path: Path) -> bool:
    closed = ["(", "!", "-perm", "-o=r", "-o", "-perm", "-u=x", "!", "-perm", "-o=x", ")"]
    search = ["find", str(path), *closed, "-print", "-quit"]
    return not subprocess.run(search, capture_output=True, check=False).stdout
