"""Collecting from the exchange keeps every attempt, and takes no folder's word on trust."""

import os
import pwd
import shutil
import subprocess
import sys
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from gradelab.authoring.scaffold import EXAMPLE
from gradelab.folders import write_files
from tests.helpers.commands import command, configure, grade, run
from tests.helpers.gradebook import query
from tests.helpers.handing_in import (
    kept_bytes,
    listing,
    put_in_exchange,
    set_deadline,
    stamp,
    submitted,
    work,
)
from tests.helpers.starter_course import NOTEBOOK, exported

needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="acting as other accounts needs root")

# The interpreter may lie where no other account can read, so the imports come first.
SUBMIT_AS = """
import os, sys
from nbgrader.auth import Authenticator
from nbgrader.coursedir import CourseDirectory
from nbgrader.exchange.default import ExchangeSubmit

uid, exchange, assignment, student = sys.argv[1:]
directory = CourseDirectory(course_id="starter", assignment_id=assignment, student_id=student)
step = ExchangeSubmit(directory, Authenticator(), root=exchange, cache="cache")
step.set_timestamp()
os.setgroups([])
os.setgid(int(uid))
os.setuid(int(uid))
step.start()
"""


def hours_ago(hours):
    return datetime.now(UTC) - timedelta(hours=hours)


@pytest.mark.slow
@needs_root
def test_one_account_cannot_hand_in_for_another(root):
    victim, forger = [user for user in pwd.getpwall() if user.pw_uid][:2]
    with tempfile.TemporaryDirectory() as name:
        (shared := Path(name)).chmod(0o755)
        configure(root, f"c.Exchange.root = '{shared}/exchange'")
        command(root, "release", EXAMPLE)
        for user, student, right in ((victim, "*", True), (forger, victim.pw_name, False)):
            write_files(
                home := shared / user.pw_name, {f"{EXAMPLE}/{NOTEBOOK}": work(root, right=right)}
            )
            os.chown(home, user.pw_uid, user.pw_gid)
            arguments = [str(user.pw_uid), shared / "exchange", EXAMPLE, student]
            subprocess.run([sys.executable, "-c", SUBMIT_AS, *arguments], cwd=home, check=True)
        owned = f"claims to be from {victim.pw_name}, but is owned by {forger.pw_name}"
        assert owned in command(root, "collect", EXAMPLE, status=1).stdout
        assert owned in run(root, "nbgrader", "collect", EXAMPLE, "--update", status=1).stderr
    command(root, "grade", EXAMPLE)
    assert exported(root) == {victim.pw_name: ("graded", 3)}


@needs_root
def test_accounts_without_names_are_told_apart(root):
    blank = work(root, right=False)
    put_in_exchange(root, "ada", work(root), uid=61001)
    put_in_exchange(root, "ada", blank, uid=61002)
    put_in_exchange(root, "bo", blank, uid=61003)
    put_in_exchange(root, "mallory", work(root), uid=61003)
    put_in_exchange(root, "bo", work(root), uid=61004)
    assert command(root, "collect", EXAMPLE, status=1).stdout.count("Skipped") == 2
    assert {submitted(root, s).read_bytes() for s in ("ada", "bo", "mallory")} == {work(root)}
    configure(root, "c.ExchangeCollect.check_owner = False")
    command(root, "collect", EXAMPLE)
    assert submitted(root, "ada").read_bytes() == blank


@pytest.mark.slow
def test_nbgraders_collect_keeps_every_attempt_too(root):
    notebooks = [work(root, essay) for essay in ("one", "two", "three")]
    for notebook in notebooks[:2]:
        put_in_exchange(root, "ada", notebook)
    run(root, "nbgrader", "collect", EXAMPLE)
    submitted(root, "ada", "note.txt").write_bytes(b"by hand")
    put_in_exchange(root, "ada", notebooks[2])
    assert "--update" in run(root, "nbgrader", "collect", EXAMPLE).stderr
    assert submitted(root, "ada").read_bytes() == notebooks[1]
    run(root, "nbgrader", "collect", EXAMPLE, "--update")
    assert submitted(root, "ada").read_bytes() == notebooks[2]
    shutil.rmtree(root / "exchange")
    assert {*notebooks, b"by hand"} <= kept_bytes(root)


def test_before_duedate(root):
    set_deadline(root, "2098-01-01")
    configure(root, "c.ExchangeCollect.before_duedate = True")
    put_in_exchange(root, "ada", work(root, "in time"))
    put_in_exchange(root, "ada", work(root, "late"), stamp(datetime(2099, 1, 1)))
    command(root, "collect", EXAMPLE)
    assert submitted(root, "ada").read_bytes() == work(root, "in time")
    assert len(listing(root)) == 2


def test_another_kind_of_exchange_deletes_nothing(root):
    configure(
        root,
        "from nbgrader.exchange.default import ExchangeCollect",
        "c.ExchangeFactory.collect = type('Other', (ExchangeCollect,), {})",
    )
    for essay in ("one", "two"):
        put_in_exchange(root, "ada", work(root, essay))
        command(root, "collect", EXAMPLE)
    assert submitted(root, "ada").read_bytes() == work(root, "two")
    assert work(root, "one") in kept_bytes(root)


@pytest.mark.parametrize(
    ("layout", "earlier", "later"),
    [
        ("%d %b %Y %H:%M:%S %Z", "31 Dec 2098 23:00:00 EST", "01 Jan 2099 07:00:00 EST"),
        ("%d.%m.%Y %I:%M %p", "01.01.2099 12:30 AM", "01.01.2099 07:00 AM"),
        ("%Y%m%dT%H%M%S%z", "20990101T123000+0100", "20990101T130000+0100"),
        ("%F %T", "2099-01-01 06:00:00", "2099-01-01 07:00:00"),
    ],
)
def test_a_custom_timestamp_format(root, layout, earlier, later):
    configure(
        root, f"c.Exchange.timestamp_format = {layout!r}", "c.Exchange.timezone = 'America/Detroit'"
    )
    for time in (later, earlier):
        put_in_exchange(root, "ada", work(root, time), time)
    command(root, "collect", EXAMPLE)
    assert submitted(root, "ada").read_bytes() == work(root, later)
    assert [r["submitted_utc"] for r in listing(root) if r["counts"]] == ["2099-01-01 12:00:00"]


@pytest.mark.parametrize("due_in", ["the file", "formgrader"])
def test_a_time_that_cannot_be_trusted_gives_no_total(root, due_in):
    due, early = f"{hours_ago(10):%Y-%m-%d %H:%M:%S}", stamp(hours_ago(12))
    if due_in == "the file":
        set_deadline(root, due)
    else:
        query(root, "UPDATE assignment SET duedate = ?", due)
        configure(root, "c.LateSubmissionPlugin.penalty_method = 'zero'")
    late = 2.7 if due_in == "the file" else 0
    put_in_exchange(root, "honest", work(root))
    put_in_exchange(root, "bare", work(root), claimed=False)
    put_in_exchange(root, "empty", work(root), claimed=" ")
    put_in_exchange(root, "contradicted", work(root), claimed=early)
    backdated = put_in_exchange(root, "backdated", work(root), early)
    for path in (*backdated.iterdir(), backdated):
        os.utime(path, (0, hours_ago(12).timestamp()))
    doubted = dict.fromkeys(("bare", "empty", "contradicted", "backdated"), ("undated", None))
    assert command(root, "collect", EXAMPLE, status=1).stdout.count("written at") == 4
    assert "written at" in grade(root, assignment=EXAMPLE, status=1)["backdated"]["notes"][-1]
    assert exported(root, status=1) == doubted | {"honest": ("graded", late)}

    for student in ("bare", "empty", "contradicted"):
        submitted(root, student, "timestamp.txt").write_text(stamp(hours_ago(1)))
    command(root, "attempts", EXAMPLE, "backdated", "--accept-time")
    command(root, "collect", EXAMPLE)
    totals = {student: total for student, (_, total) in exported(root).items()}
    assert totals == dict.fromkeys([*doubted, "honest"], late) | {"backdated": 3}


def test_a_doubt_that_cannot_change_the_penalty_holds_nothing_up(root):
    set_deadline(root, "2099-01-01")
    put_in_exchange(root, "bare", work(root), claimed=False)
    put_in_exchange(root, "copied", work(root), stamp(hours_ago(100)))
    command(root, "collect", EXAMPLE, status=1)
    command(root, "grade", EXAMPLE)
    assert set(exported(root).values()) == {("graded", 3)}
