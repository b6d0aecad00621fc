"""Sort a student's text by the exercise that it answers, wherever they put it."""

import ast
import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass

from gradelab.notebooks.code import defined_names, is_stub, statements

OTHER_CODE, OTHER_TEXT = "other code", "other text"
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


@dataclass(frozen=True)
class Source:
    """A code cell or a module."""

    text: str
    title: str = OTHER_CODE
    """For what in it belongs to no function or class that the assignment asks for."""
    defines: tuple[str, ...] = ()


@dataclass
class _Piece:
    """A top-level statement, with the comments above it."""

    text: str
    title: str
    name: str = ""
    """Of the function or class that it defines."""


def code_by_exercise(
    sources: Iterable[Source], asked: Collection[str], is_given: Callable[[str], bool]
) -> dict[str, str]:
    """`asked` names the functions and classes of the stubs. A helper goes with its first caller."""
    pieces = [p for source in sources for p in _pieces(source, asked) if not is_given(p.text)]
    last = {piece.name: piece for piece in pieces if piece.name}
    for name, piece in last.items():
        if name in asked:
            piece.title = name
    helpers = {name: piece for name, piece in last.items() if piece.title == OTHER_CODE}
    callers = sorted((p for p in pieces if p.title != OTHER_CODE), key=lambda p: p.title)
    for caller in callers:  # The list grows, since a helper may call another.
        if not helpers:
            break
        for name in sorted(helpers.keys() & re.findall(r"\w+", caller.text)):
            callers.append(helper := helpers.pop(name))
            helper.title = caller.title
    texts = defaultdict(list)
    for piece in pieces:
        texts[piece.title].append(piece.text)
    return {title: "\n".join(own) for title, own in texts.items()}


def _pieces(source: Source, asked: Collection[str]) -> Iterator[_Piece]:
    if not (nodes := statements(source.text)):
        names = (name for name in defined_names(source.text) if name in asked)
        yield _Piece(source.text, source.title, next(names, ""))
        return
    defined = {node.name for node in nodes if isinstance(node, _DEFINITIONS)}
    # Beside the functions that a cell asks for, the rest is a helper, a trial or a decoy.
    is_complete = bool(source.defines) and defined.issuperset(source.defines)
    title = OTHER_CODE if is_complete else source.title
    lines, start = source.text.split("\n"), 0
    for node in nodes:
        end = len(lines) if node is nodes[-1] else node.end_lineno or start
        if end > start and not is_stub(node):
            name = node.name if isinstance(node, _DEFINITIONS) else ""
            yield _Piece("\n".join(lines[start:end]), title, name)
        start = end
