"""A course's own answers for the simulated class."""

import pytest

from gradelab.authoring.adopting.selection import lesson_files
from gradelab.authoring.build import prepare
from gradelab.authoring.scaffold import EXAMPLE
from gradelab.course.fingerprint import fingerprint
from gradelab.course.layout import Course
from gradelab.course.sources import demo_file
from gradelab.demo.classroom import Classroom
from gradelab.errors import GradelabError
from tests.helpers.starter_course import NOTEBOOK

OWN = """
written.why_square = ["OWN-ANSWER"]
unforeseen.typical_error = ["def typical_error(y, predictions): return 'OWN-CODE'"]
"""


def test_only_the_demo_reads_it_and_an_adopted_course_gets_it(root):
    course, path = Course.open(root), root / demo_file(EXAMPLE)
    before = prepare(course, EXAMPLE)
    digests = fingerprint(course, before.spec)
    path.write_text(OWN)
    after = prepare(course, EXAMPLE)
    assert (after.files, after.spec) == (before.files, before.spec)
    assert fingerprint(course, after.spec) == digests
    notebook = Classroom(after, path).notebooks("novel")[NOTEBOOK]
    assert b"OWN-ANSWER" in notebook
    assert b"OWN-CODE" in notebook
    assert demo_file(EXAMPLE) in lesson_files(course, [EXAMPLE])


def test_a_slip_in_it_is_named(root):
    release, path = prepare(Course.open(root), EXAMPLE), root / demo_file(EXAMPLE)
    for text, cause in [
        ("[written", "cannot be read"),
        ("written.why_square = []", "length >= 1"),
        (OWN.replace("why_square", "why_squar"), "Did you mean why_square?"),
    ]:
        path.write_text(text)
        with pytest.raises(GradelabError, match=cause):
            Classroom(release, path)
