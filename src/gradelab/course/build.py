"""Make an assignment's release folder."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from gradelab.course.files import read_folder, replace_folder
from gradelab.course.kits import make_kit, remember_templates
from gradelab.course.layout import Course
from gradelab.course.leaks import leaks
from gradelab.course.nbgrader.cells import record_cells
from gradelab.course.nbgrader.generate import Generated, generate
from gradelab.course.nbgrader.setup import open_gradebook
from gradelab.errors import GradelabError
from gradelab.grading.kit import Kit
from gradelab.grading.pool import Worker

_CONFTEST = b'''\
"""Makes `pytest` check the notebook in this folder."""

from gradelab.student import selfcheck


def pytest_configure(config):
    selfcheck.start(config, __file__)
'''
_PYTEST_INI = b"""\
[pytest]
minversion = 8.4
testpaths = test_public.py
addopts = --disable-plugin-autoload --assert=plain --no-header --tb=no -rN -p no:warnings
console_output_style = classic
"""


@dataclass(frozen=True)
class Release:
    kit: Kit
    notebooks: Sequence[Generated]
    files: dict[str, bytes]

    @property
    def solved_files(self) -> dict[str, bytes]:
        return self.files | {f"{n.template.name}.ipynb": n.solved.encode() for n in self.notebooks}


def prepare(course: Course, assignment: str, notebooks: Sequence[Generated] = ()) -> Release:
    """The release as it should be. Nothing is written."""
    notebooks = notebooks or generate(course, assignment)
    kit = make_kit(course, assignment, [notebook.template for notebook in notebooks])
    files = kit.support | {f"{n.template.name}.ipynb": n.released.encode() for n in notebooks}
    if course.checks(assignment).is_dir():
        for slip in _slips_in_cells(kit):
            raise GradelabError(f"{assignment}: {slip}")
        files |= self_check_files(course, kit)
        for leak in leaks(kit, files):
            raise GradelabError(f"{assignment} was not built: {leak}. Take that out of source/.")
    return Release(kit, notebooks, files)


def self_check_files(course: Course, kit: Kit) -> dict[str, bytes]:
    recorded = course.path("release", kit.assignment) / "checks.json"
    public = kit.secrets.get(f"tests/assignments/{kit.assignment}/test_public.py", b"")
    with contextlib.closing(Worker(kit)) as worker:
        try:
            existing = recorded.read_bytes() if recorded.is_file() else None
            recording: Any = worker.run("gradelab.grading.record:recording_text", existing)
        except GradelabError as error:
            raise GradelabError(f"{kit.assignment}: {error}") from error
    files = {"conftest.py": _CONFTEST, "pytest.ini": _PYTEST_INI, "test_public.py": public}
    return files | {"checks.json": recording}


def _slips_in_cells(kit: Kit) -> Iterator[str]:
    slots = [slot for template in kit.templates for slot in template.slots]
    answers = {slot.cell.grade_id: slot for slot in slots if slot.cell.is_answer}
    for slot in slots:
        name, grade_id = slot.exercise, slot.cell.grade_id
        if name and grade_id != f"test_{name}":
            yield f'the cell {grade_id} calls check("{name}"), so its id must be test_{name}.'
        if name and (name not in answers or name not in answers[name].defines):
            yield f"{grade_id} needs an answer cell that has the id {name} and defines {name}."
        if not name and slot.cell.kind == "code" and slot.cell.source.startswith("check("):
            yield f"the cell with {slot.cell.source.splitlines()[0]} must be marked as a test."
    for grade_id, slot in answers.items():
        tested = any(s.cell.is_test and s.cell.grade_id == f"test_{grade_id}" for s in slots)
        if grade_id in slot.defines and not slot.cell.is_graded and not tested:
            yield f'{grade_id} needs a test cell, test_{grade_id}, with check("{grade_id}").'
    if not kit.exercises:
        yield 'it has checks, but no test cell calls check("<function>").'


def is_fresh(course: Course, release: Release) -> bool:
    folder = course.path("release", release.kit.assignment)
    return folder.is_dir() and read_folder(folder, []) == release.files


def register(course: Course, kit: Kit) -> None:
    """Tell the gradebook about the assignment's cells, as nbgrader's own commands expect."""
    with open_gradebook(course) as gradebook:
        record_cells(gradebook, kit.assignment, kit.templates)
    remember_templates(course, kit.assignment, kit.templates)


def build(course: Course, assignment: str) -> Release:
    release = prepare(course, assignment)
    register(course, release.kit)
    if not is_fresh(course, release):
        replace_folder(course.path("release", assignment), release.files)
    return release
