"""Digests that tell a change which can move a score from one which cannot.

They are taken of the course's own files, so that no version of gradelab has a part in them.
"""

import json
import mimetypes
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from gradelab.course.layout import Course
from gradelab.course.quizzes import has_pytest_checks
from gradelab.course.regions import without_regions
from gradelab.course.schemes import split_scheme
from gradelab.course.sources import generation_files
from gradelab.course.substance import cells_substance, code_substance
from gradelab.errors import Unreadable
from gradelab.folders import digest
from gradelab.grading.spec import GradingSpec
from gradelab.model.limits import Limits
from gradelab.notebooks.cells import Cell
from gradelab.notebooks.read import read_notebook

# Grading reads these only for hints, and `verify` for its proofs.
_SAMPLES = ("mistakes.py", "right_answers.py", "equivalent_mutants.toml")
_DOCUMENT = re.compile(r"(?i)readme(\..*)?|.*\.(md|rst|pdf)")
_LIMITS_ON_SHOWING = ("output_kb",)


@dataclass(frozen=True)
class Fingerprint:
    inputs: dict[str, str]
    """A digest of each thing, other than the submission, that can change a score."""
    wording: str
    """A digest of every byte. When only this changes, scores hold, but hints may be outdated."""


def fingerprint(course: Course, spec: GradingSpec) -> Fingerprint:
    files = generation_files(course, spec.assignment)
    checks = {name: text for name, text in spec.secrets.items() if not name.startswith("solutions")}
    references = {name: text for name, text in spec.secrets.items() if name not in checks}
    limits = {
        name: float(value)
        for name, value in vars(spec.limits).items()
        if value != getattr(Limits, name) and name not in _LIMITS_ON_SHOWING
    }
    settings = [limits, sorted(spec.students_own), sorted(course.settings.readable)]
    notebooks = notebooks_digest(course, spec.assignment).encode()
    inputs = {
        "source": digest({"": notebooks} | _substance(_used_support(spec, files))),
        "checks": digest(_substance(_used_checks(checks))),
        "reference": digest(_substance(references | spec.module_references)),
        "settings": digest({"": json.dumps(settings, sort_keys=True).encode()}),
    }
    stubs = course.settings.code_stub, course.settings.text_stub
    code = {name: text for name, text in spec.support.items() if name.endswith(".py")}
    others = {name: text for name, text in spec.support.items() if _is_for_reading(name)}
    rest = repr([spec.limits, stubs]).encode()
    return Fingerprint(inputs, digest(files | spec.secrets | code | others | {"": rest}))


def notebooks_digest(course: Course, assignment: str) -> str:
    has_checks = has_pytest_checks(course, assignment)
    parts = {"": str(has_checks).encode()}
    for place, content in generation_files(course, assignment).items():
        name = place.partition(" ")[2]
        if cells := _cells(name, content):
            given = (_as_given(course, cell, cells) for cell in cells if not _is_left_out(cell))
            if substance := cells_substance(given, has_checks=has_checks):
                parts[name] = json.dumps(substance).encode()
        else:
            parts[name] = content
    return digest(parts)


def _cells(name: str, content: bytes) -> list[Cell]:
    try:
        return read_notebook(name, content)
    except Unreadable:
        return []


def _is_left_out(cell: Cell) -> bool:
    return "instructor" in cell.tags


def _as_given(course: Course, cell: Cell, notebook: list[Cell]) -> Cell:
    """The instructor's own answer counts only where AUTOTEST makes tests out of it."""
    if not cell.is_answer:
        return cell
    cell = replace(cell, source=split_scheme(course, cell.source).rest)
    if any("AUTOTEST" in other.source for other in notebook):
        return cell
    stub = without_regions(course, "cell.py", cell.source.encode()).decode()
    is_all_answer = stub == cell.source and "solutions" not in stub
    return replace(cell, source="" if is_all_answer else stub)


def _used_checks(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """A file of sample answers counts only if a check imports from it."""
    samples = {name for name in files if PurePosixPath(name).name in _SAMPLES}
    code = _code({name: text for name, text in files.items() if name not in samples})
    imported = set(re.findall(r"\w+", " ".join(re.findall(r".*\bimport.*", code))))
    return {
        name: text
        for name, text in files.items()
        if name not in samples or PurePosixPath(name).stem in imported
    }


def _used_support(spec: GradingSpec, notebooks: Mapping[str, bytes]) -> dict[str, bytes]:
    """Without the documents, and the pictures in the lesson's prose, that no code names."""
    if not any(map(_is_for_reading, spec.support)):
        return spec.given_files
    cells = [cell for name, content in notebooks.items() for cell in _cells(name, content)]
    prose = "\n".join(cell.source for cell in cells if cell.kind != "code")
    code = "\n".join(code_substance(cell.source) for cell in cells if cell.kind == "code")
    code += _code(spec.support | spec.secrets)

    def is_used(path: PurePosixPath) -> bool:
        ways_to_name = [path.name, f"*{path.suffix}", *path.parts[:-1]]
        is_prose = _DOCUMENT.fullmatch(path.name) or path.name in prose
        return not is_prose or any(way in code for way in ways_to_name if way != "*")

    return {
        name: content
        for name, content in spec.given_files.items()
        if not _is_for_reading(name) or is_used(PurePosixPath(name))
    }


def _is_for_reading(name: str) -> bool:
    is_picture = (mimetypes.guess_type(name)[0] or "").startswith("image/")
    return is_picture or bool(_DOCUMENT.fullmatch(PurePosixPath(name).name))


def _code(files: Mapping[str, bytes]) -> str:
    modules = _substance({name: text for name, text in files.items() if name.endswith(".py")})
    return b"\n".join(modules.values()).decode(errors="replace")


def _substance(files: Mapping[str, bytes]) -> dict[str, bytes]:
    def of_module(content: bytes) -> bytes:
        source = content.decode("utf-8-sig", "surrogateescape")
        return code_substance(source).encode(errors="backslashreplace")

    return {name: of_module(text) if name.endswith(".py") else text for name, text in files.items()}
