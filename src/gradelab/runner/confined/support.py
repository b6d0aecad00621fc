"""Whether this machine can confine student code."""

import sys

from gradelab.errors import GradelabError


def landlock_version() -> int:
    """Raises GradelabError, with the reason, where confinement is not to be had."""
    try:
        if sys.platform != "linux":
            raise OSError("it needs Linux")
        import pyseccomp
        from py_landlock import get_abi_version

        # Level 5 brought the notifications by which new processes are counted.
        if pyseccomp.get_api() < 5:
            raise OSError("seccomp is missing or too old")
        return int(get_abi_version())
    except Exception as error:
        raise GradelabError(
            f"Student code cannot be confined here ({error}). Use Linux 5.13 or later with "
            "Landlock and libseccomp, or pass --no-sandbox to run it with all your rights."
        ) from error
