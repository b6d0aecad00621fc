"""Run the hidden checks on each mutant of the references. Runs in a worker."""

import ast
import tomllib
from dataclasses import dataclass, replace

from gradelab.authoring.findings import Mutations
from gradelab.authoring.mutants import mutants
from gradelab.errors import GradelabError
from gradelab.grading.key import LiveKey
from gradelab.grading.policy import own_time_limited
from gradelab.grading.spec import GradingSpec
from gradelab.grading.submission import SubmissionGrader
from gradelab.model.limits import Limits, Stopped
from gradelab.notebooks.expand import definition
from gradelab.notebooks.questions import Question

EQUIVALENTS_FILE = "equivalent_mutants.toml"


@dataclass(frozen=True)
class Mutate:
    def run(self, grader: SubmissionGrader) -> Mutations:
        return _mutate(grader.spec, grader.rules.key) if grader.spec.exercises else Mutations()


def _survives(exercise: str, mutant: ast.Module, key: LiveKey, limits: Limits) -> bool:
    namespace = dict(key.code.globals_of(exercise))
    with own_time_limited(limits):
        try:
            exec(compile(mutant, "<mutant>", "exec"), namespace)
        except (Exception, Stopped):  # A variable is worked out right here.
            return False
        return not key.run_on(exercise, namespace, lambda c: c.hidden, until_failure=True).failed


def _mutate(spec: GradingSpec, key: LiveKey) -> Mutations:
    found = Mutations()
    listed = spec.secrets.get(f"tests/assignments/{spec.assignment}/{EQUIVALENTS_FILE}", b"")
    try:
        tables = tomllib.loads(listed.decode("utf-8-sig"))
    except ValueError as error:
        raise GradelabError(f"{EQUIVALENTS_FILE}: {error}") from error
    equivalent = [f"{exercise}: {name}" for exercise, table in tables.items() for name in table]
    limits = replace(spec.limits, cpu_seconds=spec.limits.cpu_seconds / 5)
    for exercise in spec.exercises:
        if key.facts(exercise).kind is Question.QUIZ:
            continue
        source = key.code.source_of(exercise)
        seconds = key.code.suite.rules(exercise).seconds
        for change, tree in mutants(definition(source, exercise) or ""):
            found.total += 1
            if _survives(exercise, tree, key, limits.with_seconds(seconds)):
                name = f"{exercise}: {change}"
                (found.equivalents if name in equivalent else found.survivors).append(name)
    found.outdated = [name for name in equivalent if name not in found.equivalents]
    return found
