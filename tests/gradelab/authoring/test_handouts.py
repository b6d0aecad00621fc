"""No answer reaches students in a support file, or as a helper from a later assignment."""

import io
import shutil
import zipfile

import pytest

from gradelab.authoring.order import comes_before
from gradelab.course.files import read_folder
from gradelab.folders import write_files
from tests.helpers.commands import command, grade, run, submit
from tests.helpers.notebooks import cell, notebook_of

WORK = b"""\
def double(x):
    ### BEGIN SOLUTION
    return x + x  # SECRET
    ### END SOLUTION
### BEGIN HIDDEN TESTS
assert double(4) == 8  # SECRET
### END HIDDEN TESTS
"""
STUB = b"def double(x):\n    # YOUR CODE HERE\n    raise NotImplementedError()\n"
EDITABLE = "c.Autograde.exclude_overwriting = {'hw2': ['work.py', '*.sql']}"
ANSWER = "def {}(x):\n    ### BEGIN SOLUTION\n    return 'SECRET'\n    ### END SOLUTION\n"


LESSON = notebook_of(
    cell("x = 'SECRET'", "x", solution=True),
    cell("import work\nassert work.double(2) == 4", "test_double", points=1),
)


def zipped(name, content):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return buffer.getvalue()


def configure(root, line):
    with (root / "nbgrader_config.py").open("a") as config:
        config.write(f"\n{line}\n")


def leaked(folder):
    return [p.name for p in folder.rglob("*") if p.is_file() and b"SECRET" in p.read_bytes()]


@pytest.fixture(scope="module")
def started(tmp_path_factory):
    folder = tmp_path_factory.mktemp("handouts")
    command(folder, "init", "course")
    write_files(folder / "course", {"source/hw2/hw2.ipynb": LESSON})
    return folder / "course"


@pytest.fixture
def root(started, tmp_path):
    return shutil.copytree(started, tmp_path / "course")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("work.py", WORK),
        ("lib/deep/work.py", WORK),
        ("work.py~", WORK),
        (".work.py.swp", b"b0VIM\0\0" + b"\0".join(reversed(WORK.splitlines()))),
        ("notes.txt", WORK.decode().encode("utf-16")),
        ("loose.py", b"# begin  solution\nx = 'SECRET'\n# end solution\n"),
        ("tests.R", b"# BEGIN HIDDEN TESTS\nSECRET\n# END HIDDEN TESTS\n"),
        ("task.md", b"=== BEGIN MARK SCHEME ===\nSECRET\n=== END MARK SCHEME ===\n"),
        ("own.py", b"# MY ANSWER\nSECRET\n# END SOLUTION\n"),
        ("hw2.ipynb.bak", LESSON),
        ("old.zip", zipped("hw2/hw2.ipynb", LESSON)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_students_do_not_fill_in_is_refused(root, name, content):
    configure(root, "c.ClearSolutions.begin_solution_delimeter = 'MY ANSWER'")
    write_files(root / "source" / "hw2", {name: content})
    for action in ("build", "release", "bundle"):
        assert name in command(root, action, "hw2", status=1).stderr
    assert not (root / "release" / "hw2").exists()
    assert not (root / "bundles").exists()


def test_an_assignment_with_checks_is_treated_alike(root):
    [example] = (path.name for path in (root / "tests" / "assignments").glob("ps*"))
    write_files(root / "source" / example, {"work.py": WORK})
    assert "work.py holds" in command(root, "build", example, status=1).stderr
    configure(root, EDITABLE.replace("hw2", example))
    command(root, "build", example)
    assert (root / "release" / example / "work.py").read_bytes() == STUB


def test_a_file_that_students_fill_in_is_stripped_and_graded(root):
    configure(root, EDITABLE)
    query = b"SELECT\r\n  -- BEGIN SOLUTION\r\n  SECRET \xe9\r\n  -- END SOLUTION\r\n"
    files = {"work.py": WORK, "db/q.sql": query, "old/hw2.ipynb": LESSON}
    write_files(root / "source" / "hw2", files | {"README": b"# Begin solution design early."})
    for action in ("release", "bundle", "verify"):
        command(root, action, "hw2")
    released = read_folder(root / "release" / "hw2", [])
    assert released["work.py"] == STUB
    assert released["db/q.sql"] == b"SELECT\r\n  YOUR ANSWER HERE\r\n"
    with zipfile.ZipFile(root / "bundles" / "hw2.zip") as bundle:
        assert bundle.read("hw2/work.py") == STUB
    assert leaked(root / "release") + leaked(root / "exchange") == []

    submit(root, "right", released | {"work.py": b"double = lambda x: 2 * x"}, "hw2")
    submit(root, "blank", released, "hw2")
    submit(root, "none", {"hw2.ipynb": released["hw2.ipynb"]}, "hw2")
    scores = {name: entry["score"] for name, entry in grade(root, assignment="hw2").items()}
    assert scores == {"right": 1, "blank": 0, "none": 0}
    assert leaked(root / "autograded") == []


@pytest.mark.parametrize("cut", [b"    ### END SOLUTION\n", b"    ### BEGIN SOLUTION\n"])
def test_markers_that_do_not_pair_up_are_refused(root, cut):
    configure(root, EDITABLE)
    write_files(root / "source" / "hw2", {"work.py": WORK.replace(cut, b"")})
    assert "Pair its markers" in command(root, "build", "hw2", status=1).stderr


@pytest.mark.slow
def test_nbgraders_own_command(root):
    configure(root, "c.CourseDirectory.ignore = []")
    files = {"work.py": WORK, ".ipynb_checkpoints/work-checkpoint.py": WORK}
    write_files(root / "source" / "hw2", files)
    refused = run(root, "nbgrader", "generate_assignment", "hw2", "--notebook=hw2", status=1)
    assert "work.py holds" in refused.stderr
    assert leaked(root / "release") == []
    configure(root, EDITABLE)
    run(root, "nbgrader", "generate_assignment", "hw2", "--force")
    assert (root / "release" / "hw2" / "work.py").read_bytes() == STUB
    assert leaked(root / "release") == []


@pytest.mark.parametrize(("released", "score"), [(WORK, 1), (STUB, 0)], ids=["whole", "by hand"])
def test_what_stock_nbgrader_released_is_still_graded(root, released, score):
    """Released whole, the file was a helper. Stripped by hand, it was a task."""
    command(root, "build", "hw2")
    write_files(root, {"source/hw2/work.py": WORK, "release/hw2/work.py": released})
    submit(root, "ada", {"hw2.ipynb": (root / "release/hw2/hw2.ipynb").read_bytes()}, "hw2")
    assert grade(root, assignment="hw2")["ada"]["score"] == score
    command(root, "release", "hw2", status=score)
    assert leaked(root / "exchange") == []


def borrow(root, borrower, lender, solutions):
    helper = cell(f"from solutions.{lender} import helper", "helper", locked=True)
    lesson = notebook_of(helper, cell("assert helper", "test_helper", points=1))
    files = {f"solutions/{name}.py": text.encode() for name, text in solutions.items()}
    write_files(root, files | {f"source/{borrower}/{borrower}.ipynb": lesson})


@pytest.mark.parametrize(
    ("lender", "solutions"),
    [
        ("hw10", {"hw10": ANSWER.format("helper")}),
        ("hw10", {"hw10": "### BEGIN SOLUTION\nhelper = 'SECRET'\n### END SOLUTION\n"}),
        ("hw10", {"hw10": ANSWER.format("f") + "def g(): return f(1)\nhelper = g\n"}),
        (
            "hw1",
            {"hw1": "from solutions.hw10 import f as g\nhelper = g", "hw10": ANSWER.format("f")},
        ),
    ],
)
def test_a_later_answer_is_no_helper(root, lender, solutions):
    borrow(root, "hw2", lender, solutions)
    assert "solutions/hw10.py, which comes later" in command(root, "build", "hw2", status=1).stderr
    configure(root, "c.Gradelab.order = ['hw1', 'hw10', 'hw2']")
    command(root, "build", "hw2")


def test_without_an_evident_order_the_build_asks_and_grading_goes_on(root):
    borrow(root, "trees", "clustering", {"clustering": ANSWER.format("helper")})
    assert "c.Gradelab.order" in command(root, "build", "trees", status=1).stderr
    submit(root, "ada", {"trees.ipynb": (root / "source/trees/trees.ipynb").read_bytes()}, "trees")
    assert grade(root, assignment="trees")["ada"]["score"] == 1
    configure(root, "c.Gradelab.order = ['clustering', 'trees']")
    command(root, "build", "trees")
    assert leaked(root / "release") == ["trees.ipynb"]


@pytest.mark.parametrize(
    ("first", "second", "order", "expected"),
    [
        ("ps01_linear", "ps04_regularization", [], True),
        ("hw2", "hw10", [], True),
        ("hw10", "hw2", [], False),
        ("02_trees", "10_clustering", [], True),
        ("week1_part2", "week1_part10", [], True),
        ("hw1a", "hw1b", [], True),
        ("hw1", "hw1b", [], None),
        ("hw1_intro", "hw1_trees", [], None),
        ("hw2", "lab3", [], None),
        ("hw01", "hw1", [], None),
        ("hw1", "hw2", ["hw2", "hw1"], False),
        ("hw1", "hw2", ["hw2"], None),
    ],
)
def test_which_comes_first(first, second, order, expected):
    assert comes_before(first, second, order) is expected
