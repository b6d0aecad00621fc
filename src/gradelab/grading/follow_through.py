"""One mistake costs once: a reference answers for a wrong or blank function that another calls."""

import ast
import inspect
from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from typing import Any

import numpy as np

from gradelab.checks.evaluate import Examination
from gradelab.grading.key import LiveKey
from gradelab.notebooks.questions import Question
from gradelab.runner.callers import Lenders
from gradelab.runner.messages import Borrow, Failed, Returned
from gradelab.runner.replies import refusal_to_answer
from gradelab.values.kinds.opaque import Opaque
from gradelab.values.numeric import as_numbers
from gradelab.values.packing import Packer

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
_SEQUENCES = {list, tuple}


class Lender:
    """One reference, answering the student's calls on the grader's side of the wall."""

    def __init__(self, exercise: str, key: LiveKey) -> None:
        self.kind = key.facts(exercise).kind
        self._reference = key.code.references[exercise]
        signature = (
            inspect.Signature() if self.kind.is_a_value else inspect.signature(self._reference)
        )
        parameters = signature.parameters.values()
        self._names = [p.name for p in parameters if p.kind <= p.POSITIONAL_OR_KEYWORD]
        self._takes_any_number = any(p.kind is p.VAR_POSITIONAL for p in parameters)
        self._by_name_only = {p.name for p in parameters if p.kind is p.KEYWORD_ONLY}
        calls = [call.arguments for call in key.proof(exercise).calls if call.function == exercise]
        self._arrays = {
            name
            for position, name in enumerate(self._names)
            if any(len(given) > position and type(given[position]) is np.ndarray for given in calls)
        }
        has_data = any(_is_data(a) or isinstance(a, Opaque) for given in calls for a in given)
        is_look_up = self.kind is Question.FUNCTION and _only_looks_up(exercise, key)
        self.is_answer_sheet = self.kind.is_a_value or (is_look_up and not has_data)
        """Whether its results are themselves the secret, as a quiz's are."""

    def __call__(self, request: Borrow, packer: Packer) -> Returned | Failed:
        try:
            if self.kind.is_a_value:
                return Returned(packer.pack(deepcopy(self._reference)))
            arguments, keywords = self._bound(request.names, packer.unpack(request.arguments))
            return Returned(packer.pack(self._reference(*arguments, **keywords)))
        except Exception:
            return refusal_to_answer(ValueError(), f"{request.function} cannot be used in this way")

    def _bound(self, names: Sequence[str], values: list[Any]) -> tuple[list[Any], dict[str, Any]]:
        """Students rename parameters and add their own: match by name, then by position."""
        pairs = list(zip(names, values, strict=True))
        if names == self._names and _SEQUENCES.isdisjoint(map(type, values)):
            return values, {}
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


class Loan:
    """The references that one examination may borrow, and those that it did."""

    def __init__(
        self, lenders: Mapping[str, Lender], names: list[str], examination: Examination
    ) -> None:
        self._all = lenders
        self.used: dict[str, Lender] = {}
        self.lenders: Lenders = dict.fromkeys(names, self._lend)
        exercise, program = examination.exercise, examination.code.program
        needed = [name for name in names if name in program.needs(exercise)]
        # A variable was worked out when its cell ran, so that cell must run again.
        is_worked_out = needed and examination.key.facts(exercise).kind.is_a_value
        self.terms = replace(
            examination.terms,
            lent=[name for name in names if not lenders[name].kind.is_a_value],
            lent_variables=[name for name in needed if lenders[name].kind.is_a_value],
            run_again=program.source_of(exercise) if is_worked_out else "",
        )

    @property
    def changes_the_notebook(self) -> bool:
        """Whether its process now holds a secret, or values that its own code did not give."""
        return bool(self.terms.run_again) or any(x.is_answer_sheet for x in self.used.values())

    def _lend(self, request: Borrow, packer: Packer) -> Returned | Failed:
        self.used[request.function] = self._all[request.function]
        return self.used[request.function](request, packer)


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
