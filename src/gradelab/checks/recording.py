"""The public checks' inputs and results as plain data, which stands in for the answers at home."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Self

from gradelab.checks.attempt import Call, Check, KnownMistake
from gradelab.errors import GradelabError
from gradelab.model.limits import Limits
from gradelab.notebooks.cells import Template
from gradelab.runner.invoke import Reply
from gradelab.runner.wire import unpack

RECORDING_FILE = "checks.json"
FORMAT = 1


class Recording:
    def __init__(self, data: dict[str, Any]) -> None:
        self.templates = [Template.from_data(template) for template in data["templates"]]
        self.limits = Limits(**data["limits"])
        self.scripts: dict[str, list[Call]] = {}
        self._checks: dict[str, Any] = data["checks"]
        self._exercises: dict[str, Any] = data["exercises"]

    @classmethod
    def load(cls, folder: Path) -> Self:
        try:
            data = json.loads((folder / RECORDING_FILE).read_bytes())
            if data["format"] > FORMAT:
                raise GradelabError("This assignment needs a newer gradelab. Please upgrade it.")
            return cls(data)
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise GradelabError(
                f"{RECORDING_FILE} is missing or damaged. Copy it again from the assignment that "
                "you were given, into the folder of your notebook."
            ) from error

    @property
    def exercises(self) -> list[str]:
        return [name for template in self.templates for name in template.exercises]

    def hidden_checks(self, exercise: str) -> int:
        return int(self._exercises[exercise]["hidden"])

    def rng(self, check: Check) -> Any:
        return _Draws(iter(self._checks[check.id]["draws"]))

    def result(self, check: Check, number: int, function: str, arguments: list[Any]) -> Any:
        return unpack(self._checks[check.id]["results"][number])

    def mistakes(self, exercise: str) -> list[KnownMistake]:
        return [
            KnownMistake(
                known["name"],
                known["hint"],
                {id_: list(map(Reply.from_data, data)) for id_, data in known["failures"].items()},
            )
            for known in self._exercises[exercise]["mistakes"]
        ]


class _Draws:
    """Replays a generator, since NumPy does not promise the same numbers in every version."""

    def __init__(self, draws: Iterator[Any]) -> None:
        self._draws = draws

    def __getattr__(self, method: str) -> Any:
        return lambda *arguments, **keywords: unpack(next(self._draws))
