"""Code and cells without what is only there to be read: comments, docstrings and prose."""

import ast
import contextlib
import re
from collections.abc import Iterable
from functools import lru_cache

from gradelab.errors import GradelabError
from gradelab.notebooks.cells import Cell
from gradelab.notebooks.quizzes import is_quiz, read_quiz
from gradelab.notebooks.syntax import syntax_tree

_IPYTHON_LINE = re.compile(r"^([ \t]*)((?:[\w, ]+=[ \t]*)?[%!].*)$", re.MULTILINE)
# The cell magics under which the rest of the cell is Python.
_OTHER_LANGUAGE = re.compile(r"\s*%%(?!time|capture|prun)")
_AUTOTEST = re.compile(r"^\s*#.*AUTOTEST.*$", re.MULTILINE)


class _WithoutWording(ast.NodeTransformer):
    def generic_visit(self, node: ast.AST) -> ast.AST:
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
            text = ast.get_docstring(node, clean=False)
            if text is not None and ">>>" not in text:  # A doctest can be run.
                del node.body[0]
        if isinstance(node, ast.Assert):
            node.msg = None
        if isinstance(node, ast.Assign | ast.AnnAssign) and is_quiz(node):
            with contextlib.suppress(GradelabError):
                quiz = read_quiz("", node)
                node.value = ast.Constant(
                    repr([quiz.form, quiz.answer, quiz.within, *quiz.choices])
                )
        return super().generic_visit(node)


@lru_cache(maxsize=512)
def code_substance(source: str) -> str:
    """Text that is not Python comes back as it is."""
    if _OTHER_LANGUAGE.match(source):
        return source
    for text in (source, _IPYTHON_LINE.sub(lambda m: f"{m[1]}ipython({m[2]!r})", source)):
        try:
            return ast.unparse(_WithoutWording().visit(syntax_tree(text)))
        except (SyntaxError, ValueError, RecursionError):
            continue
    return source


def cells_substance(cells: Iterable[Cell], *, has_checks: bool) -> list[list[object]]:
    """The cells that run for a score or take one."""
    found: list[list[object]] = []
    for cell in cells:
        is_skipped = cell.is_demo if has_checks else cell.asks_to_be_skipped
        takes_part = cell.is_answer or cell.is_graded
        code = ""
        if cell.kind == "code" and (takes_part or not is_skipped):
            code = "\n".join([code_substance(cell.source), *_AUTOTEST.findall(cell.source)])
        if takes_part:
            role = [cell.grade_id, cell.kind, cell.is_answer, cell.is_test, cell.is_graded]
            found.append([*role, cell.points, is_skipped, code])
        elif code:
            found.append([cell.is_locked, code])
    return found
