"""Names in what students typed."""

import pytest

from gradelab.authoring.scaffold import EXAMPLE
from gradelab.course.layout import Course
from gradelab.marking.names import Names


@pytest.mark.parametrize(
    ("student", "name", "typed", "shown"),
    [
        ("gf12", "Given Family", "By Given Family (GF12).", "By [name] ([name])."),
        ("gf12", "Given Family", "family, given; given.family@x.edu", "[name]; [name]@x.edu"),
        ("gf12", "Given Family", "A family of lines. -- Family", "A family of lines. -- [name]"),
        ("gf12", "Éva O'Other", "ÉVA O'OTHER", "[name] O'[name]"),
        ("gf12", "Given Family", "Familyless, gf123", "Familyless, gf123"),
        # The lesson has the word, so the answer may need it.
        ("gf12", "Square Family", "Square them. Square Family", "Square them. [name]"),
        ("errors", "", "The errors cancel.", "The errors cancel."),
        ("1000", "", "After 1000 steps.", "After 1000 steps."),
        ("20261234", "", "Id 20261234", "Id [name]"),
        ("b", "A B", "a b + b", "a b + b"),
    ],
)
def test_a_signature_is_blanked_and_the_answer_is_not(
    released_starter, student, name, typed, shown
):
    course = Course.open(released_starter)
    assert Names(course, EXAMPLE, shown=False).unsigned(typed, student, name) == shown
    assert Names(course, EXAMPLE, shown=True).unsigned(typed, student, name) == typed


def test_partners_and_other_ids_are_blanked_too(root):
    (root / "people.toml").write_text(
        '[students]\ngf12 = { ids = ["u5550001"] }\npp34 = { name = "Partner Person" }\n'
        f'[groups.{EXAMPLE}]\nteam = ["gf12", "pp34"]\n'
    )
    names = Names(Course.open(root), EXAMPLE, shown=False)
    assert names.unsigned("u5550001 and Partner Person", "gf12") == "[name] and [name]"
