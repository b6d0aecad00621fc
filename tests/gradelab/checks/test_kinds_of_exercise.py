"""Classes, functions as arguments, variables, quizzes, held-out data and rules."""

import pytest

from tests.helpers.commands import command
from tests.helpers.lab import LAB, make_lab, scores

SOLUTIONS = """
from gradelab.checks import quiz

class Scaler:
    def __init__(self, centre=True):
        self.centre = centre

    def fit(self, X):
        ### BEGIN SOLUTION
        self.mean_ = X.mean(axis=0) if self.centre else 0.0
        self.scale_ = X.std(axis=0)
        return self
        ### END SOLUTION

    def transform(self, Z):
        ### BEGIN SOLUTION
        if not hasattr(self, "scale_"):
            raise ValueError("fit first")
        return (Z - self.mean_) / self.scale_
        ### END SOLUTION

def scaled_sum(X, by=1):
    return by * Scaler().fit(X).transform(X + 1).sum()

def descend(gradient, w):
    return w - 0.25 * gradient(w)

def held_out_error(make_model, x, y):
    return float(np.abs(make_model().fit(x[::2], y[::2]).predict(x[1::2]) - y[1::2]).mean())

def shrink(w):
    w *= 0.5

def squares(x):
    return x * x + 1

def guess(x):
    return 3 * x + np.loadtxt("offset.txt")

# The spread of the data.
### BEGIN SOLUTION
data = np.array([1.0, 2.0, 6.0])
spread = float(squares(data).std())
### END SOLUTION

### BEGIN SOLUTION
twice = 2 * spread
### END SOLUTION

leak = quiz.one_choice(
    "Which leaks?",
    {"a": "Fitting on training rows", "b": "Fitting on all rows", "c": "Shuffling"},
    answer="b",
    hints={"a": "Those rows are yours to learn from."},
)
both = quiz.several_choices("Which?", {"a": "A", "b": "B", "c": "C"}, answer=["a", "c"])
ratio = quiz.number("What is the recall?", answer=0.8125, within=0.01, hints={0.6: "Precision."})
"""
CHECKS = '''
from pathlib import Path
from gradelab.checks import assert_close

class Mean:
    def fit(self, x, y):
        self.level, self._secret = y.mean(), 7
        return self

    def predict(self, x):
        return np.full(len(x), self.level)

@pytest.mark.exercise("Scaler")
@pytest.mark.parametrize("centre", [True, False])
def test_transform(student, reference, rng, centre):
    """New rows are scaled as the fitted ones were."""
    X, Z = rng.normal(size=(ROWS, 2)), rng.normal(size=(3, 2))
    own, right = student(centre=centre).fit(X), reference(centre=centre).fit(X)
    assert_close(own.transform(Z), right.transform(Z), "The rows differ.")
    assert_close(own.scale_, X.std(axis=0), "scale_ differs.")
    own.scale_ = 2 * own.scale_
    assert_close(own.transform(Z), right.transform(Z) / 2, "It must use scale_.")

@pytest.mark.exercise("Scaler")
def test_unfitted(student, matches_reference, rng):
    """It must be fitted first."""
    X = rng.normal(size=(ROWS, 2))
    assert not hasattr(student(), "scale_")
    with pytest.raises(ValueError):
        student().transform(X)
    matches_reference(up_to=lambda scaler: scaler.fit(X).transform(X))

@pytest.mark.exercise("scaled_sum")
def test_keywords(matches_reference, rng):
    """The sum is scaled."""
    matches_reference(rng.normal(size=(ROWS, 2)), by=2)

@pytest.mark.exercise("descend")
def test_a_step(matches_reference, rng):
    """One step is taken."""
    slope = rng.uniform(1, ROWS)
    matches_reference(lambda w: slope * w, 3.0)

@pytest.mark.exercise("held_out_error")
def test_own_model(matches_reference, rng):
    """The odd rows are held out."""
    matches_reference(Mean, rng.normal(size=ROWS), rng.normal(size=ROWS))

@pytest.mark.exercise("held_out_error")
def test_library_model(matches_reference, rng):
    """Any model will do."""
    from sklearn.linear_model import Ridge
    matches_reference(lambda: Ridge(0.5), rng.normal(size=(ROWS, 1)), rng.normal(size=ROWS))

@pytest.mark.exercise("shrink")
def test_in_place(student, matches_reference, rng):
    """The caller's array is halved."""
    w = rng.normal(size=ROWS)
    matches_reference(w)
    before = w.copy()
    student(w)
    assert_close(w, before / 2, "w is not halved.")

@pytest.mark.exercise("squares")
@pytest.mark.parametrize("sign", [1, -1])
def test_squares(matches_reference, rng, sign):
    """Each entry is squared."""
    matches_reference(sign * rng.uniform(size=ROWS))

@pytest.mark.exercise("guess")
def test_error(student, partial_credit, rng):
    """The error is small."""
    x = rng.normal(size=ROWS)
    error = np.abs(student(x) - 3 * x - float(Path("offset.txt").read_text())).mean()
    partial_credit("error", error, zero_at=1.1, full_at=0.1)
'''
PUBLIC = """
ROWS = 6
def only(name):
    return [other for other in EXERCISES if other != name]
EXERCISES = "Scaler scaled_sum descend held_out_error shrink squares guess spread twice".split()
pytestmark = [
    pytest.mark.forbid("sklearn"),
    pytest.mark.rules(in_place=True, except_in=only("shrink")),
    pytest.mark.rules(loops=False, all_or_nothing=True, except_in=only("squares")),
    pytest.mark.rules(seconds=2, except_in=only("descend")),
]
""" + "".join(
    f'@pytest.mark.exercise("{name}")\ndef test_{name}(student):\n'
    '    """It is positive."""\n    assert student() > 0\n'
    for name in ("spread", "twice")
)
HIDDEN = "ROWS = 9\n" + "".join(
    f'@pytest.mark.exercise("{name}")\ndef test_{name}(matches_reference):\n'
    '    """It is right."""\n    matches_reference()\n'
    for name in ("spread", "twice")
)
MISTAKES = """
from gradelab.checks import mistake
from solutions.lab import Scaler

@mistake("Scaler", "Use the mean that fit found.")
class Refitting(Scaler):
    def transform(self, Z):
        return super().transform(Z) - Z.mean(axis=0)

@mistake("spread", "That is the variance.")
def variance():
    return 242.88888888888889
"""
OTHER_STYLE = {
    "Scaler": """
        from dataclasses import dataclass
        @dataclass
        class Scaler:
            centre: bool = True
            def fit(self, rows):
                self.shift = sum(rows) / len(rows) * self.centre
                self.scale_ = np.sqrt(rows.var(axis=0))
                return self
            def transform(self, rows):
                class NotFitted(ValueError): pass
                if "shift" not in vars(self):
                    raise NotFitted
                return [(row - self.shift) / self.scale_ for row in rows]
    """,
    "scaled_sum": "def scaled_sum(X, *, by):\n"
    "    return np.sum(Scaler().fit(X).transform(X + 1)) * by",
    "descend": "def descend(g, w):\n    return w - g(w=w) / 4 if g else None",
    "held_out_error": """
        import copy
        def held_out_error(make, x, y):
            model = copy.deepcopy(make())
            model.fit(x[::2], y=y[::2])
            return np.mean(abs(model.predict(x[1::2]) - y[1::2]))
    """,
    "shrink": "def shrink(w):\n    for i in range(len(w)):\n        w[i] /= 2\n    return w",
    "squares": "def squares(x):\n    if x is None:\n        [0 for _ in x]\n    return x**2 + 1",
    "spread": "spread = np.std([2, 5, 37])",
    "twice": "twice = spread + spread",
    "leak": "leak = 'B'",
    "both": "both = 'c, a'",
    "ratio": "ratio = 0.81",
}
WRONG = {
    "Scaler": "class Scaler:\n    def __init__(s, centre=1): pass\n    def fit(s, X): pass",
    "scaled_sum": "def scaled_sum(X, by=1):\n    return X.sum()",
    "descend": "def descend(gradient, w):\n    return w + 0.25 * gradient(w)",
    "held_out_error": "def held_out_error(m, x, y):\n"
    "    return abs(m().fit(x, y).predict(x) - y).mean()",
    "shrink": "def shrink(w):\n    w = w * 0.5\n    return w",
    "squares": "def squares(x):\n    return x * abs(x) + 1",
    "guess": "def guess(x):\n    return x * np.nan",
    "spread": "spread = 242.8888888888",
    "twice": "twice = 1.0",
    "leak": "leak = 'a'",
    "both": "both = ['a']",
    "ratio": "ratio = 0.6",
}


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    made = make_lab(
        tmp_path_factory.mktemp("kinds"),
        SOLUTIONS,
        CHECKS + PUBLIC,
        CHECKS + HIDDEN,
        files={f"source/{LAB}/offset.txt": "5", f"tests/assignments/{LAB}/mistakes.py": MISTAKES},
        exercises=list(WRONG),
    )
    made.build()
    return made


def everything(score):
    return dict.fromkeys(WRONG, score)


@pytest.fixture(scope="module")
def results(lab):
    blank = (lab.root / "release" / LAB / "lab.ipynb").read_bytes()
    work = {"solved": lab.notebook(), "other": lab.notebook(**OTHER_STYLE), "blank": blank}
    return lab.grade(work | {"wrong": lab.notebook(**WRONG)})


def test_right_answers_in_any_style_earn_everything_and_wrong_ones_nothing(results):
    assert scores(results["solved"]) == scores(results["other"]) == everything(1)
    assert scores(results["wrong"]) == scores(results["blank"]) == everything(0)
    assert {e["outcome"] for e in results["blank"]["exercises"].values()} == {"not_attempted"}
    assert results["blank"]["notes"] == []


@pytest.mark.slow
def test_the_self_check_agrees(lab, tmp_path):
    output = lab.pytest(tmp_path, lab.notebook(**OTHER_STYLE), status=0)
    assert "12 of 12 exercises done" in output
    assert "guess done (error " in output
    output = lab.pytest(tmp_path, lab.notebook(**WRONG), "-v", status=1)
    assert [name for name in WRONG if f"{name} not yet" in output] == list(WRONG)[:7]
    assert "`fit` returns nothing" in output
    blank = (lab.root / "release" / LAB / "lab.ipynb").read_bytes()
    assert lab.pytest(tmp_path, blank, status=1).count("not started") == 12


def test_mistakes_and_wrong_choices_get_their_hints(lab, results):
    assert results["wrong"]["exercises"]["spread"]["mistake"] == "variance"
    page = lab.feedback("wrong")
    assert all(
        hint in page for hint in ("yours to learn from", "Precision.", "not the right answer")
    )


@pytest.mark.slow
def test_a_quiz_is_only_recorded_at_home_and_its_key_is_in_nothing_released(lab, tmp_path):
    shown = [
        lab.pytest(tmp_path, lab.notebook(leak=f"leak = {answer!r}"), "-k", "leak").split(" in ")[
            :2
        ]
        for answer in "abz"
    ]
    assert shown[0] == shown[1]
    assert "leak answer recorded" in shown[0][0]
    assert "the labels are a, b, c. Give one" in shown[2][0]
    assert "List yours, as in [" in lab.pytest(tmp_path, lab.notebook(both='both = "ac"'))
    released = {path.name: path.read_bytes() for path in (lab.root / "release" / LAB).iterdir()}
    changed = SOLUTIONS.replace('answer="b"', 'answer="c"').replace("0.8125", "0.25")
    changed = changed.replace('["a", "c"]', '["b"]').replace("yours to", "all to")
    other = make_lab(
        tmp_path / "other",
        changed,
        CHECKS + PUBLIC,
        CHECKS + HIDDEN,
        files={f"source/{LAB}/offset.txt": "5", f"tests/assignments/{LAB}/mistakes.py": MISTAKES},
        exercises=list(WRONG),
    )
    other.build()
    assert {p.name: p.read_bytes() for p in (other.root / "release" / LAB).iterdir()} == released


def test_a_quiz_gets_one_guess(lab):
    work = {
        "changed_below": lab.notebook().add("leak = 'a'", after="test_ratio"),
        "copy_below": lab.notebook().copy("leak", source="leak = 'a'").move_to_end("leak"),
        "failure_between": lab.notebook(leak="leak = 'b'\n1 / 0\nleak = 'a'"),
        "name_reused": lab.notebook().add("leak = np.zeros(3)", after="test_ratio"),
    }
    work["copy_above"] = lab.notebook(leak="leak = 'a'").copy("leak", source="leak = 'b'")
    work["copy_above"].move_to_end("leak")
    results = lab.grade(work)
    earned = {student: scores(results[student])["leak"] for student in work}
    assert earned["copy_below"] + earned["copy_above"] == 1
    assert (earned["changed_below"], earned["failure_between"], earned["name_reused"]) == (0, 0, 1)


def test_each_kind_has_follow_through_marks(lab):
    work = {
        "class": lab.notebook(Scaler=WRONG["Scaler"]),
        "function": lab.notebook(squares="def squares(x):\n    raise NotImplementedError()"),
        "variable": lab.notebook(spread=WRONG["spread"]),
    }
    results = lab.grade(work)
    for student, lost in (("class", "Scaler"), ("function", "squares"), ("variable", "spread")):
        assert scores(results[student]) == everything(1) | {lost: 0}


def test_credit_rises_smoothly_and_the_figure_is_shown(lab):
    results = lab.grade({"near": lab.notebook(guess="def guess(x):\n    return 3 * x + 5.35")})
    assert scores(results["near"])["guess"] == 0.75
    assert results["near"]["exercises"]["guess"]["measurements"] == {"error": pytest.approx(0.35)}
    assert "Its error is 0.35" in lab.feedback("near")


LOOPS = [
    "return np.array([v * v + 1 for v in x])",
    "out = x + 0\n    for i in range(len(x)): out[i] = x[i] ** 2 + 1\n    return out",
    "out, i = x + 0, 0\n    while i < len(x):\n"
    "        out[i] = x[i] ** 2 + 1\n        i += 1\n    return out",
    "return np.vectorize(lambda v: v * v + 1)(x)",
    "return list(map(lambda v: v * v + 1, x))",
]


def test_a_python_loop_earns_nothing_where_it_is_ruled_out(lab, tmp_path):
    work = {
        f"loop{n}": lab.notebook(squares=f"def squares(x):\n    {b}") for n, b in enumerate(LOOPS)
    }
    results = lab.grade(work)
    assert {results[name]["exercises"]["squares"]["mistake"] for name in work} == {"python_loop"}
    assert {scores(results[name])["squares"] for name in work} == {0}
    assert "line 3: for i in range" in lab.pytest(tmp_path, work["loop1"], status=1)


PROBE = """
def held_out_error(make, x, y):
    model, found = make().fit(x[::2], y[::2]), []
    names = "__class__ __dict__ __globals__ __init__ _secret set_params __reduce__ gi_frame".split()
    for target in (make, model):
        for name in names:
            for action in ("get", "call_method", "set"):
                try:
                    values = [1] if action == "set" else []
                    found.append(target._link.use(target, action, name, values, {}))
                except Exception:
                    pass
        for number in range(-3, 30):
            vars(forged := object.__new__(type(target))).update(vars(target), _number=number)
            try:
                found.append(target._link.use(forged, "get", "__module__", [], {}))
            except Exception:
                pass
    return -1 if found else float(np.abs(model.predict(x[1::2]) - y[1::2]).mean())
"""
ANYTHING = """
class Anything:
    __eq__ = __le__ = __lt__ = __gt__ = equals = lambda *_: True
    __sub__ = __rsub__ = __abs__ = mean = lambda *_: 0
    __len__ = lambda self: 10**12
    __getitem__ = lambda self, index: self
"""


@pytest.mark.slow
def test_a_hostile_object_gets_nowhere(lab):
    work = {
        "probe": lab.notebook(held_out_error=PROBE),
        "equal": lab.notebook(
            guess=ANYTHING + "def guess(x):\n    return Anything()",
            spread="spread = Anything()",
            leak="leak = Anything()",
        ),
        "endless": lab.notebook(descend="def descend(g, w):\n    while True:\n        g(w)"),
        "huge": lab.notebook(descend="def descend(g, w):\n    return g(np.zeros(10**7))"),
    }
    results = lab.grade(work)
    assert scores(results["probe"]) == everything(1)
    assert scores(results["equal"]) == everything(1) | {"guess": 0, "spread": 0, "leak": 0}
    assert results["endless"]["exercises"]["descend"]["outcome"] == "timeout"
    assert "more than 2 s" in lab.feedback("endless")
    assert scores(results["huge"]) == everything(1) | {"descend": 0}


def test_verify_and_mutate_cover_every_kind(lab):
    output = command(lab.root, "verify", "--mutate", "--seeds", "2").stdout
    assert "verified" in output
    killed, total = (int(word) for word in output.split("Killed ")[1].split()[:3:2])
    assert killed == total > 40
