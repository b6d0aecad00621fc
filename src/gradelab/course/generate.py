"""Run nbgrader's own preprocessors on the source notebooks, without touching the gradebook."""

import contextlib
import hashlib
import json
import re
from copy import deepcopy
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import nbformat
from nbgrader.converters import GenerateAssignment
from nbgrader.preprocessors import ClearSolutions, SaveCells
from traitlets.utils.importstring import import_item

from gradelab.course.layout import Course
from gradelab.course.modules import with_modules
from gradelab.course.nbgrader_app import application
from gradelab.course.quizzes import has_pytest_checks
from gradelab.course.schemes import has_scheme, split_scheme
from gradelab.errors import AuthoringErrors, GradelabError, Unreadable
from gradelab.notebooks.cells import Cell, Template, TemplateCell
from gradelab.notebooks.code import Program, defined_names, statements
from gradelab.notebooks.expand import expand, without_markers
from gradelab.notebooks.questions import Question
from gradelab.notebooks.read import cells_of, read_notebook

_CHECK_CALL = re.compile(r"""^check\(["'](\w+)["']\)""", re.MULTILINE)
_TOP_LEVEL_RAISE = re.compile(r"^raise NotImplementedError.*", re.MULTILINE)


@dataclass(frozen=True)
class Generated:
    template: Template
    released: str
    """The text of the students' notebook."""
    solved: str
    """The same notebook with the instructor's answers."""


def generate(course: Course, assignment: str) -> list[Generated]:
    notebooks = [_generate(course, assignment, path) for path in course.notebooks(assignment)]
    templates = with_modules(course, assignment, [notebook.template for notebook in notebooks])
    return [replace(n, template=t) for n, t in zip(notebooks, templates, strict=True)]


def _generate(course: Course, assignment: str, path: Path) -> Generated:
    notebook = _expanded(course, assignment, path)
    app, messages = application(course, assignment)
    names = {"assignment": assignment, "notebook": path.stem, "student": "."}
    resources = {"nbgrader": names, "metadata": {"path": str(path.parent), "name": path.stem}}
    stock = GenerateAssignment.preprocessors.default()
    solved = master = notebook
    has_checks = has_pytest_checks(course, assignment)
    try:
        with contextlib.chdir(course.root):
            for entry in course.settings.preprocessors(stock):
                kind = import_item(entry) if isinstance(entry, str) else entry
                if issubclass(kind, ClearSolutions):
                    _give_ids(notebook)
                    solved = deepcopy(notebook)
                if issubclass(kind, SaveCells):
                    master = deepcopy(notebook)
                elif (preprocessor := kind(parent=app)).enabled:
                    notebook, resources = preprocessor.preprocess(notebook, resources)
                if issubclass(kind, ClearSolutions) and has_checks:
                    _stub_variables(notebook, solved)
    except Exception as error:
        # nbgrader logs the telling error and raises a general one.
        logged = [r.getMessage() for r in messages.records if "Traceback" in r.getMessage()]
        found = re.findall(r"^\S+Error: (.*)", logged[0], re.MULTILINE) if logged else []
        cause = (found[-1] if found else str(error) or repr(error)).splitlines()[0].rstrip(".")
        raise GradelabError(
            f"nbgrader rejects {path.relative_to(course.root)}: {cause}."
        ) from error
    _refuse_a_scheme(course, notebook, path)
    for cell in solved.cells:
        cell.source = without_markers(cell.source)
    # As plain data: a worker that unpickled nbformat's nodes would spend seconds importing it.
    plain = json.loads(json.dumps([master, notebook, solved]))
    triples = zip(*map(cells_of, plain), strict=True)
    template_cells = tuple(
        _template_cell(kept, given, answered, has_checks) for kept, given, answered in triples
    )
    template = Template(path.stem, plain[1]["metadata"], template_cells)
    return Generated(template, nbformat.writes(notebook) + "\n", nbformat.writes(solved) + "\n")


def _expanded(course: Course, assignment: str, path: Path) -> Any:
    try:
        read_notebook(path.name, path.read_bytes())
    except Unreadable as error:
        raise GradelabError(
            f"The source notebook {error}. Restore it, then build again."
        ) from error
    notebook = nbformat.v4.to_notebook(json.loads(path.read_bytes()))
    language = notebook.metadata.get("kernelspec", {}).get("language", "python")
    if language.lower() != "python":
        raise GradelabError(
            f"{path.name} is a notebook in {language}, and gradelab grades only Python. "
            "Use nbgrader itself for this assignment."
        )
    notebook.cells = [c for c in notebook.cells if "instructor" not in c.metadata.get("tags", ())]
    errors = []
    for node, cell in zip(notebook.cells, cells_of(notebook), strict=True):
        try:
            node.source = expand(cell, assignment, course.root / "solutions")
            if cell.is_answer:
                _take_out_scheme(course, node, cell.grade_id)
        except GradelabError as error:
            errors.append(str(error))
        node.metadata.pop("execution", None)
    if errors:
        raise AuthoringErrors(list(dict.fromkeys(errors)))
    notebook.metadata.pop("widgets", None)  # Their state can hold the answers' outputs.
    return notebook


def _take_out_scheme(course: Course, node: Any, name: str) -> None:
    """nbgrader knows them only in tasks, and would leave this one in the worked notebook."""
    split = split_scheme(course, node.source)
    if not split.is_closed:
        raise GradelabError(
            f"The mark scheme in {name} needs one line with BEGIN MARK SCHEME above it, and one "
            "with END MARK SCHEME below."
        )
    node.source = split.rest
    for picture in list(node.get("attachments", ())):
        if picture in unquote(split.scheme) and picture not in unquote(split.rest):
            del node.attachments[picture]


def _refuse_a_scheme(course: Course, released: Any, path: Path) -> None:
    for number, cell in enumerate(released.cells, start=1):
        if has_scheme(course, cell.source):
            raise GradelabError(
                f"Students would get the mark scheme in cell {number} of {path.name}. Put it in "
                "an answer's or a task's cell, between BEGIN MARK SCHEME and END MARK SCHEME, "
                "written just so."
            )


def _stub_variables(notebook: Any, solved: Any) -> None:
    """`x = ...` says which name is wanted and, unlike nbgrader's `raise`, does not stop Run All."""
    cells = cells_of(solved)
    exercises = {
        name for cell in cells if cell.is_test for name in _CHECK_CALL.findall(cell.source)
    }
    for node, answer in zip(notebook.cells, cells, strict=True):
        name = answer.grade_id
        if (
            name in exercises
            and Question.of(Program([answer.source]).bindings.get(name)).is_a_value
        ):
            node.source = _TOP_LEVEL_RAISE.sub(f"{name} = ...", node.source, count=1)


def _give_ids(notebook: Any) -> None:
    """nbformat would make up missing ids at random, and the release must not vary."""
    notebook.nbformat_minor = max(notebook.nbformat_minor, 5)
    taken: set[str] = set()
    for cell in notebook.cells:
        seed = cell.metadata.get("nbgrader", {}).get("grade_id") or cell.source
        while "id" not in cell or cell.id in taken:
            seed = cell.id = hashlib.sha256(seed.encode()).hexdigest()[:8]
        taken.add(cell.id)


def _template_cell(master: Cell, released: Cell, solved: Cell, has_checks: bool) -> TemplateCell:
    defines: list[str] = []
    if master.is_answer and master.kind == "code":
        # A stub names what is wanted. Without one, any name in the instructor's answer may be.
        stubs = [getattr(node, "name", "") for node in statements(released.source)]
        defines = list(filter(None, stubs)) or defined_names(solved.source)
        defines = [master.grade_id] if master.grade_id in defines else defines
    if not has_checks and "demo" in master.tags:
        # In an existing course the tag means nothing to the grader, and the cell must still run.
        tags = [tag for tag in master.tags if tag != "demo"]
        master = replace(master, metadata=master.metadata | {"tags": tags})
    call = _CHECK_CALL.search(master.source) if master.is_test and has_checks else None
    return TemplateCell(
        **master.content,
        released=released.source,
        defines=tuple(dict.fromkeys(defines)),
        exercise=call[1] if call else "",
    )
