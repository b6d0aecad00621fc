"""What a block of statements might have been meant to be."""

import ast
from collections import Counter
from collections.abc import Iterator, Sequence
from copy import deepcopy
from functools import reduce
from itertools import combinations, product, takewhile
from typing import Any, TypeGuard

from gradelab.suspects.edits import Edit, Place, changed, filled, is_inert, name, places, templates
from gradelab.suspects.expression_edits import other_operators

_COPY, _EMPTY, _LENGTH = templates("_.copy(); type(_)(); len(_)")
_PLAIN_RESULTS = templates("True; False; None; 0; -1; []")
_BLOCKS = (ast.For, ast.While, ast.If, ast.With)


def slips(place: Place) -> Iterator[Edit]:
    """For the statement at `place`: another form of it, or another position."""
    statement, block = place.get(), Place(place.parent, place.field)
    body, index = block.get(), place.index or 0
    before, after = body[:index], body[index + 1 :]

    def edit(line: int, *changes: tuple[Place, Any]) -> Edit:
        return Edit(line, changes)

    line = statement.lineno
    yield from (edit(line, (place, other)) for other in (*_other_forms(statement), ast.Pass()))
    if after and not is_inert(after[0]):
        yield edit(line, (block, [*before, after[0], statement, *after[1:]]))
    if before:
        for inner, holder in _last_blocks(before[-1]):
            yield edit(line, (block, before + after), (holder, [*inner, statement]))
    if isinstance(statement, ast.If) and before and isinstance(before[-1], ast.If):
        orelse = Place(before[-1], "orelse")
        yield edit(line, (block, before + after), (orelse, [*orelse.get(), statement]))
    if not isinstance(statement, _BLOCKS):
        yield from _names_exchanged(statement)
    else:
        for field in ("body", "orelse"):
            inner, holder = getattr(statement, field, []), Place(statement, field)
            own = [each for each in inner if not is_inert(each)]
            for moved in own[-1:]:
                rest = [each for each in inner if each is not moved] or [ast.Pass()]
                yield edit(
                    moved.lineno, (holder, rest), (block, [*before, statement, moved, *after])
                )
            for moved in (each for each in own if isinstance(each, ast.Assign)):
                rest = [each for each in inner if each is not moved] or [ast.Pass()]
                yield edit(
                    moved.lineno, (holder, rest), (block, [*before, moved, statement, *after])
                )
        if isinstance(statement, ast.If) and statement.orelse:
            always = [*before, changed(statement, orelse=[]), *statement.orelse, *after]
            yield edit(_line_of_else(statement), (block, always))
            for last in (each for each in statement.orelse[-1:] if isinstance(each, ast.Return)):
                yield edit(last.lineno, (Place(statement, "orelse"), []))
    if isinstance(statement, ast.Assign) and len(statement.targets) > 1:
        apart = [ast.Assign([target], statement.value) for target in statement.targets]
        yield edit(line, (block, [*before, *apart, *after]))
    if isinstance(statement, ast.For | ast.While) and after:
        # What the loop does on reaching the end of a group, it may owe the last group too.
        for step in (each for each in ast.walk(statement) if _is_an_update(each)):
            yield edit(after[0].lineno, (block, [*before, statement, step, *after]))
            for group in getattr(getattr(step, "value", None), "args", ())[:1]:
                if_any = ast.If(group, [step], [])
                yield edit(after[0].lineno, (block, [*before, statement, if_any, *after]))
    yield from _in_a_row(statement, block, before, after)
    if isinstance(statement, ast.For):
        yield from _storing_the_item(statement)
    if isinstance(statement, ast.Assign):
        for loop in [each for each in after if isinstance(each, ast.For | ast.While)][:1]:
            yield edit(line, (Place(loop, "body"), [statement, *loop.body]))


def omissions(place: Place, names: Sequence[str]) -> Iterator[Edit]:
    """An update that is missing from a branch or a loop, or an argument that a call lacks."""
    statement = place.get()
    if isinstance(statement, _BLOCKS):
        body, line = Place(statement, "body"), statement.body[-1].lineno
        near = dict.fromkeys(
            node.id
            for node in ast.walk(statement)
            if isinstance(node, ast.Name) and node.id in names
        )
        for target in near:
            stored = ast.Name(target, ast.Store())
            updates: list[ast.stmt] = [ast.AugAssign(stored, ast.Add(), ast.Constant(1))]
            updates += [ast.Assign([stored], name(other)) for other in near if other != target]
            yield from (Edit(line, ((body, [*statement.body, new]),)) for new in updates)
            first = next((each for each in statement.body if not is_inert(each)), statement)
            yield from (Edit(first.lineno, ((body, [new, *statement.body]),)) for new in updates)
        yield Edit(line, ((body, [*statement.body, ast.Break()]),))
    if isinstance(statement, ast.If) and not statement.orelse:
        for rest in (ast.Break(), *_returns(names)):
            yield Edit(statement.lineno, ((Place(statement, "orelse"), [rest]),))
    if isinstance(statement, ast.Assign):
        # What a loop works out, it may have to carry into its next round.
        for node in ast.walk(statement.value):
            if isinstance(node, ast.Name) and node.id in names:
                targets = [*statement.targets, changed(node, ctx=ast.Store())]
                yield Edit(statement.lineno, ((place, changed(statement, targets=targets)),))


def endings(function: ast.FunctionDef, names: Sequence[str]) -> Iterator[Edit]:
    """For a function that can run off its end, or prints what it should return."""
    for block, field in product(ast.walk(function), ("body", "orelse")):
        for index, statement in enumerate(_statements(block, field)):
            match statement:
                case ast.Expr(ast.Call(ast.Name("print"), [*_, last] as printed)):
                    for value in (last, ast.Tuple(printed, ast.Load())):
                        place = Place(block, field, index)
                        yield Edit(statement.lineno, ((place, ast.Return(value)),))
    if not isinstance(function.body[-1], ast.Return):
        own = [node for node in ast.walk(function) if isinstance(node, ast.Return)]
        sizes = (ast.Return(filled(_LENGTH, name(each))) for each in names)
        line = max(node.lineno for node in ast.walk(function) if isinstance(node, ast.stmt))
        for end in (*own, *_returns(names), *sizes, *_past_the_end(own, names)):
            yield Edit(line, ((Place(function, "body"), [*function.body, end]),))


def _in_a_row(
    statement: ast.stmt, block: Place, before: list[ast.stmt], after: list[ast.stmt]
) -> Iterator[Edit]:
    """Lines that were meant to go on with this one, or that repeat its slip."""
    if not isinstance(statement, ast.Assign | ast.AugAssign) or not after:
        return
    strays = takewhile(_is_a_stray_term, after)
    if rest := [each.value for each in strays if isinstance(each, ast.Expr)]:
        total = reduce(lambda left, term: ast.BinOp(left, ast.Add(), term), rest, statement.value)
        joined = [*before, changed(statement, value=total), *after[len(rest) :]]
        yield Edit(after[0].lineno, ((block, joined),))
    if type(after[0]) is type(statement):
        for pair in zip(_other_forms(statement), _other_forms(after[0]), strict=False):
            yield Edit(statement.lineno, ((block, [*before, *pair, *after[1:]]),))


def _is_a_stray_term(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.UnaryOp | ast.BinOp)


def _names_exchanged(statement: ast.stmt) -> Iterator[Edit]:
    """Two variables, each written for the other all along the line."""
    named = [place for place in places(statement) if isinstance(place.get(), ast.Name)]
    counts = Counter(place.get().id for place in named)
    for one, other in combinations((each for each in counts if counts[each] > 1), 2):
        swap = {one: other, other: one}
        nodes = ((place, place.get()) for place in named)
        changes = ((place, changed(n, id=swap[n.id])) for place, n in nodes if n.id in swap)
        yield Edit(statement.lineno, tuple(changes))


def _storing_the_item(loop: ast.For) -> Iterator[Edit]:
    """A new value for the loop's variable does not reach the list."""
    for place in places(loop):
        match place.get(), loop.target:
            case ast.Assign([ast.Name(target)]) as statement, ast.Name(item) if target == item:
                index = ast.Call(ast.Attribute(loop.iter, "index", ast.Load()), [name(item)], [])
                stored = changed(statement, targets=[ast.Subscript(loop.iter, index, ast.Store())])
                yield Edit(statement.lineno, ((place, stored),))


def _statements(node: ast.AST, field: str) -> list[ast.stmt]:
    held = getattr(node, field, None)
    return held if isinstance(held, list) else []


def _returns(names: Sequence[str]) -> list[ast.stmt]:
    return [ast.Return(value) for value in (*_PLAIN_RESULTS, *map(name, names))]


def _past_the_end(returns: list[ast.Return], names: Sequence[str]) -> Iterator[ast.stmt]:
    """A `return` of the loop, with another variable where it has the loop's own."""
    for statement, other in product(returns, names):
        for place in (p for p in places(statement) if isinstance(p.get(), ast.Name)):
            with Edit(statement.lineno, ((place, name(other)),)).made():
                copied = deepcopy(statement)
            yield copied


def _line_of_else(statement: ast.If) -> int:
    """The tree has none for it. It is known where nothing else lies between the branches."""
    first = statement.orelse[0].lineno
    return first - 1 if statement.body[-1].end_lineno == first - 2 else first


def _is_an_update(node: ast.AST) -> TypeGuard[ast.stmt]:
    return isinstance(node, ast.Assign | ast.AugAssign | ast.Expr) and not is_inert(node)


def _last_blocks(statement: ast.stmt) -> Iterator[tuple[list[ast.stmt], Place]]:
    """Those that the statement below would join, if it were indented further."""
    while isinstance(statement, _BLOCKS):
        field = "orelse" if getattr(statement, "orelse", None) else "body"
        yield getattr(statement, field), Place(statement, field)
        statement = getattr(statement, field)[-1]


def _other_forms(statement: ast.stmt) -> Iterator[ast.stmt]:
    match statement:
        case ast.AugAssign(target, op, value):
            yield from (changed(statement, op=other()) for other in other_operators(op))
            yield ast.Assign([target], value)
            yield ast.Assign([target], ast.BinOp(changed(target, ctx=ast.Load()), op, value))
        case ast.Assign([ast.Name() | ast.Subscript() as target], value):
            yield ast.AugAssign(target, ast.Add(), value)
            if isinstance(target, ast.Subscript):
                is_new = ast.Compare(target.slice, [ast.NotIn()], [target.value])
                yield ast.If(is_new, [statement], [])
            if isinstance(value, ast.Call):
                yield ast.Expr(value)
            if isinstance(value, ast.Name | ast.Subscript):
                yield changed(statement, value=filled(_COPY, value))
        case ast.Assign([ast.Tuple(targets) as target]):
            yield changed(statement, targets=[changed(target, elts=targets[::-1])])
        case ast.For(ast.Tuple(targets) as target):
            yield changed(statement, target=changed(target, elts=targets[::-1]))
        case ast.Expr(ast.Compare(ast.Name() | ast.Subscript() as target, [ast.Eq()], [value])):
            yield ast.Assign([changed(target, ctx=ast.Store())], value)
        case ast.Expr(value):
            yield ast.Return(value)
            match value:
                case ast.Call(ast.Attribute(holder, "setdefault"), [key, item]):
                    yield ast.Assign([ast.Subscript(holder, key, ast.Store())], item)
                case ast.Call(ast.Attribute(holder), [item]):
                    yield ast.If(ast.Compare(item, [ast.NotIn()], [holder]), [statement], [])
            for used in ast.walk(value):
                if isinstance(used, ast.Name | ast.Subscript):
                    target = changed(used, ctx=ast.Store())
                    yield from (ast.Assign([target], new) for new in (value, filled(_EMPTY, used)))
        case ast.If(test, body, []):
            yield ast.While(test, [ast.Expr(ast.Call(name("__step__"), [], [])), *body], [])
        case ast.Break():
            yield ast.Continue()
        case ast.Continue():
            yield ast.Break()
