"""Find the module of each exercise that has no answer cell, and make the students' stubs."""

import ast
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace

from gradelab.course.files import read_folder
from gradelab.course.layout import Course
from gradelab.course.regions import marker_in, solution_spans, without_regions
from gradelab.errors import AuthoringErrors
from gradelab.notebooks.cells import Template
from gradelab.notebooks.code import bound_names, statements
from gradelab.notebooks.modules import import_name, module_text, own_names, syntax_error


def with_modules(course: Course, assignment: str, templates: Sequence[Template]) -> list[Template]:
    answered = {name for t in templates for cell in t.cells for name in cell.defines}
    wanted = [name for t in templates for name in t.exercises if name not in answered]
    texts = _marked_modules(course, assignment) if wanted else {}
    homes = {name: [p for p, text in texts.items() if name in own_names(text)] for name in wanted}
    if errors := list(_errors(course, homes, texts)):
        raise AuthoringErrors([f"{assignment}: {error}" for error in errors])
    paths = {name: found[0] for name, found in homes.items() if found}
    stubs = {
        path: _stub(course, path, texts[path], [name for name in paths if paths[name] == path])
        for path in paths.values()
    }
    return [
        replace(
            template,
            cells=tuple(replace(c, module=paths.get(c.exercise, "")) for c in template.cells),
            modules={paths[n]: stubs[paths[n]] for n in template.exercises if n in paths},
        )
        for template in templates
    ]


def marked_files(course: Course, assignment: str) -> dict[str, bytes]:
    """The source folder's Python files that have regions."""
    folder, regions = course.path("source", assignment), course.settings.regions
    files = read_folder(folder, course.ignored, wanted=lambda name: name.endswith(".py"))
    return {name: content for name, content in files.items() if marker_in(content, regions)}


def _marked_modules(course: Course, assignment: str) -> dict[str, str]:
    return {
        path: module_text(content)
        for path, content in marked_files(course, assignment).items()
        if all(part.isidentifier() for part in import_name(path).split("."))
    }


def _errors(
    course: Course, homes: Mapping[str, list[str]], texts: Mapping[str, str]
) -> Iterator[str]:
    for path, text in texts.items():
        if error := syntax_error(text):
            yield f"{path}, line {error.lineno}: {error.msg}."
    for name, paths in homes.items():
        if len(paths) > 1:
            yield f"{' and '.join(paths)} both define {name}. Keep one, or rename the other."
        elif paths and not _has_solution(course, texts[paths[0]], name):
            yield (
                f"{name} in {paths[0]} needs ### BEGIN SOLUTION and ### END SOLUTION around its "
                "body."
            )


def _has_solution(course: Course, text: str, name: str) -> bool:
    return any(
        node.lineno <= span.stop and span.start < (node.end_lineno or node.lineno)
        for node in statements(text)
        if name in bound_names(node)
        for span in solution_spans(course, text)
    )


def _stub(course: Course, path: str, text: str, exercises: Collection[str]) -> str:
    """Outside a function, nbgrader's `raise` would keep the whole module from being imported."""
    lines, nodes = text.split("\n"), [n for top in statements(text) for n in ast.walk(top)]
    functions = [n for n in nodes if isinstance(n, ast.FunctionDef | ast.AsyncFunctionDef)]
    for span in reversed(solution_spans(course, text)):
        if any(f.lineno <= span.start < (f.end_lineno or 0) for f in functions):
            continue
        first = lines[span.start]
        indent = first[: len(first) - len(first.lstrip())]
        inside = [node for node in statements(text) if span.start < node.lineno <= span.stop]
        names = dict.fromkeys(n for node in inside for n in bound_names(node) if n in exercises)
        body = ["pass"] if indent else [f"{name} = ..." for name in names]
        lines[span] = [indent + line for line in ("# YOUR CODE HERE", *body)]
    return without_regions(course, path, "\n".join(lines).encode()).decode()
