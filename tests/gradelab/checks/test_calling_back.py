"""A function that a check passes to the student's code may make calls of its own."""

from textwrap import dedent

from tests.helpers.lab import make_lab


def test_a_function_can_call_the_students_code_but_not_without_end(tmp_path):
    solutions = "def apply(f, x):\n    return f(x) + 1"
    check = '''
        @pytest.mark.exercise("apply")
        def test_nested(student, rng):
            """Calls can nest."""
            def countdown(n):
                return student(countdown, n - 1) if n > 0 else 0
            assert student(countdown, steps := int(rng.integers(2, 5))) == steps + 1
    '''
    lab = make_lab(tmp_path, solutions, check, dedent(check).replace("2, 5", "6, 9"))
    lab.build()
    endless = lab.notebook(apply="def apply(f, x):\n    return f(x + 1)")
    results = lab.grade({"right": lab.notebook(), "endless": endless})
    assert (results["right"]["score"], results["endless"]["score"]) == (1, 0)
    assert "called each other without end" in lab.feedback("endless")


def test_a_public_check_cannot_hand_the_reference_to_student_code(tmp_path):
    check = '''
        @pytest.mark.exercise("apply")
        def test_with_the_reference(matches_reference, reference):
            """It is applied."""
            matches_reference(lambda x: reference(abs, x), -2.0)
    '''
    lab = make_lab(tmp_path, "def apply(f, x):\n    return f(x) + 1", check)
    assert "Move the check to test_hidden.py" in lab.build(status=1)
