"""Tasks, code that a person marks, and tests that nbgrader keeps no comment for."""

import tarfile
from contextlib import closing

from nbformat.v4 import new_markdown_cell

from gradelab.course.layout import Course
from gradelab.demo.classroom import with_answers
from gradelab.marking.desk import Desk
from gradelab.marking.marks import Change
from gradelab.marking.sheet_out import answers_sheet
from tests.helpers.commands import REPOSITORY, command, edit, submit
from tests.helpers.marking import FIRST, KEY, give, mark_of
from tests.helpers.notebooks import Notebook, cell, notebook_of

TASK, SHOWN, TEST = ("lab", "tidy"), ("lab", "shown"), ("lab", "test_first")
TIDY = "Be tidy.\n=== BEGIN MARK SCHEME ===\n* -0.5 points: Long lines\n=== END MARK SCHEME ==="


def test_a_course_written_for_plain_nbgrader(tmp_path):
    source = tmp_path / "source" / "lab" / "lab.ipynb"
    source.parent.mkdir(parents=True)
    source.write_bytes(
        notebook_of(
            cell("assert False", "test_first", points=1),
            cell("x = 1", "x", solution=True),
            cell("print(x)", "shown", solution=True, points=1),
            cell(TIDY, "tidy", new_markdown_cell, grade=False, task=True, locked=True, points=2),
        )
    )
    (tmp_path / "nbgrader_config.py").write_text('get_config().CourseDirectory.course_id = "c"')
    command(tmp_path, "build", "lab")
    released = (tmp_path / "release" / "lab" / "lab.ipynb").read_bytes()
    for student, x in {"one": 1, "also_one": 1, "two": 2}.items():
        work = Notebook(with_answers(released, {"x": f"x = {x}", "shown": "print(x)"}))
        submit(tmp_path, student, {"lab.ipynb": bytes(work.add("y = 3", after="tidy"))}, "lab")
    command(tmp_path, "grade", "lab")

    with closing(Desk(Course.open(tmp_path), "lab")) as desk:
        assert sorted(each.count for each in desk.answers(SHOWN)) == [1, 2]
        assert "Output: 2" in answers_sheet(desk).decode()
        task = desk.answer(TASK, desk.label("one"))
        assert (task.students, task.elsewhere) == (("one",), True)
        assert [each.cell.source for each in task.cells] == ["y = 3"]
        assert desk.question(TASK).prompt == "Be tidy."
        assert give(desk, "one", key=TASK, items=(1,)).score == 1.5
        give(desk, "one", key=TEST, comment="Not your fault.", extra_credit=1)
        edit(source, '"points": 2', '"points": 3')
        command(tmp_path, "grade", "lab")
        assert mark_of(desk, "one", TASK).score == 2.5
    command(tmp_path, "feedback", "lab")
    page = (tmp_path / "feedback" / "one" / "lab" / "lab.html").read_text()
    assert all(s in page for s in ("Full marks", "Long lines", "Not your fault.", "Extra credit"))
    assert "changed the automatic mark" not in page


def test_marks_of_0_1_wait_as_they_did(tmp_path):
    with tarfile.open(REPOSITORY / "tests/gradelab/gradebook/course_of_0_1.tar.gz") as archive:
        archive.extractall(tmp_path, filter="data")
    with closing(Desk(Course.open(tmp_path / "course"), KEY[0])) as desk:
        answer = desk.next_answer(KEY, FIRST)
        assert answer.cells[0].cell.source == "Handed in again after marking."
        assert (answer.mark.state, answer.mark.score) == ("to_confirm", 0.5)
        desk.save(KEY, answer.seen, Change(confirm=True), FIRST)
        assert desk.progress(KEY).left == 0
