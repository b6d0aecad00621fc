"""No sequence of collecting, grading, marking, killing and exporting loses work or a mark."""

import contextlib
import itertools
import os
import random
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import Future

import psutil
import pytest

from gradelab.authoring.scaffold import EXAMPLE
from gradelab.cli.main import main
from gradelab.errors import GradelabError
from gradelab.grading.pool import Pool
from tests.helpers.commands import BIN, command
from tests.helpers.gradebook import mark_by_hand, stored
from tests.helpers.handing_in import (
    collect,
    download,
    kept_bytes,
    listing,
    put_in_exchange,
    submitted,
    work,
)
from tests.helpers.starter_course import ESSAY, NOTEBOOK, exported

_WRITES = {"os.rename", "os.remove", "os.rmdir", "os.mkdir", "shutil.copyfile", "sqlite3.connect"}


def killed(root, arguments, after):
    """Runs a command, which gets SIGKILL after this many changes on disk. Says whether it did."""
    if pid := os.fork():
        status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        assert status in (-signal.SIGKILL, 0, 1), arguments
        return status == -signal.SIGKILL
    changes = itertools.count()

    def count(event, _):
        if event in _WRITES and next(changes) == after:
            os.kill(os.getpid(), signal.SIGKILL)

    status = 3  # For a traceback.
    try:
        os.chdir(root)
        sys.addaudithook(count)
        main(list(map(str, arguments)))
    except SystemExit as end:
        status = end.code or 0
    finally:
        os._exit(status)


@pytest.mark.slow
@pytest.mark.parametrize("action", ["collect", "choose"])
def test_a_kill_at_every_step_leaves_one_whole_attempt(root, action):
    first, repaired, second = (work(root, essay) for essay in ("first", "repaired", "second"))
    collect(root, {f"ada_1_1_{NOTEBOOK}": first})
    submitted(root, "canvas_1").write_bytes(repaired)
    arguments, wanted, late = ["attempts", EXAMPLE, "canvas_1", "--choose", 1], first, False
    if action == "collect":
        arguments = ["collect", EXAMPLE, download(root, {f"ada_LATE_1_2_{NOTEBOOK}": second})]
        wanted, late = second, True
    for step in itertools.count():
        copy = shutil.copytree(root, root.with_name(f"killed{step}"))
        was_killed = killed(copy, arguments, step)
        assert {first, repaired} <= kept_bytes(copy)
        [counting] = [row for row in listing(copy) if row["counts"]]
        found = submitted(copy, "canvas_1").read_bytes(), counting["late"]
        assert found in [(repaired, False), (wanted, late)]
        assert not killed(copy, arguments, None)
        assert submitted(copy, "canvas_1").read_bytes() == wanted
        assert len(listing(copy)) == len({first, repaired, wanted})
        shutil.rmtree(copy)
        if not was_killed:
            break
    assert step > 15


class Term:
    """Does things at random, and remembers what must never be lost."""

    def __init__(self, root, seed):
        self.root, self.chance = root, random.Random(seed)
        self.numbers = itertools.count(1)
        self.handed_in, self.marks = set(), {}

    def run(self, *arguments):
        """Half the time it is killed first, and sometimes the caches go with it."""
        if self.chance.random() < 0.5:
            killed(self.root, arguments, self.chance.randrange(40))
            if self.chance.random() < 0.2:
                shutil.rmtree(self.root / ".gradelab", ignore_errors=True)
        assert not killed(self.root, arguments, None)

    def new_work(self):
        self.handed_in.add(notebook := work(self.root, f"Essay {next(self.numbers)}."))
        return notebook

    def students(self):
        return sorted(path.parent.name for path in self.root.glob(f"submitted/*/{EXAMPLE}"))

    def collect_download(self):
        name = f"ada_1_{self.chance.randrange(1, 10**6)}_{NOTEBOOK}"
        self.run("collect", EXAMPLE, download(self.root, {name: self.new_work()}))

    def collect_exchange(self):
        put_in_exchange(self.root, "bo", self.new_work())
        self.run("collect", EXAMPLE)

    def repair(self):
        submitted(self.root, student := self.chance.choice(self.students())).write_bytes(
            self.new_work()
        )
        self.choose(student)

    def choose(self, student=None):
        student = student or self.chance.choice(self.students())
        number = self.chance.choice(listing(self.root, student))["attempt"]
        self.run(
            "attempts", EXAMPLE, student, *self.chance.choice([["--choose", number], ["--latest"]])
        )

    def grade_and_mark(self):
        self.run("grade", EXAMPLE)
        student, score = self.chance.choice(self.students()), next(self.numbers) / 128
        mark_by_hand(self.root, student, ESSAY, score)
        self.marks[submitted(self.root, student).read_bytes()] = score

    def export(self):
        self.run("grade", EXAMPLE)
        self.run("export", EXAMPLE)
        for student, (status, total) in exported(self.root).items():
            score = self.marks.get(submitted(self.root, student).read_bytes())
            assert status == ("unmarked" if score is None else "graded")
            assert total == (score and pytest.approx(3 + score, abs=1e-3))


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 2])
def test_any_sequence_loses_no_work_and_no_mark(root, seed):
    term = Term(root, seed)
    term.collect_download()
    term.collect_exchange()
    actions = [term.collect_download, term.collect_exchange, term.repair, term.choose] * 2
    actions += [term.grade_and_mark] * 4 + [term.export]
    for action in term.chance.sample(actions, len(actions)):
        action()
        assert term.handed_in <= kept_bytes(root)
    for row in listing(root):
        if (root / row["folder"] / NOTEBOOK).read_bytes() in term.marks:
            command(root, "attempts", EXAMPLE, row["student"], "--choose", row["attempt"])
            term.export()


@pytest.mark.parametrize("told_by", ["submit", "future"])
def test_a_lost_pool_keeps_and_enters_what_was_finished(root, monkeypatch, told_by):
    collect(root, {f"s_{number}_{number}_{NOTEBOOK}": work(root) for number in (1, 2, 3)})
    real = Pool.submit

    def submit(pool, student, files):
        if student != "canvas_3":
            (future := real(pool, student, files)).result()
            return future
        if told_by == "submit":
            raise GradelabError("The cluster is gone.")
        (future := Future()).set_exception(GradelabError("The cluster is gone."))
        return future

    with monkeypatch.context() as patch:
        patch.setattr(Pool, "submit", submit)
        assert command(root, "grade", EXAMPLE, status=1).stderr == "The cluster is gone.\n"
    assert list(stored(root)) == ["canvas_1", "canvas_2"]
    assert "1 graded, 2 unchanged" in command(root, "grade", EXAMPLE).stdout


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_signal_ends_the_workers_before_the_command(root, tmp_path, number):
    endless = work(root).replace(b"return float(np.mean((predictions - y) ** 2))", b"while True: 0")
    assert b"while True" in endless
    collect(root, {f"s_1_1_{NOTEBOOK}": endless})
    (scratch := tmp_path / "scratch").mkdir()
    with subprocess.Popen(
        [BIN / "gradelab", "grade", EXAMPLE],
        cwd=root,
        env=os.environ | {"TMPDIR": str(scratch)},
        stderr=subprocess.PIPE,
        text=True,
        # Under nohup the command would inherit an ignored signal, and rightly leave it so.
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    ) as grader:
        family = []
        while len(family) < 3 and grader.poll() is None:  # A worker, its server and the student.
            time.sleep(0.05)
            with contextlib.suppress(psutil.NoSuchProcess):
                family = psutil.Process(grader.pid).children(recursive=True)
        grader.send_signal(number)
        assert (grader.communicate()[1], grader.returncode) == ("", 128 + number)
    assert not family[0].is_running()
    assert not list(scratch.iterdir())
    assert not list(root.glob(".gradelab/*/results/*"))
