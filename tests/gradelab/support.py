"""What the package's tests share: real commands, and notebooks as students leave them."""

import io
import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import chdir, closing, redirect_stderr, redirect_stdout
from pathlib import Path

import pytest

from gradelab.cli.main import main
from gradelab.demo.classroom import with_answers
from gradelab.folders import write_files
from gradelab.notebooks.expand import definition, without_markers

REPOSITORY = Path(__file__).parents[2]
BIN = Path(sys.executable).parent
PS04 = "ps04_regularization"
NOTEBOOK = f"{PS04}.ipynb"
COST, GRADIENT = "compute_cost_linear_reg", "compute_gradient_linear_reg"
LOG_COST, LOG_GRADIENT = "compute_cost_logistic_reg", "compute_gradient_logistic_reg"
CHOICE, WRITTEN = "choose_lambda", "explain_overfitting"
EXERCISES = [COST, GRADIENT, LOG_COST, LOG_GRADIENT, CHOICE]

_SOLUTIONS = (REPOSITORY / "solutions" / f"{PS04}.py").read_text()
RIGHT = {name: without_markers(definition(_SOLUTIONS, name)) for name in EXERCISES}
RIGHT[WRITTEN] = r"It overfits, so raise $\lambda$."
BIAS_PENALIZED = RIGHT[COST].replace("(w @ w)", "(w @ w + b * b)")


def run(folder, program, *arguments, status=0, environment=None):
    """Run an installed command as a user would. Only nbgrader's own need an activated PATH."""
    variables = {k: v for k, v in os.environ.items() if not k.startswith("PYTEST_")}
    variables["PATH"] = f"{BIN}:{os.defpath}" if program == "nbgrader" else os.defpath
    done = subprocess.run(
        [BIN / program, *map(str, arguments)],
        cwd=folder,
        env=variables | (environment or {}),
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert status in (None, done.returncode), done.stdout + done.stderr
    return done


def gradelab(folder, *arguments, status=0):
    done = run(folder, "gradelab", *arguments, status=status)
    assert "Traceback" not in done.stderr
    return done


def command(folder, *arguments, status=0):
    """The same command line inside this process, which has already paid for importing nbgrader."""
    stdout, stderr = io.StringIO(), io.StringIO()
    with (
        chdir(folder),
        redirect_stdout(stdout),
        redirect_stderr(stderr),
        pytest.raises(SystemExit) as ended,
    ):
        main(list(map(str, arguments)))
    assert (ended.value.code or 0) == status, stdout.getvalue() + stderr.getvalue()
    return subprocess.CompletedProcess(arguments, status, stdout.getvalue(), stderr.getvalue())


def grade(folder, *arguments, assignment=PS04, status=0, through=command):
    output = through(folder, "grade", assignment, "--json", *arguments, status=status).stdout
    return {entry["student"]: entry for entry in json.loads(output)}


def copy_of_ps04(root, settings="c.Gradelab.cpu_seconds = 1\nc.Gradelab.wall_seconds = 1\n"):
    for folder in ("source", "release", "tests/assignments"):
        shutil.copytree(REPOSITORY / folder / PS04, root / folder / PS04)
    shutil.copytree(REPOSITORY / "solutions", root / "solutions")
    config = (REPOSITORY / "nbgrader_config.py").read_text()
    (root / "nbgrader_config.py").write_text(config + settings)
    return root


def answered(**changes):
    """The released notebook with right answers, except for these cells."""
    return with_answers((REPOSITORY / "release" / PS04 / NOTEBOOK).read_bytes(), RIGHT | changes)


def function(name, body):
    lines = "".join(f"    {line}\n" for line in body.splitlines())
    return f"def {name}(X, y, w, b, lambda_=1):\n{lines}"


def submit(root, student, files, assignment=PS04):
    folder = root / "submitted" / student / assignment
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    write_files(folder, files if isinstance(files, dict) else {NOTEBOOK: files})
    return folder


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))


class Notebook:
    """A notebook to damage. Each method returns it, and `bytes()` saves it."""

    def __init__(self, content):
        self.data = json.loads(content)
        self.cells = self.data["cells"]

    def __bytes__(self):
        return json.dumps(self.data).encode()

    def at(self, grade_id):
        ids = [cell["metadata"].get("nbgrader", {}).get("grade_id") for cell in self.cells]
        return ids.index(grade_id)

    def add(self, source, *, after):
        cell = {"cell_type": "code", "source": source, "metadata": {}, "outputs": []}
        self.cells.insert(self.at(after) + 1, cell | {"execution_count": None})
        return self

    def copy(self, grade_id, **changes):
        self.cells.insert(self.at(grade_id) + 1, self.cells[self.at(grade_id)] | changes)
        return self

    def delete(self, *grade_ids):
        for grade_id in grade_ids:
            del self.cells[self.at(grade_id)]
        return self

    def change(self, grade_id, **fields):
        self.cells[self.at(grade_id)] |= fields
        return self

    def move_to_end(self, grade_id):
        self.cells.append(self.cells.pop(self.at(grade_id)))
        return self

    def each(self, change):
        for cell in self.cells:
            change(cell)
        return self

    def without_metadata(self):
        self.data["metadata"] = {}
        return self.each(lambda cell: (cell.update(metadata={}), cell.pop("id", None)))

    def as_script(self):
        parts = []
        for cell in self.cells:
            text = "".join(cell["source"])
            comment = "\n".join(f"# {line}" for line in text.splitlines())
            parts.append(f"# In[ ]:\n\n\n{text}\n" if cell["cell_type"] == "code" else comment)
        return "\n\n".join(parts).encode()


def query(root, statement, *values):
    with closing(sqlite3.connect(root / "gradebook.db")) as database, database:
        return database.execute(statement, values).fetchall()


_GRADES = """
    FROM grade JOIN base_cell ON cell_id = base_cell.id
    JOIN submitted_notebook ON grade.notebook_id = submitted_notebook.id
    JOIN submitted_assignment ON submitted_notebook.assignment_id = submitted_assignment.id
"""


def stored(root, column="auto_score"):
    """A column of the gradebook's grades, by student and then by cell."""
    found = {}
    for student, cell, value in query(root, f"SELECT student_id, name, {column} {_GRADES}"):
        found.setdefault(student, {})[cell] = value
    return found


def mark_by_hand(root, student, cell, score, extra=None, comment=None):
    """What formgrader does."""
    from nbgrader.api import Gradebook

    with Gradebook(f"sqlite:///{root}/gradebook.db") as gradebook:
        found = gradebook.find_grade(cell, PS04, PS04, student)
        found.manual_score, found.extra_credit, found.needs_manual_grade = score, extra, False
        if comment:
            gradebook.find_comment(cell, PS04, PS04, student).manual_comment = comment
        gradebook.db.commit()
