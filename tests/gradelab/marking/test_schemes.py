"""A rubric in the source reaches markers, and no student."""

import re
import zipfile
from contextlib import closing

import pytest

from gradelab.authoring.build import prepare
from gradelab.authoring.scaffold import EXAMPLE
from gradelab.course.fingerprint import notebooks_digest
from gradelab.course.layout import Course
from gradelab.course.schemes import parse_scheme
from gradelab.demo.classroom import Classroom
from gradelab.marking.desk import Desk
from gradelab.model.rubrics import Scoring
from tests.helpers.commands import REPOSITORY, command, configure, grade, run
from tests.helpers.marking import KEY, SCHEME, write_scheme
from tests.helpers.starter_course import NOTEBOOK, hand_in

AS_COMMENTS = "\n".join(f"# {line}" for line in SCHEME.splitlines())
IMPORT = f"from solutions.{EXAMPLE} import typical_error"
SECRETS = (b"SECRET-GUIDANCE", b"errors cancel\\n", b"Gives an example", b"MARK SCHEME")


def assert_no_secret(*paths):
    files = [p for path in paths for p in (path, *path.rglob("*")) if p.is_file()]
    assert files
    for file in files:
        contents = [file.read_bytes()]
        if file.suffix == ".zip":
            with zipfile.ZipFile(file) as archive:
                contents = [archive.read(name) for name in archive.namelist()]
        assert not [secret for secret in SECRETS for content in contents if secret in content], file


@pytest.mark.parametrize(
    ("line", "item"),
    [
        ("- 1: Right", ("Right", 1, False)),
        ("- -0.5: Wrong: twice", ("Wrong: twice", -0.5, False)),
        ("−0,5 Wrong", ("Wrong", -0.5, False)),
        ("* 2 points for the plot", ("for the plot", 2, False)),
        ("1. (+.5) Units", ("Units", 0.5, False)),
        ("- **1 pt**: Units", ("Units", 1, False)),
        ("- [2] Units", ("Units", 2, False)),
        ("- +1 (extra credit): Proof\n  in full", ("Proof in full", 1, True)),
        ("- 1 bonus point: Proof", ("Proof", 1, True)),
        ("- +1 Extra care was taken", ("Extra care was taken", 1, False)),
        ("- +1: Extra credit is not meant", ("Extra credit is not meant", 1, False)),
        ("- 3 examples will do", None),
        ("1: read it twice", None),
    ],
)
def test_lines_as_instructors_write_them(line, item):
    rubric = parse_scheme(line)
    assert [(i.text, i.points, i.extra) for i in rubric.items] == ([item] if item else [])
    assert rubric.guidance == ("" if item else line)


def test_a_scheme_of_deductions_counts_down():
    assert parse_scheme("# - 0: Right\n# - -1: Slow", is_code=True).scoring is Scoring.DEDUCT


def test_the_manuals_example_has_its_five_items():
    manual = (REPOSITORY / "docs" / "writing-assignments.md").read_text()
    [scheme] = re.findall(r"BEGIN MARK SCHEME ===\n(.*?)=== END", manual, re.DOTALL)
    assert [item.points for item in parse_scheme(scheme).items] == [0.75, 0.25, -0.25, 0.25, 0]


def test_no_route_takes_it_to_students_and_no_score_depends_on_it(root):
    before = notebooks_digest(Course.open(root), EXAMPLE)
    write_scheme(root, answer="Hint.\n### BEGIN SOLUTION\nMODEL-ANSWER\n### END SOLUTION")
    write_scheme(root, AS_COMMENTS, "typical_error", IMPORT)
    assert notebooks_digest(Course.open(root), EXAMPLE) == before
    command(root, "build", EXAMPLE, "--solutions")
    command(root, "bundle", EXAMPLE, "-o", "students.zip")
    assert "MODEL-ANSWER" in (root / "worked" / EXAMPLE / NOTEBOOK).read_text()
    assert_no_secret(root / "release", root / "worked", root / "students.zip")


def test_nbgrader_without_gradelabs_hooks_leaves_it_out_too(root):
    write_scheme(root)
    (root / "nbgrader_config.py").write_text("")
    run(root, "nbgrader", "generate_assignment", EXAMPLE, "--force", "--no-db")
    assert_no_secret(root / "release")


@pytest.mark.parametrize(
    ("scheme", "cell", "said"),
    [
        (SCHEME.rpartition("\n")[0], "why_square", "needs one line with BEGIN"),
        (SCHEME.partition("\n")[2], "why_square", "needs one line with BEGIN"),
        (AS_COMMENTS.lower(), "demo_2", "Students would get"),
        (AS_COMMENTS, "demo_2", "Mark scheme region detected"),
    ],
)
def test_a_scheme_that_could_leak_stops_the_build(root, scheme, cell, said):
    write_scheme(root, scheme, cell, "pass")
    assert said in command(root, "build", EXAMPLE, status=1).stderr


def test_the_courses_own_markers_and_loose_ones_are_read(graded):
    configure(graded, 'c.ClearMarkScheme.begin_mark_scheme_delimeter = "RUBRIC:"')
    write_scheme(graded, "RUBRIC:\n- 1: Something else\n**End marking scheme**")
    with closing(Desk(Course.open(graded), EXAMPLE)) as desk:
        assert [item.text for item in desk.rubric(KEY).items] == ["Something else"]
        assert desk.question(KEY).model_answer.source == "MODEL-ANSWER"
        assert desk.question(KEY).prompt.startswith("Why do we square")


def test_the_demos_class_has_work_to_mark(root):
    course = Course.open(root)
    classroom = Classroom(prepare(course, EXAMPLE))
    for number, kind in enumerate(["right", "right", "novel", "novel", "novel", "blank"]):
        hand_in(root, f"{kind}{number}", classroom.notebooks(kind))
    graded = grade(root, assignment=EXAMPLE)
    novel = [graded[s]["exercises"]["mean_squared_error"] for s in graded if "novel" in s]
    assert [(each["mistake"], each["score"] < 2) for each in novel] == [(None, True)] * 3
    with closing(Desk(course, EXAMPLE)) as desk:
        assert len(desk.rubric(KEY).items) == 5
        assert not desk.rubric_history()
        groups = sorted((each.blank, each.count) for each in desk.answers(KEY))
    assert groups == [(False, 1), (False, 1), (False, 1), (False, 2), (True, 1)]
