"""What an expression might have been meant to be."""

import ast
from collections.abc import Iterator, Sequence
from itertools import combinations, product
from typing import cast

from gradelab.suspects.edits import changed, filled, name, templates

_OPERATORS: dict[type, list[type]] = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add, ast.Div],
    ast.Mult: [ast.Div, ast.MatMult, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv, ast.Sub],
    ast.MatMult: [ast.Mult],
    ast.Pow: [ast.Mult],
    ast.FloorDiv: [ast.Div, ast.Mod],
    ast.Mod: [ast.FloorDiv],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.BitXor: [ast.Pow],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
}
_ORDERS = [ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq]
_COMPARISONS: dict[type, list[type]] = {
    **{kind: [other for other in _ORDERS if other is not kind] for kind in _ORDERS},
    ast.In: [ast.NotIn, ast.Eq],
    ast.NotIn: [ast.In, ast.NotEq],
    ast.Is: [ast.Eq, ast.IsNot],
    ast.IsNot: [ast.Is],
}
_FAMILIES = """
    sum mean cumsum len count_nonzero; mean median std var; min max argmin argmax; sum max prod;
    max maximum; min minimum; minimum maximum; log log2 log10 exp; sqrt square abs sign; all any;
    sort argsort sorted; dot outer multiply; zeros ones eye; zeros_like ones_like; append extend;
    inv pinv; eig eigh; hstack vstack column_stack concatenate; floor ceil round int float;
    list set sorted; lower upper; keys values items; size shape; split array_split; remove pop;
    asarray array; index count; det trace; strip split; reverse reversed
"""
_SIBLINGS = [family.split() for family in _FAMILIES.split(";")]
_KEYWORD_TEXTS = """
    axis=0; axis=1; axis=1, keepdims=True; keepdims=True; dtype=float; reverse=True; rowvar=False;
    ddof=0; kind='stable'
"""
_KEYWORDS = [
    cast(ast.Call, ast.parse(f"f({text.strip()})", mode="eval").body).keywords
    for text in _KEYWORD_TEXTS.split(";")
]
_MOST_SWAPPED = 6
_ONE_OFF = templates("_ + 1; _ - 1")
_LENGTH, _NORM, _OUTER = templates("len(_); __np__.linalg.norm(_); __np__.outer")


def slips(node: ast.expr, names: Sequence[str]) -> Iterator[ast.expr]:
    """One thing written for another. `names` are those that the function can read."""
    match node:
        case ast.BinOp(left, op, right):
            yield from (changed(node, op=other()) for other in other_operators(op))
            if isinstance(op, ast.Mult) and isinstance(right, ast.Constant):
                yield changed(node, op=ast.Pow())
            if not isinstance(op, ast.Mult | ast.Pow):
                yield changed(node, left=right, right=left)
            if isinstance(op, ast.FloorDiv | ast.Div):
                yield _negated(ast.BinOp(_negated(left), ast.FloorDiv(), right))
            if isinstance(op, ast.MatMult | ast.Mult):
                yield ast.Call(filled(_OUTER, node), [left, right], [])
            yield from (left, right, *_bracketed_otherwise(node))
        case ast.BoolOp(op, values):
            yield from (changed(node, op=other()) for other in other_operators(op))
            yield from values
            yield from _shared_comparison(node)
        case ast.Compare(_, [first, *rest]):
            yield from (changed(node, ops=[op(), *rest]) for op in _COMPARISONS[type(first)])
            yield from _other_memberships(node)
        case ast.UnaryOp(_, operand):
            yield operand
        case ast.IfExp(_, body, orelse):
            yield changed(node, body=orelse, orelse=body)
        case ast.Constant(bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(int(value) | float(value)):
            others = [value + 1, value - 1, 0, 1, -1, -value, float("inf"), float("-inf")]
            yield from map(ast.Constant, dict.fromkeys(n for n in others if n != value))
            yield from (ast.Constant(float(value)), *map(name, names))
        case ast.Constant(str(text)):
            yield from (ast.Constant(other) for other in ("", " ", None) if other != text)
            yield from (ast.Constant(value) for value in (True, False) if str(value) == text)
            yield from (name(text) for other in names if other == text)
        case ast.Constant(None):
            yield from (ast.Constant(0), ast.Constant(False), ast.List([], ast.Load()))
        case ast.Name(identifier):
            yield from (name(other) for other in [*names, *_kin(identifier)] if other != identifier)
        case ast.Attribute(value, attribute):
            yield from (changed(node, attr=other) for other in _kin(attribute))
            yield from (value, ast.Call(node, [], []))
        case ast.Subscript(value):
            yield value
            yield from _other_subscripts(node)
        case ast.Slice(lower, upper):
            yield from (changed(node, **{part: None}) for part in node._fields if vars(node)[part])
            yield changed(node, lower=upper, upper=lower)
        case ast.Tuple(items) | ast.List(items):
            yield from (changed(node, elts=each) for each in _swaps(items))
            yield (ast.List if isinstance(node, ast.Tuple) else ast.Tuple)(items, ast.Load())
        case ast.Call():
            yield from _other_calls(node)


def other_sizes(node: ast.expr, parameters: Sequence[str]) -> Iterator[ast.expr]:
    """A length or an empty list that should have gone by an argument."""
    for size in (filled(_LENGTH, name(parameter)) for parameter in parameters):
        match node:
            case ast.Call(ast.Name("len")):
                yield ast.Call(name("min"), [node, size], [])
            case ast.List([]):
                yield ast.BinOp(ast.List([ast.Constant(0)], ast.Load()), ast.Mult(), size)


def other_operators(op: ast.AST) -> list[type]:
    return _OPERATORS.get(type(op), [])


def _kin(word: str) -> list[str]:
    families = (family for family in _SIBLINGS if word in family)
    return list(dict.fromkeys(other for family in families for other in family if other != word))


def _negated(node: ast.expr) -> ast.expr:
    return ast.UnaryOp(ast.USub(), node)


def _shared_comparison(node: ast.BoolOp) -> Iterator[ast.expr]:
    """`x == 1 or 2` and `x or y > 0`, written as they are spoken."""
    first, last = node.values[0], node.values[-1]
    if isinstance(first, ast.Compare):
        yield changed(
            node, values=[first, *(changed(first, comparators=[v]) for v in node.values[1:])]
        )
    if isinstance(last, ast.Compare):
        yield changed(node, values=[*(changed(last, left=v) for v in node.values[:-1]), last])


def _other_memberships(node: ast.Compare) -> Iterator[ast.expr]:
    """Equal to one item, or among all of them; a part of a text, or the whole, or an end."""
    match node.ops, node.comparators:
        case [ast.Eq() | ast.NotEq() as op], [right]:
            among = ast.In() if isinstance(op, ast.Eq) else ast.NotIn()
            yield ast.Compare(
                node.left, [among], [right.value if isinstance(right, ast.Subscript) else right]
            )
        case [ast.In()], [right]:
            for method in ("startswith", "endswith"):
                yield ast.Call(ast.Attribute(right, method, ast.Load()), [node.left], [])


def _swaps(items: list[ast.expr]) -> Iterator[list[ast.expr]]:
    if len(items) > _MOST_SWAPPED:
        return
    for i, j in combinations(range(len(items)), 2):
        swapped = list(items)
        swapped[i], swapped[j] = items[j], items[i]
        yield swapped


def _bracketed_otherwise(node: ast.BinOp) -> Iterator[ast.expr]:
    left, op, right = node.left, node.op, node.right
    if isinstance(left, ast.BinOp):
        yield ast.BinOp(left.left, left.op, ast.BinOp(left.right, op, right))
    if isinstance(right, ast.BinOp):
        yield ast.BinOp(ast.BinOp(left, op, right.left), right.op, right.right)
    if isinstance(left, ast.BinOp) and isinstance(right, ast.BinOp):
        inner = ast.BinOp(ast.BinOp(left.right, op, right.left), right.op, right.right)
        yield ast.BinOp(left.left, left.op, inner)
    if isinstance(left, ast.UnaryOp):
        yield ast.UnaryOp(left.op, ast.BinOp(left.operand, op, right))
    if isinstance(left, ast.Call) and left.args:
        yield changed(left, args=[ast.BinOp(left.args[0], op, right), *left.args[1:]])
    if isinstance(right, ast.Call) and right.args:
        yield changed(right, args=[ast.BinOp(left, op, right.args[0]), *right.args[1:]])


def _other_subscripts(node: ast.Subscript) -> Iterator[ast.expr]:
    index, whole = node.slice, ast.Slice(None, None, None)
    for part in ("lower", "upper"):
        match getattr(index, part, None):
            case ast.UnaryOp(ast.USub(), count):  # Counted from the end, 0 is the start.
                position = ast.BinOp(filled(_LENGTH, node.value), ast.Sub(), count)
                yield changed(node, slice=changed(index, **{part: position}))
    match node.value, index:
        case _, ast.Tuple(parts):
            yield from (changed(node, slice=part) for part in parts)
        case ast.Subscript(inner, first), _:
            yield changed(node, value=ast.Subscript(inner, index, ast.Load()), slice=first)
        case _:
            yield changed(node, slice=ast.Tuple([whole, index], ast.Load()))
            if not isinstance(index, ast.Slice):
                yield changed(node, slice=ast.Slice(None, index, None))


def _other_calls(node: ast.Call) -> Iterator[ast.expr]:
    arguments, keywords = node.args, node.keywords
    yield from arguments[:2]
    if isinstance(node.func, ast.Attribute) and not arguments:
        yield from (node.func.value, changed(node, args=[ast.Constant(0)]))
        # As in `sorted(items)` for `items.sort()`, which returns nothing.
        for function in _kin(node.func.attr):
            yield changed(node, func=name(function), args=[node.func.value])
    yield from (changed(node, args=each) for each in _swaps(arguments))
    match node.func, arguments:
        case ast.Attribute(_, "append") as method, [item]:
            yield ast.Call(changed(method, attr="insert"), [ast.Constant(0), item], [])
        case _, [ast.Call(_, [innermost])]:
            yield innermost
    if len(arguments) == 1:
        yield changed(node, args=[ast.Starred(arguments[0], ast.Load())])
        yield from (filled(_NORM, arguments[0]), changed(node, args=[*arguments, ast.Constant(1)]))
    for position in range(len(arguments)):
        yield changed(node, args=arguments[:position] + arguments[position + 1 :])
    yield from (changed(node, keywords=[k for k in keywords if k is not one]) for one in keywords)
    if isinstance(node.func, ast.Name) and node.func.id in ("max", "min", "sorted") and arguments:
        lookup = ast.Attribute(arguments[0], "get", ast.Load())
        yield changed(node, keywords=[*keywords, ast.keyword("key", lookup)])
    given = {keyword.arg for keyword in keywords}
    for added in _KEYWORDS if isinstance(node.func, ast.Attribute | ast.Name) else ():
        if given.isdisjoint(keyword.arg for keyword in added):
            yield changed(node, keywords=[*keywords, *(changed(keyword) for keyword in added)])
    match arguments:
        case [ast.BinOp(left, op, right), *rest]:
            yield ast.BinOp(changed(node, args=[left, *rest]), op, right)
            yield ast.BinOp(left, op, changed(node, args=[right, *rest]))
    if len(arguments) > 1:
        yield changed(node, args=[ast.Tuple(arguments, ast.Load())])
    if isinstance(node.func, ast.Name) and node.func.id == "range":
        if len(arguments) == 1:
            yield changed(node, args=[ast.Constant(1), *arguments])
        if len(arguments) == 2:
            yield changed(node, args=[*arguments, ast.Constant(-1)])
        for i, template in product(range(len(arguments)), _ONE_OFF):
            moved = filled(template, arguments[i])
            yield changed(node, args=[*arguments[:i], moved, *arguments[i + 1 :]])
