"""Make an assignment's release folder."""

import contextlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from gradelab.authoring.handouts import support_files
from gradelab.authoring.leaks import leaks
from gradelab.authoring.order import check_helpers
from gradelab.authoring.self_check import MakeSelfCheck
from gradelab.checks.clues import CLUES_FILE
from gradelab.checks.recording import FORMAT, RECORDING_FILE
from gradelab.course.files import read_folder, replace_folder
from gradelab.course.generate import Generated, generate
from gradelab.course.layout import Course
from gradelab.course.quizzes import has_pytest_checks
from gradelab.course.specs import make_spec, remember_templates
from gradelab.errors import AuthoringErrors, GradelabError, refuse_newer
from gradelab.gradebook.cells import record_cells
from gradelab.gradebook.copies import GradebookLost
from gradelab.gradebook.database import open_gradebook
from gradelab.gradebook.scores import record_deadline
from gradelab.grading.pool import Worker
from gradelab.grading.spec import GradingSpec
from gradelab.notices import notices


@dataclass(frozen=True)
class Release:
    spec: GradingSpec
    notebooks: Sequence[Generated]
    files: dict[str, bytes]

    @property
    def solved_files(self) -> dict[str, bytes]:
        solved = {f"{n.template.name}.ipynb": n.solved.encode() for n in self.notebooks}
        return self.files | self.spec.support | solved


def prepare(course: Course, assignment: str, notebooks: Sequence[Generated] = ()) -> Release:
    """The release as it should be. Nothing is written."""
    notebooks = notebooks or generate(course, assignment)
    spec = make_spec(course, assignment, [notebook.template for notebook in notebooks])
    check_helpers(course, assignment)
    files = support_files(course, spec)
    files |= {f"{n.template.name}.ipynb": n.released.encode() for n in notebooks}
    if has_pytest_checks(course, assignment):
        errors = list(_errors_in_cells(spec))
        try:
            if spec.exercises:
                files |= _self_check_files(course, spec)
        except GradelabError as error:
            errors += str(error).splitlines()
        errors += [f"{leak}. Take that out of source/." for leak in leaks(spec, files)]
        if errors:
            raise AuthoringErrors([f"{assignment}: {error}" for error in errors])
    return Release(spec, notebooks, files)


def _self_check_files(course: Course, spec: GradingSpec) -> dict[str, bytes]:
    paths = [course.path("release", spec.assignment) / n for n in (RECORDING_FILE, CLUES_FILE)]
    with contextlib.suppress(OSError, ValueError, LookupError, TypeError):  # It is made again.
        refuse_newer(paths[0], json.loads(paths[0].read_bytes())["format"], FORMAT)
    existing = {path.name: path.read_bytes() for path in paths if path.is_file()}
    with contextlib.closing(Worker(spec)) as worker:
        return worker.run(MakeSelfCheck(existing, course.has_line_hints(spec.assignment)))


def _errors_in_cells(spec: GradingSpec) -> Iterator[str]:
    cells = [cell for template in spec.templates for cell in template.cells]
    answers = {cell.grade_id: cell for cell in cells if cell.is_answer}
    for cell in cells:
        name, grade_id = cell.exercise, cell.grade_id
        if name and grade_id != f"test_{name}":
            yield f'the cell {grade_id} calls check("{name}"), so its id must be test_{name}.'
        has_cell = name in answers and name in answers[name].defines
        if name and not has_cell and not cell.module:
            yield f"{grade_id} needs an answer cell that has the id {name} and defines {name}."
        if not name and cell.kind == "code" and cell.source.startswith("check("):
            yield f"the cell with {cell.source.splitlines()[0]} must be marked as a test."
    for grade_id, cell in answers.items():
        tested = any(s.is_test and s.grade_id == f"test_{grade_id}" for s in cells)
        if grade_id in cell.defines and not cell.is_graded and not tested:
            yield f'{grade_id} needs a test cell, test_{grade_id}, with check("{grade_id}").'
    if not spec.exercises:
        yield 'it has checks, but no test cell calls check("<function>").'


def is_fresh(course: Course, release: Release) -> bool:
    folder = course.path("release", release.spec.assignment)
    return folder.is_dir() and read_folder(folder, []) == release.files


def register(course: Course, spec: GradingSpec) -> None:
    """Tell the gradebook about the assignment's cells, as nbgrader's own commands expect."""
    try:
        with open_gradebook(course) as gradebook:
            record_cells(gradebook, spec.assignment, spec.templates)
        record_deadline(course, spec.assignment)
    except GradebookLost as error:
        # A new, empty one would hide the loss. `grade` enters the cells once it is back.
        notices.warning(f"{spec.assignment} is not entered in the gradebook. {error}")
    remember_templates(course, spec.assignment, spec.templates)
    course.make_own_exchange()


def build(course: Course, assignment: str) -> Release:
    release = prepare(course, assignment)
    register(course, release.spec)
    if not is_fresh(course, release):
        replace_folder(course.path("release", assignment), release.files)
    return release
