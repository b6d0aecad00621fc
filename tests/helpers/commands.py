"""The real commands, and the files that a user gives them. The default assignment is ps04."""

import io
import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import chdir, redirect_stderr, redirect_stdout
from pathlib import Path

import pytest

from gradelab.cli.main import main
from gradelab.folders import write_files
from tests.helpers.frozen_course import NOTEBOOK, PS04

REPOSITORY = Path(__file__).parents[2]
BIN = Path(sys.executable).parent


def run(folder, program, *arguments, status=0, environment=None):
    """Run an installed command as a user would. Only nbgrader's own need an activated PATH."""
    variables = {k: v for k, v in os.environ.items() if not k.startswith("PYTEST_")}
    variables["PATH"] = f"{BIN}:{os.defpath}" if program == "nbgrader" else os.defpath
    done = subprocess.run(
        [BIN / program, *map(str, arguments)],
        cwd=folder,
        env=variables | (environment or {}),
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert status in (None, done.returncode), done.stdout + done.stderr
    return done


def gradelab(folder, *arguments, status=0):
    done = run(folder, "gradelab", *arguments, status=status)
    assert "Traceback" not in done.stderr
    return done


def command(folder, *arguments, status=0):
    """The same command line inside this process, which has already paid for importing nbgrader."""
    stdout, stderr = io.StringIO(), io.StringIO()
    with (
        chdir(folder),
        redirect_stdout(stdout),
        redirect_stderr(stderr),
        pytest.raises(SystemExit) as ended,
    ):
        main(list(map(str, arguments)))
    assert (ended.value.code or 0) == status, stdout.getvalue() + stderr.getvalue()
    return subprocess.CompletedProcess(arguments, status, stdout.getvalue(), stderr.getvalue())


def grade(folder, *arguments, assignment=PS04, status=0, through=command):
    output = through(folder, "grade", assignment, "--json", *arguments, status=status).stdout
    return {entry["student"]: entry for entry in json.loads(output)}


def submit(root, student, files, assignment=PS04):
    folder = root / "submitted" / student / assignment
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    write_files(folder, files if isinstance(files, dict) else {NOTEBOOK: files})
    return folder


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))


def configure(root, *lines):
    with (root / "nbgrader_config.py").open("a") as config:
        config.write("\n".join(["", *lines, ""]))


def started(stack, program, *arguments, folder, environment=None):
    process = subprocess.Popen(
        [BIN / program, *map(str, arguments)],
        cwd=folder,
        env=os.environ | (environment or {}),
        stdout=subprocess.PIPE if program == "gradelab" else subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    stack.enter_context(process)
    stack.callback(process.kill)
    return process


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)
