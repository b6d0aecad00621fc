"""The instructor's side of the checks: seeds, references and known mistakes."""

import ast
import hashlib
import importlib
import importlib.util
import sys
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from gradelab.checks.answers import answers_in
from gradelab.checks.attempt import Attempt, Call, Check, KnownMistake, Subject, Trial
from gradelab.checks.plugin import HIDDEN_FILE, PUBLIC_FILE
from gradelab.checks.suite import Suite
from gradelab.errors import GradelabError, did_you_mean
from gradelab.notebooks.code import statements
from gradelab.runner.invoke import Reply, invoke
from gradelab.runner.wire import pack, unpack


def in_process(namespace: Mapping[str, Any]) -> Subject:
    """For the instructor's own functions only: nothing is confined."""
    functions = dict(namespace)

    def call(function: str, arguments: list[Any]) -> Reply:
        reply = invoke(functions, function, arguments, Exception)
        return Reply.from_data(reply) if "limit" not in reply else Reply()

    return call


class AssignmentCode:
    """An assignment's references, checks and sample answers, imported from a course folder."""

    def __init__(self, root: Path, assignment: str) -> None:
        sys.path.insert(0, str(root))
        package = f"tests.assignments.{assignment}"
        self._folder = root / "tests" / "assignments" / assignment
        self.suite = Suite(self._folder, root)
        self.references = vars(_module(f"solutions.{assignment}") or ModuleType("none"))
        self.mistakes = answers_in(_module(f"{package}.mistakes"))
        self.right_answers = answers_in(_module(f"{package}.right_answers"))
        hidden = _module(f"{package}.{Path(HIDDEN_FILE).stem}")
        self.seed = getattr(hidden, "SEED", None)
        if hidden and not (isinstance(self.seed, int) and self.seed >= 1 << 64):
            raise GradelabError(
                f"{HIDDEN_FILE} needs SEED, a random number that students cannot guess. Make one "
                'with: python -c "import secrets; print(hex(secrets.randbits(128)))"'
            )

    def slips(self, exercises: Sequence[str]) -> Iterator[str]:
        """Where these files disagree with the notebooks, whose exercises are given."""
        for path in sorted(self._folder.glob("*.py")):
            body = statements(path.read_text(encoding="utf-8-sig"))
            names = Counter(node.name for node in body if isinstance(node, ast.FunctionDef))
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
            hint = did_you_mean(name, exercises)
            yield f"{named[name]} names {name}, which is no exercise.{hint}"
        for name in exercises:
            if name not in self.references:
                yield f"{name} has no reference in solutions/."
            if all(check.hidden for check in self.suite.checks(name)):
                yield f'{name} has no check in {PUBLIC_FILE}: add @pytest.mark.exercise("{name}").'


def _module(name: str) -> ModuleType | None:
    try:
        return importlib.import_module(name) if importlib.util.find_spec(name) else None
    except Exception as error:
        path = name.replace(".", "/")
        raise GradelabError(f"{path}.py does not load: {type(error).__name__}: {error}") from error


class LiveKey:
    def __init__(self, authored: AssignmentCode, variation: int = 0) -> None:
        """Grading uses variation 0; others give every check new inputs."""
        self.authored, self._variation = authored, variation
        self.scripts: dict[str, list[Call]] = {}
        self._results: dict[tuple[str, int], tuple[str, list[Any], Any]] = {}
        self._mistakes: dict[str, list[KnownMistake]] = {}

    def prove(self, exercise: str) -> list[Trial]:
        """A check that the reference fails is broken, and must not cost a student anything."""
        attempt = Attempt(exercise, in_process(self.authored.references), self)
        for trial in self.authored.suite.run(attempt).trials:
            if not trial.passed:
                cause = why_failed(trial)
                raise GradelabError(f"{trial.check.id} fails on the reference. Fix either: {cause}")
        return attempt.trials

    def rng(self, check: Check) -> Any:
        secret = self.authored.seed if check.hidden else "public"
        seed = hashlib.sha256(f"{secret} {self._variation} {check.id}".encode()).digest()
        return np.random.default_rng(int.from_bytes(seed[:16]))

    def result(self, check: Check, number: int, function: str, arguments: list[Any]) -> Any:
        known = self._results.get((check.id, number))
        if known is None or known[:2] != (function, arguments):
            value = self.authored.references[function](*unpack(arguments))
            known = self._results[check.id, number] = (function, arguments, pack(value))
        return unpack(known[2])

    def mistakes(self, exercise: str) -> list[KnownMistake]:
        if exercise not in self._mistakes:
            self._mistakes[exercise] = []
            for answer in (a for a in self.authored.mistakes if a.exercise == exercise):
                subject = in_process(self.authored.references | {exercise: answer.function})
                trials = self.authored.suite.run(Attempt(exercise, subject, self)).trials
                failures = {t.check.id: [c.reply for c in t.calls] for t in trials if not t.passed}
                self._mistakes[exercise].append(KnownMistake(answer.name, answer.hint, failures))
        return self._mistakes[exercise]


def why_failed(trial: Trial) -> str:
    """For the instructor."""
    last = trial.calls[-1] if trial.calls else None
    if last and last.reply.error:
        return f"{last.reply.error.kind}: {last.reply.error.message}"
    if last and last.difference:
        return f"the result differs ({last.difference})"
    if trial.failure is None:
        return "it changes an argument in place"
    return f"{type(trial.failure).__name__}: {getattr(trial.failure, 'msg', trial.failure)}"
