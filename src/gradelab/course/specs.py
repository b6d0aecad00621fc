"""Gather an assignment's spec from the course, and the digests that tell when it has changed."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from gradelab import __version__
from gradelab.course.files import read_folder
from gradelab.course.layout import Course
from gradelab.course.quizzes import with_quiz_checks
from gradelab.course.regions import editable_files
from gradelab.course.stored import make_private, read_cache, write_stored
from gradelab.folders import digest
from gradelab.grading.spec import GradingSpec
from gradelab.notebooks.cells import Template

_SOLUTIONS_MODULE = re.compile(rb"\bsolutions(?:\.| import )(\w+)")
_FIXTURE_NAME = re.compile(rb"""^def (\w+)|\bname=["'](\w+)""", re.MULTILINE)
# The settings that shape the generated notebooks.
_GENERATION = re.compile(
    r"Clear\w+|IncludeHeaderFooter|InstantiateTests|LockCells|GenerateAssignment"
)


def load_spec(course: Course, assignment: str, *, remember: bool = True) -> GradingSpec:
    """Generating the templates needs nbgrader, so they are kept until their source changes."""

    def parse(kept: Any) -> list[Template] | None:
        is_current = kept["source"] == _source_digest(course, assignment)
        return list(map(Template.from_data, kept["templates"])) if is_current else None

    if templates := read_cache(course.state(assignment) / "templates.json", parse):
        return make_spec(course, assignment, templates)
    from gradelab.course.generate import generate

    templates = [notebook.template for notebook in generate(course, assignment)]
    if remember:
        remember_templates(course, assignment, templates)
    return make_spec(course, assignment, templates)


def remember_templates(course: Course, assignment: str, templates: Sequence[Template]) -> None:
    data = {
        "source": _source_digest(course, assignment),
        "templates": list(map(Template.to_data, templates)),
    }
    write_stored(course.state(assignment) / "templates.json", data)
    make_private(course.state(assignment).parent)


def make_spec(course: Course, assignment: str, templates: Sequence[Template]) -> GradingSpec:
    has_checks = any(template.exercises for template in templates)
    source = read_folder(course.path("source", assignment), [*course.ignored, "*.ipynb"])
    return GradingSpec(
        assignment,
        tuple(templates),
        secrets=_secrets(course, assignment) if has_checks else {},
        support=source,
        students_own=editable_files(course, assignment, source),
        limits=course.limits(has_checks),
        sandbox=course.setting("Gradelab", "sandbox", True) is not False,
        private=course.private,
        readable=tuple(
            str(course.root / path) for path in course.setting("Gradelab", "readable", ())
        ),
    )


def fingerprint(spec: GradingSpec) -> dict[str, str]:
    """A digest of each thing, other than the submission, that a result depends on."""
    templates = json.dumps([template.to_data() for template in spec.templates]).encode()
    settings = [__version__, asdict(spec.limits), spec.students_own, spec.readable]
    checks = {name: text for name, text in spec.secrets.items() if name.startswith("tests/")}
    return {
        "source": digest({"": templates} | spec.support),
        "checks": digest(checks),
        "reference": digest({n: text for n, text in spec.secrets.items() if n not in checks}),
        "settings": digest({"": json.dumps(settings).encode()}),
    }


def _secrets(course: Course, assignment: str) -> dict[str, bytes]:
    """The assignment's checks, and the solutions that it needs, directly or not."""
    folder = course.checks(assignment)
    checks = read_folder(folder, []) if folder.is_dir() else {}
    checks = with_quiz_checks(course, assignment, checks)
    files = {f"tests/assignments/{assignment}/{name}": text for name, text in checks.items()}
    for name in ("conftest.py", "tests/conftest.py", "tests/assignments/conftest.py"):
        if (course.root / name).is_file() and _serves(course.root / name, files.values()):
            files[name] = (course.root / name).read_bytes()
    pending = [f"solutions.{assignment}".encode(), *files.values()]
    pending += [path.read_bytes() for path in course.notebooks(assignment)]
    while pending:
        for module in _SOLUTIONS_MODULE.findall(pending.pop()):
            name = f"solutions/{module.decode()}.py"
            if name not in files and (course.root / name).is_file():
                files[name] = (course.root / name).read_bytes()
                pending.append(files[name])
    # Real packages, so that nothing installed under the same names can take their place.
    packages = ("solutions", "tests", "tests/assignments", f"tests/assignments/{assignment}")
    return {f"{package}/__init__.py": b"" for package in packages if files} | files


def _serves(conftest: Path, checks: Iterable[bytes]) -> bool:
    """One that is there for the course's other tests may import what grading does not have."""
    text = conftest.read_bytes()
    offered = {word for pair in _FIXTURE_NAME.findall(text) for word in pair}
    used = {word for check in checks for word in re.findall(rb"\w+", check)}
    return b"autouse" in text or not offered.isdisjoint(used)


def _source_digest(course: Course, assignment: str) -> str:
    settings = {
        name: dict(course.config[name]) for name in course.config if _GENERATION.fullmatch(name)
    }
    shared = [
        course.root / name
        for name in settings.get("IncludeHeaderFooter", {}).values()
        if isinstance(name, str)
    ]
    generators = [
        course.root / "autotests.yml",
        course.path("source", assignment) / "autotests.yml",
    ]
    paths: list[Path] = [*course.notebooks(assignment), *shared, *generators]
    files = {
        f"{i} {path.name}": path.read_bytes() for i, path in enumerate(paths) if path.is_file()
    }
    chosen = sorted((name, str(values)) for name, values in settings.items() if values)
    return digest(files | _secrets(course, assignment) | {"": f"{__version__} {chosen}".encode()})
