"""Whether this machine can confine student code."""

import sys

from gradelab.runner.confined.means import cannot_confine


def landlock_version() -> None:
    if sys.platform != "linux":
        raise cannot_confine("this is not Linux")
