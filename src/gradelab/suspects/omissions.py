"""What may have been left out around an expression."""

import ast
from collections.abc import Iterator, Sequence
from copy import deepcopy
from typing import Any

from gradelab.suspects.edits import filled, name, templates

_SHAPING = templates("-_; len(_); _.copy(); _[::-1]; _[0]; _[1]; range(len(_)); _(); __apart__(_)")
_SHAPING_ARRAYS = templates("_.T; _[:, None]")
_STEPS = templates(
    """abs(_); _ ** 2; _ ** 0.5; 1 - _; _ + 1; _ - 1; _ * 2; _ / 2; not _; sorted(_); int(_);
    _ / len(_); list(_); set(_); [_]; _[-1]; _[1:]; _[:-1]"""
)
_STEPS_ON_ARRAYS = templates(
    """1 / _; __np__.exp(_); __np__.log(_); __np__.sum(_); __np__.mean(_); __np__.sum(_, axis=0);
    __np__.sum(_, axis=1); __np__.mean(_, axis=0); __np__.maximum(0, _); __np__.sign(_); _ > 0;
    __np__.array(_, dtype=float); __np__.linalg.inv(_); __np__.ravel(_); __np__.argmax(_);
    _ - __np__.mean(_, axis=0); _ / __np__.sum(_); _[:, ::-1];
    _ - __np__.max(_, axis=-1, keepdims=True)"""
)
_STEPS_ON_PLAIN_VALUES = templates(
    """_.lower(); _.upper(); _.strip(); _.split(); _.items(); _.values(); "".join(_); " ".join(_);
    str(_); float(_); tuple(_); (_,); enumerate(_); sum(_); max(_); min(_);
    list(dict.fromkeys(_)); sorted(_, reverse=True); __np__.exp(_); __np__.log(_); 1 / _"""
)
_TESTS = templates("_; not _; _ == 0; _ > 0; len(_) > 1")


def apart(value: Any) -> Any:
    """A copy whose members share nothing, not even with one another."""
    if isinstance(value, dict):
        return {key: deepcopy(member) for key, member in value.items()}
    return [deepcopy(member) for member in value] if isinstance(value, list) else None


def reshapings(node: ast.expr, *, on_arrays: bool) -> Iterator[ast.expr]:
    shaping = [*_SHAPING_ARRAYS, *_SHAPING] if on_arrays else _SHAPING
    return (filled(template, node) for template in shaping)


def steps(node: ast.expr, functions: Sequence[str], *, on_arrays: bool) -> Iterator[ast.expr]:
    own = _STEPS_ON_ARRAYS if on_arrays else _STEPS_ON_PLAIN_VALUES
    yield from (filled(template, node) for template in (*_STEPS, *own))
    yield from (ast.Call(name(function), [node], []) for function in functions)


def terms(node: ast.expr, others: Sequence[ast.expr]) -> Iterator[ast.expr]:
    """A factor, a term or an index."""
    for term in others:
        yield from (ast.BinOp(node, op(), term) for op in (ast.Div, ast.Mult, ast.Add, ast.Sub))
        yield ast.Subscript(term, node, ast.Load())
        yield ast.Subscript(node, term, ast.Load())
        if not isinstance(node, ast.Name):
            yield term


def conditions(test: ast.expr, names: Sequence[str]) -> Iterator[ast.expr]:
    """A case that a test, or a plain True or False, does not think of."""
    for other in (filled(template, name(each)) for each in names for template in _TESTS):
        yield from (ast.BoolOp(op(), [other, test]) for op in (ast.And, ast.Or))
