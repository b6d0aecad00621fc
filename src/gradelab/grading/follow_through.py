"""One slip costs once: a reference answers for a wrong or blank function that another calls."""

import ast
import inspect
from collections.abc import Sequence
from typing import Any

import numpy as np

from gradelab.grading.key import LiveKey
from gradelab.runner.messages import Borrow, Lent
from gradelab.values.numeric import as_numbers
from gradelab.values.packing import pack, unpack

_TIDYING = {
    "get",
    "lower",
    "upper",
    "strip",
    "append",
    "list",
    "tuple",
    "dict",
    "set",
    "str",
    "int",
}


class Lender:
    """One reference, answering the student's calls on the grader's side of the wall."""

    def __init__(self, exercise: str, key: LiveKey) -> None:
        self._reference = key.code.references[exercise]
        parameters = inspect.signature(self._reference).parameters.values()
        self._names = [p.name for p in parameters if p.kind <= p.POSITIONAL_OR_KEYWORD]
        self._takes_any_number = any(p.kind is p.VAR_POSITIONAL for p in parameters)
        self._by_name_only = {p.name for p in parameters if p.kind is p.KEYWORD_ONLY}
        calls = [call.arguments for call in key.proof(exercise).calls if call.function == exercise]
        self._arrays = {
            name
            for position, name in enumerate(self._names)
            if any(len(given) > position and type(given[position]) is np.ndarray for given in calls)
        }
        has_data = any(_is_data(argument) for given in calls for argument in given)
        self.is_answer_sheet = not has_data and _only_looks_up(exercise, key)
        """Whether its results are themselves the secret, as a quiz's are."""

    def __call__(self, request: Borrow) -> Lent:
        try:
            arguments, keywords = self._bound(request.names, unpack(request.arguments))
            return Lent(pack(self._reference(*arguments, **keywords)), accepted=True)
        except Exception:
            return Lent(None, accepted=False)  # The error's text could quote the reference.

    def _bound(self, names: Sequence[str], values: list[Any]) -> tuple[list[Any], dict[str, Any]]:
        """Students rename parameters and add their own: match by name, then by position."""
        pairs = list(zip(names, values, strict=True))
        named = {name: value for name, value in pairs if name in self._names}
        keywords = {name: value for name, value in pairs if name in self._by_name_only}
        others = (value for name, value in pairs if name not in named and name not in keywords)
        named |= zip([name for name in self._names if name not in named], others, strict=False)
        arguments: list[Any] = []
        for position, name in enumerate(self._names):
            if name in named:
                is_list = name in self._arrays and isinstance(named[name], list | tuple)
                value = np.asarray(named[name]) if is_list else named[name]
                if len(arguments) == position:
                    arguments.append(value)
                else:
                    keywords[name] = value
        return [*arguments, *(others if self._takes_any_number else ())], keywords


def _is_data(argument: Any) -> bool:
    numbers = as_numbers(argument)
    is_numeric = numbers is not None and numbers.size > 0
    return isinstance(argument, float) or (is_numeric and not isinstance(argument, int))


def _only_looks_up(exercise: str, key: LiveKey) -> bool:
    """Whether the reference takes nothing, or computes nothing with what it takes."""
    solutions = key.code.solutions
    if not key.facts(exercise).parameters:
        return True
    functions = (solutions.bindings[name] for name in solutions.reach(exercise))
    bodies = (s for f in functions if isinstance(f, ast.FunctionDef) for s in f.body)
    return not any(_computes(node) for statement in bodies for node in ast.walk(statement))


def _computes(node: ast.AST) -> bool:
    def is_variable(operand: ast.AST) -> bool:
        modules = {part.value for part in ast.walk(operand) if isinstance(part, ast.Attribute)}
        return any(isinstance(part, ast.Name) and part not in modules for part in ast.walk(operand))

    match node:
        case ast.BinOp(left, ast.Sub(), ast.Constant(1)):  # Questions are numbered from 1.
            return False
        case ast.BinOp(left, _, right) | ast.Compare(
            left, [ast.Lt() | ast.LtE() | ast.Gt() | ast.GtE(), *_], [right, *_]
        ):
            return is_variable(left) or is_variable(right)
        case ast.Call(ast.Name(name) | ast.Attribute(attr=name)) if name not in _TIDYING:
            return not node.args or any(map(is_variable, node.args))
    return isinstance(node, ast.AugAssign | ast.JoinedStr)
