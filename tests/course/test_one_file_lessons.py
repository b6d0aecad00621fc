"""Each lesson as one notebook. Making it also searches it for secrets."""

import pytest

from gradelab.authoring.build import Release
from gradelab.authoring.notebook_bundle import notebook_bundle
from gradelab.course.files import read_folder
from gradelab.course.layout import Course
from gradelab.course.specs import load_spec
from tests.helpers.commands import REPOSITORY

LESSONS = sorted(path.name for path in (REPOSITORY / "release").iterdir() if path.is_dir())


def bundle_of(lesson):
    course = Course.open(REPOSITORY)
    files = read_folder(course.path("release", lesson), [".pytest_cache"])
    return notebook_bundle(Release(load_spec(course, lesson, remember=False), [], files))


@pytest.mark.parametrize("lesson", LESSONS)
def test_it_is_under_a_megabyte(lesson):
    assert len(bundle_of(lesson)) < 1_000_000
