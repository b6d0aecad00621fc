"""Prove assignments side by side, each in a worker of its own."""

import contextlib
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

from gradelab.authoring.build import prepare
from gradelab.authoring.findings import Findings, Mutations
from gradelab.authoring.leaks import leaks
from gradelab.authoring.mutate import Mutate
from gradelab.authoring.proof import Prove
from gradelab.course.files import read_folder
from gradelab.course.generate import Generated, generate
from gradelab.course.layout import Course
from gradelab.errors import GradelabError
from gradelab.grading.pool import Worker, cores


def verify(
    course: Course, assignments: Sequence[str], seeds: int, mutate: bool
) -> Iterator[tuple[str, Findings, Mutations]]:
    def prove(name: str, notebooks: list[Generated]) -> tuple[str, Findings, Mutations]:
        try:
            release = prepare(course, name, notebooks)
            with contextlib.closing(Worker(release.spec)) as worker:
                findings = worker.run(Prove(release.files, release.solved_files, seeds))
                mutations = worker.run(Mutate()) if mutate else Mutations()
        except GradelabError as error:
            return name, Findings(problems=str(error).splitlines()), Mutations()
        if release.spec.exercises and (folder := course.path("release", name)).is_dir():
            on_disk = leaks(release.spec, read_folder(folder, []))
            findings.problems += [f"in release/, {leak}" for leak in on_disk]
        return name, findings, mutations

    with ThreadPoolExecutor(cores()) as threads:
        # Generation changes the working directory, so it stays in this thread.
        proofs = [threads.submit(prove, name, generate(course, name)) for name in assignments]
        for proof in proofs:
            yield proof.result()
