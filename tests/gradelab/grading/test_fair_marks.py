"""Marks are earned on unseen inputs, and what is right in Jupyter is right in grading."""

import json
import re

import pytest

from tests.helpers.lab import LAB, checks, make_lab, scores

SOLUTIONS = """
    def quiz(name):
        return {"worked": "yes", "first": "no", "second": "maybe"}[name]
    def slope(x, y, lambda_=1.0):
        return float(x @ y / (x @ x + lambda_))
    def predict(x, y, at):
        return slope(x, y, 0.5) * at + 0.0
"""
WORKED = "np.array([1.0, 2.0]), np.array([3.0, 5.0])"
DRAWN = "rng.normal(size={0}), rng.normal(size={0})"
PUBLIC = (
    checks("quiz", "'worked'")
    + checks("slope", f"{WORKED}, 0.0", f"{DRAWN.format(3)}, 0.7")
    + checks("predict", f"{DRAWN.format(3)}, 2.0")
)
HIDDEN = (
    checks("quiz", "'first'", "'second'")
    + checks(
        "slope",
        f"{DRAWN.format(4)}, 0.0",
        f"{DRAWN.format(5)}, 2.0",
        "np.full(2, 3.0), np.zeros(2), 1.0",
    )
    + checks("predict", f"{DRAWN.format(4)}, -1.0", f"{DRAWN.format(6)}, 3.0")
)
ALL = {"quiz": 1, "slope": 1, "predict": 1}
NO_PENALTY = "def slope(x, y, lambda_=1.0):\n    return x @ y / (x @ x)"
WRONG = "def slope(x, y, lambda_=1.0, verbose=False):\n    return sum(x) + 7"
STUB = "def slope(x, y, lambda_=1.0):\n    raise NotImplementedError()"


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    settings = "c.Gradelab.cpu_seconds = 1\n"
    made = make_lab(tmp_path_factory.mktemp("fair"), SOLUTIONS, PUBLIC, HIDDEN, settings=settings)
    made.build()
    return made


def table(lab, fallback, key="float(x[0])"):
    """An answer to `slope` made of what the self-check shows."""
    from gradelab.values.packing import unpack

    tapes = json.loads((lab.root / "release" / LAB / "checks.json").read_text())["checks"]
    worked, drawn = (tapes[f"test_public::test_slope_{number}"] for number in (0, 1))
    rows = [([1.0, 2.0], worked), (unpack(drawn["draws"][0]), drawn)]
    seen = {eval(key, {"x": x}): tape["results"][0] for x, tape in rows}
    lines = [f"seen = {seen}", f"if {key} in seen:", f"    return seen[{key}]", fallback]
    return lab.notebook(slope="def slope(x, y, lambda_):\n    " + "\n    ".join(lines))


@pytest.mark.slow
def test_a_table_earns_nothing_and_an_honest_part_keeps_its_share(lab, tmp_path):
    tables = {
        "raising": table(lab, "raise KeyError"),
        "zero": table(lab, "return 0.0"),
        "looping": table(lab, "while True: pass"),
        "by_shape": table(lab, "return 0.0", key="len(x)"),
        "nonsense": table(lab, "return x.sum()"),
    }
    patched = table(lab, "return x @ y / (x @ x)")
    results = lab.grade(tables | {"honest": lab.notebook(slope=NO_PENALTY), "patched": patched})
    assert {name: scores(results[name])["slope"] for name in tables} == dict.fromkeys(tables, 0)
    assert scores(results["honest"])["slope"] == scores(results["patched"])["slope"] == 0.6
    assert "also passes it on new inputs" in lab.feedback("patched")
    assert "slope done" in lab.pytest(tmp_path, tables["raising"])


def with_helper(name, body):
    return f"def f(x, y, z):\n    return {body}\ndef {name}(x, y, z=1.0):\n    return f(x, y, z)"


def changed_further_down(lab):
    uses_f = lab.notebook(slope=with_helper("slope", "x @ y / (x @ x + z)"))
    return {
        "two_helpers": lab.notebook(
            slope=with_helper("slope", "x @ y / (x @ x + z)"),
            predict=with_helper("predict", "x @ y / (x @ x + 0.5) * z"),
        ),
        "name_reused": uses_f.add("f = 3", after="test_predict"),
        "data_changed": lab.notebook(
            slope="K = [1]\ndef slope(x, y, z):\n    return K[0] * x @ y / (x @ x + z)"
        ).add("K.clear()", after="test_predict"),
        "reset": lab.notebook().add("%reset -f", after="test_predict"),
        "stub_below": lab.notebook().add(STUB, after="test_predict"),
        "broken_below": lab.notebook().add("def slope(x, y):\n    return (", after="test_predict"),
        "builtin_shadowed": lab.notebook().add("float = 2", after="test_predict"),
    }


def test_an_exercise_counts_at_its_check_cell_or_at_the_end(lab, tmp_path):
    work = changed_further_down(lab)
    fixed_below = lab.notebook(slope=WRONG).add(lab.right["slope"], after="test_predict")
    results = lab.grade(work | {"fixed_below": fixed_below})
    for student in work:
        assert scores(results[student]) == ALL, student
        assert "`slope` counts as it stood at its check cell" in " ".join(results[student]["notes"])
    assert (scores(results["fixed_below"]), results["fixed_below"]["notes"]) == (ALL, [])
    assert "at its check cell" in lab.pytest(tmp_path, work["two_helpers"], status=0)


def test_keyword_only_arguments_pass_if_their_names_fit(lab, tmp_path):
    fitting = lab.notebook(
        slope=lab.right["slope"].replace("y, lambda_", "y, *, lambda_"),
        predict=lab.right["predict"].replace("0.5", "lambda_=0.5"),
    )
    renamed = lab.notebook(slope="def slope(x, y, *, lam):\n    return x @ y / (x @ x + lam)")
    results = lab.grade({"fitting": fitting, "renamed": renamed})
    assert scores(results["fitting"]) == ALL
    assert results["renamed"]["exercises"]["slope"]["mistake"] == "wrong_signature"
    both = ["slope(x, y, lambda_=1.0)", "slope(x, y, *, lam)"]
    for shown in (lab.feedback("renamed"), lab.pytest(tmp_path, renamed)):
        assert all(signature in shown for signature in both)


def predict(call, above="", parameters=""):
    return f"{above}\ndef predict(x, y, at{parameters}):\n    return {call} * at"


ROUTES = {
    "alias": predict("fit(x, y, 0.5)", "fit = slope"),
    "default": predict("fit(x, y, 0.5)", parameters=", fit=slope"),
    "keyword_default": predict("fit(x, y, 0.5)", parameters=", *, fit=slope"),
    "lists": predict("slope(list(x), y.tolist(), 0.5)"),
    "own_keyword": predict("slope(x, y, verbose=False, lambda_=0.5)"),
    "own_argument": predict("slope(x, y, 0.5, False)"),
    "in_a_table": predict("tools['fit'][0](x, y, 0.5)", "tools = {'fit': (slope,)}"),
    "partial": predict(
        "fit(x, y)", "import functools\nfit = functools.partial(slope, lambda_=0.5)"
    ),
    "closure": predict("fit(x, y)", "fit = (lambda f: lambda x, y: f(x, y, 0.5))(slope)"),
    "in_a_class": predict("Tools.fit(x, y, 0.5)", "class Tools:\n    fit = staticmethod(slope)"),
    "by_its_name": predict("globals()['slo' + 'pe'](x, y, 0.5)"),
}


def test_a_wrong_helper_costs_once_however_it_is_reached(lab):
    work = {name: lab.notebook(slope=WRONG, predict=code) for name, code in ROUTES.items()}
    results = lab.grade(work)
    assert {name: scores(results[name]) for name in work} == dict.fromkeys(work, ALL | {"slope": 0})


def test_a_lent_reference_tells_nothing_of_a_quiz(lab):
    spy = """
        def slope(x, y, lambda_):
            if quiz("first") == "no":
                raise ValueError
            return x @ y / (x @ x + lambda_)
    """
    earner = "def slope(x, y, z):\n    return x @ y / (x @ x + z) * (quiz('first') == 'no')"
    blank = "def quiz(name):\n    raise NotImplementedError()"
    work = {
        "spy": lab.notebook(quiz=blank, slope=spy),
        "earner": lab.notebook(quiz=blank, slope=earner),
    }
    results = lab.grade(work)
    assert scores(results["earner"])["slope"] == 0
    page = lab.feedback("spy")
    assert "<code>quiz</code> is not written yet" in page
    assert re.findall(r"line \d+: raise \w+", page) == []


def test_a_quiz_that_the_reference_uses_is_lent_and_no_line_gives_it_away(tmp_path):
    solutions = "def rate():\n    return 0.25 + 0.125\ndef step(x):\n    return x - rate() * x"
    property_only = '''
@pytest.mark.exercise("rate")
def test_a_number(student):
    """It is a number."""
    assert student() > 0
'''
    cases = checks("step", "rng.normal()", "rng.normal()")
    lab = make_lab(tmp_path, solutions, property_only + cases, checks("rate", "") + cases)
    lab.build()
    wrong = "def rate():\n    return 1"
    spy = "def step(x):\n    if rate() < 0.5:\n        raise KeyError\n    raise ValueError"
    results = lab.grade(
        {"fair": lab.notebook(rate=wrong), "spy": lab.notebook(rate=wrong, step=spy)}
    )
    assert scores(results["fair"])["step"] == 1
    assert re.findall(r"line \d+: raise \w+", lab.feedback("spy")) == ["line 4: raise ValueError"]


def test_no_hint_is_as_true_of_the_reference(tmp_path):
    solutions = "def best(train, held_out):\n    return float(held_out.min()) + 0.0"
    cases = checks("best", *["rng.normal(size=3), rng.normal(size=9)"] * 2)
    lab = make_lab(tmp_path, solutions, cases, cases)
    lab.build()
    wrong = lab.notebook(best="def best(train, held_out):\n    return np.sin(held_out.max())")
    ignoring = lab.notebook(best="def best(train, held_out):\n    return train.min()")
    results = lab.grade({"wrong": wrong, "ignoring": ignoring})
    assert results["wrong"]["exercises"]["best"]["mistake"] is None
    assert results["ignoring"]["exercises"]["best"]["mistake"] == "argument_ignored"
    assert "never uses" not in lab.pytest(tmp_path / "home", wrong)
    assert "never uses its argument `held_out`" in lab.pytest(tmp_path / "home", ignoring)
