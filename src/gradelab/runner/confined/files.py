"""Which files student code may read."""

import sys
import sysconfig
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import gradelab

_SETTINGS = [
    *("/etc/alternatives", "/etc/fonts", "/etc/ld.so.cache", "/etc/localtime", "/etc/mime.types"),
    *("/dev/urandom", "/dev/random", "/dev/zero"),
    *("/proc/cpuinfo", "/proc/meminfo", "/proc/stat"),
    *("/sys/fs/cgroup/cpu.max", "/var/cache/fontconfig"),
]
SYSTEM = [
    *_SETTINGS,
    *("/usr", "/bin", "/sbin", "/lib", "/lib64", "/sys/devices/system/cpu", "/sys/fs/cgroup/cpu"),
]
_MULTIARCH = sysconfig.get_config_var("MULTIARCH") or "x86_64-linux-gnu"
LEAST_SYSTEM = [
    *_SETTINGS,
    *(f"{base}/{name}" for base in ("", "/usr") for name in ("bin", "lib64", f"lib/{_MULTIARCH}")),
    *("/usr/lib/locale", "/usr/share/fonts", "/usr/share/zoneinfo"),
    *(f"/sys/devices/system/cpu/{name}" for name in ("online", "possible", "present")),
    *(str(loader) for loader in Path("/lib").glob("ld-*.so*")),
]
"""What programs need in order to run, for where each file has a cost."""
OWN_STATE = [f"/proc/self/{name}" for name in ("stat", "statm", "status", "maps")]
"""How code measures its own memory."""
# Not a whole prefix: `python -m venv .` makes the course folder one.
_IN_PREFIX = ["bin", "lib", "lib64", "share", "pyvenv.cfg"]


def installation() -> list[Path]:
    """Python and its libraries."""
    prefixes = [Path(base, name) for base in {sys.prefix, sys.base_prefix} for name in _IN_PREFIX]
    return [*prefixes, Path(gradelab.__file__).parent]


def never_imported() -> list[Path]:
    """Large parts of the installation that are not worth linking file by file."""
    library = Path(sysconfig.get_path("stdlib"))
    return [path for path in (library / "test", library / "site-packages") if not _on_path(path)]


def _on_path(folder: Path) -> bool:
    return any(Path(entry).resolve() == folder.resolve() for entry in sys.path)


def without(roots: Iterable[Path], private: Sequence[Path]) -> Iterator[Path]:
    """`roots`, less the private paths beneath them. A path can be allowed, never denied."""
    for root in roots:
        if not any(secret.is_relative_to(root) for secret in private):
            yield root
        elif root not in private:
            yield from without((path for path in root.iterdir() if not path.is_symlink()), private)


def allowed(readable: Iterable[Path], private: Sequence[Path]) -> list[Path]:
    """Real paths, none beneath another, that hold all that is readable and nothing private."""
    roots = {path.resolve() for path in readable if path.exists()}
    paths = set(without(roots, [path.resolve() for path in private]))
    return sorted(path for path in paths if paths.isdisjoint(path.parents))
