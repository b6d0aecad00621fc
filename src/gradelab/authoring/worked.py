"""Worked notebooks for after the deadline: the instructor's answers, run in a real kernel."""

import tempfile
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from gradelab.authoring.build import Release
from gradelab.course.files import replace_folder
from gradelab.course.layout import Course
from gradelab.course.regions import with_solutions
from gradelab.errors import GradelabError
from gradelab.folders import write_files
from gradelab.notebooks.modules import module_text

_SECONDS_PER_CELL = 600


def write_worked(course: Course, release: Release) -> Path:
    files = release.files | {
        path: with_solutions(course, path, module_text(content))
        for path, content in release.spec.module_references.items()
    }
    with tempfile.TemporaryDirectory() as folder:
        write_files(Path(folder), release.solved_files)
        for generated in release.notebooks:
            name = f"{generated.template.name}.ipynb"
            notebook = nbformat.reads(generated.solved, as_version=4)
            # Answers are for everyone after the deadline, hidden tests are not.
            for cell, template_cell in zip(notebook.cells, generated.template.cells, strict=True):
                cell.source = cell.source if template_cell.is_answer else template_cell.released
            NotebookClient(
                notebook,
                kernel_name="python3",
                timeout=_SECONDS_PER_CELL,
                allow_errors=True,
                record_timing=False,
                extra_arguments=["--log-level=ERROR"],
                resources={"metadata": {"path": folder}},
            ).execute()
            for number, cell in enumerate(notebook.cells, start=1):
                errors = (o for o in cell.get("outputs", ()) if o.output_type == "error")
                if error := next(errors, None):
                    raise GradelabError(
                        f"Solved, cell {number} of {name} raises {error.ename}: {error.evalue}"
                    )
            files[name] = nbformat.writes(notebook).encode()
    target = course.root / "worked" / release.spec.assignment
    replace_folder(target, files)
    return target
