"""Fail if a wheel or an sdist holds a reference, a check, a mistake or an answer of the course."""

import shutil
import sys
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path

from gradelab.authoring.leaks import secrets_in
from gradelab.course.files import read_folder
from gradelab.course.layout import Course
from gradelab.course.specs import load_spec
from gradelab.grading.spec import GradingSpec


def found_in(archive: str, course: Course) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        shutil.unpack_archive(archive, folder, "zip" if archive.endswith(".whl") else None)
        files = read_folder(Path(folder), [])
    assignments = course.assignments()
    found = [name for name in files if any(assignment in name for assignment in assignments)]
    for assignment in assignments:
        spec = load_spec(course, assignment, remember=False)
        found += [*secrets_in(spec, files), *answers_in(spec, files)]
    return found


def answers_in(spec: GradingSpec, files: Mapping[str, bytes]) -> Iterator[str]:
    """An answer in other words still has to say what it answers."""
    cells = [cell for template in spec.templates for cell in template.cells]
    written = [cell.grade_id for cell in cells if cell.is_answer and cell.kind == "markdown"]
    # A name of one word, such as `predict`, may well be used for something else.
    signs = [s for s in (*written, *(f"def {name}(" for name in spec.exercises)) if "_" in s]
    for file, content in files.items():
        if "gradelab/" in file:  # The README and the changelog take examples from the lessons.
            yield from (f"{file} holds {sign}" for sign in signs if sign.encode() in content)


if __name__ == "__main__":
    problems = [text for path in sys.argv[1:] for text in found_in(path, Course.open(Path.cwd()))]
    sys.exit("\n".join(problems) or None)
