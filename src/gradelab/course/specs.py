"""Gather an assignment's spec from the course."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from gradelab import __version__
from gradelab.course import from_0_1
from gradelab.course.files import read_folder
from gradelab.course.fingerprint import notebooks_digest
from gradelab.course.layout import Course
from gradelab.course.modules import marked_files
from gradelab.course.regions import editable_files
from gradelab.course.sources import generation_files, secrets
from gradelab.course.stored import make_private, read_cache, write_stored
from gradelab.folders import digest
from gradelab.grading.spec import GradingSpec
from gradelab.notebooks.cells import Template


@dataclass
class _Generated:
    """Generating templates needs nbgrader, so they are kept until their source changes."""

    source: str
    """A digest of every byte that they were made from."""
    substance: str
    """A digest of what bears on scores in the notebooks."""
    templates: list[Template]


def load_spec(
    course: Course,
    assignment: str,
    *,
    remember: bool = True,
    before_generating: Callable[[], None] = lambda: None,
) -> GradingSpec:
    """`before_generating` is called only if that has to be done, which is slow."""
    kept = read_cache(_cache(course, assignment), _Generated)
    if kept and kept.source == _source_digest(course, assignment):
        return make_spec(course, assignment, kept.templates)
    before_generating()
    from gradelab.course.generate import generate

    templates = [notebook.template for notebook in generate(course, assignment)]
    if remember:
        remember_templates(course, assignment, templates)
    return make_spec(course, assignment, templates)


def spec_for_reading(course: Course, assignment: str) -> GradingSpec:
    """Has today's graded cells and points, but perhaps earlier prose. Writes nothing."""
    return kept_spec(course, assignment) or load_spec(course, assignment, remember=False)


def kept_spec(course: Course, assignment: str) -> GradingSpec | None:
    """As `spec_for_reading`, or None where that would take nbgrader."""
    kept = read_cache(_cache(course, assignment), _Generated)
    if kept and kept.substance == notebooks_digest(course, assignment):
        return make_spec(course, assignment, kept.templates)
    templates = from_0_1.unchanged_templates(course, assignment)
    return make_spec(course, assignment, templates) if templates else None


def remember_templates(course: Course, assignment: str, templates: Sequence[Template]) -> None:
    path = _cache(course, assignment)
    digests = _source_digest(course, assignment), notebooks_digest(course, assignment)
    generated = _Generated(*digests, list(templates))
    if generated != read_cache(path, _Generated):
        write_stored(path, generated)
    make_private(course.state(assignment).parent)


def make_spec(course: Course, assignment: str, templates: Sequence[Template]) -> GradingSpec:
    has_checks = any(template.exercises for template in templates)
    source = read_folder(course.path("source", assignment), [*course.ignored, "*.ipynb"])
    modules = [path for template in templates for path in template.modules]
    return replace(
        empty_spec(course, assignment, has_checks),
        templates=tuple(templates),
        secrets=secrets(course, assignment) if has_checks else {},
        support=source,
        students_own=tuple(dict.fromkeys([*editable_files(course, assignment, source), *modules])),
    )


def empty_spec(course: Course, assignment: str, has_checks: bool) -> GradingSpec:
    """Says only how student code is confined."""
    return GradingSpec(
        assignment,
        templates=(),
        secrets={},
        support={},
        limits=course.limits(has_checks),
        sandbox=course.settings.sandbox,
        private=course.private,
        readable=tuple(str(course.root / path) for path in course.settings.readable),
    )


def _cache(course: Course, assignment: str) -> Path:
    return course.state(assignment) / "generated.json"


def _source_digest(course: Course, assignment: str) -> str:
    settings = f"{__version__} {sorted(course.settings.generation.items())}".encode()
    files = generation_files(course, assignment) | secrets(course, assignment)
    return digest(files | marked_files(course, assignment) | {"": settings})
