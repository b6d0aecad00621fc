"""Known mistakes and other right answers, as an assignment's author declares them."""

import ast
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from types import ModuleType
from typing import Any, TypeVar

from gradelab.notebooks.code import Program
from gradelab.notebooks.questions import Question

_Function = TypeVar("_Function", bound=Callable[..., Any])
_DECLARED = "_gradelab_answer"
_GIVEN = ("solutions.", "gradelab.")


@dataclass(frozen=True)
class Answer:
    exercise: str
    function: Callable[..., Any]
    hint: str = ""
    name: str = ""
    loop_mistakes: bool = False
    """Whether the usual slips in this right answer's loops count as known mistakes."""
    any_signs: bool = False

    def definition(self, kind: Question) -> Any:
        """What stands under the exercise's name. For a variable, the function gives it."""
        if inspect.isclass(self.function):  # Errors quote a class's name.
            return type(self.exercise, (self.function,), {"__module__": self.function.__module__})
        return self.function() if kind.is_a_value else self.function

    def as_cell(self, kind: Question, solved: str = "") -> str:
        """What a student who wrote this answer would have in the exercise's cell.

        A class may inherit from the reference, whose text is `solved`.
        """
        module = inspect.getmodule(self.function)
        assert module
        own, tree = self.function.__name__, ast.parse(inspect.getsource(module))
        name = f"work_out_{self.exercise}" if kind.is_a_value else self.exercise
        inherits = False
        for node in ast.walk(tree):
            if isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name == own:
                node.name = name
                node.decorator_list = [d for d in node.decorator_list if not _is_declaration(d)]
                inherits = name in map(ast.unparse, getattr(node, "bases", ()))
            elif isinstance(node, ast.Name) and node.id == own:
                node.id = name
        # The notebook already has the given helpers and the earlier exercises.
        tree.body = [n for n in tree.body if not str(getattr(n, "module", "")).startswith(_GIVEN)]
        program = Program([ast.unparse(tree)])
        needed = dict.fromkeys(program.bindings[other] for other in program.reach(name))
        texts = [solved if inherits else "", *map(ast.unparse, needed)]
        if kind.is_a_value:
            texts.append(f"{self.exercise} = {name}()")
        return "\n\n\n".join(filter(None, texts))


def _is_declaration(decorator: ast.expr) -> bool:
    return ast.unparse(decorator).partition("(")[0].endswith(("mistake", "right_answer"))


def mistake(
    exercise: str, hint: str, name: str = "", *, any_signs: bool = False
) -> Callable[[_Function], _Function]:
    """Mark a wrong answer. Students whose results match it get `hint`.

    It is known by the function's name, unless `name` lets several exercises share one.
    With `any_signs`, only the sizes of the numbers must match, as where a solver chose the signs.
    """
    return _declaration(exercise, " ".join(hint.split()), name, any_signs=any_signs)


def _declaration(
    exercise: str, hint: str = "", name: str = "", **options: bool
) -> Callable[[_Function], _Function]:
    def declare(function: _Function) -> _Function:
        answer = Answer(exercise, function, hint, name or function.__name__, **options)
        setattr(function, _DECLARED, answer)
        return function

    return declare


def right_answer(exercise: str, *, loop_mistakes: bool = False) -> Callable[[_Function], _Function]:
    """Mark an answer that is written differently from the reference and must earn everything."""
    return _declaration(exercise, loop_mistakes=loop_mistakes)


def answers_in(module: ModuleType | None) -> list[Answer]:
    members = vars(module).values() if module else ()
    definitions = (m for m in members if inspect.isfunction(m) or inspect.isclass(m))
    return [vars(each)[_DECLARED] for each in definitions if _DECLARED in vars(each)]
