"""The limits that the kernel holds a process to, within those that the host has set for us."""

import resource
from collections.abc import Mapping

import psutil

from gradelab.model.limits import MEGABYTE, Limits
from gradelab.runner.confined.means import UnusableHost

_OPEN_FILES = 256
# With less, a library fails to load, and that cannot be told from a fault of the notebook's.
_LEAST_MEMORY_MB = 256
_OPTIONS = {"memory_mb": "-v and -d", "disk_mb": "-f"}


class ProcessLimits:
    """For the children of this process, as large as it is now."""

    def __init__(self, limits: Limits, has_failed_to_load: bool) -> None:
        used, memory = psutil.Process().memory_info(), int(limits.memory_mb * MEGABYTE)
        self._amounts = {
            kind: _within_hard_limit(kind, wanted)
            for kind, wanted in (
                (resource.RLIMIT_AS, used.vms + memory),
                (resource.RLIMIT_DATA, used.vms + memory),
                (resource.RLIMIT_FSIZE, int(limits.disk_mb * MEGABYTE)),
                (resource.RLIMIT_NOFILE, _OPEN_FILES),
                (resource.RLIMIT_CORE, 0),
            )
        }
        room = min(
            self._amounts[resource.RLIMIT_AS] - used.vms,
            self._amounts[resource.RLIMIT_DATA] - used.data,
        )
        if has_failed_to_load and room < memory:
            room = 0  # What is left now is not enough for one of the lesson's libraries.
        self.shortfalls = {
            name: int(given / MEGABYTE)
            for name, given in (
                ("memory_mb", room),
                ("disk_mb", self._amounts[resource.RLIMIT_FSIZE]),
            )
            if given < int(getattr(limits, name) * MEGABYTE)
        }
        """By the name of each limit that the host cuts down, the megabytes that it leaves."""

    def apply(self) -> None:
        for kind, amount in self._amounts.items():
            resource.setrlimit(kind, (amount, amount))


def require_enough(shortfalls: Mapping[str, int]) -> None:
    if shortfalls.get("memory_mb", _LEAST_MEMORY_MB) < _LEAST_MEMORY_MB:
        raise UnusableHost(
            "Student code cannot be run here: this machine's hard limit on memory leaves it too "
            f"little. Have it raised (see ulimit -H {_OPTIONS['memory_mb']})."
        )


def advice(name: str, megabytes: int) -> str:
    return (
        f"this machine's hard limit leaves student code {megabytes} MB, which is less than "
        f"{name}. Have it raised (see ulimit -H {_OPTIONS[name]}), or set "
        f"c.Gradelab.{name} = {megabytes} or less."
    )


def largest_file(wanted: int) -> int:
    """That this process itself may write."""
    soft = resource.getrlimit(resource.RLIMIT_FSIZE)[0]
    return wanted if soft == resource.RLIM_INFINITY else min(wanted, soft)


def _within_hard_limit(kind: int, wanted: int) -> int:
    hard = resource.getrlimit(kind)[1]
    return wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
