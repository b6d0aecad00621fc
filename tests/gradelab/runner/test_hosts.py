"""The sandbox keeps its promises by whatever means a host has, or the host is refused once."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.helpers.commands import BIN, configure
from tests.helpers.gradebook import stored
from tests.helpers.hosts import UNUSABLE, on
from tests.helpers.small_course import SmallCourse, answer, asserts
from tests.helpers.watching import files_in

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    cells = [answer("it"), asserts("test", "assert ok")]
    course = SmallCourse(tmp_path_factory.mktemp("hosts"), {"hw": cells})
    codes = {
        "right": "ok = True",
        "spy": f"ok = open('{course.root}/nbgrader_config.py')",
        "large": "ok = len(bytes(1900 << 20))",
        "writes": "with open('out', 'wb') as file:\n    ok = file.truncate(100 << 20)",
    }
    course.grade({name: course.notebook(it=code) for name, code in codes.items()})
    return course.root


@pytest.fixture
def root(graded, tmp_path):
    return shutil.copytree(graded, tmp_path / "course")


def gradelab(before, root, *arguments):
    command = [*before, BIN / "gradelab", *arguments]
    return subprocess.run(command, cwd=root, capture_output=True, text=True, check=False)


@pytest.mark.parametrize("host", ["no_landlock", "landlock_1", "listener_taken"])
def test_the_promises_hold(host, tmp_path):
    """One host for each means. `make hosts` takes them all, with the slower tests too."""
    alone = ["--noconftest", "--disable-plugin-autoload", f"--basetemp={tmp_path}/inner"]
    promises = Path(__file__).with_name("test_confinement.py")
    command = [*on(host), BIN / "pytest", "-q", *alone, promises]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("host", [*UNUSABLE, "no_memory"])
def test_an_unusable_host_is_refused_once_and_replaces_nothing(root, host):
    # The results are out of date, so that an error of the grader's would take their place.
    configure(root, "c.Gradelab.cpu_seconds = 7")
    before = files_in(root, ".gradelab/hw/results", "autograded"), stored(root)
    prefix = ["prlimit", f"--data={300 << 20}"] if host == "no_memory" else on(host)
    done = gradelab(prefix, root, "grade", "hw", "--force")
    [line] = done.stderr.splitlines()
    assert done.returncode == 1
    assert ("ulimit -H" if host == "no_memory" else "--no-sandbox") in line
    assert (files_in(root, ".gradelab/hw/results", "autograded"), stored(root)) == before


def test_what_a_hard_limit_stops_is_not_the_students_fault(root):
    shutil.rmtree(root / ".gradelab")
    results = json.loads(gradelab(on("low_limits"), root, "grade", "hw", "--json").stdout)
    scores = {entry["student"]: entry["score"] for entry in results}
    assert scores == {"right": 1, "spy": 0, "large": None, "writes": None}
    notes = {entry["student"]: " ".join(entry["notes"]) for entry in results}
    assert "c.Gradelab.memory_mb = " in notes["large"]
    assert "c.Gradelab.disk_mb = 64 " in notes["writes"]


@pytest.mark.parametrize(
    ("host", "means"),
    [
        ("no_landlock", "an unprivileged user"),
        ("listener_taken", "Landlock, and seccomp with ptrace"),
        ("low_limits", "leaves student code 64 MB"),
    ],
)
def test_doctor_names_the_means(tmp_path, host, means):
    assert means in gradelab(on(host), tmp_path, "doctor").stdout
