"""The means by which a host confines student code. Each pair gives the same guarantees."""

from dataclasses import dataclass
from enum import StrEnum

from gradelab.errors import GradelabError

JAIL = "root"
"""The name of a jail's folder in the warm server's own."""


class Files(StrEnum):
    """What keeps the code from files."""

    LANDLOCK = "landlock"
    MOUNTED_JAIL = "mounted_jail"
    LINKED_JAIL = "linked_jail"


class Oversight(StrEnum):
    """How the grader gets to allow or refuse each new process and each signal."""

    LISTENER = "listener"
    TRACER = "tracer"


_AS_A_USER = "an unprivileged user in a root folder of"
_WORDS = {
    Files.LANDLOCK: "Landlock",
    Files.MOUNTED_JAIL: f"{_AS_A_USER} read-only mounts",
    Files.LINKED_JAIL: f"{_AS_A_USER} links or copies",
    Oversight.LISTENER: "seccomp with a listener",
    Oversight.TRACER: "seccomp with ptrace",
}


@dataclass(frozen=True)
class Means:
    files: Files
    oversight: Oversight

    @property
    def is_jail(self) -> bool:
        return self.files is not Files.LANDLOCK

    def __str__(self) -> str:
        return f"{_WORDS[self.files]}, and {_WORDS[self.oversight]}"


class Unconfined(OSError):
    """A process could not be put into the sandbox, and so runs no code."""


class UnusableHost(GradelabError):
    """No student's code can be run here. It ends the run, and is stored as nobody's result."""


def cannot_confine(cause: object) -> UnusableHost:
    return UnusableHost(
        f"Student code cannot be confined here: {str(cause).rstrip('.')}. Grade on Linux with "
        "libseccomp and either Landlock (5.13 or later) or root's rights, or pass --no-sandbox "
        "to run it with all your rights."
    )
