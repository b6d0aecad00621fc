"""Real Windows Python under wine. `make test-windows` installs it and names its folder."""

import os
import subprocess
from pathlib import Path

import pytest

from gradelab.authoring.scaffold import EXAMPLE
from tests.helpers.commands import REPOSITORY, command
from tests.helpers.starter_course import new_course


class Windows:
    """One of the environments that `install` made. Its output is in code page 1252 by default."""

    def __init__(self, name, **variables):
        home = Path(os.environ["WINDOWS_HOME"])
        self._scripts = home / name / "Scripts"
        kept = {k: v for k, v in os.environ.items() if not k.startswith(("PYTEST", "PYTHON"))}
        wine = {"WINEPREFIX": str(home / "wine"), "WINEDEBUG": "-all", "LC_ALL": "C.UTF-8"}
        self._variables = kept | wine | {"WINEDLLOVERRIDES": "ucrtbase=n,b"} | variables

    def start(self, folder, program, *arguments):
        return subprocess.Popen(
            ["wine", self._scripts / f"{program}.exe", *map(str, arguments)],
            cwd=folder,
            env=self._variables,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )

    def run(self, folder, program, *arguments, status=0):
        with self.start(folder, program, *arguments) as process:
            try:
                output = process.communicate(timeout=900)[0]
            finally:
                process.kill()
        assert process.returncode == status, output
        return output


@pytest.fixture(scope="session")
def student():
    """Has no gradelab."""
    return Windows("student")


@pytest.fixture(scope="session")
def instructor():
    return Windows("instructor", PYTHONPATH=f"Z:{REPOSITORY / 'src'}")


@pytest.fixture
def folder(tmp_path):
    (path := tmp_path / "我的 作业 (1)").mkdir()
    return path


@pytest.fixture(scope="session")
def bundles(tmp_path_factory):
    root = new_course(tmp_path_factory.mktemp("bundled") / "course", built=False)
    command(root, "bundle", EXAMPLE)
    command(root, "bundle", EXAMPLE, "--notebook")
    return root / "bundles"
