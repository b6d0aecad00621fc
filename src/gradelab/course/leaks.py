"""Look for answers, hidden checks and mistakes' code in what students would be given."""

import ast
import re
from collections.abc import Iterator, Mapping

from gradelab.grading.kit import Kit
from gradelab.notebooks.code import statements
from gradelab.notebooks.expand import definition
from gradelab.notebooks.read import read_notebook

_SOLUTION = re.compile(r"### BEGIN SOLUTION.*?\n(.*?)### END SOLUTION", re.DOTALL)
_SEED = re.compile(r"^SEED = (\w+)", re.MULTILINE)
_MARKERS = re.compile(r"BEGIN(SOLUTION|HIDDENTESTS)|fromsolutions\.|importsolutions")
_SHORTEST_TELLING = 12


def leaks(kit: Kit, release: Mapping[str, bytes]) -> Iterator[str]:
    secrets = {
        name.rpartition("/")[2]: text.decode("utf-8-sig")
        for name, text in kit.secrets.items()
        if name.endswith(".py")
    }
    solutions = secrets.get(f"{kit.assignment}.py", "")
    for name, content in release.items():
        is_notebook = name.endswith(".ipynb")
        texts = (
            [c.source for c in read_notebook(name, content)]
            if is_notebook
            else [content.decode(errors="replace")]
        )
        text = _squeezed("".join(texts))
        if _MARKERS.search(text):
            yield f"{name} holds a solution marker, or imports the solutions"
        for exercise in kit.exercises:
            if _mostly_in("".join(_SOLUTION.findall(definition(solutions, exercise) or "")), text):
                yield f"{name} holds the answer to {exercise}"
        if any(seed in text for seed in _SEED.findall(secrets.get("test_hidden.py", ""))):
            yield f"{name} holds the hidden checks' seed"
        for file in ("test_hidden.py", "mistakes.py", "right_answers.py"):
            source = secrets.get(file, "")
            for node in statements(source):
                if (
                    isinstance(node, ast.FunctionDef)
                    and node.decorator_list
                    and f"def{node.name}(" in text
                    and _mostly_in(definition(source, node.name) or "", text, share=0.95)
                ):
                    yield f"{name} holds {node.name} from {file}"


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _mostly_in(code: str, text: str, share: float = 0.75) -> bool:
    lines = [_squeezed(line) for line in code.splitlines()]
    found = sum(len(line) for line in lines if line in text)
    return found >= max(_SHORTEST_TELLING, share * sum(map(len, lines)))
