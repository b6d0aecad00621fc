"""Each lesson as one file, with its answers, on Colab's versions. Run by `make test-colab`."""

import re
from contextlib import closing

import pytest

from gradelab.course.generate import generate
from gradelab.course.layout import Course
from gradelab.notebooks.read import read_notebook
from tests.course.test_one_file_lessons import LESSONS, bundle_of
from tests.helpers.colab import Colab, answered, as_colab_saves_it
from tests.helpers.commands import REPOSITORY


@pytest.mark.parametrize("lesson", LESSONS)
def test_every_cell_runs_and_every_check_passes(lesson, tmp_path):
    [generated] = generate(Course.open(REPOSITORY), lesson)
    solved = read_notebook(lesson, generated.solved.encode())
    answers = {cell.grade_id: cell.source for cell in solved if cell.is_answer}
    notebook = as_colab_saves_it(answered(bundle_of(lesson), answers))
    with closing(Colab(tmp_path / "content", notebook)) as colab:
        assert "7.34.0" in colab.run("import IPython; IPython.__version__")
        ready, *shown, afresh = colab.run_all()
        assert not colab.errors
        assert colab.pictures
    assert "pip install" not in ready
    assert not [text for text in shown if re.search("not yet|This cell (will run|needs)", text)]
    count = len(generated.template.exercises)
    assert f"{count} of {count} exercises done" in afresh
    assert "Note:" not in afresh
