"""A small class whose answers are wrong in many ways, for the closer look and for `explain`."""

from tests.helpers.lab import checks, make_lab

HIDDEN_NUMBER, REFERENCE_NAME = "7351.25", "references_own_name"
_SOLUTIONS = f"""
def cost(x, y, w):
    {REFERENCE_NAME} = w * x - y
    return float(np.sum({REFERENCE_NAME} ** 2) / (2 * len(x)))

def project(X, v):
    return X @ v

def spread(values):
    return max(values) - min(values)
"""
_PUBLIC = (
    checks("cost", *(f"rng.normal(size={m}), rng.normal(size={m}), 0.7" for m in (5, 6)))
    + checks("project", "rng.normal(size=(5, 3)), rng.normal(size=3)")
    + checks("spread", "[1, 4, 9]")
)
_HIDDEN = (
    checks("cost", f"np.array([{HIDDEN_NUMBER}, 2, 3]), np.ones(3), w=0.5")
    + checks("project", "rng.normal(size=(17, 11)), rng.normal(size=11)")
    + f'''

@pytest.mark.exercise("spread")
def test_never_negative(student):
    """The spread is never negative."""
    assert student([{HIDDEN_NUMBER}, 2.0]) >= 0
'''
)
_MISTAKES = """
    import numpy as np
    from gradelab.checks import mistake

    @mistake("cost", "You forgot the half.")
    def not_halved(x, y, w):
        return np.mean((w * x - y) ** 2)
"""


def cost(term="(w * x[i] - y[i]) ** 2", result="total / (2 * m)", first="m = len(x)"):
    """Its lines 2, 5 and 6 can be given."""
    lines = [first, "total = 0.0", "for i in range(m):", f"    total += {term}", f"return {result}"]
    return "\n    ".join(["def cost(x, y, w):", *lines])


WRONG = {
    "right": {},
    "bracket": {"cost": cost(result="total / 2 * m")},
    "twin": {"cost": cost(result="total / 2 * m")},
    "known": {"cost": cost(result="total / m")},
    "two_slips": {"cost": cost("(w * x[i] + y[i]) ** 2", "total / m")},
    "crash": {"project": "def project(X, v):\n    return v @ X"},
    "hidden_only": {"spread": "def spread(values):\n    return values[-1] - values[0]"},
    "noisy": {
        "cost": cost(first=r"m = len(x); print('\x1b[2J\x9b', list(x))", result="total  # <b>\x1b"),
        "project": "def project(X, v):\n    raise ValueError(f'\\x1b]0;{X.shape}')",
    },
    "syntax": {"spread": "def spread(values)\n    return 1"},
}


def wrong_class(root, settings=""):
    """Built and graded."""
    files = {"tests/assignments/lab/mistakes.py": _MISTAKES}
    lab = make_lab(root, _SOLUTIONS, _PUBLIC, _HIDDEN, files=files, settings=settings)
    lab.build()
    right = {"cost": cost()}
    lab.grade({student: lab.notebook(**right | own) for student, own in WRONG.items()})
    return lab
