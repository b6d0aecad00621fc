"""Simulated students, whose answers are the assignment's own samples."""

import contextlib
import json
import random
from collections.abc import Mapping
from pathlib import Path

from gradelab.authoring.build import Release
from gradelab.demo.samples import SampleCells
from gradelab.demo.to_mark import STARTERS_FILE, WorkToMark
from gradelab.grading.pool import Worker
from gradelab.notebooks.expand import definition, without_markers
from gradelab.notebooks.modules import Modules
from gradelab.notebooks.read import cells_of

_MISTAKE_CHANCE = 0.4


def with_answers(notebook: str | bytes, answers: Mapping[str, str]) -> bytes:
    """The notebook with the text of these cells replaced, by grade id."""
    data = json.loads(notebook)
    for cell in data["cells"]:
        grade_id = cell["metadata"].get("nbgrader", {}).get("grade_id")
        cell["source"] = answers.get(grade_id, cell["source"])
    return json.dumps(data, indent=1).encode()


class Classroom:
    def __init__(self, release: Release, demo_file: Path | None = None) -> None:
        """`demo_file` need not exist."""
        self._release = release
        self._chance = random.Random(0)
        cells = [cell for n in release.notebooks for cell in cells_of(json.loads(n.solved))]
        self._solved = {cell.grade_id: cell.source for cell in cells if cell.is_answer}
        self._written = [c.grade_id for c in cells if c.is_answer and c.kind == "markdown"]
        self._turn = 0
        self._modules = Modules.of(release.spec.templates, release.spec.support)
        self._solved |= {
            name: definition(self._modules.texts[path], name) or ""
            for name, path in self._modules.paths.items()
        }
        if demo_file and demo_file.is_file():
            self._to_mark = WorkToMark.read(demo_file)
            code = self._solved.keys() - self._written
            self._to_mark.require_known(demo_file.name, self._written, code)
        else:
            self._to_mark = WorkToMark.read(STARTERS_FILE)
        with contextlib.closing(Worker(release.spec)) as worker:
            self._samples = worker.run(SampleCells())

    def notebooks(self, kind: str) -> dict[str, bytes]:
        """The work of a new student, who is `right`, `wrong`, `novel`, `looping` or `blank`.

        A novel answer is wrong in a way that the assignment's author has not foreseen.
        """
        answers = {} if kind == "blank" else self._answers(kind)
        notebooks = {
            f"{n.template.name}.ipynb": with_answers(n.released, answers)
            for n in self._release.notebooks
        }
        return notebooks | {path: self._module(path, answers) for path in self._modules.stubs}

    def _module(self, path: str, answers: Mapping[str, str]) -> bytes:
        text = self._modules.texts[path] if answers else self._modules.stubs[path]
        for name in (name for name in answers if self._modules.paths.get(name) == path):
            text = text.replace(self._solved[name], answers[name])
        return f"{without_markers(text)}\n".encode()

    def _answers(self, kind: str) -> dict[str, str]:
        chance, answers = self._chance, dict(self._solved)
        self._turn += 1
        work, turn = self._to_mark, self._turn
        answers |= {n: work.written_answer(n, answers[n], turn) for n in self._written}
        unforeseen = {n: code for n, code in work.unforeseen_code(turn).items() if n in answers}
        if kind == "novel" and unforeseen:
            return answers | unforeseen
        unlucky = chance.choice(list(self._samples))
        for name, samples in self._samples.items():
            answers[name] = chance.choice([answers[name], *samples["right"]])
            if (
                kind in ("wrong", "novel")
                and samples["wrong"]
                and (name == unlucky or chance.random() < _MISTAKE_CHANCE)
            ):
                answers[name] = chance.choice(samples["wrong"])
            if kind == "looping" and name == unlucky:
                answers[name] = f"def {name}(*arguments):\n    while True:\n        pass"
            answers[name] = f"{answers[name]}\n\n\n# Draft {chance.randrange(10**9)}"
        return answers
