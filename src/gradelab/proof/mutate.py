"""Run the hidden checks on each mutant of the references. Runs in a worker."""

import tomllib
from dataclasses import replace

from gradelab.checks.attempt import Attempt
from gradelab.errors import GradelabError
from gradelab.grading.bench import Bench
from gradelab.grading.exercises import own_time_limited
from gradelab.grading.key import in_process
from gradelab.notebooks.expand import definition
from gradelab.proof.findings import Mutations
from gradelab.proof.mutants import mutants

EQUIVALENTS_FILE = "equivalent_mutants.toml"


def mutate(bench: Bench) -> Mutations:
    kit, found = bench.kit, Mutations()
    if not kit.exercises:
        return found
    authored = bench.key.authored
    source = kit.secrets[f"solutions/{kit.assignment}.py"].decode("utf-8-sig")
    listed = kit.secrets.get(f"tests/assignments/{kit.assignment}/{EQUIVALENTS_FILE}", b"")
    try:
        tables = tomllib.loads(listed.decode("utf-8-sig"))
    except ValueError as error:
        raise GradelabError(f"{EQUIVALENTS_FILE}: {error}") from error
    equivalent = [f"{exercise}: {name}" for exercise, table in tables.items() for name in table]
    limits = replace(kit.limits, cpu_seconds=kit.limits.cpu_seconds / 5)
    for exercise in kit.exercises:
        for change, tree in mutants(definition(source, exercise) or ""):
            namespace = dict(authored.references)
            exec(compile(tree, "<mutant>", "exec"), namespace)
            attempt = Attempt(exercise, in_process(namespace), bench.key)
            with own_time_limited(limits):
                authored.suite.run(attempt, hidden=True, until_failure=True)
            found.total += 1
            if all(trial.passed for trial in attempt.trials):
                name = f"{exercise}: {change}"
                (found.equivalents if name in equivalent else found.survivors).append(name)
    found.outdated = [name for name in equivalent if name not in found.equivalents]
    return found
