"""A fault of the machine is never a student's 0, and a student cannot pass off a 0 as one."""

import json
import os
import signal
import subprocess
import time

import pytest

from tests.helpers.commands import BIN
from tests.helpers.small_course import SmallCourse, answer, asserts

# Says which processes are its own, and waits for as long as the test asks it to.
WAITS = """import os, subprocess, time
helper = subprocess.Popen(['sleep', '9']); helper.kill(); helper.wait()
open('starting', 'w').write(f'{os.getpid()} {os.getppid()}'); os.rename('starting', 'pids')
while os.path.exists('pids'):
    time.sleep(0.02)
ok = True"""
SCRATCHES = ("gradelab-scratch-*/*", "gradelab-scratch-*/root/gradelab-scratch/*")


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    cells = [answer("it"), asserts("test", "assert ok")]
    return SmallCourse(
        tmp_path_factory.mktemp("faults"), {"hw": cells}, settings="c.Gradelab.disk_mb = 32"
    )


def grading(course, temporary, *students, before=()):
    chosen = [word for student in students for word in ("--student", student)]
    one_worker = ["taskset", "-c", str(max(os.sched_getaffinity(0)))]
    return subprocess.Popen(
        [*one_worker, *before, BIN / "gradelab", "grade", "hw", "--json", *chosen],
        cwd=course.root,
        env=os.environ | {"TMPDIR": str(temporary)},
        stdout=subprocess.PIPE,
    )


def results_of(run):
    return {entry["student"]: entry for entry in json.loads(run.communicate(timeout=120)[0])}


def reported(temporary):
    for _ in range(3000):
        for path in (path for pattern in SCRATCHES for path in temporary.glob(f"{pattern}/pids")):
            return path
        time.sleep(0.02)
    pytest.fail("the student's code never started")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("victim", "number"),
    [("student", signal.SIGKILL), ("student", signal.SIGTERM), ("server", signal.SIGKILL)],
)
def test_a_kill_from_outside_is_retried(course, tmp_path, victim, number):
    student = f"{victim}_{number.name}"
    course.submit(student, course.notebook(it=WAITS))
    course.submit(f"{student}_next", course.notebook(it="ok = True"))
    run = grading(course, tmp_path, student, f"{student}_next")
    pids = map(int, reported(tmp_path).read_text().split())
    os.kill(dict(zip(("student", "server"), pids, strict=True))[victim], number)
    results = results_of(run)
    assert (results[student]["status"], results[student]["score"]) == ("grader_error", None)
    assert "from outside" in results[student]["notes"][0]
    assert results[f"{student}_next"]["score"] == 1
    assert not list(tmp_path.glob("gradelab-scratch-*"))
    run = grading(course, tmp_path, student)
    reported(tmp_path).unlink()
    assert results_of(run)[student]["score"] == 1


OWN_DOING = {
    "kill": "os.kill(os.getpid(), 9)",
    "group": "os.killpg(0, 15)",
    "thread": "signal.pthread_kill(threading.get_ident(), 9)",
    "raised": "signal.raise_signal(1)",
    "shell": "subprocess.run('kill -9 $PPID', shell=True); time.sleep(9)",
    "server": "os.kill(os.getppid(), 9)",
    "status": "os._exit(137)",
    "abort": "os.abort()",
    "alarm": "signal.setitimer(0, 0.01); time.sleep(9)",
    "claims_a_full_disk": "raise OSError(28, 'No space left on device')",
}


@pytest.mark.slow
def test_a_students_own_doing_is_theirs(course, tmp_path):
    for name, code in OWN_DOING.items():
        source = f"import os, signal, subprocess, threading, time\n{code}"
        course.submit(name, course.notebook(it=source))
    results = results_of(grading(course, tmp_path, *OWN_DOING))
    assert {name: results[name]["score"] for name in OWN_DOING} == dict.fromkeys(OWN_DOING, 0)


def test_a_full_temporary_folder_is_retried(course, tmp_path):
    own_mounts = ["unshare", "-rm" if os.geteuid() else "-m"]
    if subprocess.run([*own_mounts, "true"], check=False).returncode:
        pytest.skip("a small file system of the test's own needs a mount namespace")
    write = "open('out', 'wb').write(bytes(5_000_000))"
    work = {
        "writes": course.notebook(it=f"ok = {write}"),
        "hides_it": course.notebook(it=f"try:\n    ok = {write}\nexcept OSError:\n    pass"),
        "tidies_up": course.notebook(
            it="import tempfile\nwith tempfile.TemporaryFile() as file:\n"
            "    ok = file.write(bytes(5_000_000))"
        ),
        "large": {"hw.ipynb": course.notebook(it="ok = 1"), "data": bytes(5_000_000)},
    }
    for name, files in (work | {"wrong": course.notebook(it="ok = 0")}).items():
        course.submit(name, files)
    mount = 'mount -t tmpfs -o size=2m none "$TMPDIR" && exec "$@"'
    small = [*own_mounts, "sh", "-c", mount, "-"]
    results = results_of(grading(course, tmp_path, *work, "wrong", before=small))
    assert {name: results[name]["status"] for name in work} == dict.fromkeys(work, "grader_error")
    assert results["wrong"]["score"] == 0
    results = results_of(grading(course, tmp_path, *work))
    assert {name: results[name]["score"] for name in work} == dict.fromkeys(work, 1)
