"""The engine's own course, in frozen/: five exercises of 2 points, and an essay of 2."""

import atexit
import functools
import shutil
import tempfile
from pathlib import Path

from gradelab.authoring.build import build
from gradelab.authoring.scaffold import start_course
from gradelab.course.layout import Course
from gradelab.demo.classroom import with_answers
from gradelab.notebooks.expand import definition, without_markers

_FROZEN = Path(__file__).with_name("frozen")
PS04 = "ps04_regularization"
NOTEBOOK = f"{PS04}.ipynb"
COST, GRADIENT = "compute_cost_linear_reg", "compute_gradient_linear_reg"
LOG_COST, LOG_GRADIENT = "compute_cost_logistic_reg", "compute_gradient_logistic_reg"
CHOICE, WRITTEN = "choose_lambda", "explain_overfitting"
EXERCISES = [COST, GRADIENT, LOG_COST, LOG_GRADIENT, CHOICE]

_SOLUTIONS = (_FROZEN / "solutions" / f"{PS04}.py").read_text()
RIGHT = {name: without_markers(definition(_SOLUTIONS, name)) for name in EXERCISES}
RIGHT[WRITTEN] = r"It overfits, so raise $\lambda$."
BIAS_PENALIZED = RIGHT[COST].replace("(w @ w)", "(w @ w + b * b)")


def copy_of_ps04(root, settings="c.Gradelab.cpu_seconds = 1\nc.Gradelab.wall_seconds = 1\n"):
    """Not yet built."""
    start_course(root)
    shutil.copytree(_FROZEN, root, dirs_exist_ok=True)
    with (root / "nbgrader_config.py").open("a") as config:
        config.write(settings)
    return root


@functools.cache
def built_ps04():
    """Built once, and not by a fixture: tests make their parameters from its notebook."""
    folder = Path(tempfile.mkdtemp(prefix="gradelab-frozen-"))
    atexit.register(shutil.rmtree, folder)
    root = copy_of_ps04(folder / "course")
    build(Course.open(root), PS04)
    return root


def blank():
    return (built_ps04() / "release" / PS04 / NOTEBOOK).read_bytes()


def answered(**changes):
    """The released notebook with right answers, except for these cells."""
    return with_answers(blank(), RIGHT | changes)


def function(name, body):
    lines = "".join(f"    {line}\n" for line in body.splitlines())
    return f"def {name}(X, y, w, b, lambda_=1):\n{lines}"
