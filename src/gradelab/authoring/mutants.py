"""Small changes to a reference: operators, constants, axes and dropped terms."""

import ast
from collections import Counter
from collections.abc import Iterator
from copy import deepcopy

_OPERATORS: dict[type, list[type]] = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div],
    ast.Div: [ast.Mult],
    ast.MatMult: [ast.Mult],
    ast.Pow: [ast.Mult],
    ast.FloorDiv: [ast.Mult],
    ast.Mod: [ast.FloorDiv],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
}
_PAIRS = [
    "sum mean",
    "min max",
    "argmin argmax",
    "minimum maximum",
    "log log2",
    "std var",
    "all any",
]
_COUNTERPARTS = {a: b for pair in _PAIRS for a, b in (pair.split(), pair.split()[::-1])}
_DROPPED_CALLS = {"abs", "sqrt", "exp", "log", "log2", "sign"}


def mutants(function: str) -> Iterator[tuple[str, ast.Module]]:
    """Each mutant of the code between the solution markers, under a name that says what changed."""
    tree = ast.parse(function)
    lines = function.splitlines()
    inside = _solution_lines(lines)
    annotations = {
        part
        for node in ast.walk(tree)
        for field in ("annotation", "returns")
        if (annotation := getattr(node, field, None))
        for part in ast.walk(annotation)
    }
    seen: Counter[str] = Counter()
    for node in ast.walk(tree):
        if (
            isinstance(node, ast.expr | ast.stmt)
            and node.lineno in inside
            and node not in annotations
        ):
            for change in _changes(node):
                # With this memo, the copy holds the change where the tree holds the node.
                mutant = ast.fix_missing_locations(deepcopy(tree, {id(node): change}))
                line = lines[node.lineno - 1].strip()
                name = f"{ast.unparse(node)} -> {ast.unparse(change)} in {line}"
                seen[name] += 1
                yield f"{name} (#{seen[name]})" if seen[name] > 1 else name, mutant


def _solution_lines(lines: list[str]) -> set[int]:
    """Counted from 1."""
    numbers, is_inside = set(), False
    for number, line in enumerate(lines, start=1):
        if "### BEGIN SOLUTION" in line:
            is_inside = True
        if "### END SOLUTION" in line:
            is_inside = False
        if is_inside:
            numbers.add(number)
    return numbers


def _changes(node: ast.AST) -> Iterator[ast.AST]:
    def changed(**fields: object) -> ast.AST:
        copy = deepcopy(node)
        vars(copy).update(fields)
        return copy

    match node:
        case ast.BinOp(op=op) | ast.AugAssign(op=op) | ast.BoolOp(op=op):
            yield from (changed(op=other()) for other in _OPERATORS.get(type(op), ()))
            if isinstance(node, ast.BinOp) and not isinstance(op, ast.MatMult):
                yield deepcopy(node.left)
                if isinstance(op, ast.Add | ast.Mult):
                    yield deepcopy(node.right)
        case ast.Compare(ops=[first, *rest]):
            yield from (changed(ops=[other(), *rest]) for other in _OPERATORS.get(type(first), ()))
        case ast.UnaryOp(operand=operand) | ast.Attribute(attr="T", value=operand):
            yield deepcopy(operand)
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value) | float(value)):
            yield ast.Constant(0 if value == 1 else value + 1)
        case ast.Attribute(attr=name) if name in _COUNTERPARTS:
            yield changed(attr=_COUNTERPARTS[name])
        case ast.Call(func=ast.Attribute(attr=name) | ast.Name(id=name), args=[argument]) if (
            name in _DROPPED_CALLS
        ):
            yield deepcopy(argument)
