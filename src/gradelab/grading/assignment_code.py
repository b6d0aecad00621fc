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
from typing import Any, TypeVar

import pytest

from gradelab.checks.answer_key import ReferenceFacts
from gradelab.checks.answers import answers_in
from gradelab.checks.plugin import HIDDEN_FILE, PUBLIC_FILE
from gradelab.checks.suite import Suite, open_suite
from gradelab.errors import GradelabError, did_you_mean
from gradelab.grading.loop_mistakes import has_only_for_loops
from gradelab.grading.spec import GradingSpec
from gradelab.notebooks.code import Program, statements
from gradelab.notebooks.modules import Modules, import_name
from gradelab.notebooks.questions import Question
from gradelab.runner.ownership import import_from

_Result = TypeVar("_Result")


class AssignmentCode:
    def __init__(self, root: Path, spec: GradingSpec, suite: Suite) -> None:
        assignment = spec.assignment
        package = f"tests.assignments.{assignment}"
        self.suite, self.root = suite, root
        self.folder = root / "tests" / "assignments" / assignment
        self._solutions = root / "solutions" / f"{assignment}.py"
        self.modules = Modules.of(spec.templates, spec.support)
        self._namespaces = {path: _own_module(path) for path in self.modules.texts}
        self.references = vars(_module(f"solutions.{assignment}") or ModuleType("none"))
        if self._namespaces:
            given = {n: value for each in self._namespaces.values() for n, value in each.items()}
            self.references = given | self.references | self.in_modules
        self.mistakes = answers_in(_module(f"{package}.mistakes"))
        self.right_answers = answers_in(_module(f"{package}.right_answers"))
        self.give_objects: dict[str, list[str]] = {}
        """For each exercise, the references' functions and methods that return an object."""
        hidden = _module(f"{package}.{Path(HIDDEN_FILE).stem}")
        self.seed = getattr(hidden, "SEED", None)
        self._lacks_seed = bool(hidden) and not (isinstance(self.seed, int) and self.seed >> 64 > 0)

    @property
    def in_modules(self) -> dict[str, Any]:
        """The references of the exercises that are in modules."""
        homes = {name: self._namespaces[path] for name, path in self.modules.paths.items()}
        return {name: home[name] for name, home in homes.items() if name in home}

    def globals_of(self, exercise: str) -> dict[str, Any]:
        """Those that its reference sees."""
        return self._namespaces.get(self.modules.paths.get(exercise, ""), self.references)

    def source_of(self, exercise: str) -> str:
        """The text of the file that holds its reference."""
        return self.modules.texts.get(self.modules.paths.get(exercise, ""), self._solutions_text)

    @cached_property
    def _solutions_text(self) -> str:
        return self._solutions.read_text(encoding="utf-8-sig") if self._solutions.is_file() else ""

    @cached_property
    def solutions(self) -> Program:
        """The references, for reading."""
        return self.modules.program([self._solutions_text])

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
        for answer in self.right_answers:
            if answer.loop_mistakes and not has_only_for_loops(answer):
                yield (
                    f"{answer.name} cannot give loop mistakes. Write it as a function with a "
                    "`for` loop and no `while`, which a slip could make endless."
                )
        named = dict.fromkeys(self.suite.exercises, "A check")
        named |= {
            answer.exercise: answer.function.__name__
            for answer in (*self.mistakes, *self.right_answers)
            if answer.exercise not in named
        }
        for name in (name for name in named if name not in exercises):
            if any(name in namespace for namespace in self._namespaces.values()):
                yield f'{name} needs a test cell, test_{name}, with check("{name}").'
            elif name in self.references:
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
    root: Path, spec: GradingSpec, work: Callable[[AssignmentCode], _Result]
) -> _Result:
    """Do `work` while the checks' pytest session lasts.

    `root` is laid out like a course, and the working folder holds the assignment's own files.
    """
    sys.path.insert(0, str(root))
    import_from(os.getcwd())
    folder = root / "tests" / "assignments" / spec.assignment
    with open_suite(folder, root, [f"--basetemp={root / 'tmp'}"]) as suite:
        return work(AssignmentCode(root, spec, suite))


def _own_module(path: str) -> dict[str, Any]:
    module = _module(import_name(path))
    if not module or Path(getattr(module, "__file__", None) or "") != Path.cwd() / path:
        raise GradelabError(f"Rename {path}: `import {import_name(path)}` finds a library.")
    return vars(module)


def _module(name: str) -> ModuleType | None:
    try:
        return importlib.import_module(name) if importlib.util.find_spec(name) else None
    except pytest.skip.Exception:
        return None
    except Exception as error:
        path = name.replace(".", "/")
        raise GradelabError(f"{path}.py does not load: {type(error).__name__}: {error}") from error
