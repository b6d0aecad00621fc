"""Bring a stored result's hints and check descriptions up to date, without grading again.

They are read from the text of the assignment's files. One that is not written out stays as stored.
"""

import ast
from collections.abc import Iterator, Sequence
from dataclasses import replace

from gradelab.grading.spec import GradingSpec
from gradelab.model.feedback import Wording
from gradelab.model.results import CellScore, Result
from gradelab.notebooks.code import statements


class Hints:
    def __init__(self, spec: GradingSpec) -> None:
        def module(name: str) -> Sequence[ast.stmt]:
            content = spec.secrets.get(f"tests/assignments/{spec.assignment}/{name}.py", b"")
            return statements(content.decode("utf-8-sig", "replace"))

        self._hints = dict(_hints(module("mistakes")))
        self._descriptions = {
            check: description
            for name in ("test_public", "test_hidden")
            for check, description in _descriptions(name, module(name))
        }

    def in_todays_words(self, result: Result) -> Result:
        return replace(result, cell_scores=list(map(self._reworded, result.cell_scores)))

    def _reworded(self, cell: CellScore) -> CellScore:
        checks = {
            check: self._descriptions.get(check.partition("[")[0], description)
            for check, description in cell.failed_checks.items()
        }
        feedback = list(cell.feedback)
        hint = self._hints.get((cell.name, cell.mistake or ""))
        if hint and feedback and feedback[0].wording is Wording.KNOWN_MISTAKE:
            feedback[0] = Wording.KNOWN_MISTAKE.filled(hint=hint)
        return replace(cell, feedback=feedback, failed_checks=checks)


def _hints(body: Sequence[ast.stmt]) -> Iterator[tuple[tuple[str, str], str]]:
    """By exercise and mistake."""
    constants: dict[str, str] = {}

    def text(node: ast.expr | None) -> str:
        match node:
            case ast.Constant(str(value)):
                return value
            case ast.Name(name):
                return constants.get(name, "")
        return ""

    for node in body:
        match node:
            case ast.Assign([ast.Name(name)], value):
                constants[name] = text(value)
            case ast.FunctionDef() | ast.ClassDef():
                for call in filter(_declares_a_mistake, node.decorator_list):
                    assert isinstance(call, ast.Call)
                    given = dict(zip(("exercise", "hint", "name"), call.args, strict=False))
                    given |= {keyword.arg or "": keyword.value for keyword in call.keywords}
                    key = text(given.get("exercise")), text(given.get("name")) or node.name
                    yield key, " ".join(text(given.get("hint")).split())


def _declares_a_mistake(decorator: ast.expr) -> bool:
    match decorator:
        case ast.Call(ast.Name("mistake") | ast.Attribute(attr="mistake")):
            return True
    return False


def _descriptions(prefix: str, body: Sequence[ast.stmt]) -> Iterator[tuple[str, str]]:
    """By the check's id, without its parameters."""
    for node in body:
        if isinstance(node, ast.ClassDef):
            yield from _descriptions(f"{prefix}::{node.name}", node.body)
        elif isinstance(node, ast.FunctionDef) and (text := ast.get_docstring(node)):
            yield f"{prefix}::{node.name}", " ".join(text.split("\n\n")[0].split())
