"""A small course made from a few lines: its references and its checks."""

import ast
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from textwrap import dedent

from nbformat.v4 import new_code_cell

from gradelab.authoring.scaffold import start_course
from gradelab.course.files import read_folder
from gradelab.demo.classroom import with_answers
from gradelab.folders import write_files
from gradelab.notebooks.expand import expand, without_markers
from gradelab.notebooks.read import read_notebook
from tests.helpers.commands import command, grade, run, submit
from tests.helpers.notebooks import Notebook, cell, notebook_of

LAB, FILE = "lab", "lab.ipynb"
_IMPORTS = "import numpy as np\nimport pytest\n"


@dataclass
class Lab:
    root: Path

    @cached_property
    def right(self):
        """The references, as answer cells."""
        cells = read_notebook(FILE, (self.root / "source" / LAB / FILE).read_bytes())
        answers = [each for each in cells if each.is_answer]
        return {
            a.grade_id: without_markers(expand(a, LAB, self.root / "solutions")) for a in answers
        }

    def build(self, status=0):
        done = command(self.root, "build", LAB, status=status)
        return done.stdout + done.stderr

    def notebook(self, **answers):
        """With right answers, except for these."""
        released = (self.root / "release" / LAB / FILE).read_bytes()
        answers = {name: dedent(text).strip() for name, text in answers.items()}
        return Notebook(with_answers(released, self.right | answers))

    def grade(self, work, status=0):
        """`work` is a notebook, or files, by student."""
        for student, files in work.items():
            submit(self.root, student, _as_files(files), LAB)
        return grade(self.root, assignment=LAB, status=status)

    def home(self, folder, work):
        """A student's own folder, with this work in it."""
        released = self.root / "release" / LAB
        write_files(folder, read_folder(released, []) | _as_files(work))
        return folder

    def pytest(self, folder, work, *options, status=None):
        done = run(self.home(folder, work), "pytest", *options, status=status)
        return " ".join((done.stdout + done.stderr).split())

    def feedback(self, student):
        command(self.root, "feedback", LAB, "--no-release", status=0)
        return (self.root / "feedback" / student / LAB / "lab.html").read_text()


def _as_files(work):
    files = work if isinstance(work, dict) else {FILE: work}
    return {n: c.encode() if isinstance(c, str) else bytes(c) for n, c in files.items()}


def scores(result):
    return {name: exercise["score"] for name, exercise in result["exercises"].items()}


def checks(exercise, *calls, name="", marks=""):
    """A check for each call's arguments."""
    return "".join(
        f'\n\n{marks}\n@pytest.mark.exercise("{exercise}")\n'
        f"def test_{exercise}{name}_{number}(matches_reference, rng):\n"
        f'    """Case {number}."""\n    matches_reference({arguments})\n'
        for number, arguments in enumerate(calls)
    )


def make_lab(
    root, solutions, public, hidden="", *, files=None, points=1, settings="", exercises=(), setup=""
):
    """Each function of `solutions` is an exercise, unless `exercises` names them."""
    start_course(root)
    with (root / "nbgrader_config.py").open("a") as config:
        config.write(settings)
    text, names = _with_markers("import numpy as np\n" + dedent(solutions))
    names = exercises or names
    cells = [
        new_code_cell('import sys\nsys.path.insert(0, "../..")', metadata={"tags": ["instructor"]}),
        cell(
            f"import numpy as np\nfrom gradelab.student import check, progress\n{setup}".strip(),
            "setup",
            locked=True,
        ),
    ]
    for name in names:
        cells.append(cell(f"from solutions.{LAB} import {name}", name, solution=True))
        cells.append(cell(f'check("{name}")', f"test_{name}", points=points, locked=True))
    for number, each in enumerate(cells):
        each.id = f"cell{number}"
    hidden = dedent(hidden).replace("def test_", "def test_hidden_")
    folder = f"tests/assignments/{LAB}"
    written = {
        f"source/{LAB}/{FILE}": notebook_of(*cells).decode(),
        f"solutions/{LAB}.py": text,
        f"{folder}/test_public.py": _IMPORTS + dedent(public),
        f"{folder}/test_hidden.py": f"{_IMPORTS}SEED = {3**70}\n{hidden}",
    }
    write_files(root, {n: dedent(c).encode() for n, c in (written | (files or {})).items()})
    return Lab(root)


def _with_markers(source):
    lines = source.splitlines()
    functions = [node for node in ast.parse(source).body if isinstance(node, ast.FunctionDef)]
    for node in reversed(functions):
        if "BEGIN SOLUTION" in ast.get_source_segment(source, node):
            continue
        lines.insert(node.end_lineno, "    ### END SOLUTION")
        lines.insert(node.lineno, "    ### BEGIN SOLUTION")
    return "\n".join(lines) + "\n", [node.name for node in functions]
