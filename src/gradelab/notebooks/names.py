"""Which global names a top-level statement reads and changes."""

import ast
import symtable
import warnings
from dataclasses import dataclass

from gradelab.notebooks.code import DEFINITIONS, bound_names


@dataclass(frozen=True)
class Reads:
    at_once: frozenset[str]
    when_called: frozenset[str]
    """By the bodies of the functions that the statement defines."""


def reads(node: ast.stmt, text: str) -> Reads:
    at_once: set[str] = set()
    when_called: set[str] = set()
    try:
        with warnings.catch_warnings(action="ignore"):
            pending = [(symtable.symtable(text, "<cell>", "exec"), False)]
    except (SyntaxError, ValueError, RecursionError):  # It holds a magic, or awaits.
        names = (child.id for child in ast.walk(node) if isinstance(child, ast.Name))
        return Reads(frozenset(), frozenset(names))
    while pending:
        table, is_deferred = pending.pop()
        used = (s.get_name() for s in table.get_symbols() if s.is_global() and s.is_referenced())
        (when_called if is_deferred else at_once).update(used)
        pending += [(child, is_deferred or _is_function(child)) for child in table.get_children()]
    if isinstance(node, ast.AugAssign):
        at_once.update(bound_names(node))
    return Reads(frozenset(at_once), frozenset(when_called))


def _is_function(table: symtable.SymbolTable) -> bool:
    """Not a comprehension, whose one parameter has a name that no code can spell."""
    return isinstance(table, symtable.Function) and ".0" not in table.get_parameters()


def binds(node: ast.stmt, text: str) -> set[str]:
    inner = ast.walk(node) if ":=" in text and not isinstance(node, DEFINITIONS) else ()
    return {*bound_names(node), *(n.target.id for n in inner if isinstance(n, ast.NamedExpr))}


def replaces(node: ast.stmt) -> set[str]:
    """The names whose earlier values are surely gone after the statement."""
    return set(bound_names(node)) if isinstance(node, (*DEFINITIONS, ast.Assign)) else set()


def modifies(node: ast.stmt) -> set[str]:
    """The names whose objects it may change, as in `table[1] = 2` or `rows.append(3)`."""
    names = set()
    pending: list[ast.AST] = [node]
    while pending:
        match child := pending.pop():
            case ast.Subscript(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
                names.add(_root(child))
            case ast.Expr(ast.Call(ast.Attribute() as method)):
                names.add(_root(method))
            case _ if not isinstance(child, DEFINITIONS):
                pending.extend(ast.iter_child_nodes(child))
    return names - {""}


def _root(node: ast.expr) -> str:
    while isinstance(node, ast.Subscript | ast.Attribute):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""
