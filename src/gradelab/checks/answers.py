"""Known mistakes and other right answers, as an assignment's author declares them."""

import ast
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from types import ModuleType
from typing import Any, TypeVar

from gradelab.notebooks.code import Program

_Function = TypeVar("_Function", bound=Callable[..., Any])
_GIVEN = ("solutions.", "gradelab.")


@dataclass(frozen=True)
class Answer:
    exercise: str
    function: Callable[..., Any]
    hint: str = ""
    name: str = ""

    def as_cell(self) -> str:
        """What a student who wrote this answer would have in the exercise's cell."""
        module = inspect.getmodule(self.function)
        assert module
        own, tree = self.function.__name__, ast.parse(inspect.getsource(module))
        for node in ast.walk(tree):
            if isinstance(node, ast.FunctionDef) and node.name == own:
                node.name, node.decorator_list = self.exercise, []
            elif isinstance(node, ast.Name) and node.id == own:
                node.id = self.exercise
        # The notebook already has the given helpers and the earlier exercises.
        tree.body = [n for n in tree.body if not str(getattr(n, "module", "")).startswith(_GIVEN)]
        program = Program([ast.unparse(tree)])
        needed = dict.fromkeys(program.bindings[name] for name in program.reach(self.exercise))
        return "\n\n\n".join(map(ast.unparse, needed))


def mistake(exercise: str, hint: str, name: str = "") -> Callable[[_Function], _Function]:
    """Mark a wrong answer. Students whose results match it get `hint`.

    It is known by the function's name, unless `name` lets several exercises share one.
    """

    def declare(function: _Function) -> _Function:
        answer = Answer(exercise, function, " ".join(hint.split()), name or function.__name__)
        function.__dict__["gradelab_answer"] = answer
        return function

    return declare


def right_answer(exercise: str) -> Callable[[_Function], _Function]:
    """Mark an answer that is written differently from the reference and must earn everything."""
    return mistake(exercise, hint="")


def answers_in(module: ModuleType | None) -> list[Answer]:
    functions = filter(inspect.isfunction, vars(module).values() if module else ())
    return [f.__dict__["gradelab_answer"] for f in functions if "gradelab_answer" in f.__dict__]
