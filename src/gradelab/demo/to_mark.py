"""Simulated work that needs a person: written answers, and code that no known mistake fits.

Students install this package, so it holds such work only for the starter assignment.
"""

import re
from collections.abc import Collection
from pathlib import Path
from typing import Annotated, Self

import msgspec

from gradelab.errors import GradelabError, did_you_mean

STARTERS_FILE = Path(__file__).with_name("starter.toml")
_Answers = Annotated[list[str], msgspec.Meta(min_length=1)]


class WorkToMark(msgspec.Struct, forbid_unknown_fields=True):
    written: dict[str, _Answers] = {}
    """By the id of the answer's cell."""
    unforeseen: dict[str, _Answers] = {}
    """By exercise."""

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            return msgspec.toml.decode(path.read_text("utf-8-sig"), type=cls)
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise GradelabError(f"{path.name} cannot be read: {error}.") from error

    def require_known(self, file: str, written: Collection[str], code: Collection[str]) -> None:
        for what, named, known in (
            ("written question", self.written, written),
            ("exercise", self.unforeseen, code),
        ):
            if unknown := named.keys() - set(known):
                name = min(unknown)
                raise GradelabError(
                    f"{file} names {name}, which is no {what}.{did_you_mean(name, list(known))}"
                )

    def written_answer(self, question: str, model_answer: str, turn: int) -> str:
        """To a question that is not known here, parts of its model answer."""
        sentences = re.split(r"(?<=[.?!])\s+", model_answer)
        parts = [" ".join(sentences[:count]) for count in range(len(sentences), 0, -1)]
        answers = self.written.get(question) or [*parts, sentences[-1], "I don't know."]
        return answers[turn % len(answers)]

    def unforeseen_code(self, turn: int) -> dict[str, str]:
        return {name: answers[turn % len(answers)] for name, answers in self.unforeseen.items()}
