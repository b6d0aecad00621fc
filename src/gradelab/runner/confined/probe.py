"""Find this host's means by trying each in a process that is thrown away. No version is trusted."""

import os
from collections.abc import Callable
from pathlib import Path

import pyseccomp

from gradelab.runner.confined import jail, libc, listener, syscalls
from gradelab.runner.confined.means import Files, Means, Oversight

_TO_MANAGE_A_USER = 1 << 0 | 1 << 1 | 1 << 5  # CAP_CHOWN, CAP_DAC_OVERRIDE and CAP_KILL


def find_means() -> Means:
    """Raises OSError with the reason. A tracer, the last resort, is tried by the first process."""
    return Means(_files(), Oversight.TRACER if _failure(_listen) else Oversight.LISTENER)


def _files() -> Files:
    if not (no_landlock := _failure(_enter_landlock)):
        return Files.LANDLOCK
    if no_jail := _failure(_enter_jail):
        raise OSError(f"{no_landlock}, and it cannot be run as another user ({no_jail})")
    return Files.LINKED_JAIL if _failure(_mount) else Files.MOUNTED_JAIL


def _enter_landlock() -> None:
    from gradelab.runner.confined.landlock import Rules

    Rules([]).enter(".")


def _enter_jail() -> None:
    user = jail.spare_user()
    if ~libc.capabilities() & _TO_MANAGE_A_USER:
        raise OSError("that takes root's rights")
    os.chroot(".")
    libc.become(user)


def _mount() -> None:
    jail.own_mounts()
    jail.bind(Path.cwd(), Path.cwd())


def _listen() -> None:
    rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
    rules.add_rule(pyseccomp.NOTIFY, "fork")
    listener.require_permits(*syscalls.Program(rules, listens=True).load())


def _failure(attempt: Callable[[], None]) -> str:
    """Why it does not work, or nothing."""
    reading, writing = os.pipe()
    if (pid := os.fork()) == 0:
        try:
            attempt()
            os._exit(0)
        except Exception as error:
            os.write(writing, str(error).encode())
        finally:
            os._exit(1)
    os.close(writing)
    with open(reading) as said:
        return (said.read() or "the attempt was killed") if os.waitpid(pid, 0)[1] else ""
