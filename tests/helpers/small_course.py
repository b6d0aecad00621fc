"""A course of assert cells, written in a few lines, and notebooks as its students hand them in."""

import json

from gradelab.folders import write_files
from tests.helpers.commands import command, grade, run, submit
from tests.helpers.notebooks import Notebook, cell, notebook_of


def answer(name, solution="pass", below=""):
    text = f"### BEGIN SOLUTION\n{solution}\n### END SOLUTION\n{below}"
    return cell(text.strip(), name, solution=True)


def asserts(name, source, points=1):
    return cell(source, name, points=points)


def read_only(name, source):
    return cell(source, name, locked=True)


class SmallCourse:
    """One assignment, hw, with these notebooks by name."""

    def __init__(self, root, notebooks, files=None, settings=""):
        self.root = root
        source = root / "source" / "hw"
        source.mkdir(parents=True)
        for name, cells in notebooks.items():
            (source / f"{name}.ipynb").write_bytes(notebook_of(*cells))
        write_files(source, files or {})
        config = f'c = get_config()\nc.CourseDirectory.course_id = "small"\n{settings}\n'
        (root / "nbgrader_config.py").write_text(config)
        run(root, "nbgrader", "generate_assignment", "hw")

    def notebook(self, name="hw", **sources):
        """As released, with new text in the cells of these ids."""
        notebook = Notebook((self.root / "release" / "hw" / f"{name}.ipynb").read_bytes())
        for grade_id, source in sources.items():
            notebook.change(grade_id, source=source)
        return notebook

    def submit(self, student, work):
        files = work if isinstance(work, dict) else {"hw.ipynb": work}
        submit(self.root, student, {name: bytes(file) for name, file in files.items()}, "hw")

    def grade(self, submissions, status=0, through=command):
        for student, work in submissions.items():
            self.submit(student, work)
        return grade(self.root, assignment="hw", status=status, through=through)

    def autograded(self, student, name="hw"):
        path = self.root / "autograded" / student / "hw" / f"{name}.ipynb"
        return json.loads(path.read_text())["cells"]
