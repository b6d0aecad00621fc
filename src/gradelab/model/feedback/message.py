"""One piece of feedback, and how a table's words are filled in with its fields."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum

_BY_CODE: dict[str, "WordingTable"] = {}


@dataclass(frozen=True)
class Feedback:
    code: str
    fields: dict[str, "str | Feedback | list[str | Feedback]"] = field(default_factory=dict)

    @property
    def wording(self) -> "WordingTable":
        return _BY_CODE[self.code]

    def __str__(self) -> str:
        fields = {name: _Items(v) if isinstance(v, list) else v for name, v in self.fields.items()}
        return str(self.wording.value.format_map(fields))


def in_words(feedback: Iterable[Feedback]) -> str:
    return " ".join(map(str, feedback))


class WordingTable(Enum):
    """Stored results hold the members' names, so one may be reworded but not renamed.

    Students read them after hidden checks too, so no field may hold an input or a result.
    A list is joined with commas, or with what follows a colon, as in `{causes:; }`.
    """

    def __init__(self, words: str) -> None:
        if _BY_CODE.setdefault(self.name.lower(), self) is not self:
            raise ValueError(f"Two tables of wording have {self.name}. Rename the newer one.")

    def filled(self, **fields: object) -> Feedback:
        return Feedback(
            self.name.lower(),
            {
                name: list(map(_as_field, value)) if isinstance(value, list) else _as_field(value)
                for name, value in fields.items()
            },
        )


def _as_field(value: object) -> str | Feedback:
    return value if isinstance(value, Feedback) else str(value)


class _Items(list[str | Feedback]):
    def __format__(self, separator: str) -> str:
        return (separator or ", ").join(map(str, self))
