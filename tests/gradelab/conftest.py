import shutil
import tempfile
from contextlib import closing

import pytest
from hypothesis import HealthCheck, settings

from gradelab.authoring.scaffold import EXAMPLE
from gradelab.course.layout import Course
from gradelab.course.specs import load_spec
from gradelab.grading.pool import Worker
from tests.helpers.commands import command
from tests.helpers.frozen_course import NOTEBOOK, PS04, built_ps04
from tests.helpers.starter_course import new_course

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_configure(config):
    """The tests must neither read the user's Jupyter settings nor fill their submission cache."""
    patch = pytest.MonkeyPatch()
    config.add_cleanup(patch.undo)
    for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR"):
        folder = tempfile.TemporaryDirectory(prefix="gradelab-jupyter-")
        config.add_cleanup(folder.cleanup)
        patch.setenv(name, folder.name)


@pytest.fixture(scope="session")
def built_course():
    return built_ps04()


@pytest.fixture(scope="session")
def released_starter(tmp_path_factory):
    root = new_course(tmp_path_factory.mktemp("released") / "starter", built=False)
    command(root, "release", EXAMPLE)
    return root


@pytest.fixture
def root(released_starter, tmp_path):
    """Straight out of `gradelab init`, and released. 3 points are automatic, and 1 by hand."""
    return shutil.copytree(released_starter, tmp_path / "course")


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
