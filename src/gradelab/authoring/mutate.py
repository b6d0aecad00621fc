"""Run the hidden checks on each mutant of the references. Runs in a worker."""

import tomllib
from dataclasses import replace

from gradelab.authoring.findings import Mutations
from gradelab.authoring.mutants import mutants
from gradelab.checks.attempt import Attempt
from gradelab.errors import GradelabError
from gradelab.grading.exercises import own_time_limited
from gradelab.grading.key import in_process
from gradelab.grading.submission import SubmissionGrader
from gradelab.notebooks.expand import definition

EQUIVALENTS_FILE = "equivalent_mutants.toml"


def mutate(grader: SubmissionGrader) -> Mutations:
    spec, found = grader.spec, Mutations()
    if not spec.exercises:
        return found
    authored = grader.key.authored
    source = spec.secrets[f"solutions/{spec.assignment}.py"].decode("utf-8-sig")
    listed = spec.secrets.get(f"tests/assignments/{spec.assignment}/{EQUIVALENTS_FILE}", b"")
    try:
        tables = tomllib.loads(listed.decode("utf-8-sig"))
    except ValueError as error:
        raise GradelabError(f"{EQUIVALENTS_FILE}: {error}") from error
    equivalent = [f"{exercise}: {name}" for exercise, table in tables.items() for name in table]
    limits = replace(spec.limits, cpu_seconds=spec.limits.cpu_seconds / 5)
    for exercise in spec.exercises:
        for change, tree in mutants(definition(source, exercise) or ""):
            namespace = dict(authored.references)
            exec(compile(tree, "<mutant>", "exec"), namespace)
            attempt = Attempt(exercise, in_process(namespace), grader.key)
            with own_time_limited(limits):
                authored.suite.run(attempt, hidden=True, until_failure=True)
            found.total += 1
            if all(trial.passed for trial in attempt.trials):
                name = f"{exercise}: {change}"
                (found.equivalents if name in equivalent else found.survivors).append(name)
    found.outdated = [name for name in equivalent if name not in found.equivalents]
    return found
