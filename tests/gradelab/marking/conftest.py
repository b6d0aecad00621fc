import shutil
from contextlib import closing

import pytest

from gradelab.authoring.scaffold import EXAMPLE
from gradelab.course.layout import Course
from gradelab.marking.desk import Desk
from tests.helpers.marking import grade_class


@pytest.fixture(scope="session")
def graded_class(released_starter, tmp_path_factory):
    return grade_class(shutil.copytree(released_starter, tmp_path_factory.mktemp("class") / "c"))


@pytest.fixture
def graded(graded_class, tmp_path):
    return shutil.copytree(graded_class, tmp_path / "graded")


@pytest.fixture
def desk(graded):
    with closing(Desk(Course.open(graded), EXAMPLE)) as opened:
        yield opened
