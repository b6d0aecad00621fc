"""No repair costs a mark, and none gives a mark for work that was not done."""

import pytest

from tests.helpers.small_course import SmallCourse, answer, asserts, read_only

RIGHT = {"one": "x = 1", "two": "y = 2", "three": "m = 3"}
SCAFFOLD = "n = 4\nassert n == 4\ndone = True"
WORK = {"work.py": b"DONE = True"}


def with_copy(notebook, source):
    """A copy of the first answer's cell, marks and all, below the second."""
    copy = notebook.cells[notebook.at("one")] | {"source": source, "id": "copy"}
    notebook.cells.insert(notebook.at("two") + 1, copy)
    return notebook


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    first = [
        answer("one"),
        asserts("test_one", "assert x == 1\nopen('seen', 'w').write(str(x))"),
        answer("two"),
        asserts("test_two", "assert y == 2", 2),
        answer("three"),
        read_only("gate", "assert m == 3\nok = True"),
        asserts("test_three", "assert ok", 4),
        asserts("test_work", "import work\nassert work.DONE", 8),
    ]
    later = [
        answer("four", "n = 4", below=SCAFFOLD.removeprefix("n = 4\n")),
        asserts("test_four", "assert done", 32),
        asserts("test_file", "assert open('seen').read() == '1'", 16),
    ]
    course = SmallCourse(
        tmp_path_factory.mktemp("as-written"),
        {"hw": first, "later": later},
        WORK,
        'c.Autograde.exclude_overwriting = {"hw": ["work.py"]}',
    )

    def notebook(**changes):
        return course.notebook(**RIGHT | changes)

    notebooks = {
        "right": notebook(),
        "copied": with_copy(notebook(), "x = 50"),
        "copied_and_wrong": with_copy(notebook(three="m = 4"), "x = 50"),
        "mended_below": with_copy(notebook(one="x = 0", three="m = 4"), "x = 1"),
        "two_guesses": with_copy(notebook(one="x = 0\ny = 2", two=""), "x = 1\ny = 0"),
        "never_reached": notebook(one="x = 1\nprint(typo)\nx = 2"),
        "past_a_typo": notebook(one="print(typo)\nx = 1"),
        "added_below": notebook(two="y = half * 2", test_one="assert x == 1\nhalf = x"),
        "blank_gate": course.notebook(one="x = 1", two="y = 2"),
    }
    rest = {"later.ipynb": course.notebook("later", four=SCAFFOLD)}
    work = {name: {"hw.ipynb": each} | rest | WORK for name, each in notebooks.items()}
    work["scaffold_gate"] = work["right"] | {
        "later.ipynb": course.notebook("later", four=SCAFFOLD.replace("n = 4", "n = 5", 1))
    }
    work["no_file"] = {"hw.ipynb": notebook()} | rest
    return course, course.grade(work)


@pytest.mark.parametrize(
    ("student", "lost"),
    [
        ("right", 0),
        ("copied", 0),
        ("copied_and_wrong", 4),
        ("mended_below", 4),
        ("two_guesses", 2),
        ("never_reached", 0),
        ("past_a_typo", 0),
        ("added_below", 0),
        ("blank_gate", 4),
        ("scaffold_gate", 32),
        ("no_file", 8),
    ],
)
def test_the_score(graded, student, lost):
    assert graded[1][student]["score"] == 63 - lost


def test_the_autograded_notebook_is_the_run_that_counts(graded):
    course, results = graded
    sources = ["".join(cell["source"]) for cell in course.autograded("copied")]
    assert "as it was written" in sources[0]
    assert sources.index("x = 50") > sources.index("y = 2")
    assert results["right"]["notes"] == []


def test_a_missing_file_of_the_students_is_named(graded):
    assert "work.py was not handed in." in graded[1]["no_file"]["notes"]
