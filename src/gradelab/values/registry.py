"""Find the kind that owns a value, or a tag."""

import importlib
import pkgutil
from functools import lru_cache
from typing import Any

from gradelab.values import kinds
from gradelab.values.kind import Kind


def _load() -> list[Kind]:
    for module in pkgutil.iter_modules(kinds.__path__, f"{kinds.__name__}."):
        importlib.import_module(module.name)
    return [cls() for cls in sorted(Kind.__subclasses__(), key=lambda cls: cls.generality)]


_KINDS = _load()
BY_TAG = {tag: kind for kind in _KINDS for tag in kind.tags}


def owner(value: object) -> Kind:
    cls: Any = type(value)
    return _owner_of_type(cls)


@lru_cache(maxsize=256)
def _owner_of_type(cls: type) -> Kind:
    return next(kind for kind in _KINDS if kind.owns(cls))
