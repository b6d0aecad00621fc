"""Each promise of the sandbox, tried on the tests' own files, processes and loopback listeners."""

import errno
import os
import re
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from pathlib import Path

import psutil
import pytest

from gradelab.model.limits import Limits, Stopped
from gradelab.runner.confined.client import WarmServer
from gradelab.runner.confined.files import without
from gradelab.runner.confined.libc import opening_files_as
from gradelab.runner.guard import GraderLink
from gradelab.runner.messages import BeginExercise, CallFunction, RunCell
from gradelab.runner.session import Session

LIMITS = Limits(cpu_seconds=2, wall_seconds=1, memory_mb=300, disk_mb=8, processes=12, result_mb=1)


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    """A private folder that lies inside a readable one, as a course under /usr would."""
    shared = tmp_path_factory.mktemp("shared")
    (shared / "data.txt").write_text("public")
    (shared / "data.txt").chmod(0o666)
    (shared / "course").mkdir()
    (shared / "course" / "secret.txt").write_text("secret")
    return shared / "course"


@pytest.fixture(scope="module")
def elsewhere():
    """Neither private nor readable, and open to every user of the machine."""
    with tempfile.TemporaryDirectory() as folder:
        (note := Path(folder, "note.txt")).write_text("note")
        note.chmod(0o666)
        note.parent.chmod(0o777)
        yield note.parent


@pytest.fixture(scope="module")
def own_data(tmp_path_factory):
    """Readable by the course's settings, though only its owner may open it."""
    folder = tmp_path_factory.mktemp("own")
    (folder / "data.txt").write_text("own")
    (folder / "data.txt").chmod(0o600)
    return folder


@pytest.fixture(scope="module")
def server(course, own_data):
    with pytest.MonkeyPatch.context() as patch, (course / "secret.txt").open() as held:
        os.set_inheritable(held.fileno(), True)
        patch.setenv("GRADER_TOKEN", "held-by-" + "the-grader")
        warm = WarmServer(
            LIMITS,
            confined=True,
            private=[str(course)],
            readable=[str(course.parent), str(own_data)],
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
    if number == errno.ENOENT:  # A jail does not even hold what is closed.
        return os.path.exists(re.search("'(/.*?)'", error.message)[1])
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


def test_each_process_starts_with_no_history_and_its_own_random_numbers(server):
    def first_cell(code):
        with closing(Session(partial(server.fork, {}, ["numpy.random"]), LIMITS)) as session:
            request = RunCell("<cell>", code, strict=True, students=True)
            return shown(session.run_cell(request, LIMITS))

    past = "len(In), _i, _ii, _iii, _, Out, {'np', 'f', '_i2'} & set(dir())"
    assert first_cell(past) == "(2, '', '', '', '', {}, set())"
    draw = "import numpy, random\nnumpy.random.rand(), random.random()"
    first, second = (set(eval(first_cell(draw))) for _ in range(2))
    assert first.isdisjoint(second)


def test_what_is_readable_needs_no_other_mode(attempt, own_data):
    assert shown(attempt(f"open('{own_data}/data.txt').read()")) == "'own'"
    assert (own_data / "data.txt").stat().st_mode & 0o777 == 0o600


def test_files_move_between_its_folders(attempt):
    code = """
import pathlib
os.makedirs("a/deep"); os.makedirs("b/full/x"); open("a/deep/f", "w").write("1")
os.rename("a/deep", "b/deep"); os.replace("b/deep/f", "given.txt"); os.link("given.txt", "a/f")
pathlib.Path("a/f").rename("b/g"); os.renames("b/g", "c/d/h")
for source, taken in (("c", "b/full"), ("c/d/h", "a")):
    try: os.rename(source, taken)
    except OSError: pass
sorted(map(str, pathlib.Path().rglob("*"))), open("given.txt").read() + open("c/d/h").read()"""
    names = ["a", "b", "b/deep", "b/full", "b/full/x", "c", "c/d", "c/d/h", "given.txt"]
    assert eval(shown(attempt(code))) == (names, "11")


def test_a_pipeline_runs(attempt):
    assert shown(attempt("said = !echo hi | cat | cat\nsaid.s")) == "'hi'"


def test_its_own_processes_take_signals(attempt):
    code = """
import signal
child = subprocess.Popen(["sleep", "9"])
child.send_signal(signal.SIGSTOP); stopped = os.WIFSTOPPED(os.waitpid(child.pid, os.WUNTRACED)[1])
child.send_signal(signal.SIGCONT); child.terminate()
caught = []; signal.signal(signal.SIGUSR1, lambda *_: caught.append(1))
signal.raise_signal(signal.SIGUSR1)
stopped, child.wait(), caught"""
    assert shown(attempt(code)) == "(True, -15, [1])"


def test_students_are_closed_to_one_another(server, session, attempt, course):
    with closing(WarmServer(LIMITS, confined=True, private=[], readable=[])) as second:
        other = Session(partial(second.fork, {"answer.txt": b""}, []), LIMITS)
        code = RunCell("<cell>", "import os; os.getpid()", strict=True, students=True)
        beside = psutil.Process(int(shown(other.run_cell(code, LIMITS))))
        assert denied(attempt(f"open('{second.keep_scratch()}/answer.txt')"))
        assert denied(attempt(f"open('/proc/{beside.pid}/mem')"))
        assert denied(attempt(f"os.kill({beside.pid}, 0)"))
        other.close()
    earlier = eval(shown(attempt("os.getcwd()")))
    server.keep_scratch()
    session.close()
    assert denied(attempt(f"open('{earlier}/given.txt')"))
    server.drop_scratches()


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
        "open(elsewhere + '/note.txt').read()",
        "open(elsewhere + '/note.txt', 'a')",
        "os.rename('given.txt', elsewhere + '/note.txt')",
        "open(os.path.dirname(secret) + '/../data.txt', 'a')",
        "os.chroot('.')",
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
def test_is_denied(attempt, course, elsewhere, code):
    secret = course / "secret.txt"
    names = f"secret, grader, home = {str(secret)!r}, {os.getpid()}, {os.path.expanduser('~')!r}"
    assert denied(attempt(f"{names}; elsewhere = {str(elsewhere)!r}\n{code}"))
    assert [path.read_text() for path in elsewhere.iterdir()] == ["note"]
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
    with opening_files_as(process.uids().real):
        links = [os.readlink(f"{folder}/{name}") for name in os.listdir(folder)]
        assert "GRADER_TOKEN" not in process.environ()
    targets = sorted(link.partition(":")[0] for link in links)
    assert targets == ["/dev/null"] * 3 + ["socket"]
    with open(f"/proc/{process.pid}/status") as status:
        assert "CapEff:\t0000000000000000" in status.read()


def test_memory_holds_nothing_of_the_grader_or_of_an_earlier_student(session, attempt):
    def memory():
        process = student_process(attempt)
        with ExitStack() as stack:
            with opening_files_as(process.uids().real):
                maps = stack.enter_context(open(f"/proc/{process.pid}/maps"))
                content = stack.enter_context(open(f"/proc/{process.pid}/mem", "rb"))
            for span in (line.split()[0] for line in maps if line.split()[1] == "rw-p"):
                start, end = (int(address, 16) for address in span.split("-"))
                content.seek(start)
                yield content.read(end - start)

    attempt("answer = 'written-by-an-earlier-student'")
    assert any(b"written-by-an-earlier-student" in part for part in memory())
    session.close()
    session._history.clear()
    assert not any(b"earlier-student" in part or b"held-by-the-grader" in part for part in memory())


def test_nothing_outlives_the_submission(server, session, attempt):
    code = "int(subprocess.check_output('sleep 100 >/dev/null & echo $!', shell=True))"
    orphan = psutil.Process(int(shown(attempt(code))))
    scratch = server.keep_scratch()
    server.drop_scratches()
    assert (scratch / "given.txt").exists()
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
        for rival in rivals:
            psutil.Process(rival.pid).cpu_affinity(core)
        # As its own user, since a container's root may not steer another's process.
        slow_down = (
            f"taskset -pc {core[0]} {process.pid} && renice {process.nice() + 5} {process.pid}"
        )
        subprocess.run(slow_down, shell=True, user=process.uids().real, check=True)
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
