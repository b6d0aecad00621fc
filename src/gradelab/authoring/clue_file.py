"""The file of clues for the students' folder."""

import contextlib
import json
from dataclasses import asdict
from typing import Any

from gradelab.checks.clues import FORMAT
from gradelab.checks.plugin import PUBLIC_FILE
from gradelab.folders import digest
from gradelab.grading.clues import make_clues, right_sources
from gradelab.grading.policy import MarkingRules
from gradelab.values.blobs import Blob

_RECIPE = 2
"""Raise it when `make_clues` makes something new."""


def clues_text(rules: MarkingRules, line_hints: bool, existing: bytes | None) -> bytes:
    """Clues are kept until their sources change, since another processor would make others."""
    kept: dict[str, Any] = {}
    with contextlib.suppress(ValueError, KeyError, TypeError):
        kept = {e["made_from"]: e for e in json.loads(existing or b"")["exercises"].values()}
    public, entries = (rules.key.code.folder / PUBLIC_FILE).read_bytes(), []
    for exercise in (name for name in rules.order if not rules.lenders[name].kind.is_a_value):
        sources = repr([_RECIPE, exercise, line_hints, right_sources(rules, exercise)]).encode()
        made_from = digest({"public": public, "right": sources})[:8]
        entry = kept.get(made_from)
        if entry is None:
            entry = {"made_from": made_from} | asdict(make_clues(rules, exercise, line_hints))
        entries.append(f"{json.dumps(exercise)}: {json.dumps(entry, default=Blob.as_text)}")
    body = ",\n".join(entries)
    return f'{{"format": {FORMAT}, "exercises": {{\n{body}\n}}}}\n'.encode()
