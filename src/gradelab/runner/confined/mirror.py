"""Fill a jail file by file, where nothing can be mounted. Others may read them, but not write."""

import contextlib
import errno
import os
import shutil
import stat
from collections.abc import Iterable
from pathlib import Path

import psutil


class Mirror:
    def __init__(self, folder: Path, left_out: Iterable[Path]) -> None:
        self._left_out = {str(path.resolve()) for path in left_out}
        # To link a file, a container's overlay copies it and waits for the disk.
        self._links = _file_system(folder.resolve()) != "overlay"
        self._forbidden = os.statvfs(folder).f_flag

    def add(self, source: str, target: str) -> None:
        status = os.lstat(source)
        if stat.S_ISDIR(status.st_mode):
            os.mkdir(target)
            if source in self._left_out:
                return
            for name in os.listdir(source):
                with contextlib.suppress(FileNotFoundError):
                    self.add(f"{source}/{name}", f"{target}/{name}")
        elif stat.S_ISLNK(status.st_mode):
            os.symlink(os.readlink(source), target)
        elif stat.S_ISCHR(status.st_mode):
            self._require(os.ST_NODEV, "devices")
            os.mknod(target, status.st_mode, status.st_rdev)
            os.chmod(target, stat.S_IMODE(status.st_mode))
        elif stat.S_ISREG(status.st_mode):
            self._add_file(source, target, status)

    def _add_file(self, source: str, target: str, status: os.stat_result) -> None:
        rights = 0o444
        if status.st_mode & stat.S_IXUSR:
            self._require(os.ST_NOEXEC, "programs")
            rights = 0o555
        if self._links and status.st_mode & stat.S_IRWXO == rights & stat.S_IRWXO:
            with contextlib.suppress(OSError):
                os.link(source, target)
                return
        try:
            shutil.copyfile(source, target)
        except OSError as error:
            if error.errno not in (errno.ENOSPC, errno.EDQUOT):
                raise
            raise _unfit("has no room for a copy of the libraries") from error
        os.chmod(target, rights)
        os.utime(target, ns=(status.st_atime_ns, status.st_mtime_ns))  # Keeps bytecode valid.

    def _require(self, flag: int, what: str) -> None:
        if self._forbidden & flag:
            raise _unfit(f"allows no {what}")


def _unfit(how: str) -> OSError:
    return OSError(f"the temporary folder {how}, so set TMPDIR to another")


def _file_system(path: Path) -> str:
    mounts = {Path(each.mountpoint): each.fstype for each in psutil.disk_partitions(all=True)}
    return next((mounts[folder] for folder in (path, *path.parents) if folder in mounts), "")
