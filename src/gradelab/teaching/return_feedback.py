"""Put feedback pages in the exchange."""

import os
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path

from gradelab.course.layout import Course
from gradelab.folders import write_files
from gradelab.teaching.exchange import run_exchange


def release_feedback(
    course: Course, assignment: str, folders: Iterable[tuple[str, Mapping[str, bytes]]]
) -> int:
    """nbgrader stops at a page with no secret beside it, so it is shown only these."""
    released = 0
    with tempfile.TemporaryDirectory() as staging:
        for student, files in folders:
            folder = Path(staging, "feedback", student, assignment)
            folder.mkdir(parents=True)
            write_files(folder, files)
            released += 1
        if released:
            structure = os.path.join("{nbgrader_step}", "{student_id}", "{assignment_id}")
            directory = {
                "root": staging,
                "feedback_directory": "feedback",
                "directory_structure": structure,
            }
            run_exchange(course, "release_feedback", assignment, directory)
    return released
