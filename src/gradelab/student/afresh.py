"""`%pytest`: the whole notebook checked in a new process, also where it is not a file."""

import importlib
import json
import os
import shlex
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gradelab.checks.recording import Recording
from gradelab.errors import GradelabError, Unreadable
from gradelab.folders import write_files
from gradelab.notebooks.choose import Choice, choose
from gradelab.student.place import checks_folder, work_folder
from gradelab.student.saved import notebooks_in

NOTEBOOKS = "GRADELAB_NOTEBOOKS"
"""Tells `pytest` of a folder to take the notebooks from, in place of its own."""

_NO_NOTEBOOK = (
    "This notebook is not saved where Python can read it. Download it as .ipynb, upload that file "
    "into {folder}, and run this cell again. Or restart the session, run all cells and look at "
    "the checks; unlike pytest, they miss an answer that relies on a demo cell."
)


@dataclass(frozen=True)
class Notebooks:
    files: dict[str, bytes]
    choices: list[Choice]
    description: str


def run_pytest(shell: Any, line: str) -> None:
    try:
        print(_output_of_pytest(shell, shlex.split(line, comments=True)), end="")
    except (GradelabError, ValueError) as error:  # The latter for an open quote.
        print(f"Nothing was checked: {error}", file=sys.stderr)
    except KeyboardInterrupt:
        print("Stopped.", file=sys.stderr)


def current_notebooks(shell: Any, recording: Recording, seconds: float) -> Notebooks:
    """The freshest copies to be had. `seconds` is how long to wait for Colab."""
    if on_screen := _from_colab(seconds):
        files = {f"{recording.templates[0].name}.ipynb": on_screen}
        return Notebooks(files, choose(recording.templates, files), "the notebook as it is now")
    for folder in dict.fromkeys([work_folder(shell), Path(shell.starting_dir)]):
        files = {path.name: path.read_bytes() for path in notebooks_in(folder)}
        try:
            choices = choose(recording.templates, files)
        except Unreadable:
            continue
        saved = (_as_saved(folder / choice.file) for choice in choices if choice.file)
        return Notebooks(files, choices, ", ".join(saved))
    raise GradelabError(_NO_NOTEBOOK.format(folder=work_folder(shell)))


def _as_saved(path: Path) -> str:
    minutes = (time.time() - path.stat().st_mtime) / 60
    when = f"{minutes:.0f} minutes ago" if minutes > 2 else "in the last two minutes"
    return f"{path.name} as it was saved {when}"


def _from_colab(seconds: float) -> bytes:
    """Only the browser has it. The request is undocumented, so any failure means "not here"."""
    try:
        messages = importlib.import_module("google.colab._message")
        reply = messages.blocking_request("get_ipynb", timeout_sec=seconds)
        return json.dumps({"cells": list(reply["ipynb"]["cells"])}).encode()
    except Exception:
        return b""


def _output_of_pytest(shell: Any, options: list[str]) -> str:
    folder = checks_folder(shell)
    notebooks = current_notebooks(shell, Recording.load(folder), seconds=30)
    print(f"Checking {notebooks.description}.", flush=True)
    with tempfile.TemporaryDirectory(prefix="gradelab-", ignore_cleanup_errors=True) as copies:
        write_files(Path(copies), notebooks.files)
        return subprocess.run(
            [sys.executable, "-P", "-m", "pytest", *options],
            cwd=folder,
            env=os.environ | {NOTEBOOKS: copies, "PYTHONIOENCODING": "utf-8"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        ).stdout
