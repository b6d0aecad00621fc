"""The slips that beginners make in `for` loops, applied one at a time to a right answer."""

import ast
from collections.abc import Iterator
from copy import deepcopy
from enum import Enum
from typing import TypeVar


class Slip(Enum):
    """Each hint goes on from "Your results match those of". The first that fits gives the name."""

    RETURN_INSIDE_LOOP = (
        "a loop that ends after its first round. Is a `return` or a `break` inside it too soon?"
    )
    TOTAL_OVERWRITTEN = (
        "a loop that keeps only its last round. Is each total added to inside the loop, and "
        "neither replaced nor started afresh there?"
    )
    UPDATE_AFTER_LOOP = (
        "a loop in which one step counts for the last round only. Is that line indented far "
        "enough, and does it add to what is there?"
    )
    DIVIDED_INSIDE_LOOP = (
        "a loop that divides its total again in every round. How often should that happen?"
    )
    STEP_INSIDE_LOOP = (
        "a loop that repeats, in every round, a step that is needed once. Look at how far each "
        "line is indented."
    )
    TOTAL_NOT_RESET = (
        "an inner loop that carries on from its last total. Where does each total start afresh?"
    )
    LOOP_ONE_SHORT = "a loop that is one round short. Which are its first and its last value?"


_Node = TypeVar("_Node", bound=ast.AST)
_Block = list[ast.stmt]
_Change = tuple[Slip, _Block]
_ONE_SHORT = (ast.Slice(lower=ast.Constant(1)), ast.Slice(upper=ast.Constant(-1)))


def slipped(function: ast.FunctionDef) -> list[tuple[Slip, ast.FunctionDef]]:
    """In the order of `Slip`."""
    block = [part for statement in function.body for part in _in_steps(statement)]
    changes = sorted(_in_block(block), key=lambda change: list(Slip).index(change[0]))
    return [(slip, _with(function, body=body)) for slip, body in changes]


def _with(node: _Node, **fields: object) -> _Node:
    copy = deepcopy(node)
    vars(copy).update(fields)
    return copy


def _in_steps(statement: ast.stmt) -> _Block:
    """`return total / m` as two statements, so that the division can slip by itself."""
    match statement:
        case ast.Return(ast.BinOp(ast.Name(total), ast.Div()) as value):
            return ast.parse(f"{total} = {ast.unparse(value)}\nreturn {total}").body
    return [statement]


def _in_block(block: _Block) -> Iterator[_Change]:
    for index, statement in enumerate(block):
        before, after = block[:index], block[index + 1 :]
        if isinstance(statement, ast.For):
            yield from _around(before, statement, after)
        if isinstance(statement, ast.For | ast.If):
            for slip, body in _in_block(statement.body):
                yield slip, [*before, _with(statement, body=body), *after]


def _around(before: _Block, loop: ast.For, after: _Block) -> Iterator[_Change]:
    def looping(body: _Block, first: _Block = before, rest: _Block = after) -> _Block:
        return [*first, _with(loop, body=body or [ast.Pass()]), *rest]

    body, totals = loop.body, _totals(loop)
    if any(isinstance(statement, ast.Return) for statement in after):
        yield Slip.RETURN_INSIDE_LOOP, looping([*body, *after])
    for part in _ONE_SHORT:
        items = ast.Subscript(ast.Call(ast.Name("list"), [loop.iter], []), part)
        yield Slip.LOOP_ONE_SHORT, [*before, _with(loop, iter=items), *after]

    starts = [each for each in before if _starts(each, totals)]
    for chosen in _each_and_all(starts):
        yield Slip.TOTAL_OVERWRITTEN, looping([*chosen, *body])
    updates = [each for each in body if _totals(each) and not isinstance(each, ast.For)]
    for chosen in _each_and_all(list(filter(_as_update, updates))):
        yield Slip.TOTAL_OVERWRITTEN, looping([_replacing(s) if s in chosen else s for s in body])
    for update in updates:
        rest = [each for each in body if each is not update]
        yield Slip.UPDATE_AFTER_LOOP, looping(rest, rest=[update, *after])

    steps = [each for each in after if _as_update(each) and _totals(each) & totals]
    divisions = [s for s in steps if (change := _as_update(s)) and isinstance(change.op, ast.Div)]
    for chosen in _each_and_all(divisions):
        rest = [each for each in after if each not in chosen]
        yield Slip.DIVIDED_INSIDE_LOOP, looping([*body, *chosen], rest=rest)
    for step in (each for each in steps[:1] if each not in divisions):
        yield Slip.STEP_INSIDE_LOOP, looping([*body, step], rest=[s for s in after if s != step])

    for index, inner in enumerate(body):
        if not isinstance(inner, ast.For):
            continue
        for step in body[:index]:
            rest = [each for each in body if each is not step]
            if _starts(step, _totals(inner)):
                yield Slip.TOTAL_NOT_RESET, looping(rest, first=[*before, step])
            elif _as_update(step):
                deeper = _with(inner, body=[*inner.body, step])
                yield Slip.STEP_INSIDE_LOOP, looping([deeper if s is inner else s for s in rest])


def _each_and_all(items: list[_Node]) -> list[list[_Node]]:
    """A habit shows in every total at once."""
    return [[item] for item in items] + ([items] if len(items) > 1 else [])


def _as_update(node: ast.AST) -> ast.AugAssign | None:
    """Also of one that is spelt out, as in `total = total + x`."""
    match node:
        case ast.Assign([ast.Name() | ast.Subscript() as target], ast.BinOp(left, op, right)) if (
            ast.unparse(target) == ast.unparse(left)
        ):
            return ast.AugAssign(target, op, right)
    return node if isinstance(node, ast.AugAssign) else None


def _replacing(statement: ast.stmt) -> ast.stmt:
    update = _as_update(statement)
    assert update
    if isinstance(update.op, ast.Sub):
        return ast.Assign([update.target], ast.UnaryOp(ast.USub(), update.value))
    return ast.Assign([update.target], update.value)


def _starts(statement: ast.stmt, totals: set[str]) -> bool:
    if not isinstance(statement, ast.Assign) or _as_update(statement):
        return False
    names = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
    return any(isinstance(name.ctx, ast.Store) and name.id in totals for name in names)


def _totals(statement: ast.stmt) -> set[str]:
    """The names that it adds to, with `+=` and its like, or with `append`."""
    found = set()
    for node in ast.walk(statement):
        match _as_update(node) or node:
            case ast.AugAssign(total) | ast.Call(ast.Attribute(total, "append" | "extend")):
                found.add(ast.unparse(total).partition("[")[0])
    return found
