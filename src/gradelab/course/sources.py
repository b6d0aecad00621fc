"""The files in a course that one assignment is made from."""

import re
from collections.abc import Iterable
from pathlib import Path

from gradelab.course.files import read_folder
from gradelab.course.layout import Course
from gradelab.course.quizzes import with_quiz_checks

CONFTESTS = ("conftest.py", "tests/conftest.py", "tests/assignments/conftest.py")
_SOLUTIONS_MODULE = re.compile(rb"\bsolutions(?:\.| import )(\w+)")
_FIXTURE_NAME = re.compile(rb"""^def (\w+)|\bname=["'](\w+)""", re.MULTILINE)


def generation_files(course: Course, assignment: str) -> dict[str, bytes]:
    """The notebooks and what else nbgrader generates from, each under its place and name."""
    paths = [
        *course.notebooks(assignment),
        *(course.root / name for name in course.settings.shared_notebooks),
        course.root / "autotests.yml",
        course.path("source", assignment) / "autotests.yml",
    ]
    return {f"{i} {path.name}": path.read_bytes() for i, path in enumerate(paths) if path.is_file()}


def secrets(
    course: Course, assignment: str, conftests: Iterable[str] = CONFTESTS
) -> dict[str, bytes]:
    """The assignment's checks, and the solutions that it needs, directly or not."""
    folder = course.checks(assignment)
    checks = read_folder(folder, []) if folder.is_dir() else {}
    checks = with_quiz_checks(course, assignment, checks)
    files = {f"tests/assignments/{assignment}/{name}": text for name, text in checks.items()}
    for name in conftests:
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


def demo_file(assignment: str) -> str:
    """Answers for the simulated class. It is not among `secrets`, which scores depend on."""
    return f"solutions/{assignment}.demo.toml"


def _serves(conftest: Path, checks: Iterable[bytes]) -> bool:
    """One that is there for the course's other tests may import what grading does not have."""
    text = conftest.read_bytes()
    offered = {word for pair in _FIXTURE_NAME.findall(text) for word in pair}
    used = {word for check in checks for word in re.findall(rb"\w+", check)}
    return b"autouse" in text or not offered.isdisjoint(used)
