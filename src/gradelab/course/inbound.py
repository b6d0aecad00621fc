"""The folders that students have put in the exchange, and whose they really are."""

import os
import re
import stat
import sys
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

_RANDOM_ENDING = re.compile(r"\+(?:[\w-]{12}|[\w-]*[A-Za-z_][\w-]*)$")
# JupyterHub's images run every student under this account, as nbgrader knows.
_SHARED_ACCOUNT = "jovyan"


@dataclass(frozen=True)
class InboundFolder:
    path: Path
    student: str
    """As its name claims."""
    time: str
    """As its name claims."""
    status: os.stat_result

    @property
    def is_plain(self) -> bool:
        return stat.S_ISDIR(self.status.st_mode)

    def appeared(self, files: Iterable[Path]) -> datetime:
        """A student can set a file's mtime, but not its ctime."""
        changed = max([self.status.st_ctime, *(path.lstat().st_ctime for path in files)])
        return datetime.fromtimestamp(changed, UTC).replace(tzinfo=None)


def inbound_folders(inbound: Path, assignment: str) -> dict[str, list[InboundFolder]]:
    """By student, in the order in which they appeared."""
    folders = defaultdict(list)
    for path in inbound.iterdir():
        student, found, rest = path.name.partition(f"+{assignment}+")
        if found and student and not student.startswith("."):
            time = _RANDOM_ENDING.sub("", rest)
            folders[student].append(InboundFolder(path, student, time, path.lstat()))
    return {
        student: sorted(folders[student], key=lambda folder: folder.status.st_ctime_ns)
        for student in sorted(folders)
    }


def account_name(uid: int) -> str | None:
    if sys.platform == "win32":
        return None
    import pwd

    try:
        return pwd.getpwuid(uid).pw_name
    except KeyError:
        return None


class Owners:
    """Anyone can give a folder any name, so its owner says who handed it in."""

    def __init__(self, inbound: Path) -> None:
        self._staff = {0, os.geteuid(), inbound.stat().st_uid}
        self._ids_used: dict[int, set[str]] = defaultdict(set)
        for path in inbound.iterdir():
            self._ids_used[path.lstat().st_uid].add(path.name.partition("+")[0])

    def is_genuine(self, folder: InboundFolder, same_id: list[InboundFolder]) -> bool:
        import pwd

        uid = folder.status.st_uid
        if self._acts_for_others(uid):
            return True
        try:
            return pwd.getpwnam(folder.student).pw_uid == uid
        except (KeyError, ValueError):
            pass
        if account_name(uid):
            return False
        # In a container, accounts have numbers but no names here. An id belongs to the account
        # that uses the fewest others, and then to the one that used it first.
        uids = [each.status.st_uid for each in same_id]
        rivals = [u for u in uids if not self._acts_for_others(u) and not account_name(u)]
        return uid == min(rivals, key=lambda rival: len(self._ids_used[rival]))

    def _acts_for_others(self, uid: int) -> bool:
        return uid in self._staff or account_name(uid) == _SHARED_ACCOUNT
