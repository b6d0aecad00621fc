"""A student's laptop, in a folder with spaces and Chinese letters."""

import json
import shutil
from pathlib import Path

from gradelab.authoring.scaffold import EXAMPLE
from tests.helpers.colab import answered, text_of
from tests.helpers.starter_course import NOTEBOOK, RIGHT

HEADER = "def mean_squared_error(y, predictions):\n    # 均方误差\n"
SLIP = f"{HEADER}    print('误差')\n    errors = predictions - y\n    return np.mean(errors**3)"
ENDLESS = f"{HEADER}    open('looping', 'w').close()\n    while True:\n        pass"
CHECK = 'check("mean_squared_error")'


def in_a_kernel(student, folder, *cells):
    (folder / "cells.json").write_text(json.dumps(cells))
    student.run(folder, "python", f"Z:{Path(__file__).with_name('run_cells.py')}")
    return [" ".join(text.split()) for text in json.loads((folder / "shown.json").read_text())]


def unzipped(bundles, folder):
    shutil.unpack_archive(bundles / f"{EXAMPLE}.zip", folder)
    return folder / EXAMPLE


def save(notebook, path):
    """As Jupyter does on Windows."""
    text = json.dumps(notebook.data, indent=1, ensure_ascii=False)
    path.write_text(text, encoding="utf-8", newline="\r\n")


def test_pytest_passes_explains_and_ends_an_endless_loop(student, bundles, folder):
    home = unzipped(bundles, folder)
    released = (home / NOTEBOOK).read_bytes()

    def said(answer, status):
        save(answered(released, RIGHT | {"mean_squared_error": answer}), home / NOTEBOOK)
        return " ".join(student.run(home, "pytest", status=status).split())

    assert "2 of 2 exercises done" in said(RIGHT["mean_squared_error"], 0)
    assert "Look at line 5: return np.mean(errors**3)" in said(SLIP, 1)
    assert "ran for more than 10 s, perhaps in an endless loop" in said(ENDLESS, 1)
    assert (home / "looping").exists()


def test_check_cells_pass_explain_and_can_be_stopped(student, bundles, folder):
    *_, slip, _, stopped, _, _, done = in_a_kernel(
        student,
        unzipped(bundles, folder),
        "import numpy as np\nfrom gradelab.student import check, progress",
        *(SLIP, CHECK),
        *(ENDLESS, f"{CHECK}  # stop"),
        *RIGHT.values(),
        "progress()",
    )
    assert "printed 误差" in slip
    assert "Look at line 5: return np.mean(errors**3)" in slip
    assert "look for an endless loop" in stopped
    assert "2 of 2 exercises done" in done


def test_the_one_file_bundle_works(student, bundles, folder):
    notebook = answered((bundles / NOTEBOOK).read_bytes(), RIGHT | {"mean_squared_error": SLIP})
    save(notebook, folder / "作业.ipynb")
    cells = [text_of(cell) for cell in notebook.cells if cell["cell_type"] == "code"]
    ready, *_, afresh = in_a_kernel(student, folder, *cells)
    assert ready.endswith(folder.name)
    assert "Checking 作业.ipynb as it was saved" in afresh
    assert "printed 误差" in afresh
