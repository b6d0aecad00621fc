"""The autograder, started by its own script. Whatever happens, it leaves results.json."""

import json
import shutil
import subprocess
import sys
import zipfile

import psutil
import pytest

from gradelab.authoring.scaffold import EXAMPLE
from tests.helpers.commands import command, configure, edit, wait_until
from tests.helpers.hosts import on
from tests.helpers.starter_course import ESSAY, NOTEBOOK, RIGHT, new_course, solved

SCHEME = "=== BEGIN MARK SCHEME ===\nRUBRIC-TEXT\n=== END MARK SCHEME ==="


def unpacked(course, folder):
    command(course, "bundle", EXAMPLE, "--gradescope")
    with zipfile.ZipFile(course / "bundles" / f"{EXAMPLE}-gradescope.zip") as bundle:
        bundle.extractall(folder / "source")
    shutil.copy(folder / "source" / "run_autograder", folder)
    (folder / "venv").symlink_to(sys.prefix)
    (folder / "submission").mkdir()
    return folder


@pytest.fixture(scope="module")
def starter(tmp_path_factory):
    root = new_course(tmp_path_factory.mktemp("gradescope") / "course", built=False)
    lesson = json.loads((path := root / "source" / EXAMPLE / NOTEBOOK).read_bytes())
    for cell in lesson["cells"]:
        if cell["metadata"].get("nbgrader", {}).get("grade_id") == ESSAY:
            cell["source"] = f"{SCHEME}\n{''.join(cell['source'])}"
    path.write_text(json.dumps(lesson))
    with (root / "solutions" / f"{EXAMPLE}.py").open("a") as references:
        references.write("\n\ndef _unused():\n    import scipy\n")
    command(root, "build", EXAMPLE)
    unpacked(root, root.parent / "autograder")
    return root


@pytest.fixture
def autograder(starter, tmp_path):
    return shutil.copytree(starter.parent / "autograder", tmp_path / "autograder", symlinks=True)


def start(autograder, notebook, before=()):
    (autograder / "submission" / NOTEBOOK).write_bytes(notebook)
    script = [*before, "bash", autograder / "run_autograder"]
    return subprocess.Popen(script, stderr=subprocess.PIPE, text=True)


def finish(run, autograder):
    """What students see, and what only instructors do."""
    said = run.communicate(timeout=300)[1]
    assert run.returncode == 0
    return json.loads((autograder / "results" / "results.json").read_text()), said


def limits_in(autograder):
    return json.loads((autograder / "source" / "kit.json").read_text())["kit"]["limits"]


def test_it_asks_for_our_python_and_all_libraries(autograder):
    ours = f"--python {sys.version_info.major}.{sys.version_info.minor} "
    assert ours in (autograder / "source" / "setup.sh").read_text()
    assert "scipy==" in (autograder / "source" / "requirements.txt").read_text()


def test_it_holds_no_rubric(starter, autograder):
    assert "RUBRIC-TEXT" in (starter / "source" / EXAMPLE / NOTEBOOK).read_text()
    files = [path for path in (autograder / "source").rglob("*") if path.is_file()]
    assert not [path for path in files if b"RUBRIC-TEXT" in path.read_bytes()]


def test_limits_fit_the_container_unless_the_course_sets_them(root, autograder, tmp_path):
    assert limits_in(autograder).items() >= {"memory_mb": 384, "notebook_seconds": 120}.items()
    configure(root, "c.Gradelab.memory_mb = 2048", "c.Gradelab.notebook_seconds = 240")
    larger = unpacked(root, tmp_path / "larger")
    assert limits_in(larger).items() >= {"memory_mb": 2048, "notebook_seconds": 240}.items()
    assert " 1120 " in (larger / "run_autograder").read_text()


@pytest.mark.slow
def test_it_grades_in_an_old_container(starter, autograder):
    spy = f"open('{autograder}/source/kit.json').read()\n    return"
    answer = RIGHT["typical_error"].replace("return", spy)
    notebook = solved(starter, typical_error=f"bytes(10**9)\n{answer}")
    results, _ = finish(start(autograder, notebook, on("old_container")), autograder)
    assert [test["score"] for test in results["tests"]] == [2, 0]
    assert "no files outside" in results["tests"][1]["output"]
    assert "memory_mb" in results["output"]


def test_a_host_that_cannot_confine(starter, autograder):
    results, said = finish(start(autograder, solved(starter), on("no_seccomp")), autograder)
    assert results["output"].startswith("NOT GRADED. The autograder cannot run")
    assert "--no-sandbox" in said


def test_a_broken_reference_is_not_quoted_to_students(starter, autograder):
    (autograder / "source/secrets/solutions" / f"{EXAMPLE}.py").write_text("raise OSError('KEY')")
    results, said = finish(start(autograder, solved(starter)), autograder)
    assert results["output"].startswith("NOT GRADED")
    assert ("KEY" in said, "KEY" in str(results)) == (True, False)


def test_a_crash(starter, autograder):
    (autograder / "source/lib/gradelab/errors.py").write_text("import os; os.abort()")
    results, _ = finish(start(autograder, solved(starter)), autograder)
    assert results["output"].startswith("NOT GRADED")


def test_time_running_out(starter, autograder):
    edit(autograder / "run_autograder", " 560 ", " 2 ")
    sleeps = solved(starter, typical_error="import time; time.sleep(99)")
    results, said = finish(start(autograder, sleeps), autograder)
    assert "ran out of time" in results["output"]
    assert "status 124" in said


def test_a_kill(starter, autograder):
    run = start(autograder, solved(starter, typical_error="import time; time.sleep(99)"))
    script = psutil.Process(run.pid)
    wait_until(lambda: len(script.children(recursive=True)) >= 3)
    for process in (script, *script.children(recursive=True)):
        process.kill()
    run.communicate()
    assert "NOT GRADED" in (autograder / "results" / "results.json").read_text()
