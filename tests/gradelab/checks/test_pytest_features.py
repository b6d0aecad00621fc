"""Checks are ordinary pytest, and what cannot be compared never passes."""

import pytest

from tests.helpers.commands import command
from tests.helpers.lab import LAB, checks, make_lab, scores

DOUBLE = "def double(x):\n    return x + x + 0 * x"
PUBLIC = checks("double", "rng.normal()")
HIDDEN = checks("double", "rng.normal()", "rng.normal(size=3)")


@pytest.mark.parametrize(
    ("imports", "result", "kind"),
    [
        ("import re", "[x, {'pattern': re.compile('a')}]", "Pattern"),
        ("import pandas as pd", "pd.Series([slice(x)])", "slice"),
        ("from sklearn.linear_model import Ridge", "Ridge().fit([[x], [1]], [0, 1])", "Ridge"),
    ],
)
def test_the_build_refuses_a_result_that_cannot_be_compared(tmp_path, imports, result, kind):
    lab = make_lab(tmp_path, f"def double(x):\n    {imports}\n    return {result}", PUBLIC)
    assert f"needs the {kind} that double returns, which cannot be compared" in lab.build(status=1)
    assert not (tmp_path / "release").exists()


def test_every_authoring_error_is_reported_at_once(tmp_path):
    public = """
        @pytest.mark.exercise("make")
        def test_something_comes_back(student):
            "It is not None."
            assert student() is not None

        @pytest.mark.exercise("apply")
        def test_with_a_function(student):
            "It does not hold."
            assert student(abs) == 2
    """
    lab = make_lab(
        tmp_path, "def make():\n    return object()\ndef apply(f):\n    return 1", public
    )
    output = lab.build(status=1)
    assert "needs the object that make returns" in output
    assert "test_with_a_function fails on the reference" in output


def test_tables_and_integers_are_compared_whole(tmp_path):
    solutions = """
        def totals(n):
            import pandas as pd
            return pd.DataFrame({"low": [n, 1], "high": [2, n]}, index=["a", "b"])
        def million(n):
            return n * 1_000_000 + 0
    """
    both = checks("totals", "3") + checks("million", "1")
    lab = make_lab(tmp_path, solutions, both, both.replace("(3)", "(4)").replace("(1)", "(2)"))
    lab.build()
    wrong = lab.notebook(
        totals=lab.right["totals"].replace('["a", "b"]', '["b", "a"]'),
        million=lab.right["million"].replace("+ 0", "+ 9"),
    )
    results = lab.grade({"right": lab.notebook(), "wrong": wrong})
    assert scores(results["right"]) == {"totals": 1, "million": 1}
    assert scores(results["wrong"]) == {"totals": 0, "million": 0}
    assert results["wrong"]["exercises"]["totals"]["mistake"] == "wrong_labels"
    assert "0 of 2 exercises done" in lab.pytest(tmp_path / "home", wrong)


def test_skip_and_xfail_have_pytests_meaning(tmp_path):
    failing = '''
        {mark}
        @pytest.mark.exercise("double")
        def test_{name}(student):
            """It never holds."""
            {first}
            assert student(1.0) == 3
    '''
    never = "".join(
        failing.replace("\n        ", "\n").format(name=name, mark=mark, first=first)
        for name, mark, first in [
            ("skip", '@pytest.mark.skip("later")', ""),
            ("skipif", '@pytest.mark.skipif(True, reason="later")', ""),
            ("xfail", "@pytest.mark.xfail", ""),
            ("inside", "", 'pytest.skip("later")'),
            ("module", "", 'pytest.importorskip("no_such_library")'),
        ]
    )
    passing_xfail = checks("double", "2.5", name="_xpass", marks="@pytest.mark.xfail")
    runs = checks("double", "-rng.uniform()", name="_run", marks="@pytest.mark.skipif('False')")
    lab = make_lab(tmp_path, DOUBLE, PUBLIC + never, HIDDEN + never + passing_xfail + runs)
    lab.build()
    scalars_only = lab.notebook(double="def double(x):\n    return 2 * float(x)")
    results = lab.grade({"first": lab.notebook(), "second": lab.notebook(), "part": scalars_only})
    assert [results[student]["score"] for student in ("first", "second", "part")] == [1, 1, 0.75]
    output = lab.pytest(tmp_path / "home", lab.notebook(), status=0)
    assert "3 hidden checks" in output
    assert "1 passed, 5 skipped" in output


def test_fixtures_work_and_only_the_public_ones_are_released(tmp_path):
    uses = '''
        @pytest.mark.exercise("total")
        def test_a_file(matches_reference, tmp_path, monkeypatch, {fixture}):
            """The numbers come from a file."""
            monkeypatch.setenv("ANYTHING", "1")
            np.savetxt(tmp_path / "numbers.txt", {fixture})
            matches_reference(tmp_path / "numbers.txt")

        @pytest.mark.exercise("total")
        def test_a_property(student, tmp_path, scale):
            """A name works as a path does."""
            (tmp_path / "one.txt").write_text(str(scale))
            assert student(str(tmp_path / "one.txt")) == scale
    '''
    conftest = """
        import numpy as np
        import pytest
        SIZE = 4
        SECRET = 271828

        @pytest.fixture
        def numbers(rng, scale):
            return scale * rng.normal(size=SIZE)

        @pytest.fixture
        def hidden_numbers():
            return np.array([SECRET, SECRET])
    """
    shared = (
        "import pytest\n@pytest.fixture(scope='session', name='scale')\ndef _s():\n    return 3"
    )
    lab = make_lab(
        tmp_path,
        "def total(path):\n    return float(np.loadtxt(path).sum())",
        uses.format(fixture="numbers"),
        uses.format(fixture="hidden_numbers"),
        files={f"tests/assignments/{LAB}/conftest.py": conftest, "tests/conftest.py": shared},
    )
    lab.build()
    assert "271828" not in (tmp_path / "release" / LAB / "conftest.py").read_text()
    wrong = lab.notebook(total="def total(path):\n    return np.loadtxt(path).max()")
    results = lab.grade({"first": lab.notebook(), "second": lab.notebook(), "wrong": wrong})
    assert [results[student]["score"] for student in ("first", "second", "wrong")] == [1, 1, 0.5]
    assert "total done" in lab.pytest(tmp_path / "home", lab.notebook(), status=0)
    assert "the path of numbers.txt" in lab.pytest(tmp_path / "home", wrong, status=1)
    assert "verified" in command(tmp_path, "verify").stdout


def test_a_public_check_that_cannot_run_at_home_is_refused(tmp_path):
    files = {f"tests/assignments/{LAB}/tools.py": "SIZE = 3"}
    lab = make_lab(tmp_path, DOUBLE, "from .tools import SIZE" + PUBLIC, HIDDEN, files=files)
    assert "In the students' folder" in lab.build(status=1)


def test_a_forbid_that_would_do_nothing_is_refused(tmp_path):
    wrong = ["for", "while", "sklean", "scikit-learn", "numpy.linalg.nrom", "np.sum", "math.pi"]
    right = ["torch.nn", "sorted", "list.sort", "numpy.linalg", "sklearn.svm.SVR"]
    lab = make_lab(tmp_path, DOUBLE, f"pytestmark = pytest.mark.forbid(*{wrong + right}){PUBLIC}")
    output = lab.build(status=1)
    assert [name for name in wrong + right if f"forbid({name!r})" in output] == wrong
    assert "Did you mean sklearn?" in output


def test_verify_names_an_exercise_worth_nothing(tmp_path):
    make_lab(tmp_path, DOUBLE, PUBLIC, HIDDEN, points=0)
    assert "double: it is worth 0 points" in command(tmp_path, "verify").stdout


def test_an_expected_error_is_asked_of_the_student_too(tmp_path):
    solutions = (
        "def root(x):\n    if x < 0:\n        raise ValueError('negative')\n    return x**0.5"
    )
    check = '''
        @pytest.mark.exercise("root")
        def test_negative(matches_reference):
            """A negative number is refused."""
            with pytest.raises(ValueError, match="negative"):
                matches_reference(-1.0)
    '''
    lab = make_lab(tmp_path, solutions, check)
    lab.build()
    lax = lab.notebook(root="def root(x):\n    return abs(x) ** 0.5")
    results = lab.grade({"first": lab.notebook(), "lax": lax, "second": lab.notebook()})
    assert [results[student]["score"] for student in ("first", "lax", "second")] == [1, 0, 1]
    assert "it should raise ValueError" in lab.pytest(tmp_path / "home", lax, status=1)


def test_partial_credit_needs_two_different_bounds(tmp_path):
    check = '''
        @pytest.mark.exercise("double")
        def test_high(student, partial_credit):
            """It is high."""
            partial_credit("height", student(1), zero_at=1, full_at=1)
    '''
    assert "zero_at and full_at must differ" in make_lab(tmp_path, DOUBLE, check).build(status=1)


def test_one_name_in_except_in_exempts_that_exercise_alone(tmp_path):
    marker = 'pytestmark = pytest.mark.forbid("math", except_in="double_all")'
    both = marker + PUBLIC + checks("double_all", "2.0")
    lab = make_lab(tmp_path, f"{DOUBLE}\ndef double_all(x):\n    return 2 * x", both)
    lab.build()
    body = "(x):\n    import math\n    return math.ldexp(x, 1)"
    work = lab.notebook(double=f"def double{body}", double_all=f"def double_all{body}")
    assert scores(lab.grade({"ann": work})["ann"]) == {"double": 0, "double_all": 1}


def test_solutions_in_another_encoding_are_refused_in_words(tmp_path):
    lab = make_lab(tmp_path, DOUBLE, PUBLIC)
    with (tmp_path / "solutions" / f"{LAB}.py").open("ab") as file:
        file.write("# café\n".encode("cp1252"))
    assert "solutions/lab.py is not UTF-8" in lab.build(status=1)
