"""nbgrader's own command makes the release that is checked in."""

import json
import shutil

import pytest

from gradelab.course.files import read_folder
from tests.helpers.commands import REPOSITORY, run

PS04 = "ps04_regularization"


def split_numbers(content):
    """JSON without its floats, and the floats."""
    numbers = []
    return json.loads(content, parse_float=lambda text: numbers.append(float(text))), numbers


def test_generate_assignment(tmp_path):
    course = tmp_path / "course"
    for folder in (f"source/{PS04}", f"release/{PS04}", f"tests/assignments/{PS04}", "solutions"):
        shutil.copytree(REPOSITORY / folder, course / folder)
    shutil.copy(REPOSITORY / "nbgrader_config.py", course)
    run(course, "nbgrader", "generate_assignment", PS04, "--force")
    built, committed = (read_folder(root / "release" / PS04, []) for root in (course, REPOSITORY))
    # The last digits of recorded values depend on the processor.
    text, numbers = split_numbers(built.pop("checks.json"))
    committed_text, committed_numbers = split_numbers(committed.pop("checks.json"))
    assert (built, text) == (committed, committed_text)
    assert numbers == pytest.approx(committed_numbers, rel=1e-9, abs=1e-12)
