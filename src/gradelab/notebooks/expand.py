"""Replace `from solutions.<a> import f` in a source cell with the text of `f`."""

import ast
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from gradelab.errors import GradelabError, did_you_mean
from gradelab.notebooks.cells import Cell
from gradelab.notebooks.code import Program, bound_names, statements
from gradelab.notebooks.quizzes import is_quiz, read_quiz
from gradelab.notebooks.syntax import syntax_tree

_MARKER_LINE = re.compile(r"^[ \t]*### (?:BEGIN|END) SOLUTION.*\n?", re.MULTILINE)


def read_solutions(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeError as error:
        raise GradelabError(f"solutions/{path.name} is not UTF-8. Save it as that.") from error


def without_markers(source: str) -> str:
    return _MARKER_LINE.sub("", source).rstrip()


def definition(source: str, name: str) -> str | None:
    """The text of the top-level definition of `name`, with the comments that close its body."""
    span = _span(source, name)
    return "\n".join(source.splitlines()[span]).rstrip() if span else None


def holds_answer(source: str, name: str) -> bool:
    """Whether the definition of `name` has solution markers in it or around it, or is a quiz."""
    if (span := _span(source, name)) is None:
        return False
    if is_quiz(Program([source]).bindings[name]):
        return True
    lines = source.splitlines()
    above, inside = "\n".join(lines[: span.start]), "\n".join(lines[span])
    return "BEGIN SOLUTION" in inside or above.rfind("BEGIN SOLUTION") > above.rfind("END SOLUTION")


def _span(source: str, name: str) -> slice | None:
    lines = source.splitlines()
    for node in statements(source):
        if not isinstance(node, ast.Import | ast.ImportFrom) and name in bound_names(node):
            end = node.end_lineno or node.lineno
            while end < len(lines) and (lines[end].startswith(" ") or not lines[end]):
                end += 1
            start = min(part.lineno for part in (node, *getattr(node, "decorator_list", ()))) - 1
            return _region_around(lines, start) or slice(start, end)
    return None


def _region_around(lines: list[str], start: int) -> slice | None:
    """A variable's definition is all that stands between its markers, and the comments above."""
    markers = [
        n for n, text in enumerate(lines) if text.startswith(("### BEGIN SOL", "### END SOL"))
    ]
    first = max((n for n in markers if n < start), default=None)
    last = next((n for n in markers if n > start), None)
    if first is None or last is None or "BEGIN" not in lines[first]:
        return None
    while first and lines[first - 1].startswith("#") and first - 1 not in markers:
        first -= 1
    return slice(first, last + 1)


def solution_imports(nodes: Iterable[ast.stmt]) -> Iterator[tuple[str, ast.ImportFrom]]:
    """The statements that import from a file of `solutions/`, each with that file's stem."""
    for node in nodes:
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("solutions."):
            yield str(node.module).removeprefix("solutions."), node


def expand(cell: Cell, assignment: str, solutions: Path) -> str:
    """The cell's source with each name from `solutions/` written out."""
    lines = cell.source.split("\n")
    nodes = statements(cell.source) if cell.kind == "code" else ()
    for module, node in solution_imports(reversed(nodes)):
        path = solutions / f"{module}.py"
        texts = dict.fromkeys(_text(cell, assignment, path, alias.name) for alias in node.names)
        lines[node.lineno - 1 : node.end_lineno] = ["\n\n\n".join(texts)]
    return "\n".join(lines)


def _text(cell: Cell, assignment: str, path: Path, name: str) -> str:
    where = f"solutions/{path.name}"
    if not path.is_file():
        raise GradelabError(f"{assignment} imports {name} from {where}, which does not exist.")
    source = read_solutions(path)
    try:
        known = [name for node in syntax_tree(source).body for name in bound_names(node)]
    except SyntaxError as error:
        raise GradelabError(f"{where}, line {error.lineno}: {error.msg}.") from error
    text = definition(source, name)
    if text is None:
        hint = did_you_mean(name, known)
        raise GradelabError(f"{assignment} imports {name}, which {where} does not define.{hint}")
    statement = Program([source]).bindings[name]
    if is_quiz(statement):
        text = read_quiz(name, statement).cell(name)
    markers = [line.split()[1] for line in _MARKER_LINE.findall(text)]
    if cell.is_answer and path.stem == assignment:
        if not markers or markers != ["BEGIN", "END"] * (len(markers) // 2):
            raise GradelabError(
                f"{name} in {where} needs ### BEGIN SOLUTION and ### END SOLUTION around its body."
            )
        return text
    if path.stem == assignment and holds_answer(source, name):
        raise GradelabError(
            f"{assignment} would give away {name} from {where}. Mark its cell as an autograded "
            "answer, or take helpers from an earlier assignment."
        )
    return without_markers(text)
