"""The same scores on a cluster, on Gradescope, and for an ordinary user."""

import json
import os
import pwd
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from contextlib import ExitStack
from pathlib import Path

import pytest

import gradelab as package
from tests.helpers.commands import command, grade, gradelab, started, submit, wait_until
from tests.helpers.frozen_course import (
    BIAS_PENALIZED,
    COST,
    NOTEBOOK,
    PS04,
    RIGHT,
    answered,
    function,
)
from tests.helpers.gradebook import stored

pytestmark = pytest.mark.slow

WRONG = answered(**{COST: BIAS_PENALIZED})


def spying_on(path):
    """Right only if it can read the file."""
    return answered(
        **{COST: RIGHT[COST].replace("    m =", f"    open({str(path)!r}).read()\n    m =")}
    )


def without_seccomp(folder):
    """Environment variables under which seccomp cannot be used."""
    (folder / "pyseccomp.py").write_text("raise RuntimeError('Unable to find libseccomp')")
    return {"PYTHONPATH": str(folder)}


def test_a_cluster_that_loses_a_worker(course, tmp_path):
    from distributed import Client

    slow = "import time\ntime.sleep(0.2)\n" + BIAS_PENALIZED
    for number in range(16):
        submit(course, f"s{number}", answered(**{COST: slow}) if number % 2 else answered())
    submit(course, "spy", spying_on(course / "solutions" / f"{PS04}.py"))
    local = shutil.copytree(course, tmp_path / "local")
    expected = grade(local)
    address_file = tmp_path / "scheduler.json"
    quiet = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
    with ExitStack() as stack:
        started(
            stack,
            "dask",
            "scheduler",
            "--port",
            0,
            "--scheduler-file",
            address_file,
            *quiet,
            folder=tmp_path,
        )
        wait_until(lambda: address_file.exists() and address_file.read_text().strip().endswith("}"))
        address = json.loads(address_file.read_text())["address"]
        worker = ("dask", "worker", address, "--nthreads", 1, "--no-nanny", *quiet)
        workers = [started(stack, *worker, folder=tmp_path) for _ in range(2)]
        client = stack.enter_context(Client(address, set_as_default=False))
        client.wait_for_workers(2, timeout=120)
        grader = started(
            stack, "gradelab", "grade", PS04, "--json", "--scheduler", address, folder=course
        )
        wait_until(lambda: len(list(course.glob(".gradelab/*/results/*.json"))) >= 3)
        workers[0].kill()
        assert {entry["student"]: entry for entry in json.load(grader.stdout)} == expected
        assert grader.wait() == 0
        assert stored(course) == stored(local)

        started(stack, *worker, folder=tmp_path, environment=without_seccomp(local))
        client.wait_for_workers(2, timeout=120)
        refusal = gradelab(
            course, "grade", PS04, "--force", "--scheduler", address, status=1
        ).stderr
        assert "cannot be confined" in refusal


def test_without_confinement_grading_refuses_unless_told(course, tmp_path, monkeypatch):
    submit(course, "spy", spying_on(course / "solutions" / f"{PS04}.py"))
    monkeypatch.setenv("PYTHONPATH", without_seccomp(tmp_path)["PYTHONPATH"])
    assert "--no-sandbox" in gradelab(course, "grade", PS04, status=1).stderr
    assert stored(course) == {}
    assert grade(course, "--no-sandbox", through=gradelab)["spy"]["score"] == 10


def test_gradescope(course, tmp_path):
    command(course, "bundle", PS04, "--gradescope")
    root = tmp_path / "autograder"
    with zipfile.ZipFile(course / "bundles" / f"{PS04}-gradescope.zip") as bundle:
        assert {"setup.sh", "run_autograder"} <= set(bundle.namelist())
        bundle.extractall(root / "source")
    shutil.copy(root / "source" / "run_autograder", root)
    (root / "submission").mkdir()
    (root / "venv").symlink_to(sys.prefix)
    notebooks = {"wrong": WRONG, "spy": spying_on(root / "source" / "kit.json"), "empty": b""}
    for student, notebook in notebooks.items():
        submit(course, student, notebook)
    expected = grade(course, status=1)
    for student, notebook in notebooks.items():
        (root / "submission" / NOTEBOOK).write_bytes(notebook)
        subprocess.run(["bash", root / "run_autograder"], check=True)
        results = json.loads((root / "results" / "results.json").read_text())
        scores = {
            name: exercise["score"] for name, exercise in expected[student]["exercises"].items()
        }
        assert {test["name"]: test["score"] for test in results["tests"]} == scores
        assert results["score"] == {"wrong": 8.25, "spy": 8, "empty": 0}[student]
    assert "NOT GRADED" in results["output"]


def python_inside(prefix):
    """A Python that anyone can run, wherever the real one lies."""

    def link(source, target):
        same_disk = (
            os.stat(source).st_dev == os.stat(prefix).st_dev
            and os.stat(source).st_uid == os.getuid()
        )
        (os.link if same_disk else shutil.copy2)(os.path.realpath(source), target)

    library = prefix / "lib" / Path(sysconfig.get_path("stdlib")).name
    (prefix / "bin").mkdir(parents=True)
    link(sys.executable, prefix / "bin" / "python")
    unwanted = shutil.ignore_patterns(
        "site-packages",
        "test",
        "tests",
        "config-*",
        "*.pth",
        "playwright",
        "mypy*",
        "sklearn",
        "scipy",
        "jedi",
        "babel",
    )
    shutil.copytree(sysconfig.get_path("stdlib"), library, copy_function=link, ignore=unwanted)
    shutil.copytree(
        sysconfig.get_path("purelib"),
        library / "site-packages",
        copy_function=link,
        ignore=unwanted,
    )
    shutil.copytree(
        Path(package.__file__).parent, library / "site-packages" / "gradelab", dirs_exist_ok=True
    )
    for shared in Path(sysconfig.get_config_var("LIBDIR")).glob("libpython*.so*"):
        link(shared, prefix / "lib" / shared.name)
    return prefix / "bin" / "python"


@pytest.fixture
def public_course(built_course):
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o777)
        yield shutil.copytree(built_course, Path(folder, "course"))


def test_an_ordinary_user_with_python_inside_the_course(public_course):
    course, home = public_course, public_course.parent / "home"
    home.mkdir()
    (home / "private.txt").touch()
    targets = [
        course / "solutions" / f"{PS04}.py",
        course / "gradebook.db",
        home / "private.txt",
        course / "submitted" / "right" / PS04 / NOTEBOOK,
    ]
    attempts = [f"open({str(path)!r})" for path in targets] + [
        "open(np.__file__, 'a')",
        "__import__('socket').socket()",
        "__import__('os').kill(__import__('os').getppid(), 0)",
        "__import__('os').environ['GRADER_TOKEN']",
        "[__import__('subprocess').Popen(['sleep', '9']) for _ in range(99)]",
    ]
    submit(
        course,
        "right",
        answered(**{COST: "import os\nos.mkdir('closed', 0)\nimport decimal\n" + RIGHT[COST]}),
    )
    for number, code in enumerate(attempts):
        body = f"{code}\nreturn right(X, y, w, b, lambda_)"
        submit(
            course,
            f"s{number}",
            answered(**{COST: RIGHT[COST].replace(COST, "right") + "\n" + function(COST, body)}),
        )
    as_user = {}
    if os.geteuid() == 0:
        nobody = pwd.getpwnam("nobody")
        as_user = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
        for path in course.parent.rglob("*"):
            os.chown(path, nobody.pw_uid, nobody.pw_gid)
    python = python_inside(course / ".venv")
    environment = {"HOME": str(home), "PATH": os.defpath, "GRADER_TOKEN": "x"}
    environment["LD_LIBRARY_PATH"] = str(course / ".venv" / "lib")

    def run_python(*arguments):
        options = {"cwd": course, "env": environment, "capture_output": True, "text": True}
        done = subprocess.run([python, *arguments], **options, **as_user)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    output = run_python("-c", "from gradelab.cli.main import main; main()", "grade", PS04, "--json")
    assert [entry["score"] for entry in json.loads(output)] == [10] + [8] * len(attempts)
    if as_user:
        promises = shutil.copy(Path(__file__).parents[1] / "runner" / "test_confinement.py", home)
        assert " passed" in run_python("-m", "pytest", "-q", "--disable-plugin-autoload", promises)
