"""gradelab.api, --version and --debug."""

import re
from pathlib import Path

import pytest

from gradelab import __version__, api
from gradelab.authoring.scaffold import EXAMPLE
from tests.helpers.commands import REPOSITORY, command, edit, gradelab, run
from tests.helpers.gradebook import mark_by_hand
from tests.helpers.handing_in import set_deadline
from tests.helpers.starter_course import ESSAY, NOTEBOOK, hand_in, new_course, solved


@pytest.fixture
def root(tmp_path):
    return new_course(tmp_path / "course", built=False)


def test_a_script_builds_grades_and_reads(root):
    here = Path.cwd()
    assert api.build(course=root) == [root / "release" / EXAMPLE]
    with pytest.raises(api.GradelabError, match="Nothing is submitted"):
        api.read_grades(EXAMPLE, course=root)
    with pytest.raises(api.WrongCall, match=f"Did you mean {EXAMPLE}"):
        api.grade("ps01_exampel", course=root)
    set_deadline(root, "2027-02-01 12:00")
    hand_in(root, "ada", {NOTEBOOK: solved(root, **{ESSAY: "Why."})}, "2027-02-02 08:00:00 UTC")
    assert api.grade(EXAMPLE, course=root).results["ada"].score == 3
    ada = api.read_grades(EXAMPLE, course=str(root))["ada"]
    states = (api.GradingState.GRADED, api.MarkingState.UNMARKED, api.Lateness.LATE)
    assert (ada.grading, ada.marking, ada.lateness, ada.total) == (*states, None)
    mark_by_hand(root, "ada", ESSAY, 1)
    assert Path.cwd() == here

    manual = (REPOSITORY / "docs" / "api.md").read_text()
    example = re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1]
    assert "ada 3.6 0.4" in run(root, "python", "-c", example).stdout
    assert all(name in manual for name in api.__all__)


def test_a_build_goes_on_and_reports_every_error(root):
    for name in ("a_first", "z_last"):
        command(root, "new", name)
    edit(root / "solutions" / "a_first.py", "### BEGIN SOLUTION", "")
    edit(root / "tests/assignments/z_last/test_hidden.py", '"typical_error"', '"typical"')
    done = command(root, "build", status=1)
    assert done.stdout == f"Built release/{EXAMPLE}\n"
    lines = done.stderr.splitlines()
    assert [line.partition(":")[0] for line in lines] == ["a_first", "a_first", "z_last"]
    with pytest.raises(api.AuthoringErrors) as raised:
        api.build(course=root)
    assert raised.value.errors == lines


def test_version_needs_no_course(tmp_path):
    assert gradelab(tmp_path, "--version").stdout == f"gradelab {__version__}\n"


@pytest.mark.slow
def test_debug_keeps_the_tracebacks_of_the_command_and_its_workers(root):
    command(root, "build")
    hand_in(root, "ada")
    fault = "import numpy as np\n\ndef deep():\n    1 / 0\n\ndeep()"
    edit(root / "tests/assignments" / EXAMPLE / "mistakes.py", "import numpy as np", fault)
    for name in ("grade", "build"):
        gradelab(root, name, EXAMPLE, status=1)
        for words in (("--debug", name, EXAMPLE), (name, EXAMPLE, "--debug")):
            said = run(root, "gradelab", *words, status=1).stderr
            assert re.search(r'mistakes.py", line \d+, in deep', said)
    assert "Traceback" in run(root, "gradelab", "grade", "other", "--debug", status=2).stderr
