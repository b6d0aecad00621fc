import shutil
from contextlib import closing

import pytest
from hypothesis import HealthCheck, settings

from gradelab.course.layout import Course
from gradelab.course.specs import load_spec
from gradelab.grading.pool import Worker
from tests.gradelab.support import NOTEBOOK, PS04, copy_of_ps04

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _own_jupyter_folders(tmp_path_factory):
    """The tests must neither read the user's Jupyter settings nor fill their submission cache."""
    with pytest.MonkeyPatch.context() as patch:
        for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR"):
            patch.setenv(name, str(tmp_path_factory.mktemp(name.lower())))
        yield


@pytest.fixture(scope="session")
def built_course(tmp_path_factory, _own_jupyter_folders):
    from gradelab.authoring.build import build

    root = copy_of_ps04(tmp_path_factory.mktemp("built") / "course")
    build(Course.open(root), PS04)
    return root


@pytest.fixture
def course(built_course, tmp_path):
    """A course with ps04 built and nothing submitted."""
    return shutil.copytree(built_course, tmp_path / "course")


@pytest.fixture(scope="session")
def ps04_spec(built_course):
    return load_spec(Course.open(built_course), PS04)


@pytest.fixture(scope="session")
def marked(ps04_spec):
    """Grades one ps04 notebook with the real, confined engine, and returns its marks by name."""
    with closing(Worker(ps04_spec)) as worker:

        def marks(notebook):
            result = worker.grade("student", {NOTEBOOK: bytes(notebook)}).result
            assert result.status == "graded", result.notes
            return {mark.name: mark for mark in result.cell_scores}

        yield marks
