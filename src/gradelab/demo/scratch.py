"""A scratch course in which a simulated class has fetched and submitted an assignment."""

import shutil
import tempfile
from pathlib import Path

from gradelab.authoring.build import build
from gradelab.authoring.scaffold import EXAMPLE, add_assignment, start_course
from gradelab.course.config_files import CONFIG_FILE
from gradelab.course.layout import Course
from gradelab.course.sources import demo_file
from gradelab.demo.classroom import Classroom
from gradelab.errors import WrongCall
from gradelab.folders import write_files
from gradelab.teaching.exchange import run_exchange

_SHOWCASE = "ps04_regularization"
_CLASS = {"right": 11, "wrong": 11, "novel": 4, "blank": 2, "looping": 2}
# These also override any setting of the user's that would lead back to the real course.
_SETTINGS = """
c.CourseDirectory.root = {root!r}
c.CourseDirectory.db_url = "sqlite:///" + c.CourseDirectory.root + "/gradebook.db"
c.CourseDirectory.directory_structure = "{{nbgrader_step}}/{{student_id}}/{{assignment_id}}"
for step in ("source", "release", "submitted", "autograded", "feedback"):
    c.CourseDirectory[step + "_directory"] = step
c.ExchangeCollect.check_owner = False  # One account plays every student.
c.Gradelab.cpu_seconds = 2  # So that nobody waits long for the endless loops.
"""


def scratch_course(real: Course | None, assignment: str | None) -> tuple[Course, str]:
    """A new course with a copy of one of the real course's assignments, or the starter's."""
    checked = [a for a in real.assignments() if real.checks(a).is_dir()] if real else []
    if assignment and assignment not in checked:
        raise WrongCall(f"The demo needs pytest checks, and {assignment} has none. Leave it out.")
    root = Path(tempfile.mkdtemp(prefix="gradelab-demo-")) / "course"
    start_course(root)
    with (root / CONFIG_FILE).open("a", encoding="utf-8") as config:
        config.write(_SETTINGS.format(root=str(root)))
    course = Course.open(root)
    if not real or not checked:
        add_assignment(course, EXAMPLE)
        return course, EXAMPLE
    name = assignment or (_SHOWCASE if _SHOWCASE in checked else checked[0])
    shutil.copytree(real.path("source", name), course.path("source", name))
    shutil.copytree(real.checks(name), course.checks(name))
    shutil.copytree(real.root / "solutions", root / "solutions")
    return course, name


def teach(course: Course, assignment: str) -> list[str]:
    """Build and release; then every student fetches, answers and submits. Returns their ids."""
    classroom = Classroom(build(course, assignment), course.root / demo_file(assignment))
    run_exchange(course, "release_assignment", assignment)
    kinds = [kind for kind, count in _CLASS.items() for _ in range(count)]
    students = [f"s{number:02}_{kind}" for number, kind in enumerate(kinds, start=1)]
    for student, kind in zip(students, kinds, strict=True):
        home_of(course, student).mkdir(parents=True)
        as_student(course, student, "fetch_assignment", assignment)
        write_files(home_of(course, student) / assignment, classroom.notebooks(kind))
        as_student(course, student, "submit", assignment)
    return students


def home_of(course: Course, student: str) -> Path:
    return course.root.parent / "students" / student


def as_student(course: Course, student: str, action: str, assignment: str) -> None:
    home = home_of(course, student)
    places = {"assignment_dir": str(home), "cache": str(home / ".cache")}
    run_exchange(
        course, action, assignment, {"student_id": student}, path_includes_course=False, **places
    )
