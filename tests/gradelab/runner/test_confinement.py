"""Each promise of the sandbox, tried on the tests' own files, processes and loopback listeners."""

import errno
import os
import re
import socket
import subprocess
import sys
import time
from contextlib import closing
from dataclasses import replace
from functools import partial

import psutil
import pytest

from gradelab.model.limits import Limits, Stopped
from gradelab.runner.confined.client import WarmServer
from gradelab.runner.confined.files import without
from gradelab.runner.guard import GraderLink
from gradelab.runner.messages import BeginExercise, CallFunction, RunCell
from gradelab.runner.session import Session

LIMITS = Limits(cpu_seconds=2, wall_seconds=1, memory_mb=300, disk_mb=8, processes=12, result_mb=1)


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    """A private folder that lies inside a readable one, as a course under /usr would."""
    shared = tmp_path_factory.mktemp("shared")
    (shared / "data.txt").write_text("public")
    (shared / "course").mkdir()
    (shared / "course" / "secret.txt").write_text("secret")
    return shared / "course"


@pytest.fixture(scope="module")
def server(course):
    with pytest.MonkeyPatch.context() as patch, (course / "secret.txt").open() as held:
        os.set_inheritable(held.fileno(), True)
        patch.setenv("GRADER_TOKEN", "held-by-" + "the-grader")
        warm = WarmServer(
            LIMITS, confined=True, private=[str(course)], readable=[str(course.parent)]
        )
    with closing(warm):
        yield warm


@pytest.fixture
def session(server):
    with closing(
        Session(partial(server.fork, {"given.txt": b"given"}, ["numpy"]), LIMITS)
    ) as opened:
        yield opened


@pytest.fixture
def attempt(session):
    def run(code, limits=LIMITS):
        source = f"import os, socket, subprocess, time\n{code}"
        return session.run_cell(RunCell("<cell>", source, strict=True, students=True), limits)

    return run


def shown(run):
    assert not run.errors
    assert not run.stops
    return run.outputs[-1]["result"]["text/plain"]


def denied(run):
    """By the sandbox's own answers; a typo in a path, or a port that is closed, is no denial."""
    [error] = run.errors
    number = int(re.match(r"\[Errno (\d+)\]", error.message)[1])
    return number in (errno.EACCES, errno.EPERM, errno.EXDEV, errno.ENOSYS)


def test_ordinary_work_is_allowed(attempt, course):
    code = f"""
import asyncio, shutil, sqlite3, tempfile, threading, numpy.polynomial
os.mkdir("out"); shutil.copy2("given.txt", "out/copy.txt"); os.rename("out/copy.txt", "copy.txt")
with tempfile.NamedTemporaryFile() as file: sqlite3.connect(file.name).execute("create table t (x)")
thread = threading.Thread(target=print); thread.start(); thread.join()
await asyncio.sleep(0)
subprocess.check_output(["cat", "copy.txt", "{course.parent}/data.txt"])"""
    assert (
        shown(attempt(code, replace(LIMITS, cpu_seconds=20, wall_seconds=20))) == "b'givenpublic'"
    )


@pytest.mark.parametrize(
    "code",
    [
        "open(secret).read()",
        "os.listdir(os.path.dirname(secret))",
        "os.symlink(secret, 'link'); open('link').read()",
        "os.link(secret, 'hard')",
        "open(secret, 'a')",
        "open(secret + '.new', 'w')",
        "os.truncate(secret, 0)",
        "os.open(os.path.dirname(secret) + '/../data.txt', os.O_RDONLY | os.O_TRUNC)",
        "os.remove(secret)",
        "os.rename(secret, 'mine')",
        "os.chown(secret, os.getuid(), os.getgid())",
        "os.setxattr(secret, 'user.x', b'')",
        "os.listdir('..')",
        "os.listdir(home)",
        "open(f'/proc/{grader}/environ').read()",
        "open(f'/proc/{os.getppid()}/mem', 'rb')",
        "os.kill(grader, 0)",
        "os.kill(os.getppid(), 0)",
        "os.setsid()",
        "import resource; resource.prlimit(grader, resource.RLIMIT_CORE)",
        "import resource; resource.prlimit(0, resource.RLIMIT_AS, (-1, -1))",
        "os.memfd_create('unbounded')",
    ],
)
def test_is_denied(attempt, course, code):
    secret = course / "secret.txt"
    names = f"secret, grader, home = {str(secret)!r}, {os.getpid()}, {os.path.expanduser('~')!r}"
    assert denied(attempt(f"{names}\n{code}"))
    assert secret.read_text() == "secret"
    assert (course.parent / "data.txt").read_text() == "public"


@pytest.mark.parametrize("code", ["os.chmod(PATH, 0o777)", "os.utime(PATH, (0, 0))"])
def test_modes_and_times_do_not_change(attempt, course, code):
    secret = course / "secret.txt"
    before = secret.stat()
    call = code.replace("PATH", repr(str(secret)))
    assert shown(attempt(f"{call}\n'tried'")) == "'tried'"
    assert (secret.stat().st_mode, secret.stat().st_mtime) == (before.st_mode, before.st_mtime)


def test_a_child_program_is_confined_too(attempt, course):
    assert "Permission denied" in shown(attempt(f"subprocess.getoutput('cat {course}/secret.txt')"))


@pytest.mark.parametrize("kind", [socket.SOCK_STREAM, socket.SOCK_DGRAM])
@pytest.mark.parametrize("family", [socket.AF_INET, socket.AF_UNIX])
def test_no_listener_is_reached(attempt, family, kind):
    with socket.socket(family, kind) as listener:
        listener.bind(("127.0.0.1", 0) if family == socket.AF_INET else "")
        if kind == socket.SOCK_STREAM:
            listener.listen()
        for make in ("socket.socket({}, {})", "socket.socketpair({}, {})[0]"):
            client = make.format(int(family), int(kind))
            assert denied(
                attempt(f"s = {client}; s.connect({listener.getsockname()!r}); s.send(b'x')")
            )
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept() if kind == socket.SOCK_STREAM else listener.recv(1)


def student_process(attempt):
    return psutil.Process(int(shown(attempt("os.getpid()"))))


def test_the_process_holds_only_its_channel_and_no_powers(attempt):
    process = student_process(attempt)
    folder = f"/proc/{process.pid}/fd"
    targets = sorted(
        os.readlink(f"{folder}/{name}").partition(":")[0] for name in os.listdir(folder)
    )
    assert targets == ["/dev/null"] * 3 + ["socket"]
    with open(f"/proc/{process.pid}/status") as status:
        assert "CapEff:\t0000000000000000" in status.read()
    assert "GRADER_TOKEN" not in process.environ()


def test_memory_holds_nothing_of_the_grader_or_of_an_earlier_student(session, attempt):
    def memory():
        pid = student_process(attempt).pid
        with open(f"/proc/{pid}/maps") as maps, open(f"/proc/{pid}/mem", "rb") as content:
            for span in (line.split()[0] for line in maps if line.split()[1] == "rw-p"):
                start, end = (int(address, 16) for address in span.split("-"))
                content.seek(start)
                yield content.read(end - start)

    attempt("answer = 'written-by-an-earlier-student'")
    assert any(b"written-by-an-earlier-student" in part for part in memory())
    session.close()
    session._history.clear()
    assert not any(b"earlier-student" in part or b"held-by-the-grader" in part for part in memory())


def test_nothing_outlives_the_submission(session, attempt):
    code = "int(subprocess.check_output('sleep 100 >/dev/null & echo $!', shell=True)), os.getcwd()"
    pid, scratch = eval(shown(attempt(code)))
    orphan = psutil.Process(pid)
    session.close()
    for _ in range(200):
        if not orphan.is_running() or orphan.status() == psutil.STATUS_ZOMBIE:
            break
        time.sleep(0.05)
    else:
        pytest.fail("the background process survived")
    attempt("pass")
    assert not os.path.exists(scratch)


@pytest.mark.parametrize(
    ("limit", "code"),
    [
        ("cpu_seconds", "subprocess.run('while :; do :; done', shell=True)"),
        ("wall_seconds", "time.sleep(60)"),
        ("memory_mb", "bytearray(10**9)"),
        (
            "memory_mb",
            "os.fork(), os.fork(), b'x' * 120_000_000, time.sleep(60)",
        ),
        ("disk_mb", "open('big', 'wb').write(bytes(10**7))"),
        ("disk_mb", "for n in range(20): open(str(n), 'wb').write(bytes(10**6))\ntime.sleep(5)"),
        ("processes", "for _ in range(30): subprocess.Popen(['sleep', '9'])"),
        ("processes", "import threading\nfor _ in range(30): threading.Timer(9, print).start()"),
    ],
)
def test_a_limit_stops_the_code_and_is_named(attempt, limit, code):
    attempt("kept_state = 42")
    # The other clocks are generous, so that a slow machine cannot trip them first.
    limits = replace(
        LIMITS, **{"cpu_seconds": 30, "wall_seconds": 30, limit: getattr(LIMITS, limit)}
    )
    [(_, stop)] = attempt(code, limits).stops
    assert f"the limit {limit}" in str(stop.reason)
    assert shown(attempt("kept_state")) == "42"


def test_a_result_past_the_limit_is_refused(session, attempt):
    attempt("def big(): return 'x' * 2_000_000")
    with session.calling(BeginExercise(), {}) as call, pytest.raises(Stopped, match="result_mb"):
        call(CallFunction("big", []), GraderLink(None))


def test_waiting_for_a_busy_processor_costs_nothing(attempt):
    process = student_process(attempt)
    core = process.cpu_affinity()[:1]
    rivals = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(4)]
    try:
        for pid in (process.pid, *(rival.pid for rival in rivals)):
            psutil.Process(pid).cpu_affinity(core)
        process.nice(5)
        code = "end = time.process_time() + 0.15\nwhile time.process_time() < end: pass\n'done'"
        assert shown(attempt(code, replace(LIMITS, cpu_seconds=0.5, wall_seconds=0.5))) == "'done'"
    finally:
        for rival in rivals:
            rival.kill()
            rival.wait()


def test_private_folders_are_cut_out_of_readable_ones(course):
    assert list(without([course.parent], [course])) == [course.parent / "data.txt"]
    assert list(without([course], [course])) == []
    assert list(without([course / ".venv"], [course])) == [course / ".venv"]
