"""The part of the instructor's conftest.py files that the public checks need at home."""

import ast
from pathlib import Path

from gradelab.checks.plugin import PUBLIC_FILE
from gradelab.grading.assignment_code import AssignmentCode
from gradelab.notebooks.code import Program


def public_fixtures(code: AssignmentCode) -> str:
    """Their fixtures and what those use, and nothing that serves only hidden checks."""
    items = [item for items in code.suite.items.values() for item in items]
    public = [item for item in items if item.path.name == PUBLIC_FILE]
    wanted = {name for item in public for name in getattr(item, "fixturenames", ())}
    folders = [
        f for f in reversed([code.folder, *code.folder.parents]) if f.is_relative_to(code.root)
    ]
    files = [folder / "conftest.py" for folder in folders]
    program = Program(_text(path) for path in files if path.is_file())
    needed = {
        name
        for function, statement in program.bindings.items()
        if _fixture_name(statement) in wanted
        for name in program.needs(function)
    }
    statements = dict.fromkeys(s for name, s in program.bindings.items() if name in needed)
    return "".join(f"\n\n{ast.unparse(statement)}\n" for statement in statements)


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig")


def _fixture_name(statement: ast.stmt) -> object:
    if not isinstance(statement, ast.FunctionDef):
        return None
    keywords = (k for d in statement.decorator_list for k in getattr(d, "keywords", ()))
    names = (k.value for k in keywords if k.arg == "name")
    return next((name.value for name in names if isinstance(name, ast.Constant)), statement.name)
