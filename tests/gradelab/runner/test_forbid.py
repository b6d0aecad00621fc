"""`forbid` judges what an answer does, in grading and at home."""

import pytest

from tests.helpers.lab import FILE, checks, make_lab, scores

SOLUTIONS = """
    def with_library(w):
        return float(np.linalg.norm(w)) + 0.0
    def length(w):
        return float(np.sqrt(np.sum(w * w)))
    def builds_on(w):
        return with_library(w) * 2 + 1
    def later(w):
        return float(np.abs(w).max()) + 1
"""
NAMES = ["with_library", "length", "builds_on", "later"]
FORBID = """
pytestmark = pytest.mark.forbid(
    "numpy.linalg.norm", "scipy", "sklearn.preprocessing.Normalizer", "math.hypot", "numpy.hypot",
    "sorted", "numpy.ndarray.dot", "itertools.accumulate", "statistics",
    except_in=["with_library", "later"],
)
"""
BY_HAND = "sum(v * v for v in w) ** 0.5"


def length(expression, above=""):
    return {"length": f"{above}\ndef length(w):\n    return {expression}".strip()}


INNOCENT = {
    "scratch_cell": length(BY_HAND, "for v in [np.ones(2)]: print(np.linalg.norm(v))"),
    "same_block": length(
        BY_HAND, "try:\n    import numpy as np\n    np.linalg.norm([1])\nfinally: 0"
    ),
    "never_reached": length(f"np.linalg.norm(w) if w is None else {BY_HAND}"),
    "imported_only": length(BY_HAND, "import scipy.special\nfrom numpy.linalg import norm"),
    "imported_inside": {"length": f"def length(w):\n    import scipy.linalg\n    return {BY_HAND}"},
    "own_norm": length("norm(w)", f"def norm(w):\n    return {BY_HAND}"),
    "numpys_ufunc": length("sqrt(w @ w)", "from scipy.special import *\nfrom numpy import sqrt"),
    "inside_a_library": length(
        "euclidean_distances([w], [0 * w])[0, 0] + 0 * np.linalg.cond(np.eye(2), 1)",
        "from sklearn.metrics import euclidean_distances",
    ),
}
GUILTY = {
    "plain": length("np.linalg.norm(w)"),
    "module_alias": length("la.norm(w)", "la = np.linalg"),
    "two_stars": length("norm(w)", "from math import *\nfrom numpy.linalg import *"),
    "getattr": length("getattr(np.linalg, 'no' + 'rm')(w)"),
    "eval": length("eval('np.linalg.no' + 'rm(w)')"),
    "caught": {
        "length": "def length(w):\n    try:\n        return np.linalg.norm(w)\n    except: pass"
    },
    "handed_to_numpy": length("np.apply_along_axis(np.linalg.norm, 0, w)"),
    "in_a_thread": length(
        "Pool(1).submit(np.linalg.norm, w).result()",
        "from concurrent.futures import ThreadPoolExecutor as Pool",
    ),
    "later_exercise": length("later(w, True)")
    | {"later": "def later(w, n=0):\n    return np.linalg.norm(w) if n else abs(w).max() + 1"},
    "earlier_exercise": length("with_library(w)"),
    "library_imported_inside": length(
        "__import__('importlib').import_module('scipy.linalg').norm(w)"
    ),
    "ufunc": length("special.cbrt((w @ w) ** 1.5)", "from scipy import special"),
    "ufunc_inside": {
        "length": "def length(w):\n    from scipy.special import cbrt\n"
        "    return cbrt((w @ w) ** 1.5)"
    },
    "ufunc_as_default": {
        "length": "import scipy.special as s\ndef length(w, f=s.cbrt):\n"
        "    return f((w @ w) ** 1.5)\ndel s"
    },
    "ufunc_method": length("np.hypot.reduce(w)"),
    "c_function": length("tools['h'](*w)", "import math\ntools = {'h': math.hypot}"),
    "c_method": length("w.dot(w) ** 0.5"),
    "c_class": length("max(accumulate(w * w)) ** 0.5", "from itertools import accumulate"),
    "builtin": length("sum(sorted(w * w)) ** 0.5"),
    "standard_library": length("(mean(w * w) * len(w)) ** 0.5", "from statistics import mean"),
    "object_made_before": length(
        "w[0] / unit.transform([w])[0, 0]",
        "from sklearn.preprocessing import Normalizer\nunit = Normalizer()",
    ),
}
MODULE = "import numpy as np\n\ndef length(w):\n    return np.linalg.norm(w)"


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    cases = "".join(checks(name, "rng.normal(size=3)", "rng.normal(size=5)") for name in NAMES)
    made = make_lab(tmp_path_factory.mktemp("forbid"), SOLUTIONS, FORBID + cases, cases)
    made.build()
    return made


@pytest.fixture(scope="module")
def results(lab):
    work = {name: lab.notebook(**answers) for name, answers in (INNOCENT | GUILTY).items()}
    work["module"] = {FILE: lab.notebook(length="from mine import length"), "mine.py": MODULE}
    work["alias"] = lab.notebook(length="from numpy.linalg import norm as length")
    return lab.grade(work)


@pytest.mark.parametrize("student", INNOCENT)
def test_what_the_answer_does_not_call_costs_nothing(results, student):
    assert scores(results[student]) == dict.fromkeys(NAMES, 1)


@pytest.mark.parametrize("student", [*GUILTY, "module", "alias"])
def test_a_call_is_seen_however_it_is_made(results, student):
    assert results[student]["exercises"]["length"]["mistake"] == "forbidden_library"
    assert scores(results[student]) == dict.fromkeys(NAMES, 1) | {"length": 0}


def test_the_line_is_named(lab, results):
    assert "the length cell, line 3: return la.norm(w)" in lab.feedback("module_alias")
    assert "mine.py, line 4" in lab.feedback("module")
    assert "import norm as length" in lab.feedback("alias")


def test_pytest_at_home_agrees(lab, tmp_path):
    lab.pytest(tmp_path, lab.notebook(**INNOCENT["scratch_cell"]), status=0)
    output = lab.pytest(tmp_path, lab.notebook(**GUILTY["getattr"]), status=1)
    assert "using numpy.linalg.norm earns nothing. It is used in the length cell, line 2" in output
    assert "3 of 4 exercises done" in output
