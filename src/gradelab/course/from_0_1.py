"""gradelab 0.1's digests of an assignment, worked out for the course as it is today."""

import json
from dataclasses import dataclass
from typing import Any

import msgspec

from gradelab.course.layout import Course
from gradelab.course.sources import generation_files, secrets
from gradelab.course.substance import cells_substance
from gradelab.folders import digest
from gradelab.grading.spec import GradingSpec
from gradelab.notebooks.cells import Template

VERSION = "0.1.0"
_LIMITS = """
    submission_mb files folder_depth cells code_mb cpu_seconds wall_seconds notebook_seconds
    memory_mb disk_mb processes output_kb result_mb
"""


@dataclass
class _Kept:
    """Its templates.json, which later versions leave as it is."""

    source: str
    templates: list[dict[str, Any]]

    @property
    def parsed(self) -> list[Template]:
        return list(map(Template.from_data, self.templates))


def unchanged_templates(course: Course, assignment: str) -> list[Template]:
    """Those that it generated, if not a byte of their source has changed since."""
    if not (kept := _kept(course, assignment)):
        return []
    chosen = sorted((name, str(values)) for name, values in course.settings.generation.items())
    files = generation_files(course, assignment) | secrets(course, assignment, conftests=())
    is_same = kept.source == digest(files | {"": f"{VERSION} {chosen}".encode()})
    return kept.parsed if is_same else []


def inputs(course: Course, spec: GradingSpec) -> dict[str, str]:
    """What a result of 0.1 holds, if it was graded as today's course would grade it."""
    assignment, templates = spec.assignment, list(map(Template.to_data, spec.templates))
    if (kept := _kept(course, assignment)) and (
        unchanged_templates(course, assignment)
        or _substance(kept.parsed) == _substance(list(spec.templates))
    ):
        templates = kept.templates
    files = secrets(course, assignment, conftests=()) if spec.exercises else {}
    checks = {name: text for name, text in files.items() if name.startswith("tests/")}
    limits = {name: getattr(spec.limits, name) for name in _LIMITS.split()}
    settings = [VERSION, limits, course.settings.exclude_overwriting.get(assignment, ())]
    return {
        "source": digest({"": json.dumps(templates).encode()} | spec.support),
        "checks": digest(checks),
        "reference": digest({name: text for name, text in files.items() if name not in checks}),
        "settings": digest({"": json.dumps(settings, default=list).encode()}),
    }


def _kept(course: Course, assignment: str) -> _Kept | None:
    try:
        data = json.loads((course.state(assignment) / "templates.json").read_bytes())
        kept = msgspec.convert(data, _Kept)
        return kept if kept.parsed else None
    except (FileNotFoundError, ValueError, LookupError, TypeError, msgspec.ValidationError):
        return None


def _substance(templates: list[Template]) -> dict[str, object]:
    # A template has the tag `demo` only where it counts.
    return {
        template.name: cells_substance(template.cells, has_checks=True) for template in templates
    }
