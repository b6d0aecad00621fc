"""A small change to a syntax tree, which can be made and taken back."""

import ast
import contextlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from gradelab.suspects.steps import guard_power, guarded, is_a_power

_INERT_FIELDS = ("annotation", "returns", "decorator_list", "ctx", "op", "ops")


@dataclass(frozen=True)
class Place:
    """Where a node, or a block of statements, hangs in its tree."""

    parent: ast.AST
    field: str
    index: int | None = None

    def get(self) -> Any:
        held = getattr(self.parent, self.field)
        return held if self.index is None else held[self.index]

    def put(self, value: Any) -> None:
        if self.index is None:
            setattr(self.parent, self.field, value)
        else:
            getattr(self.parent, self.field)[self.index] = value


@dataclass(frozen=True)
class Edit:
    line: int
    changes: tuple[tuple[Place, Any], ...]

    @contextlib.contextmanager
    def made(self) -> Iterator[None]:
        before = [(place, place.get()) for place, _ in self.changes]
        for place, value in self.changes:
            for node in value if isinstance(value, list) else [value]:
                _make_ready(node, self.line)
            is_exponent = is_a_power(place.parent) and place.field in ("right", "value")
            place.put(guarded(value) if is_exponent else value)
        try:
            yield
        finally:
            for place, value in before:
                place.put(value)


def _make_ready(node: ast.AST, line: int) -> None:
    """Only new nodes lack a position, and the compiler insists on one."""
    if not hasattr(node, "lineno") and "lineno" in node._attributes:
        vars(node).update(lineno=line, end_lineno=line, col_offset=0, end_col_offset=0)
        for child in ast.iter_child_nodes(node):
            _make_ready(child, line)
        guard_power(node)


def places(node: ast.AST) -> Iterator[Place]:
    """Of every node below this one, the outer ones first, less what cannot change a result."""
    for field, value in ast.iter_fields(node):
        if field in _INERT_FIELDS:
            continue
        children = enumerate(value) if isinstance(value, list) else [(None, value)]
        for index, child in children:
            if isinstance(child, ast.AST) and not is_inert(child):
                yield Place(node, field, index)
                yield from places(child)


def is_inert(node: ast.AST) -> bool:
    match node:
        case ast.Expr(ast.Constant() | ast.Call(ast.Name("print" | "display" | "__step__"))):
            return True
    return isinstance(node, ast.Assert | ast.Raise | ast.Import | ast.ImportFrom | ast.JoinedStr)


def changed(node: Any, **fields: Any) -> Any:
    """A copy that shares the other fields."""
    return type(node)(**(dict(ast.iter_fields(node)) | fields))


def name(identifier: str) -> ast.Name:
    return ast.Name(identifier, ast.Load())


def filled(template: ast.AST, hole: ast.expr) -> Any:
    """The template, with `hole` wherever it says `_`."""
    if isinstance(template, ast.Name) and template.id == "_":
        return hole
    fields: dict[str, Any] = {}
    for field, value in ast.iter_fields(template):
        if isinstance(value, list):
            fields[field] = [filled(item, hole) for item in value]
        else:
            fields[field] = filled(value, hole) if isinstance(value, ast.AST) else value
    return type(template)(**fields)


def templates(text: str) -> list[ast.expr]:
    return [ast.parse(each.strip(), mode="eval").body for each in text.split(";")]
