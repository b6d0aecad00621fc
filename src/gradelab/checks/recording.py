"""The public checks' inputs and results as plain data, which stands in for the answers at home."""

import json
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, Self

from gradelab.checks.answer_key import KnownMistake, ReferenceFacts
from gradelab.checks.calls import Call, Check
from gradelab.errors import GradelabError
from gradelab.model.limits import Limits
from gradelab.notebooks.cells import Template
from gradelab.notebooks.code import Program
from gradelab.notebooks.questions import Question
from gradelab.runner.guard import GraderLink
from gradelab.runner.messages import Failed, Message, Request, Returned
from gradelab.runner.replies import Raised, Reply
from gradelab.values.kinds.generators import GeneratorSource
from gradelab.values.libraries import import_when_needed
from gradelab.values.packing import unpack

RECORDING_FILE = "checks.json"
FORMAT = 2


def missing(file: str) -> GradelabError:
    return GradelabError(
        f"{file} is missing or damaged. Copy it again from the assignment that you were given, "
        "into the folder of your notebook."
    )


def as_recorded(answer: Message) -> Any:
    """A reference's answer as the file holds it: most often just its value."""
    if isinstance(answer, Failed):
        return {"failed": asdict(Raised(answer.error["builtin"] or answer.error["kind"], ""))}
    assert isinstance(answer, Returned)
    return {"changing": vars(answer)} if answer.after or answer.changed_arrays else answer.value


class Recording:
    def __init__(self, data: dict[str, Any]) -> None:
        self.templates = [Template.from_data(template) for template in data["templates"]]
        self.limits = Limits(**data["limits"])
        # What grading can read besides the folder. None if it is not confined, or is not known.
        self.readable: list[str] | None = data.get("readable", []) if data["format"] > 1 else None
        self.scripts: dict[str, list[Call]] = {}
        self._checks: dict[str, Any] = data["checks"]
        self._exercises: dict[str, Any] = data["exercises"]
        self._facts: dict[str, ReferenceFacts] = {}

    @classmethod
    def load(cls, folder: Path) -> Self:
        try:
            data = json.loads((folder / RECORDING_FILE).read_bytes())
            if data["format"] > FORMAT:
                raise GradelabError("This assignment needs a newer gradelab. Please upgrade it.")
            import_when_needed()  # The checks may read a table without importing pandas.
            return cls(data)
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise missing(RECORDING_FILE) from error

    @property
    def exercises(self) -> list[str]:
        return [name for template in self.templates for name in template.exercises]

    def hidden_checks(self, exercise: str) -> int:
        return int(self._exercises[exercise]["hidden"])

    def checked_with(self, exercise: str) -> list[str]:
        """The other exercises that its public checks call."""
        return list(self._exercises[exercise].get("checked_with", ()))

    @property
    def check_ids(self) -> set[str]:
        return set(self._checks)

    def knows(self, check: Check) -> bool:
        return check.id in self._checks

    def facts(self, exercise: str) -> ReferenceFacts:
        if exercise not in self._facts:
            self._facts[exercise] = self._read_facts(exercise)
        return self._facts[exercise]

    def _read_facts(self, exercise: str) -> ReferenceFacts:
        # Students have the stub, and format 1 holds nothing more.
        stubs = (template.stub_of(exercise) for template in self.templates)
        known = self._exercises.get(exercise, {}).get("reference", {})
        facts = replace(ReferenceFacts.of_stub(exercise, Program(stubs)), **known)
        return replace(facts, kind=Question(facts.kind))

    def may_return_objects(self, exercise: str, function: str) -> bool:
        return function in self._exercises[exercise].get("objects", ())

    def quiz(self, exercise: str) -> None:
        return None

    def rng(self, check: Check) -> Any:
        return _Draws(self._checks[check.id])

    def result(self, check: Check, number: int, request: Request, link: GraderLink) -> Message:
        match self._checks[check.id]["results"][number]:
            case {"failed": error}:
                return Failed(error)
            case {"changing": fields}:
                return Returned(**fields)
            case value:
                return Returned(value)

    def mistakes(self, exercise: str) -> list[KnownMistake]:
        return self._known(exercise, "mistakes")

    def loop_mistakes(self, exercise: str) -> list[KnownMistake]:
        return self._known(exercise, "loop_mistakes")

    def _known(self, exercise: str, kind: str) -> list[KnownMistake]:
        return [
            KnownMistake(
                known["name"],
                known["hint"],
                {id_: list(map(Reply.from_data, data)) for id_, data in known["failures"].items()},
                known.get("assertions", {}),
                known.get("any_signs", False),
            )
            for known in self._exercises[exercise].get(kind, [])
        ]


class _Draws(GeneratorSource):
    """Replays a generator, since NumPy does not promise the same numbers in every version."""

    def __init__(self, tape: dict[str, Any]) -> None:
        self._tape, self._drawn = tape, 0

    def __getattr__(self, method: str) -> Any:
        return self._draw

    def _draw(self, *arguments: Any, **keywords: Any) -> Any:
        self._drawn += 1
        return unpack(self._tape["draws"][self._drawn - 1])

    def as_argument(self) -> Any:
        return unpack(self._tape["generators"][str(self._drawn)])
