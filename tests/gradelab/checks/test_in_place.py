"""With `in_place=True`, a check's own arrays change exactly when the code changes them."""

import pytest

from tests.helpers.commands import command
from tests.helpers.lab import checks, make_lab, scores

SOLUTIONS = """
def step(params, g):
    for p in params.values():
        p -= g

class Optimiser:
    def __init__(self, params):
        self.params = params

    def step(self, g):
        ### BEGIN SOLUTION
        for p in self.params:
            p -= g
        ### END SOLUTION
"""
RULES = "pytestmark = pytest.mark.rules(in_place=True)\n"
CHECKS = """
@pytest.mark.exercise("step")
def test_the_array_itself_moves(student, rng):
    "The array moves."
    w, g = rng.normal(size=(2, 3))
    wanted = w - g
    student({"w": w}, g)
    assert np.allclose(w, wanted), "it should move."

@pytest.mark.exercise("Optimiser")
def test_the_callers_arrays_move(student, reference, rng):
    "Each optimiser moves its own arrays."
    g = rng.normal(size=3)
    first, second, right = np.zeros(3), np.zeros(3), np.zeros(3)
    own, idle, model = student([first]), student([second]), reference([right])
    for _ in range(2):
        own.step(g)
        model.step(g)
    assert right.any() and np.allclose(first, right) and not second.any(), "it should move."
"""
OPTIMISER = """
class Optimiser:
    def __init__(self, params):
        self.params = params

    def step(self, g):
        for i in range(len(self.params)):
            {}
"""
STEP = "def step(params, g):\n    for name in params:\n        {}"
WORK = {
    "right": ("params[name][:] = params[name] - g", "self.params[i] -= g"),
    "replaces": ("params[name] = params[name] - g", "self.params[i] = self.params[i] - g"),
    "idle": ("pass", "pass"),
}


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    hidden = CHECKS + checks("step", '{"a": rng.normal(size=2)}, 0.5', name="_again")
    root = tmp_path_factory.mktemp("in_place") / "course"
    made = make_lab(root, SOLUTIONS, RULES + CHECKS, hidden, exercises=["step", "Optimiser"])
    made.build()
    return made


def notebook(lab, name):
    step, method = WORK[name]
    return lab.notebook(step=STEP.format(step), Optimiser=OPTIMISER.format(method))


def test_only_a_change_in_place_earns_the_marks(lab):
    results = lab.grade({name: notebook(lab, name) for name in WORK})
    assert scores(results["right"]) == {"step": 1, "Optimiser": 1}
    assert scores(results["replaces"]) == {"step": pytest.approx(1 / 3, abs=1e-3), "Optimiser": 0}
    assert scores(results["idle"]) == {"step": 0, "Optimiser": 0}


@pytest.mark.parametrize(("name", "done"), [("right", 2), ("replaces", 0)])
def test_the_self_check_agrees(lab, tmp_path, name, done):
    assert f"{done} of 2 exercises done" in lab.pytest(tmp_path, notebook(lab, name))


def test_verify_raises_no_false_alarm(lab):
    assert "lab: verified" in command(lab.root, "verify").stdout
