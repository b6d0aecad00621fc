"""What the sandbox cannot allow is named in the hint, and a student hears of it at home first."""

import html
import shutil
import socket

import nbformat
import pytest
from nbclient import NotebookClient

from gradelab.authoring.scaffold import EXAMPLE
from gradelab.runner.refusals import Refusal
from tests.helpers.commands import command, configure, grade, run
from tests.helpers.starter_course import NOTEBOOK, hand_in, new_course, solved

REFUSED = {
    "download": ("urllib.request.urlopen('http://127.0.0.1:PORT', timeout=1)", Refusal.NETWORK),
    "socket": ("socket.socket().connect(('127.0.0.1', PORT))", Refusal.NETWORK),
    "outside": ("open('BASE/elsewhere.txt').read()", Refusal.OUTSIDE_FILE),
    "above": ("np.loadtxt('../elsewhere.txt')", Refusal.OUTSIDE_FILE),
    "own_full_path": ("open('BASE/home/mine.txt').read()", Refusal.OUTSIDE_FILE),
}
ALLOWED = """open('BASE/shared/data.txt').read(), open(os.path.abspath('out.txt'), 'w').close()
    with tempfile.TemporaryDirectory() as folder:
        os.mkdir(folder + '/inner'), np.save(folder + '/inner/a', 1)
    import colorsys, getpass; getpass.getuser()"""


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    base = tmp_path_factory.mktemp("refusals")
    root = new_course(base / "course", built=False)
    configure(root, f"c.Gradelab.readable = ['{base}/shared']")
    command(root, "build", EXAMPLE)
    shutil.copytree(root / "release" / EXAMPLE, base / "home")
    (base / "shared").mkdir()
    for name in ("elsewhere.txt", "home/mine.txt", "shared/data.txt"):
        (base / name).write_text("1")
    return base


@pytest.fixture(scope="module")
def notebooks(base):
    with socket.create_server(("127.0.0.1", 0)) as listener:

        def doing(code):
            code = code.replace("BASE", str(base)).replace("PORT", str(listener.getsockname()[1]))
            answer = (
                "import os, socket, tempfile, urllib.request\ndef typical_error(y, p):\n"
                f"    {code}\n    return mean_squared_error(y, p) ** 0.5"
            )
            return solved(base / "course", typical_error=answer)

        yield {name: doing(code) for name, (code, _) in REFUSED.items()} | {"fine": doing(ALLOWED)}


def test_grading_names_the_refusal(base, notebooks):
    for student, notebook in notebooks.items():
        hand_in(base / "course", student, {NOTEBOOK: notebook})
    results = grade(base / "course", assignment=EXAMPLE)
    assert results["fine"]["score"] == 3
    command(base / "course", "feedback", EXAMPLE)
    for student, (_, refusal) in REFUSED.items():
        page = base / "course" / "feedback" / student / EXAMPLE / f"{EXAMPLE}.html"
        assert results[student]["score"] == 2
        assert str(refusal.feedback) in html.unescape(page.read_text()), student


@pytest.mark.slow
@pytest.mark.parametrize("name", [*REFUSED, "fine"])
def test_pytest_at_home_agrees(base, notebooks, name):
    (base / "home" / NOTEBOOK).write_bytes(notebooks[name])
    said = " ".join(run(base / "home", "pytest", status=int(name in REFUSED)).stdout.split())
    assert (str(REFUSED[name][1].feedback) if name in REFUSED else "2 of 2 exercises done") in said


def test_a_check_cell_agrees_and_leaves_the_kernel_free(base, notebooks):
    notebook = nbformat.reads(notebooks["fine"].decode(), 4)
    outside = nbformat.reads(notebooks["outside"].decode(), 4)
    answer = next(cell for cell in outside.cells if "elsewhere" in cell.source).source
    steps = ["check('typical_error')", answer, "check('typical_error')", "open('../elsewhere.txt')"]
    notebook.cells += map(nbformat.v4.new_code_cell, steps)
    where = {"metadata": {"path": str(base / "home")}}
    NotebookClient(notebook, resources=where, allow_errors=True).execute()
    fine, _, refused, afterwards = (str(cell.outputs) for cell in notebook.cells[-4:])
    assert "done" in fine
    assert "Grading has no files outside" in refused
    assert "TextIOWrapper" in afterwards
