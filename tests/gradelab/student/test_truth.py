"""The check cell, in a real kernel, and Validate tell the truth."""

import contextlib
import os
import re
import shutil
import subprocess
import sys
import time

import pytest

from tests.helpers.commands import edit, run
from tests.helpers.kernel import Kernel
from tests.helpers.lab import FILE, LAB, checks, make_lab

SOLUTIONS = """
    def square(x):
        return x * x + 0 * x
    def fourth(x):
        return square(square(x)) + 0
    def eighth(x):
        return square(fourth(x)) + 0
    def half(x):
        return x / 2 + 0 * x
"""
CASES = "".join(checks(name, "rng.normal()") for name in ("square", "fourth", "eighth", "half"))
LOOP = "def square(x):\n    open('looping', 'w').close()\n    while True: pass"
WRONG = "def square(x):\n    return 42"
CHECK = 'check("square")'


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    public = 'pytestmark = pytest.mark.forbid("numpy.square")' + CASES
    made = make_lab(tmp_path_factory.mktemp("truth"), SOLUTIONS, public, CASES)
    made.build()
    return made


@pytest.fixture
def kernel(lab, tmp_path):
    with contextlib.closing(Kernel(lab.home(tmp_path / LAB, {}))) as started:
        yield started


def is_done(output):
    return output.startswith("square   done")


def test_the_stop_button_costs_one_line_and_nothing_else(lab, kernel):
    def press_stop():
        while not (kernel.folder / "looping").exists():
            time.sleep(0.05)
        kernel.manager.interrupt_kernel()

    kernel.run(LOOP)
    assert re.fullmatch(r"Stopped\. .*", kernel.run(CHECK, press_stop))
    kernel.run(lab.right["square"])
    assert is_done(kernel.run(CHECK))


def test_the_check_cell_says_which_cell_to_run_or_fix(lab, kernel):
    assert "Run the cell that defines it" in " ".join(kernel.run(CHECK).split())
    for broken, words in [
        ("def square(x):\n    return x *", "`square` did not run: SyntaxError"),
        ("def square(x):\nreturn x", "`square` did not run: IndentationError"),
        (f"1 / 0\n{WRONG}", "an error above the definition"),
    ]:
        kernel.run(lab.right["square"])
        assert is_done(kernel.run(CHECK))
        kernel.run(broken)
        assert words in " ".join(kernel.run(CHECK).split())
    kernel.run("%%time\ndef square(x):\n    return x**2")
    assert is_done(kernel.run(CHECK))
    (kernel.folder / FILE).write_bytes(bytes(lab.notebook(square="def square(x):\n    return 1")))
    assert "changed `square` since its cell last ran" in kernel.run(CHECK)


def test_forbid_holds_in_the_check_cell(kernel):
    kernel.run("power = np.square\ndef square(x):\n    return power(x)")
    assert "your cell, line 3: return power(x)" in " ".join(kernel.run(CHECK).split())
    assert kernel.run("power is np.square and isinstance(power, np.ufunc)") == "True"


def test_a_mistake_gets_one_sentence(lab, kernel):
    kernel.run(WRONG)
    for code in ('check("sqare")', "%%needs sqare\nprint(1)"):
        assert kernel.run(code) == "There is no exercise called sqare. Did you mean square?"
    assert "not yet" in kernel.run(CHECK)
    public = kernel.folder / "test_public.py"
    for damage in (lambda: public.write_text(""), public.unlink):
        damage()
        assert re.fullmatch(r"test_public.py is missing or damaged\. .*", kernel.run(CHECK))
    (kernel.folder / "checks.json").unlink()
    for code in (CHECK, "progress()", "%%needs square\nprint(1)"):
        assert re.fullmatch(
            r"checks.json is missing .* folder of your notebook\.", kernel.run(code)
        )


def validate(folder, name=FILE):
    return run(folder, "nbgrader", "validate", name).stdout


@pytest.mark.slow
def test_without_its_checks_nothing_succeeds(lab, tmp_path):
    (lab.home(tmp_path, lab.notebook(square=WRONG)) / "test_public.py").unlink()
    assert "test_public.py is missing" in validate(tmp_path)
    done = run(tmp_path, "pytest", status=1)
    assert "test_public.py is missing" in done.stdout + done.stderr


@pytest.mark.slow
def test_validate_judges_the_notebook_that_was_asked_for(lab, tmp_path):
    work = {
        FILE: lab.notebook(half="def half(x):\n    return x"),
        "lab-Copy1.ipynb": lab.notebook(),
    }
    lab.home(tmp_path, work)
    assert "FAILED ON 1 CELL" in validate(tmp_path)
    assert "Success!" in validate(tmp_path, "lab-Copy1.ipynb")


@pytest.mark.slow
def test_validate_names_an_endless_loop_and_passes_the_rest(lab, tmp_path):
    lab.home(tmp_path, lab.notebook(square=LOOP))
    edit(tmp_path / "checks.json", '"cpu_seconds": 10', '"cpu_seconds": 3')
    output = validate(tmp_path)
    assert "FAILED ON 3 CELL" in output
    assert output.count("endless loop") == 1
    assert output.count("This uses `square`") == 2
    assert len(output.splitlines()) < 60


@pytest.mark.slow
def test_validate_accepts_the_source_notebook(lab):
    assert "Success!" in validate(lab.root, f"source/{LAB}/{FILE}")


@pytest.mark.skipif(not shutil.which("setpriv") or os.geteuid(), reason="needs root and setpriv")
def test_a_folder_above_may_be_closed_to_listing(lab, tmp_path):
    folder = lab.home(tmp_path / "homes" / "ada" / LAB, lab.notebook())
    os.chown(tmp_path / "homes", 54321, 54321)
    (tmp_path / "homes").chmod(0o711)
    cells = ["from gradelab.student import check", lab.right["square"], CHECK]
    script = "".join(f"get_ipython().run_cell({cell!r}, True)\n" for cell in cells)
    # Root without its powers is held by a folder's mode, as any other user is.
    python = ["setpriv", "--bounding-set=-all", sys.executable]
    listing = subprocess.run([*python, "-c", "import os; os.listdir('../..')"], cwd=folder)
    assert listing.returncode == 1
    for arguments in (["IPython", "-c", script], ["pytest"]):
        done = subprocess.run(
            [*python, "-m", *arguments], cwd=folder, capture_output=True, text=True
        )
        assert "square   done" in done.stdout
