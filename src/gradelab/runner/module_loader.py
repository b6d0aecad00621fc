"""Import an exercise's module as a student's cell is run: a failing statement does not end it.

Otherwise a variable that calls one wrong function would cost every exercise in the file.
"""

import __future__

import ast
import sys
from collections.abc import Iterable, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any

from gradelab.notebooks.code import bound_names
from gradelab.runner.replies import limit_behind


class _Loader(SourceFileLoader):
    """It reads no bytecode, which could be older than the text."""

    def __init__(self, name: str, path: str, finder: "ModuleFinder") -> None:
        super().__init__(name, path)
        self._finder = finder
        self.errors: dict[str, BaseException] = {}
        """By the names that the failing statements were to bind."""

    def exec_module(self, module: ModuleType) -> None:
        tree = ast.parse(self.get_data(self.path), self.path)
        whole = compile(tree, self.path, "exec", dont_inherit=True)
        flags = whole.co_flags & __future__.annotations.compiler_flag
        for node in tree.body:
            code = compile(ast.Module([node], []), self.path, "exec", flags, dont_inherit=True)
            try:
                exec(code, vars(module))
            except (Exception, SystemExit) as error:
                if limit_behind(error):
                    raise
                self.errors |= dict.fromkeys(bound_names(node), error)
                self._finder.unreported.append(error)
        module.__doc__ = ast.get_docstring(tree, clean=False)


class ModuleFinder:
    def __init__(self) -> None:
        self._names: set[str] = set()
        self.unreported: list[BaseException] = []

    def take_over(self, names: Iterable[str]) -> None:
        self._names.update(names)
        if self._names and self not in sys.meta_path:
            sys.meta_path.insert(0, self)

    def close(self) -> None:
        if self in sys.meta_path:
            sys.meta_path.remove(self)

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path, target) if name in self._names else None
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _Loader(name, spec.loader.path, self)
        return spec


def error_defining(name: str, namespace: dict[str, Any]) -> BaseException | None:
    """What kept the module of these globals from binding the name."""
    loader = namespace.get("__loader__")
    return loader.errors.get(name) if isinstance(loader, _Loader) else None
