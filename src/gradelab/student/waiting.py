"""The `%%needs` cells that have not run, and the names that they would have defined."""

import builtins
from collections.abc import Collection, Iterable, Iterator

from gradelab.notebooks.code import Program, statement_texts
from gradelab.notebooks.functions import function_named
from gradelab.notebooks.names import binds, reads

_awaited: dict[str, list[str]] = {}
"""For each such name, the exercises that its cell waits for."""


def hold_back(cell: str, exercises: list[str]) -> None:
    for node, text in statement_texts(cell):
        _awaited.update(dict.fromkeys(binds(node, text), exercises))


def lacking(cell: str, defined: Collection[str], program: Program) -> dict[str, list[str]]:
    """The names that the cell needs from cells that were held back, with their exercises."""
    names = (name for name in _taken_from_outside(cell, program) if name in _awaited)
    return {n: _awaited[n] for n in names if n not in defined and n not in vars(builtins)}


def _taken_from_outside(cell: str, program: Program) -> Iterator[str]:
    bound: set[str] = set()
    own = Program([cell])
    for node, text in statement_texts(cell):
        # A loop or a `with` reads what it has just bound. `w = w + 1` does not.
        inside = binds(node, text) if hasattr(node, "body") else set()
        for name in sorted(reads(node, text).at_once - inside):
            source = own if name in bound else program
            is_function = function_named(source, name) is not None
            yield from sorted((source.needs(name) if is_function else {name}) - bound - inside)
        bound |= binds(node, text)


def in_a_sentence(items: Iterable[str]) -> str:
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last
