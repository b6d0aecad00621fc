"""Record the public checks for the students' folder."""

import json
from dataclasses import asdict, replace
from typing import Any

from gradelab.checks.attempt import Check
from gradelab.checks.compare import Tolerance, alike
from gradelab.checks.recording import FORMAT
from gradelab.errors import GradelabError
from gradelab.grading.key import AssignmentCode, LiveKey
from gradelab.grading.spec import GradingSpec
from gradelab.grading.submission import SubmissionGrader
from gradelab.notebooks.cells import TemplateCell
from gradelab.runner.wire import pack, unpack

_LAST_DIGITS = Tolerance(1e-6, 1e-9)


class _RecordingKey(LiveKey):
    def __init__(self, authored: AssignmentCode) -> None:
        super().__init__(authored)
        self.tapes: dict[str, dict[str, list[Any]]] = {}

    def _tape(self, check: Check, name: str) -> list[Any]:
        return [] if check.hidden else self.tapes[check.id][name]

    def rng(self, check: Check) -> Any:
        generator = super().rng(check)
        return generator if check.hidden else _Recorder(generator, self._tape(check, "draws"))

    def result(self, check: Check, number: int, function: str, arguments: list[Any]) -> Any:
        value = super().result(check, number, function, arguments)
        self._tape(check, "results").append(pack(value))
        return value


class _Recorder:
    def __init__(self, generator: Any, draws: list[Any]) -> None:
        self._generator, self._draws = generator, draws

    def __getattr__(self, method: str) -> Any:
        def draw(*arguments: Any, **keywords: Any) -> Any:
            value = getattr(self._generator, method)(*arguments, **keywords)
            if value is None:
                raise GradelabError(f"rng.{method} cannot be recorded; use rng.permutation")
            self._draws.append(pack(value))
            return unpack(self._draws[-1])

        return draw


def record(spec: GradingSpec, live: LiveKey) -> dict[str, Any]:
    key = _RecordingKey(live.authored)
    exercises = {}
    for exercise in spec.exercises:
        checks = live.authored.suite.checks(exercise)
        public = [check.id for check in checks if not check.hidden]
        key.tapes |= {id_: {"draws": [], "results": []} for id_ in public}
        for first, second in zip(live.prove(exercise), key.prove(exercise), strict=True):
            if str([c.packed for c in first.calls]) != str([c.packed for c in second.calls]):
                raise GradelabError(
                    f"{first.check.id} has other inputs in each run. Draw them from `rng`."
                )
        mistakes = []
        for known in live.mistakes(exercise):
            failures = {
                id_: [reply.to_data() for reply in known.failures[id_]]
                for id_ in public
                if id_ in known.failures
            }
            if failures:
                mistakes.append({"name": known.name, "hint": known.hint, "failures": failures})
        exercises[exercise] = {"hidden": len(checks) - len(public), "mistakes": mistakes}
    templates = [replace(t, slots=tuple(map(_as_released, t.slots))) for t in spec.templates]
    return {
        "format": FORMAT,
        "limits": {"cpu_seconds": spec.limits.cpu_seconds},
        "templates": [asdict(template) for template in templates],
        "checks": key.tapes,
        "exercises": exercises,
    }


def _as_released(slot: TemplateCell) -> TemplateCell:
    # The notebook's own copy of a picture is enough.
    return replace(slot, cell=replace(slot.cell, source=slot.released, attachments={}))


def recording_text(grader: SubmissionGrader, existing: bytes | None) -> bytes:
    """The existing text is kept where only last digits differ, as they do between processors."""
    text = (
        json.dumps(record(grader.spec, grader.key), indent=1, ensure_ascii=False).encode() + b"\n"
    )
    try:
        unchanged = existing and _same_but_for_rounding(json.loads(existing), json.loads(text))
    except ValueError:
        return text
    return existing if existing and unchanged else text


def _same_but_for_rounding(old: Any, new: Any) -> bool:
    if isinstance(old, dict) and isinstance(new, dict) and old.keys() == new.keys():
        if list(new) == ["array"]:
            return alike(unpack(old), unpack(new), _LAST_DIGITS)
        return all(_same_but_for_rounding(old[key], new[key]) for key in new)
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return all(map(_same_but_for_rounding, old, new))
    return alike(old, new, _LAST_DIGITS) if isinstance(new, float) else bool(old == new)
