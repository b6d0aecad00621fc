"""`gradelab init DIR --from COURSE`."""

import shutil
import zipfile

import pytest

from gradelab.authoring.adopting.origin import lasting_address
from gradelab.course.files import read_folder
from gradelab.course.layout import Course
from gradelab.folders import write_files
from tests.helpers.adopting import EARLY, LATE, OTHER, add_cell, commit, git, source_course
from tests.helpers.commands import command, configure, edit

HIDDEN = f"tests/assignments/{LATE}/test_hidden.py"


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return source_course(tmp_path_factory.mktemp("adopting") / "theirs")


@pytest.fixture
def source(original, tmp_path):
    return shutil.copytree(original, tmp_path / "theirs")


def adopt(tmp_path, address, *arguments, status=0, name="mine"):
    done = command(tmp_path, "init", name, "--from", address, *arguments, status=status)
    assert (tmp_path / name).exists() == (status == 0)
    return done.stderr if status else tmp_path / name


def seed(root):
    names = {}
    lines = (root / HIDDEN).read_text().splitlines()
    exec([line for line in lines if line.startswith("SEED")][-1], names)
    return names["SEED"]


def test_one_lesson_brings_what_it_needs_and_builds_and_verifies(original, tmp_path):
    root = adopt(tmp_path, original.as_uri(), LATE)
    course = Course.open(root)
    assert course.assignments() == [LATE]
    assert (root / "source" / OTHER / "plot.png").read_bytes() == b"\0one"
    assert (root / "data" / "houses.csv").is_file()
    assert (course.limits().cpu_seconds, course.has_line_hints(LATE)) == (7, False)
    assert course.settings.readable == ("data",)
    assert {"*.bak", "*.pyc"} <= set(course.ignored)
    command(root, "build")
    assert "return x / 2" in (root / "release" / LATE / f"{LATE}.ipynb").read_text()
    assert "verified" in command(root, "verify", "--seeds", "1").stdout


@pytest.mark.parametrize("by_url", [False, True])
def test_nothing_of_the_sources_class_comes_along(original, tmp_path, by_url):
    root = adopt(tmp_path, original.as_uri() if by_url else original)
    course = Course.open(root)
    assert course.settings.order == (EARLY, LATE, OTHER)
    assert (course.settings.course_id, course.settings.sandbox) == ("mine", True)
    assert course.exchange == root / "exchange"
    with zipfile.ZipFile(root / ".adopted.zip") as record:
        stored = b"".join([*read_folder(root, []).values(), *map(record.read, record.namelist())])
    for theirs in ("their_student", "their_exchange", "\npercent_per_day", f"{seed(original):X}"):
        assert theirs.encode() not in stored


@pytest.mark.parametrize(
    "setting",
    [
        "SEED = 2**70  # ours",
        "SEED: int = (\n    2**70\n)",
        "SEED, N = 2**70, 3",
        "from x import *",
    ],
)
def test_each_adopter_gets_another_seed(source, tmp_path, setting):
    (source / HIDDEN).write_text(f"{setting}\n")
    seeds = set()
    for name in ("one", "two"):
        text = (adopt(tmp_path, source, LATE, name=name) / HIDDEN).read_text()
        exec(text.replace("from x import *", ""), names := {})
        seeds.add(names["SEED"])
    assert len(seeds - {2**70}) == 2
    assert min(seeds) >> 64


def test_an_order_that_gives_an_answer_away_has_to_be_asked_for(original, tmp_path):
    refusal = adopt(tmp_path, original, LATE, EARLY, status=2)
    assert f"{LATE} would give away halve, an answer of {EARLY}" in refusal
    root = adopt(tmp_path, original, LATE, EARLY, "--give-away")
    assert Course.open(root).settings.order == (LATE, EARLY)
    command(root, "build", LATE)
    edit(root / "nbgrader_config.py", ".halve", ".double")
    assert "would give away halve" in command(root, "build", LATE, status=1).stderr


def test_an_answer_that_is_written_out_in_another_lesson_is_noticed(source, tmp_path):
    add_cell(source, OTHER, "def halve(x):\n    return x/2", "code")
    write_files(
        source, {f"source/{EARLY}/tools.py": (source / f"solutions/{EARLY}.py").read_bytes()}
    )
    assert f"{OTHER} would give away halve" in adopt(tmp_path, source, OTHER, EARLY, status=2)
    adopt(tmp_path, source, EARLY, OTHER)


def test_a_lesson_that_is_taught_after_all_is_guarded_again(original, tmp_path):
    root = adopt(tmp_path, original, LATE)
    shutil.copytree(original / "source" / EARLY, root / "source" / EARLY)
    assert "could give away halve" in command(root, "build", LATE, status=1).stderr


def test_a_course_with_its_own_layout_and_header(source, tmp_path):
    shutil.copy(source / "source" / OTHER / f"{OTHER}.ipynb", source / "header.ipynb")
    (source / "source").rename(source / "masters")
    configure(
        source,
        "c.CourseDirectory.root = '/home/somebody/course'",
        "c.CourseDirectory.source_directory = 'masters'",
        "c.Gradelab.readable = []",
        "c.IncludeHeaderFooter.header = str(course / 'header.ipynb')",
        "c.ClearSolutions.code_stub = {'python': '...  # {yours}'}",
    )
    commit(source)
    git(tmp_path, "clone", "--bare", source, "bare.git")
    course = Course.open(adopt(tmp_path, "bare.git", LATE))
    assert course.assignments() == [LATE]
    assert course.settings.code_stub == "...  # {yours}"
    assert course.settings.shared_notebooks == ("header.ipynb",)
    assert (course.root / "header.ipynb").is_file()


def test_links_and_paths_reach_neither_this_machines_files_nor_the_class(source, tmp_path):
    (tmp_path / "private.txt").write_text("private")
    (source / "source" / LATE / "out.txt").symlink_to(tmp_path / "private.txt")
    (source / "source" / LATE / "in.png").symlink_to(f"../{OTHER}/plot.png")
    (source / "source" / LATE / "class").symlink_to("../../submitted")
    add_cell(source, LATE, "'../../grades.csv', '../../submitted/their_student/spread/a.txt'")
    commit(source)
    files = read_folder(adopt(tmp_path, source.as_uri(), LATE), [])
    assert files[f"source/{LATE}/in.png"] == b"\0one"
    assert not {b"private", b"# their_student"} & set(files.values())


def test_another_lessons_data_comes_without_that_lesson(source, tmp_path):
    configure(source, f"c.Gradelab.readable = ['source/{EARLY}']")
    write_files(source, {f"source/{EARLY}/a.csv": b"a", f"source/{OTHER}/b c.csv": b"b"})
    with (source / HIDDEN).open("a") as checks:
        checks.write(f"DATA = '../{OTHER}/b c.csv'\n")
    root = adopt(tmp_path, source, LATE)
    assert {path.name for path in root.glob("source/*/*.csv")} == {"a.csv", "b c.csv", "rows.csv"}
    assert Course.open(root).assignments() == [LATE]


def test_a_password_in_the_address_is_not_kept():
    assert lasting_address("https://me:p@ss@example.edu/a.git") == "https://example.edu/a.git"


def test_bad_calls_write_nothing(source, tmp_path):
    assert f"Did you mean {LATE}?" in adopt(tmp_path, source, "spraed", status=2)
    assert "named twice" in adopt(tmp_path, source, LATE, LATE, status=2)
    assert "neither a folder nor a git URL" in adopt(tmp_path, "nowhere", status=2)
    assert "is not a course" in adopt(tmp_path, source / "data", status=2)
    assert "could not fetch" in adopt(tmp_path, (tmp_path / "nowhere").as_uri(), status=1)
    assert "--from" in command(tmp_path, "init", "mine", LATE, status=2).stderr
    assert "not an empty" in command(tmp_path, "init", source, "--from", source, status=2).stderr
    (source / "source" / LATE / f"{LATE}.ipynb").write_text("{")
    assert "not a readable notebook" in adopt(tmp_path, source, LATE, status=1)
