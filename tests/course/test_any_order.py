"""An instructor may take any of the lessons, in any order, so they name topics and not places."""

import json
import re

import pytest

from tests.helpers.commands import REPOSITORY

UNIT = r"(?:assignment|lesson|problem\ set|homework|week|lecture|chapter)"
BY_PLACE = re.compile(
    rf"""\b{UNIT}s?\ (?:\d|(?:one|two|three|four|five|six|seven|eight|nine|ten)\b)
    | \b(?:last|next|previous|earlier|later|first|second|third|coming)\ {UNIT}s?\b
    | \bps\ ?\d+\b
    | \b(?:last\ time|you\ have\ (?:already\ )?met|you\ already\ know)\b""",
    re.IGNORECASE | re.VERBOSE,
)


def by_place(text):
    return BY_PLACE.findall(" ".join(text.split()))


def text_of(path):
    if path.suffix == ".py":
        return path.read_text(encoding="utf-8")
    return "\n".join("".join(cell["source"]) for cell in json.loads(path.read_bytes())["cells"])


@pytest.mark.parametrize(
    "text",
    ["as in assignment\n    4", "Lessons 1 and 2", "last week", "see PS3", "problem set two"],
)
def test_a_place_is_noticed(text):
    assert by_place(text)


def test_no_lesson_hint_or_docstring_names_a_place():
    patterns = ("source/*/*.ipynb", "solutions/*.py", "tests/assignments/*/*.py")
    paths = [path for pattern in patterns for path in REPOSITORY.glob(pattern)]
    assert paths
    assert [(path.name, found) for path in paths if (found := by_place(text_of(path)))] == []
