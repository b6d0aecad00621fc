"""What the build records of an exercise, from public inputs, to help find a mistake."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

CLUES_FILE = "clues.json"
FORMAT = 1


@dataclass(frozen=True)
class Probe:
    """A smaller or simpler input than a public check's, with the reference's result."""

    check: str
    """The id of that check, whose tolerance holds."""
    arguments: list[Any]
    keywords: list[str]
    expected: Any
    zeroed: str = ""
    """The parameter that was set to 0, if that is all that changed."""
    is_one_example: bool = False


@dataclass(frozen=True)
class Clues:
    probes: list[Probe] = field(default_factory=list)
    """The smallest first."""
    right_values: str = ""
    """The digests of the values that right answers meet, with spaces between."""
    line_hints: bool = False
    variants: list[Probe] = field(default_factory=list)
    """They tell a true repair from a lucky one. Never shown: the exercise may not cover them."""


def read_clues(folder: Path, exercise: str) -> Clues:
    """The checks work without the file, so one that is missing or damaged only costs hints."""
    try:
        data = json.loads((folder / CLUES_FILE).read_bytes())
        own = data["exercises"][exercise] if data["format"] == FORMAT else {}
        probes = [Probe(**probe) for probe in own["probes"]]
        variants = [Probe(**probe) for probe in own.get("variants", ())]
        return Clues(probes, own["right_values"], own["line_hints"], variants)
    except (OSError, ValueError, KeyError, TypeError):
        return Clues()
