"""Exercises that students answer in a `.py` file beside the notebook."""

import ast
import importlib.util
import warnings
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from gradelab.model.feedback import Feedback, Place
from gradelab.notebooks.cells import Template
from gradelab.notebooks.code import Program, bound_names, statement_texts, statements

_IMPORTS = (ast.Import, ast.ImportFrom)


def import_name(path: str) -> str:
    """`nn.layers` for `nn/layers.py`."""
    return path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")


def path_among(paths: Iterable[str], file: str) -> str:
    """The one that this longer path ends in, if any."""
    spelt = "/" + file.replace("\\", "/")
    return max((path for path in paths if spelt.endswith(f"/{path}")), key=len, default="")


def module_text(content: bytes) -> str:
    """As Python reads the file."""
    try:
        return importlib.util.decode_source(content).encode(errors="replace").decode()
    except (SyntaxError, ValueError, LookupError):
        return content.decode(errors="replace")


def syntax_error(text: str) -> SyntaxError | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(text, "<module>", "exec", dont_inherit=True)
    except SyntaxError as error:
        return error
    except (ValueError, RecursionError, MemoryError):
        return SyntaxError("it cannot be read as Python")
    return None


def own_names(text: str) -> set[str]:
    """Those that a module defines, and does not import."""
    nodes = (node for node in statements(text) if not isinstance(node, _IMPORTS))
    return {name for node in nodes for name in bound_names(node)}


def part_of(text: str, exercise: str, others: Collection[str]) -> str:
    """The exercise and its helpers, without the other exercises. All, if it cannot be found."""
    program = Program([text])
    if exercise not in program.bindings:
        return text
    names = program.needs(exercise, stop_at=others) - (set(others) - {exercise})
    wanted = [program.bindings[name] for name in names if name in program.bindings]
    lines = {node.lineno for node in wanted if not isinstance(node, _IMPORTS)}
    return "\n\n\n".join(own for node, own in statement_texts(text) if node.lineno in lines) or text


@dataclass(frozen=True)
class Modules:
    """One person's copies of the modules that hold exercises."""

    paths: Mapping[str, str]
    """Of each exercise's module."""
    stubs: Mapping[str, str]
    texts: Mapping[str, str]
    """Like `stubs`, by path. One that they do not have is left out."""

    @classmethod
    def of(cls, templates: Iterable[Template], files: Mapping[str, bytes]) -> "Modules":
        templates = list(templates)
        paths = {c.exercise: c.module for t in templates for c in t.cells if c.module}
        stubs = {path: stub for t in templates for path, stub in t.modules.items()}
        return cls(paths, stubs, {p: module_text(files[p]) for p in stubs if p in files})

    @cached_property
    def import_names(self) -> dict[str, str]:
        """By exercise."""
        return {exercise: import_name(path) for exercise, path in self.paths.items()}

    @cached_property
    def syntax_errors(self) -> dict[str, SyntaxError]:
        return {path: error for path, text in self.texts.items() if (error := syntax_error(text))}

    @cached_property
    def stand_ins(self) -> dict[str, str]:
        """The stubs of those that are missing or do not parse."""
        usable = self.texts.keys() - self.syntax_errors.keys()
        return {path: stub for path, stub in self.stubs.items() if path not in usable}

    def program(self, cells: Iterable[str]) -> Program:
        if not self.paths:
            return Program(cells)
        return ProgramWithModules(cells, {**self.texts, **self.stand_ins}, self.paths)

    def locate(self, file: str, line: int) -> Feedback | None:
        """A place in one of them, with its text; None for any other place."""
        path = path_among(self.texts, file)
        lines = self.texts[path].split("\n") if path else []
        if not 0 < line <= len(lines):
            return None
        return Place.LINE.filled(within=path, line=line, text=lines[line - 1].strip()[:120])


NO_MODULES = Modules({}, {}, {})


class ProgramWithModules(Program):
    """Cells and modules as one set of names, in which an import stands for what it imports."""

    def __init__(
        self, cells: Iterable[str], texts: Mapping[str, str], paths: Mapping[str, str]
    ) -> None:
        super().__init__([*texts.values(), *cells])
        self._paths, self._texts = paths, texts
        self._in_modules = {name for text in texts.values() for name in own_names(text)}
        self._packages = {part for path in texts for part in import_name(path).split(".")}
        self._aliases: dict[str, str] = {}
        """What each name that was imported from a module is called there."""
        self.bindings = {}
        for node in (node for source in self.sources for node in statements(source)):
            if self._imports_a_module(node):
                assert isinstance(node, _IMPORTS)
                self._aliases |= {a.asname or a.name.partition(".")[0]: a.name for a in node.names}
            else:
                self.bindings |= dict.fromkeys(bound_names(node), node)
        for exercise, path in paths.items():
            self.bindings.pop(exercise, None)
            if definition := Program([texts[path]]).bindings.get(exercise):
                self.bindings[exercise] = definition

    def _imports_a_module(self, node: ast.stmt) -> bool:
        if isinstance(node, ast.ImportFrom):
            return node.level > 0 or (node.module or "").partition(".")[0] in self._packages
        if isinstance(node, ast.Import):
            return self._packages.issuperset(alias.name.partition(".")[0] for alias in node.names)
        return False

    def uses(self, name: str) -> set[str]:
        used = super().uses(name)
        for node in ast.walk(self.bindings[name]):
            if not isinstance(node, ast.Attribute):
                continue
            if node.attr in self._in_modules and _first_name(node) in self._aliases:
                used = used | {node.attr}  # The set is a cached one.
        return used | {self._aliases[each] for each in used if each in self._aliases}

    def module_at(self, file: str) -> str:
        return path_among(self._texts, file)

    def text_around(self, name: str) -> str:
        return self._texts[self._paths[name]] if name in self._paths else self.source_of(name)

    def source_of(self, name: str) -> str:
        """In a module, only the statements that work out a variable: it has no cells."""
        if name not in self._paths:
            return super().source_of(name)
        needed = self.needs(name, stop_at=self._paths) - (self._paths.keys() - {name})
        return "\n".join(
            text
            for node, text in statement_texts(self._texts[self._paths[name]])
            if not isinstance(node, ast.FunctionDef | ast.ClassDef)
            if needed.intersection(bound_names(node))
        )


def _first_name(node: ast.AST) -> str:
    """`nn` in `nn.layers.relu`."""
    while isinstance(node, ast.Attribute):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""
