"""A small course whose exercises are in two modules, one of them in a package, and in a cell."""

from textwrap import dedent

from nbformat.v4 import new_code_cell

from gradelab.notebooks.expand import without_markers
from tests.helpers.lab import FILE, LAB, checks, make_lab
from tests.helpers.notebooks import cell, notebook_of

LAYERS_FILE, LOSSES_FILE = "layers.py", "nn/losses.py"
LAYERS = '''\
"""Layers."""
import numpy as np

def given(x):
    return np.asarray(x, dtype=float)

def relu(z):
    """Negative entries become 0."""
    ### BEGIN SOLUTION
    return np.maximum(given(z), 0.0)
    ### END SOLUTION

def shifted(z, by):
    ### BEGIN SOLUTION
    return relu(given(z) - by) * 2.5
    ### END SOLUTION

class Dense:
    def __init__(self, W):
        self.W = W

    def forward(self, X):
        ### BEGIN SOLUTION
        return relu(np.asarray(X) @ self.W)
        ### END SOLUTION

# The sum of relu([-1, 2, 4]).
### BEGIN SOLUTION
total = float(relu([-1, 2, 4]).sum())
### END SOLUTION
'''
LOSSES = """\
from layers import relu

def hinge(margins):
    ### BEGIN SOLUTION
    return float(relu(1 - margins).mean())
    ### END SOLUTION
"""
EXERCISES = ("relu", "shifted", "Dense", "total", "hinge", "network")
NETWORK = "def network(z):\n    return L.relu(z) * 3 + 1"
_SOLUTIONS = f"import layers as L\n\n{NETWORK}"
_DENSE = '''
@pytest.mark.exercise("Dense")
def test_forward(student, reference, rng):
    """The rows go through the layer."""
    W, X = rng.normal(size=(3, 4)), rng.normal(size=(5, 3))
    assert np.allclose(student(W).forward(X), reference(W).forward(X)), "the rows differ."
'''
_TOTAL = '''
@pytest.mark.exercise("total")
def test_total_is_positive(student):
    """It is above 0."""
    assert student() > 0, "it should be above 0."
'''
_RULES = """
pytestmark = [
    pytest.mark.forbid("numpy.clip"),
    pytest.mark.rules(loops=False, except_in=["Dense", "total", "hinge", "network"]),
]
"""
_SAMPLES = {
    "mistakes.py": """
        import numpy as np
        from gradelab.checks import mistake
        from layers import Dense, relu

        @mistake("relu", "That is the absolute value.")
        def absolute(z):
            return np.abs(z)

        @mistake("shifted", "Subtract the shift.")
        def adds_the_shift(z, by):
            return relu(z + by) * 2.5

        @mistake("Dense", "Apply relu.")
        class Linear(Dense):
            def forward(self, X):
                return X @ self.W
    """,
    "right_answers.py": """
        import numpy as np
        from gradelab.checks import right_answer

        @right_answer("relu")
        def with_where(z):
            return np.where(np.asarray(z) > 0, z, 0.0)
    """,
}


def make_module_lab(root):
    vectors = ["rng.normal(size=9)"] * 3
    cases = _DENSE + "".join(checks(name, *vectors) for name in ("relu", "hinge", "network"))
    cases += checks("shifted", *(f"{vector}, 0.4" for vector in vectors))
    setup = "import layers as L\nfrom layers import Dense, relu, total\nimport nn.losses"
    cells = [
        cell("import numpy as np\nfrom gradelab.student import check", "setup", locked=True),
        cell(setup, "imports", locked=True),
    ]
    for name in EXERCISES:
        if name == "network":
            cells.append(cell(f"from solutions.{LAB} import {name}", name, solution=True))
        cells.append(cell(f'check("{name}")', f"test_{name}", points=1, locked=True))
    demo = "%%needs relu\nprint(relu([-1, 2]))"
    cells.append(new_code_cell(demo, metadata={"tags": ["demo"]}))
    files = {FILE: notebook_of(*cells).decode(), LAYERS_FILE: LAYERS, LOSSES_FILE: LOSSES}
    files = {
        f"source/{LAB}/{name}": text for name, text in (files | {"nn/__init__.py": ""}).items()
    }
    files |= {f"tests/assignments/{LAB}/{name}": dedent(text) for name, text in _SAMPLES.items()}
    hidden = cases + checks("total", "")
    return make_lab(root, _SOLUTIONS, _RULES + cases + _TOTAL, hidden, files=files)


def layers(old="", new=""):
    """A student's layers.py: right, but for this change."""
    text = without_markers(LAYERS) + "\n"
    assert old in text
    return text.replace(old, new, 1)


def with_relu(body):
    return layers("return np.maximum(given(z), 0.0)", body)


def work(lab, layers_text=None):
    """All that a student hands in."""
    own = {LAYERS_FILE: layers_text or layers(), LOSSES_FILE: without_markers(LOSSES)}
    return {FILE: bytes(lab.notebook())} | {name: text.encode() for name, text in own.items()}
