"""A cell as statements that are compiled, and run, one at a time."""

import ast
import marshal
import warnings
from base64 import b64decode, b64encode
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from types import CodeType
from typing import Any, NamedTuple

from gradelab.notebooks.code import DEFINITIONS

Compiler = Callable[[Any, str], CodeType]
"""Takes a syntax tree and its mode."""


class Step(NamedTuple):
    line: int
    is_definition: bool
    compile: Callable[[], CodeType]
    """The code's value is what the cell shows, if anything."""


def steps_of(python: str, body: Sequence[ast.stmt], compiler: Compiler) -> list[Step]:
    def compiled(node: ast.stmt) -> CodeType:
        if node is body[-1] and isinstance(node, ast.Expr) and not _ends_in_semicolon(python, node):
            return compiler(ast.Expression(node.value), "eval")
        return compiler(ast.Module([node], []), "exec")

    return [Step(n.lineno, isinstance(n, DEFINITIONS), partial(compiled, n)) for n in body]


@lru_cache(maxsize=512)
def precompiled(source: str, file: str) -> list[Any]:
    """An instructor's cell, compiled once for the whole class, in a form that a message can hold.

    Empty if the shell has to see to it: for a magic, an error, a warning or the like.
    """

    def compiler(tree: Any, mode: str) -> CodeType:
        # Whatever this process was started with, the asserts must stay.
        code: CodeType = compile(tree, file, mode, dont_inherit=True, optimize=0)
        return code

    if "__future__" in source:
        return []
    try:
        with warnings.catch_warnings(action="error"):
            return [
                [step.line, step.is_definition, b64encode(marshal.dumps(step.compile())).decode()]
                for step in steps_of(source, ast.parse(source, file).body, compiler)
            ]
    except (SyntaxError, Warning, ValueError, RecursionError, MemoryError):
        return []


def steps_from(precompiled: Sequence[Any]) -> list[Step]:
    """Only in the student's process, which trusts the grader."""
    return [
        Step(line, is_definition, partial(marshal.loads, b64decode(code)))
        for line, is_definition, code in precompiled
    ]


def _ends_in_semicolon(python: str, last: ast.stmt) -> bool:
    line = python.encode().splitlines()[(last.end_lineno or 1) - 1]
    return line[last.end_col_offset :].lstrip().startswith(b";")
