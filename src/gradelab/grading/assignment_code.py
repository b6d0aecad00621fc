"""An assignment's references, checks and sample answers, imported in a worker."""

import ast
import importlib
import importlib.util
import os
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import TypeVar

import pytest

from gradelab.checks.answer_key import ReferenceFacts
from gradelab.checks.answers import answers_in
from gradelab.checks.plugin import HIDDEN_FILE, PUBLIC_FILE
from gradelab.checks.suite import Suite, with_suite
from gradelab.errors import GradelabError, did_you_mean
from gradelab.notebooks.code import Program, statements
from gradelab.notebooks.questions import Question

_Result = TypeVar("_Result")


class AssignmentCode:
    def __init__(self, root: Path, assignment: str, suite: Suite) -> None:
        package = f"tests.assignments.{assignment}"
        self.suite, self.root = suite, root
        self.folder = root / "tests" / "assignments" / assignment
        self._solutions = root / "solutions" / f"{assignment}.py"
        self.references = vars(_module(f"solutions.{assignment}") or ModuleType("none"))
        self.mistakes = answers_in(_module(f"{package}.mistakes"))
        self.right_answers = answers_in(_module(f"{package}.right_answers"))
        self.give_objects: dict[str, list[str]] = {}
        """For each exercise, the references' functions and methods that return an object."""
        hidden = _module(f"{package}.{Path(HIDDEN_FILE).stem}")
        self.seed = getattr(hidden, "SEED", None)
        self._lacks_seed = bool(hidden) and not (isinstance(self.seed, int) and self.seed >> 64 > 0)

    @cached_property
    def solutions(self) -> Program:
        """The references, for reading."""
        return Program([self._solutions.read_text(encoding="utf-8-sig")])

    @cached_property
    def facts(self) -> dict[str, ReferenceFacts]:
        return {name: self._facts_of(name) for name in self.suite.exercises}

    def _facts_of(self, exercise: str) -> ReferenceFacts:
        solutions = self.solutions
        stub = ReferenceFacts.of_stub(exercise, solutions)
        unread, needed = solutions.unread_parameters(exercise), solutions.needs(exercise)
        return replace(
            stub,
            kind=Question.of(solutions.bindings.get(exercise)),
            reads=[name for name in stub.parameters if name not in unread],
            builds_on=sorted(needed.intersection(self.suite.exercises) - {exercise}),
        )

    def authoring_errors(self, exercises: Sequence[str]) -> Iterator[str]:
        """Where these files disagree with the notebooks, whose exercises are given."""
        if self._lacks_seed:
            yield (
                f"{HIDDEN_FILE} needs SEED, a random number that students cannot guess. Make one "
                'with: python -c "import secrets; print(hex(secrets.randbits(128)))"'
            )
        for path in sorted(self.folder.glob("*.py")):
            body = statements(path.read_text(encoding="utf-8-sig"))
            names = Counter(
                node.name for node in body if isinstance(node, ast.FunctionDef | ast.ClassDef)
            )
            for name in (name for name, count in names.items() if count > 1):
                yield f"{path.name} defines {name} twice, so the first is lost. Rename one."
        named = dict.fromkeys(self.suite.exercises, "A check")
        named |= {
            answer.exercise: answer.function.__name__
            for answer in (*self.mistakes, *self.right_answers)
            if answer.exercise not in named
        }
        for name in (name for name in named if name not in exercises):
            if name in self.references:
                yield f"{name} needs its answer cell and its test cell in the notebook."
            else:
                hint = did_you_mean(name, exercises)
                yield f"{named[name]} names {name}, which is no exercise.{hint}"
        for name in exercises:
            if name not in self.references:
                yield f"{name} has no reference in solutions/."
            if all(check.hidden for check in self.suite.checks(name)):
                yield f'{name} has no check in {PUBLIC_FILE}: add @pytest.mark.exercise("{name}").'


def with_assignment_code(
    root: Path, assignment: str, work: Callable[[AssignmentCode], _Result]
) -> _Result:
    """Do `work` while the checks' pytest session lasts.

    `root` is laid out like a course, and the working folder holds the assignment's own files.
    """
    sys.path.insert(0, str(root))
    sys.path.append(os.getcwd())
    return with_suite(
        root / "tests" / "assignments" / assignment,
        root,
        lambda suite: work(AssignmentCode(root, assignment, suite)),
        [f"--basetemp={root / 'tmp'}"],
    )


def _module(name: str) -> ModuleType | None:
    try:
        return importlib.import_module(name) if importlib.util.find_spec(name) else None
    except pytest.skip.Exception:
        return None
    except Exception as error:
        path = name.replace(".", "/")
        raise GradelabError(f"{path}.py does not load: {type(error).__name__}: {error}") from error
