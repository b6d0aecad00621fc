"""Demo cells that wait for one another, and written questions that wait for an answer."""

import pytest

from gradelab.authoring.scaffold import EXAMPLE
from gradelab.course.files import read_folder
from gradelab.folders import write_files
from tests.helpers.commands import run
from tests.helpers.kernel import Kernel
from tests.helpers.notebooks import Notebook
from tests.helpers.starter_course import ESSAY, NOTEBOOK, RIGHT, solved

FIRST, SECOND = RIGHT


@pytest.fixture
def kernel(root, tmp_path):
    folder = tmp_path / "home"
    write_files(folder, read_folder(root / "release" / EXAMPLE, []) | {NOTEBOOK: solved(root)})
    started = Kernel(folder)
    started.run(RIGHT[FIRST])
    yield started
    started.close()


def test_a_cell_that_needs_a_waiting_cell_says_so(kernel):
    earlier = f"%%needs {SECOND}\nerror, unit = 2, 'm'\ndef doubled():\n    return 2 * error"
    later = f"%%needs {FIRST}\nprint('started')\nerror = error + 1\nlabel = f'{{error}} {{unit}}'"
    last = f"%%needs {FIRST}\nprint(label)"
    assert kernel.run(earlier) == f"This cell will run once you have finished {SECOND}."
    waits = f"from an earlier cell, which will run once you have finished {SECOND}."
    assert kernel.run(later) == f"This cell needs error and unit {waits}"
    assert kernel.run(last) == f"This cell needs label {waits}"
    kernel.run("def shown():\n    return unit")
    assert kernel.run(f"%%needs {FIRST}\nprint(shown())") == f"This cell needs unit {waits}"

    own = "unit = 'km'\nfor error in [1]:\n    print(error, unit)\ndel error, unit"
    assert kernel.run(f"%%needs {FIRST}\n{own}") == "1 km"
    assert "NameError" in kernel.run(f"%%needs {FIRST}\nprint(never_defined)")

    kernel.run(RIGHT[SECOND])
    assert "has not run yet. Run that cell" in kernel.run(later)
    assert [kernel.run(cell) for cell in (earlier, later, last)] == ["", "started", "3 m"]


def test_progress_and_pytest_count_the_written_answers_that_are_saved(kernel):
    def both():
        said = [kernel.run("progress()"), run(kernel.folder, "pytest", status=0).stdout]
        return [" ".join(text.split()) for text in said]

    assert all("0 of 1 written question answered in the saved" in text for text in both())
    path = kernel.folder / NOTEBOOK
    path.write_bytes(bytes(Notebook(path.read_bytes()).change(ESSAY, source="They would cancel.")))
    assert all("1 of 1 written question answered." in text for text in both())
    path.write_text("{")
    assert "1 of 2 exercises done" in kernel.run("progress()")


def test_a_cell_that_never_ran_is_not_started_unless_it_holds_an_answer(root, kernel):
    assert f"{SECOND} not yet" in " ".join(kernel.run("progress()").split())
    (kernel.folder / NOTEBOOK).write_bytes((root / "release" / EXAMPLE / NOTEBOOK).read_bytes())
    assert f"{SECOND} not started" in " ".join(kernel.run("progress()").split())
