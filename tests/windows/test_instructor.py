"""An instructor's laptop, in a folder with spaces and Chinese letters. Grading needs Linux."""

import shutil

import pytest

from gradelab.authoring.scaffold import EXAMPLE
from tests.helpers.commands import command
from tests.helpers.handing_in import work
from tests.helpers.starter_course import NOTEBOOK, hand_in, new_course, read_export

STUDENT, ESSAY_TEXT = "学生 one", "大的误差 matter more."


@pytest.fixture(scope="module")
def graded_on_linux(tmp_path_factory):
    root = new_course(tmp_path_factory.mktemp("linux") / "course")
    hand_in(root, STUDENT, {NOTEBOOK: work(root, ESSAY_TEXT)})
    command(root, "grade", EXAMPLE)
    return root


@pytest.fixture
def root(graded_on_linux, folder):
    return shutil.copytree(graded_on_linux, folder / "课程")


def test_a_course_is_started_built_and_bundled(instructor, folder):
    assert "Started a course in 课程" in instructor.run(folder, "gradelab", "init", "课程")
    root = folder / "课程"
    assert "Built" in instructor.run(root, "gradelab", "build")
    instructor.run(root, "gradelab", "bundle", EXAMPLE, "--notebook")
    assert (root / "bundles" / NOTEBOOK).stat().st_size > 100_000
    # Back on Linux it is the same release, and can be graded.
    command(root, "build", "--check")
    hand_in(root, "one")
    assert "3/4" in command(root, "grade", EXAMPLE).stdout


def test_grades_are_exported(instructor, root):
    instructor.run(root, "gradelab", "export", EXAMPLE, status=1)
    assert read_export(root / f"grades-{EXAMPLE}.csv")[STUDENT] == ("needs_marking", 3)
