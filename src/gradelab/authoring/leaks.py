"""Look for answers, hidden checks and mistakes' code in what students would be given."""

import ast
import re
from collections.abc import Iterator, Mapping

from gradelab.grading.spec import GradingSpec
from gradelab.notebooks.code import statements
from gradelab.notebooks.expand import definition
from gradelab.notebooks.modules import Modules
from gradelab.notebooks.read import read_whole

_SOLUTION = re.compile(r"### BEGIN SOLUTION.*?\n(.*?)### END SOLUTION", re.DOTALL)
_SEED = re.compile(r"^SEED = \w+", re.MULTILINE)
_MARKERS = re.compile(r"BEGIN(SOLUTION|HIDDENTESTS)|fromsolutions(\.|import)|importsolutions")
_SHORTEST_TELLING = 12
# A lesson may repeat a line of an answer; it has no reason to repeat most of one.
_SHARE_OF_AN_ANSWER, _SHARE_OF_A_CHECK = 0.75, 0.95


def leaks(spec: GradingSpec, release: Mapping[str, bytes]) -> Iterator[str]:
    for name, content in release.items():
        if _MARKERS.search(_text(name, content)):
            yield f"{name} holds a solution marker, or imports the solutions"
    yield from secrets_in(spec, release)


def secrets_in(spec: GradingSpec, files: Mapping[str, bytes]) -> Iterator[str]:
    secrets = list(_secrets(spec))
    for name, content in files.items():
        text = _text(name, content)
        for what, code, share in secrets:
            lines = ["".join(line.split()) for line in code.splitlines()]
            found = sum(len(line) for line in lines if line in text)
            if found >= max(_SHORTEST_TELLING, share * sum(map(len, lines))):
                yield f"{name} holds {what}"


def _secrets(spec: GradingSpec) -> Iterator[tuple[str, str, float]]:
    """What each secret is, its code, and how much of that code gives it away."""

    def source(path: str) -> str:
        return spec.secrets.get(path, b"").decode("utf-8-sig", "replace")

    solutions = source(f"solutions/{spec.assignment}.py")
    modules = Modules.of(spec.templates, spec.support)
    for exercise in spec.exercises:
        text = modules.texts.get(modules.paths.get(exercise, ""), solutions)
        answer = "".join(_SOLUTION.findall(definition(text, exercise) or ""))
        yield f"the answer to {exercise}", answer, _SHARE_OF_AN_ANSWER
    for file in ("test_hidden.py", "mistakes.py", "right_answers.py"):
        text = source(f"tests/assignments/{spec.assignment}/{file}")
        yield from (("the hidden checks' seed", line, 1) for line in _SEED.findall(text))
        for node in statements(text):
            if isinstance(node, ast.FunctionDef) and node.decorator_list:
                code = definition(text, node.name) or ""
                yield f"{node.name} from {file}", code, _SHARE_OF_A_CHECK


def _text(name: str, content: bytes) -> str:
    """Without white space, so that a change of layout hides nothing."""
    if name.endswith(".ipynb"):
        return "".join("".join(cell.source.split()) for cell in read_whole(name, content))
    return "".join(content.decode(errors="replace").split())
