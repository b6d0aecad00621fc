"""All the tests of the sandbox, under each imitated host."""

import subprocess

import pytest

from tests.helpers.commands import BIN, REPOSITORY
from tests.helpers.hosts import USABLE, on

FILES = [
    "test_confinement.py",
    "test_machine_faults.py",
    "test_as_in_jupyter.py",
    "test_refusals.py",
]


@pytest.mark.parametrize("host", USABLE)
def test_the_sandbox_is_the_same(host, tmp_path):
    files = [REPOSITORY / "tests" / "gradelab" / "runner" / name for name in FILES]
    command = [*on(host), BIN / "pytest", "-q", f"--basetemp={tmp_path}/inner", *files]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
