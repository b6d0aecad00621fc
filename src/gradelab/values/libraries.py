"""Optional libraries: knowing their types without importing them, and when to import them."""

import importlib
import sys
from typing import Any

_may_import = False


def import_when_needed() -> None:
    """For a student's own process or machine. The grader imports nothing for a message."""
    global _may_import
    _may_import = True


def library(name: str) -> Any:
    """The module, or None if it is missing or the assignment has not imported it."""
    try:
        return importlib.import_module(name) if _may_import else sys.modules.get(name)
    except ImportError:
        return None


def derives_from(cls: type, package: str, *names: str) -> bool:
    return any(
        base.__name__ in names and str(base.__module__).partition(".")[0] == package
        for base in cls.__mro__
    )
