"""Keep student code from files by Landlock, with each feature that this kernel really has."""

import os
from collections.abc import Iterable
from pathlib import Path

import py_landlock
from py_landlock import AccessFs, PathBeneathAttr, RulesetAttr, abi

from gradelab.runner.confined import files, libc

_READ_FILE = AccessFs.READ_FILE | AccessFs.EXECUTE
_NEVER_MADE = AccessFs.MAKE_CHAR | AccessFs.MAKE_BLOCK | AccessFs.MAKE_SOCK | AccessFs.MAKE_FIFO


class Rules:
    """They also deny TCP, and signals to outsiders, where the kernel knows how."""

    def __init__(self, readable: Iterable[Path]) -> None:
        # Distributions bring back a later version's number with only some of its features.
        version = py_landlock.get_abi_version()
        self._handled = RulesetAttr(
            sum(right for right in abi.get_supported_fs(version) if _is_known(right, 0, 0)),
            sum(right for right in abi.get_supported_net(version) if _is_known(0, right, 0)),
            sum(scope for scope in abi.get_supported_scope(version) if _is_known(0, 0, scope)),
        )
        if abi.get_supported_fs(abi.MIN_FS_ABI) & ~AccessFs(self._handled.handled_access_fs):
            raise OSError("Landlock does not cover all files")
        access = {
            str(path): _READ_FILE | AccessFs.READ_DIR if path.is_dir() else _READ_FILE
            for path in readable
        }
        access |= dict.fromkeys(files.OWN_STATE, AccessFs.READ_FILE)
        access[os.devnull] = AccessFs.READ_FILE | AccessFs.WRITE_FILE
        # Worked out here, as plain numbers, since `enter` runs for every submission.
        handled = self._handled.handled_access_fs
        self._access = {path: int(rights & handled) for path, rights in access.items()}
        self._in_scratch = int(~_NEVER_MADE & handled)

    @property
    def allows_moves(self) -> bool:
        """Whether a file can be renamed into another folder."""
        return bool(self._handled.handled_access_fs & AccessFs.REFER)

    def enter(self, scratch: str) -> None:
        ruleset = py_landlock.create_ruleset(self._handled)
        for path, access in (self._access | {scratch: self._in_scratch}).items():
            opened = os.open(path, os.O_PATH)
            py_landlock.add_rule(ruleset, PathBeneathAttr(access, opened))
            os.close(opened)
        libc.gain_no_privileges()
        py_landlock.restrict_self(ruleset, None)
        os.close(ruleset)
        os.chdir(scratch)


def _is_known(file_right: int, network_right: int, scope: int) -> bool:
    try:
        os.close(py_landlock.create_ruleset(RulesetAttr(file_right, network_right, scope)))
    except py_landlock.LandlockError:
        return False
    return True
