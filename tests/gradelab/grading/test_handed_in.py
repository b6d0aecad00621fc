"""Work is found wherever it was packed, and a wrong file is never a silent 0."""

import io
import zipfile
from contextlib import closing

import psutil
import pytest
from nbformat.v4 import new_markdown_cell

from gradelab.course.layout import Course
from gradelab.course.specs import load_spec
from gradelab.grading.pool import Worker
from tests.helpers.small_course import SmallCourse, answer, asserts

HEADER = "# Rules\n" + "Work alone, and restart the kernel before you hand in. " * 20
DOUBLE = "def double(x):\n    return 2 * x"


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, file in files.items():
            archive.writestr(name, bytes(file))
    return content.getvalue()


def assignment(root, function, first="q1"):
    cells = [
        new_markdown_cell(HEADER),
        new_markdown_cell(f"Write {function}."),
        answer(first, f"def {function}(x):\n    return 2 * x"),
        asserts(f"test_{first}", f"assert {function}(2) == 4"),
        asserts(f"more_{first}", f"import given\nassert {function}(given.THREE) == 6"),
    ]
    settings = "c.Gradelab.submission_mb = 2"
    return SmallCourse(root, {"hw": cells}, {"given.py": b"THREE = 3"}, settings)


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return assignment(tmp_path_factory.mktemp("handed-in"), "double")


@pytest.fixture(scope="module")
def results(course, tmp_path_factory):
    blank, right = course.notebook(), course.notebook(q1=DOUBLE)
    other = assignment(tmp_path_factory.mktemp("other"), "twice")
    twice = other.notebook(q1=DOUBLE.replace("double", "twice"))
    renumbered = other.notebook(q1="def twice(x): return x").each(
        lambda cell: cell["metadata"].get("nbgrader", {}).update(grade_id=cell["id"])
    )
    in_folder = {
        "hw/hw.ipynb": course.notebook(q1="from mine import double"),
        "hw/mine.py": DOUBLE.encode(),
        "hw/given.py": b"THREE = 0",
        "__MACOSX/hw/._hw.ipynb": b"\0",
    }
    reads_zip = "import zipfile\nexec(zipfile.ZipFile('data.zip').read('code.txt'))"
    work = {
        "alone": {"work.zip": zipped({"hw.ipynb": right})},
        "beside_blank": {"hw.ipynb": blank, "Work.ZIP": zipped({"hw (1).ipynb": right})},
        "blank_inside": {"hw.ipynb": right, "old.zip": zipped({"hw.ipynb": blank})},
        "folder_in_zip": {"hw.ipynb": blank, "mine.py": b"", "hw.zip": zipped(in_folder)},
        "folder": in_folder,
        "zip_in_zip": {"a.zip": zipped({"b.zip": zipped({"hw.ipynb": right})})},
        "zip_named_notebook": {"hw.ipynb": zipped({"hw.ipynb": right})},
        "script_in_zip": {"hw.ipynb": blank, "a.zip": zipped({"hw.py": DOUBLE.encode()})},
        "file_and_folder": {"a.zip": zipped({"hw.ipynb": right, "x": b"", "x/y": b""})},
        "data_zip": {
            "hw.ipynb": course.notebook(q1=reads_zip),
            "data.zip": zipped({"code.txt": DOUBLE.encode(), "large": bytes(3_000_000)}),
        },
        "damaged_beside_right": {"hw.ipynb": right, "a.zip": b"PK"},
        "other_beside_right": {"hw.ipynb": right, "hw0.ipynb": twice},
        "tests_edited": course.notebook(q1=DOUBLE, test_q1="pass", more_q1="pass"),
        "damaged": {"hw.ipynb": blank, "a.zip": zipped({"hw.ipynb": right})[:-30]},
        "too_large": {"a.zip": zipped({"hw.ipynb": right, "large": bytes(3_000_000)})},
        "leads_outside": {"a.zip": zipped({"../hw.ipynb": right})},
        "rar": {"hw.ipynb": blank, "work.rar": b"Rar!"},
        "other": twice,
        "other_ids": renumbered,
        "other_in_zip": {"a.zip": zipped({"hw.ipynb": twice})},
        "blank": blank,
    }
    return course.grade(work, status=1)


UNREADABLE = {
    "damaged": "a.zip was not opened: it is not a zip, or is damaged",
    "too_large": "its files take more than",
    "leads_outside": "leads outside",
    "rar": "work.rar was not opened",
    "other": "hw.ipynb looks like another assignment's notebook",
    "other_ids": "another assignment's",
    "other_in_zip": "a.zip/hw.ipynb looks like another",
}


def test_work_is_found(results):
    scores = {name: result["score"] for name, result in results.items() if name not in UNREADABLE}
    assert scores == dict.fromkeys(scores, 2) | {"blank": 0}
    assert "Graded work.zip/hw.ipynb as hw.ipynb." in results["alone"]["notes"]


@pytest.mark.parametrize("student", UNREADABLE)
def test_the_cause_is_named(results, student):
    assert results[student]["status"] == "unreadable"
    assert UNREADABLE[student] in results[student]["notes"][0]


def test_a_workers_memory_follows_one_submission(course):
    """Each of these trees takes about 30 MB."""
    sizes = []
    with closing(Worker(load_spec(Course.open(course.root), "hw"))) as worker:
        for number in range(6):
            source = f"{DOUBLE}\ndata = {[number] * 60_000}"
            files = {"hw.ipynb": bytes(course.notebook(q1=source))}
            assert worker.grade("student", files).result.score == 2
            sizes.append(psutil.Process(worker._process.pid).memory_info().rss / 2**20)
    assert sizes[-1] - sizes[1] < 40
