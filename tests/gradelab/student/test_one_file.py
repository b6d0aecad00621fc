"""A one-file bundle, alone in a folder where gradelab is not installed."""

import shutil
from contextlib import closing

import pytest
from nbformat.v4 import new_code_cell

from gradelab.authoring.scaffold import EXAMPLE
from tests.helpers.colab import Colab, answered, text_of
from tests.helpers.commands import command
from tests.helpers.lab import LAB
from tests.helpers.module_lab import NETWORK, layers, make_module_lab, with_relu
from tests.helpers.notebooks import Notebook
from tests.helpers.starter_course import ESSAY, RIGHT

SLIP = """def mean_squared_error(y, predictions):
    errors = predictions - y
    squares = errors**3
    return float(np.mean(squares))"""
PLOT = "%%needs typical_error\nimport matplotlib.pyplot as plt\nplt.plot(np.loadtxt('data/y.txt'))"


@pytest.fixture(scope="module")
def starter(released_starter, tmp_path_factory):
    """With a data file, and a demo that plots it."""
    root = shutil.copytree(released_starter, tmp_path_factory.mktemp("one") / "course")
    source = root / "source" / EXAMPLE
    (source / "data").mkdir()
    (source / "data" / "y.txt").write_text("1\n3\n2\n")
    lesson = Notebook((source / f"{EXAMPLE}.ipynb").read_bytes())
    lesson.cells.append(new_code_cell(PLOT, metadata={"tags": ["demo"]}))
    (source / f"{EXAMPLE}.ipynb").write_bytes(bytes(lesson))
    command(root, "bundle", EXAMPLE)
    command(root, "bundle", EXAMPLE, "--notebook")
    return root


@pytest.fixture(scope="module")
def bundle(starter):
    return (starter / "bundles" / f"{EXAMPLE}.ipynb").read_bytes()


@pytest.fixture(scope="module")
def with_modules(tmp_path_factory):
    lab = make_module_lab(tmp_path_factory.mktemp("modules") / "course")
    command(lab.root, "bundle", LAB, "--notebook")
    return (lab.root / "bundles" / f"{LAB}.ipynb").read_bytes()


@pytest.mark.slow
def test_checks_hints_demos_and_the_fresh_check_work_with_nothing_beside_it(bundle, tmp_path):
    notebook = answered(bundle, RIGHT | {ESSAY: "Large errors matter more."})
    answer = notebook.cells[notebook.at("mean_squared_error")]
    with closing(Colab(tmp_path / "content", notebook.without_metadata())) as colab:
        assert "ModuleNotFoundError" in colab.run("import gradelab")
        colab.errors.clear()
        *_, afresh = shown = colab.run_all()
        assert not colab.errors
        assert colab.pictures
        assert any("2 of 2 exercises done. 1 of" in text for text in shown[:-1])
        assert "Checking the notebook as it is now." in afresh
        assert "2 of 2 exercises done" in afresh

        colab.run(SLIP)
        assert "Look at line 3: squares = errors**3" in colab.run('check("mean_squared_error")')
        assert "will run once you have finished" in colab.run(PLOT)
        colab.run(SLIP.replace("np.mean(squares)", "np.sum(errors**2)"))
        assert "What turns a sum into a mean?" in colab.run('check("mean_squared_error")')

        # Right only thanks to a variable of a cell that is gone.
        answer["source"] = SLIP.replace("3", "POWER")
        colab.run("POWER = 2\n%cd data")
        colab.run(answer["source"])
        assert "mean_squared_error done" in colab.run('check("mean_squared_error")')
        assert "POWER" in colab.run("!pytest -k mean_squared_error")

        colab.answers_requests = False
        assert "Nothing was checked: This notebook is not saved" in colab.run("%pytest")
        assert "run %pytest" in colab.run("import sys\n!cd .. && {sys.executable} -m pytest")
        (colab.folder / "uploaded.ipynb").write_bytes(bytes(notebook))
        said = colab.run("pytest")
        assert "Checking uploaded.ipynb as it was saved" in said
        assert "POWER" in said


@pytest.mark.slow
def test_work_in_a_module_outlives_the_set_up_cell_a_restart_and_the_machine(
    with_modules, tmp_path
):
    notebook, folder = answered(with_modules, {"network": NETWORK}), tmp_path / "content"
    cell, file = notebook.without_metadata().cells[1], folder / "layers.py"
    in_file, in_cell = with_relu("return np.abs(z)"), f"%%your_file layers.py\n{layers()}"
    with closing(Colab(folder, notebook)) as colab:
        colab.set_up()
        file.write_text(in_file)
        colab.set_up()
        assert "Kept layers.py" in colab.run(text_of(cell))
        colab.run("from gradelab.student import check")
        assert "That is the absolute value." in colab.run('check("relu")')
        assert "its cell in the notebook differs" in colab.run("%pytest -k relu")
    with closing(Colab(folder, notebook)) as colab:
        colab.set_up()
        assert file.read_text() == in_file
        assert "now in layers.py.1.bak" in colab.run(in_cell)
        assert (folder / "layers.py.1.bak").read_text() == in_file
        assert colab.run(in_cell + "# More.") == "Wrote layers.py."
        assert "Nothing was written" in colab.run("%%your_file checks.json\n{}")
    cell["source"] = in_cell
    with closing(Colab(tmp_path / "another machine", notebook)) as colab:
        *_, demo, afresh = colab.run_all()
        assert not colab.errors
        assert demo == "[0. 2.]"
        assert "5 of 6 exercises done" in afresh
        assert "Note" not in afresh


def test_it_replaces_no_file_of_the_students_or_of_another_assignment(
    bundle, with_modules, tmp_path
):
    folder = tmp_path / "下载 folder"
    folder.mkdir()
    (folder / "conftest.py").write_text("# Mine.")
    (folder / "work.ipynb").write_bytes(bytes(notebook := answered(bundle, RIGHT)))
    with closing(Colab(folder, notebook)) as jupyter:
        jupyter.answers_requests = False
        assert "2 of 2 exercises done" in jupyter.run_all()[-1]
        own = folder / f"{EXAMPLE}-files"
        (own / "data" / "y.txt").write_text("7")
        (own / "checks.json").write_text("")
        jupyter.run("%cd data")
        assert "Kept your changed data/y.txt" in jupyter.set_up()
        assert "typical_error done" in jupyter.run('check("typical_error")')
    assert (folder / "conftest.py").read_text() == "# Mine."
    assert [path.name for path in (own / "data").iterdir()] == ["y.txt"]

    checks = (own / "checks.json").read_bytes()
    with closing(Colab(own, Notebook(with_modules))) as other:
        assert f"{LAB}-files Edit layers.py, nn/losses.py in the" in other.set_up()
        damaged = text_of(other.notebook.cells[0])[:-5000] + '")'
        assert "This cell was changed" in other.run(damaged)
    assert (own / "checks.json").read_bytes() == checks


def test_the_zip_works_after_cd(starter, tmp_path):
    notebook = answered((starter / "release" / EXAMPLE / f"{EXAMPLE}.ipynb").read_bytes(), RIGHT)
    with closing(Colab(tmp_path / "content", notebook)) as colab:
        shutil.unpack_archive(starter / "bundles" / f"{EXAMPLE}.zip", colab.folder)
        colab.run(f'%cd "{colab.folder / EXAMPLE}"')
        reads = "\n    import os; open(os.path.abspath('data/y.txt')).close()\n"
        notebook.change("typical_error", source=RIGHT["typical_error"].replace("\n", reads))
        assert any("2 of 2 exercises done" in text for text in colab.run_all())
        colab.run("%cd data")
        assert "typical_error done" in colab.run('check("typical_error")')
        notebook.add("!pytest", after="setup")  # It must not start itself again.
        assert "2 of 2 exercises done" in colab.run("!python -m pytest")
        assert not colab.errors
