"""The student's modules as they are saved now, although Python imports a module only once."""

import ast
import contextlib
import importlib
import importlib.util
import inspect
import sys
from collections.abc import Collection, Iterable
from operator import attrgetter
from pathlib import Path
from typing import Any

from gradelab.notebooks.cells import Template
from gradelab.notebooks.code import Program, bound_names, statements
from gradelab.notebooks.modules import Modules
from gradelab.runner.module_loader import ModuleFinder
from gradelab.runner.ownership import is_students_module
from gradelab.runner.substitute import Substitution

_imported_from: dict[Path, bytes | None] = {}
"""What each file held when this kernel last imported it afresh."""


def saved_modules(folder: Path, templates: Iterable[Template]) -> Modules:
    templates = list(templates)
    paths = [path for template in templates for path in template.modules]
    files = {path: content for path in paths if (content := _read(folder / path)) is not None}
    return Modules.of(templates, files)


def follow_saved(
    modules: Modules, folder: Path, namespace: dict[str, Any], cells: list[str]
) -> None:
    """Import the folder's modules afresh if one has changed, and let the notebook's names follow.

    All of them, since one may hold what it imported from another.
    """
    loaded = _loaded_from(folder)
    files = {*loaded.values(), *(folder / path for path in modules.stubs)}
    if all(file in _imported_from and _imported_from[file] == _read(file) for file in files):
        return
    for file in files:
        _remove_bytecode(file)
        _imported_from[file] = _read(file)
    for name in loaded:
        del sys.modules[name]
    importlib.invalidate_caches()
    names = list(dict.fromkeys([*loaded, *modules.import_names.values()]))
    with contextlib.chdir(folder), contextlib.closing(ModuleFinder()) as finder:
        finder.take_over(modules.import_names.values())
        for name in names:
            # The checks meet the same error, and explain it.
            with contextlib.suppress(Exception, SystemExit):
                importlib.import_module(name)
    fresh = _loaded_from(folder)
    _imported_from.update({file: _read(file) for file in fresh.values()})
    Substitution(lambda value: _renewed(value, fresh), contextlib.ExitStack()).within(namespace)
    _import_again(cells, namespace, fresh)


def _loaded_from(folder: Path) -> dict[str, Path]:
    files = {
        name: getattr(module, "__dict__", {}).get("__file__")
        for name, module in list(sys.modules.items())
        if name != "__main__"
    }
    return {
        name: Path(file)
        for name, file in files.items()
        if isinstance(file, str) and file.startswith(str(folder)) and file.endswith(".py")
        if is_students_module(name) and Path(file).is_relative_to(folder)
    }


def _renewed(value: Any, fresh: Collection[str]) -> Any:
    if inspect.ismodule(value):
        return sys.modules[value.__name__] if vars(value).get("__name__") in fresh else value
    if (inspect.isfunction(value) or inspect.isclass(value)) and value.__module__ in fresh:
        with contextlib.suppress(AttributeError):
            new = attrgetter(value.__qualname__)(sys.modules[value.__module__])
            return new if type(new) is type(value) else value
    return value


def _import_again(cells: list[str], namespace: dict[str, Any], fresh: Collection[str]) -> None:
    """For variables, and for imports that failed while the module was broken."""
    last = Program(cells).bindings
    for node in (node for cell in cells for node in statements(cell)):
        if not isinstance(node, ast.Import | ast.ImportFrom):
            continue
        for alias in node.names:
            source = getattr(node, "module", None) or alias.name
            [name] = bound_names(alias)
            is_ours = source in fresh or f"{source}.{alias.name}" in fresh
            if is_ours and ast.dump(last[name]) == ast.dump(node):
                start = f"from {source} " if isinstance(node, ast.ImportFrom) else ""
                found: dict[str, Any] = {}
                with contextlib.suppress(ImportError):
                    exec(f"{start}import {ast.unparse(alias)}", {}, found)
                # What `*` once brought in may since have been given another meaning.
                namespace.update({n: v for n, v in found.items() if n == name or n not in last})


def _remove_bytecode(file: Path) -> None:
    """Python trusts it while the file keeps its size and the second in which it was saved."""
    with contextlib.suppress(OSError):
        Path(importlib.util.cache_from_source(str(file))).unlink()


def _read(file: Path) -> bytes | None:
    try:
        return file.read_bytes()
    except OSError:
        return None
