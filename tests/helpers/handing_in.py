"""The ways in which work reaches the starter course."""

import json
import os
import zipfile
from datetime import UTC, datetime

from gradelab.authoring.scaffold import EXAMPLE
from gradelab.demo.classroom import with_answers
from gradelab.folders import write_files
from tests.helpers.commands import command
from tests.helpers.starter_course import ESSAY, NOTEBOOK, RIGHT

UNWRITTEN = "YOUR ANSWER HERE"


def work(root, essay=UNWRITTEN, *, right=True, assignment=EXAMPLE):
    released = (root / "release" / assignment / f"{assignment}.ipynb").read_bytes()
    return with_answers(released, (RIGHT if right else {}) | {ESSAY: essay})


def download(root, files, name="all.zip", dated=(2027, 1, 1, 0, 0, 0)):
    with zipfile.ZipFile(root.parent / name, "w") as archive:
        for path, content in files.items():
            archive.writestr(zipfile.ZipInfo(path, dated), content, zipfile.ZIP_DEFLATED)
    return root.parent / name


def collect(root, files, *options, status=0, **how):
    return command(root, "collect", EXAMPLE, download(root, files, **how), *options, status=status)


def stamp(time=None):
    return f"{time or datetime.now(UTC):%Y-%m-%d %H:%M:%S.%f} UTC"


def put_in_exchange(root, student, notebook, named=None, claimed=True, uid=None):
    """What `nbgrader submit` leaves, or a student who writes the folder themselves."""
    named = named or stamp()
    folder = next(root.glob("exchange/*/inbound")) / f"{student}+{EXAMPLE}+{named}+aBcDeFgHiJk-"
    files = {NOTEBOOK: notebook}
    if claimed:
        files["timestamp.txt"] = (named if claimed is True else claimed).encode()
    write_files(folder, files)
    if uid is not None:
        os.chown(folder, uid, uid)
    return folder


def submitted(root, student, name=NOTEBOOK):
    return root / "submitted" / student / EXAMPLE / name


def listing(root, *arguments):
    return json.loads(command(root, "attempts", EXAMPLE, *arguments, "--json").stdout)


def kept_bytes(root):
    """The content of every file of every attempt that `gradelab attempts` lists."""
    folders = [root / row["folder"] for row in listing(root)]
    folders += [folder.with_name("originals") for folder in folders]
    return {p.read_bytes() for folder in folders for p in folder.rglob("*") if p.is_file()}


def set_deadline(root, due, rules="percent_per_day = 10"):
    (root / "deadlines.toml").write_text(f'timezone = "UTC"\n{rules}\n[{EXAMPLE}]\ndue = "{due}"\n')
