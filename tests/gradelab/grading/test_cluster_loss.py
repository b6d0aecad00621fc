"""A run on a real Dask cluster, on loopback, when one of its three parts dies."""

import json
import os
import signal
import subprocess
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import pytest
from distributed import Client

from gradelab.authoring.scaffold import EXAMPLE
from tests.helpers.commands import BIN, command, grade, started, submit, wait_until
from tests.helpers.gradebook import stored
from tests.helpers.notebooks import Notebook

pytestmark = pytest.mark.slow

STUDENTS = 12
LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


@dataclass
class RunningCluster:
    course: Path
    scratch: Path
    address: str
    scheduler: subprocess.Popen
    worker: subprocess.Popen
    grader: subprocess.Popen

    def answers_on_disk(self):
        return [name for _, _, names in os.walk(self.scratch) for name in names if EXAMPLE in name]


@pytest.fixture
def cluster(tmp_path):
    """Some students are graded, and the rest are waiting."""
    command(tmp_path, "init", "course")
    course, scratch, address_file = tmp_path / "course", tmp_path / "scratch", tmp_path / "address"
    scratch.mkdir()
    command(course, "build", EXAMPLE)
    released = (course / "release" / EXAMPLE / f"{EXAMPLE}.ipynb").read_bytes()
    slow = bytes(Notebook(released).add("import time\ntime.sleep(0.5)", after="typical_error"))
    for number in range(STUDENTS):
        submit(course, f"s{number}", {f"{EXAMPLE}.ipynb": slow}, EXAMPLE)
    with ExitStack() as stack:

        def dask(*arguments):
            options = {"folder": tmp_path, "environment": {"TMPDIR": str(scratch)}}
            return started(stack, "dask", *arguments, *LOOPBACK, **options)

        scheduler = dask("scheduler", "--port", 0, "--scheduler-file", address_file)
        wait_until(lambda: address_file.exists() and address_file.read_text().strip().endswith("}"))
        address = json.loads(address_file.read_text())["address"]
        worker = dask("worker", address, "--nthreads", 1, "--no-nanny")
        with Client(address, set_as_default=False) as client:
            client.wait_for_workers(1, timeout=120)
        arguments = [BIN / "gradelab", "grade", EXAMPLE, "--scheduler", address]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        grader = stack.enter_context(subprocess.Popen(arguments, cwd=course, **pipes))
        stack.callback(grader.kill)
        graded = "autograded/*/*/*.ipynb"
        wait_until(lambda: grader.poll() is not None or len(list(course.glob(graded))) >= 2)
        assert grader.poll() is None, grader.communicate()
        running = RunningCluster(course, scratch, address, scheduler, worker, grader)
        assert running.answers_on_disk()
        yield running


@pytest.mark.parametrize(
    ("part", "how", "message"),
    [
        ("worker", signal.SIGKILL, "no worker left"),
        ("worker", signal.SIGTERM, "no worker left"),
        ("scheduler", signal.SIGKILL, "scheduler has stopped"),
    ],
)
def test_a_lost_cluster_ends_the_run_and_keeps_what_was_finished(cluster, part, how, message):
    getattr(cluster, part).send_signal(how)
    output, errors = cluster.grader.communicate(timeout=120)
    assert cluster.grader.returncode == 1
    assert message in errors
    assert "Traceback" not in errors
    assert "grader_error" not in output
    assert 2 <= len(stored(cluster.course)) < STUDENTS
    wait_until(lambda: not cluster.answers_on_disk())
    entries = grade(cluster.course, assignment=EXAMPLE).values()
    assert [entry["status"] for entry in entries] == ["graded"] * STUDENTS


@pytest.mark.parametrize("how", [signal.SIGHUP, signal.SIGKILL])
def test_the_answers_leave_the_cluster_with_the_client(cluster, how):
    with Client(cluster.address, set_as_default=False) as client:

        def plugins():
            [names] = client.run(lambda dask_worker: list(dask_worker.plugins)).values()
            names += client.run_on_scheduler(
                lambda dask_scheduler: [*dask_scheduler.plugins, *dask_scheduler.worker_plugins]
            )
            return [name for name in names if name.startswith("gradelab")]

        assert plugins()
        cluster.grader.send_signal(how)
        assert "Traceback" not in cluster.grader.communicate(timeout=120)[1]
        wait_until(lambda: not plugins() and not cluster.answers_on_disk())
