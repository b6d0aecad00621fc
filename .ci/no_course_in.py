"""Fail if a wheel or an sdist holds a reference, a check or a mistake of the course."""

import shutil
import sys
import tempfile
from pathlib import Path

from gradelab.authoring.leaks import secrets_in
from gradelab.course.files import read_folder
from gradelab.course.layout import Course
from gradelab.course.specs import load_spec


def found_in(archive: str, course: Course) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        shutil.unpack_archive(archive, folder, "zip" if archive.endswith(".whl") else None)
        files = read_folder(Path(folder), [])
    assignments = course.assignments()
    found = [name for name in files if any(assignment in name for assignment in assignments)]
    for assignment in assignments:
        found += secrets_in(load_spec(course, assignment, remember=False), files)
    return found


if __name__ == "__main__":
    problems = [text for path in sys.argv[1:] for text in found_in(path, Course.open(Path.cwd()))]
    sys.exit("\n".join(problems) or None)
