"""Which files student code may touch, enforced by Landlock."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from py_landlock import AccessFs, Landlock

import gradelab

_SYSTEM = [
    *("/usr", "/bin", "/sbin", "/lib", "/lib64"),
    *("/etc/alternatives", "/etc/fonts", "/etc/ld.so.cache", "/etc/localtime", "/etc/mime.types"),
    *("/dev/urandom", "/dev/random", "/dev/zero"),
    *("/proc/cpuinfo", "/proc/meminfo", "/proc/stat"),
    *("/sys/devices/system/cpu", "/sys/fs/cgroup/cpu.max"),
    *("/sys/fs/cgroup/cpu", "/var/cache/fontconfig"),
]
# Not a whole prefix: `python -m venv .` makes the course folder one.
_IN_PREFIX = ["bin", "lib", "lib64", "share", "pyvenv.cfg"]
_READ_FILE = AccessFs.READ_FILE | AccessFs.EXECUTE


def installation() -> list[Path]:
    """The operating system's programs, Python and its libraries."""
    prefixes = [Path(base, name) for base in {sys.prefix, sys.base_prefix} for name in _IN_PREFIX]
    return [*map(Path, _SYSTEM), *prefixes, Path(gradelab.__file__).parent]


def without(roots: Iterable[Path], private: Sequence[Path]) -> Iterator[Path]:
    """`roots`, less the private paths beneath them. Landlock can only allow, never deny."""
    for root in roots:
        if not any(secret.is_relative_to(root) for secret in private):
            yield root
        elif root not in private:
            yield from without((path for path in root.iterdir() if not path.is_symlink()), private)


def read_only_rules(readable: Iterable[Path], private: Sequence[Path]) -> Landlock:
    """Rules that also deny TCP, and signals to outsiders, where the kernel knows how."""
    roots = {path.resolve() for path in readable if path.exists()}
    allowed = set(without(roots, [path.resolve() for path in private]))
    rules = Landlock(strict=False)
    for path in allowed:
        if allowed.isdisjoint(path.parents):
            access = _READ_FILE | AccessFs.READ_DIR if path.is_dir() else _READ_FILE
            rules.add_path_rule(path, access=access)
    return rules.add_path_rule("/dev/null", access=AccessFs.READ_FILE | AccessFs.WRITE_FILE)


def enforce(rules: Landlock, scratch: str) -> None:
    for name in ("stat", "statm", "status", "maps"):  # How code measures its own memory.
        rules.add_path_rule(f"/proc/self/{name}", access=AccessFs.READ_FILE)
    extra = AccessFs.REFER | AccessFs.EXECUTE
    rules.allow_read_write(scratch).add_path_rule(scratch, access=extra).apply()
