"""Record the public checks for the students' folder."""

import contextlib
import json
from collections import defaultdict
from dataclasses import replace
from typing import Any

from gradelab.checks.answer_key import KnownMistake
from gradelab.checks.calls import Check, CheckRun
from gradelab.checks.recording import FORMAT, as_recorded
from gradelab.errors import GradelabError
from gradelab.grading.assignment_code import AssignmentCode
from gradelab.grading.key import LiveKey
from gradelab.grading.spec import GradingSpec
from gradelab.notebooks.cells import TemplateCell
from gradelab.notebooks.questions import Question
from gradelab.runner.guard import GraderLink
from gradelab.runner.messages import Message, Request
from gradelab.values.blobs import Blob
from gradelab.values.compare import alike
from gradelab.values.kind import Tolerance
from gradelab.values.kinds.generators import GeneratorSource
from gradelab.values.packing import has_handle, pack, unpack

_LAST_DIGITS = Tolerance(1e-6, 1e-9)
# A wrong solver may never settle, so rounding grows. Only a hint depends on its results.
_OF_A_MISTAKE = Tolerance(1e-3, 1e-5)


class _RecordingKey(LiveKey):
    def __init__(self, code: AssignmentCode) -> None:
        super().__init__(code)
        self.tapes: dict[str, dict[str, Any]] = defaultdict(lambda: {"draws": [], "results": []})

    def rng(self, check: Check) -> Any:
        generator = super().rng(check)
        return generator if check.hidden else _Recorder(generator, self.tapes[check.id])

    def result(self, check: Check, number: int, request: Request, link: GraderLink) -> Message:
        answer = super().result(check, number, request, link)
        self.tapes[check.id]["results"].append(as_recorded(answer))
        return answer


class _Recorder(GeneratorSource):
    def __init__(self, generator: Any, tape: dict[str, Any]) -> None:
        self._generator, self._tape, self._draws = generator, tape, tape["draws"]

    def as_argument(self) -> Any:
        given = self._generator.as_argument()
        self._tape.setdefault("generators", {})[str(len(self._draws))] = pack(given)
        return given

    def __getattr__(self, method: str) -> Any:
        def draw(*arguments: Any, **keywords: Any) -> Any:
            value = getattr(self._generator, method)(*arguments, **keywords)
            if value is None:
                raise GradelabError(f"rng.{method} cannot be recorded; use rng.permutation")
            self._draws.append(pack(value))
            return unpack(self._draws[-1])

        return draw


def record(spec: GradingSpec, live: LiveKey) -> dict[str, Any]:
    key = _RecordingKey(live.code)
    exercises: dict[str, Any] = {}
    tapes: dict[str, Any] = {}
    for exercise in spec.exercises:
        proof = live.proof(exercise)
        public = [run.check.id for run in proof.checks if not run.check.hidden]
        for first, second in zip(proof.checks, key.proof(exercise).checks, strict=True):
            if _inputs(first) != _inputs(second):
                raise GradelabError(
                    f"{first.check.id} has other inputs in each run. Draw them from `rng`."
                )
        facts = live.facts(exercise)
        exercises[exercise] = {
            "hidden": len(proof.checks) - len(public),
            "reference": {"reads": facts.reads, "builds_on": facts.builds_on},
            "mistakes": _recorded(live.mistakes(exercise), public),
        }
        if in_loops := _recorded(live.loop_mistakes(exercise), public):
            exercises[exercise]["loop_mistakes"] = in_loops
        if facts.kind is not Question.FUNCTION:
            exercises[exercise]["reference"]["kind"] = facts.kind
        called = {c.function for run in proof.checks if not run.check.hidden for c in run.calls}
        if others := [name for name in spec.exercises if name in called - {exercise}]:
            exercises[exercise]["checked_with"] = others
        if objects := live.code.give_objects[exercise]:
            exercises[exercise]["objects"] = objects
        tapes |= {id_: key.tapes[id_] for id_ in public}
    templates = [replace(t, cells=tuple(map(_as_released, t.cells))) for t in spec.templates]
    return {
        "format": FORMAT,
        "limits": {"cpu_seconds": spec.limits.cpu_seconds},
        **_confinement(spec),
        "templates": [template.to_data() for template in templates],
        "checks": tapes,
        "exercises": exercises,
    }


def _recorded(mistakes: list[KnownMistake], public: list[str]) -> list[dict[str, Any]]:
    found = []
    for known in mistakes:
        failures = {
            id_: [reply.to_data() for reply in known.failures[id_]]
            for id_ in public
            if id_ in known.failures
        }
        if failures:
            assertions = {id_: a for id_, a in known.assertions.items() if id_ in failures}
            rare = {"assertions": assertions, "any_signs": known.any_signs}
            entry = {"name": known.name, "hint": known.hint, "failures": failures}
            found.append(entry | {name: value for name, value in rare.items() if value})
    return found


def _inputs(run: CheckRun) -> list[str]:
    # Handles are numbered afresh in each run.
    return [call.identity for call in run.calls if not has_handle(call.packed)]


def _confinement(spec: GradingSpec) -> dict[str, Any]:
    if not spec.sandbox:
        return {"readable": None}
    return {"readable": list(spec.readable)} if spec.readable else {}


def _as_released(cell: TemplateCell) -> TemplateCell:
    # The notebook's own copy of a picture is enough.
    return replace(cell, source=cell.released, attachments={})


def recording_text(spec: GradingSpec, key: LiveKey, existing: bytes | None) -> bytes:
    """The existing text is kept where only last digits differ, as they do between processors."""
    data = record(spec, key)
    text = json.dumps(data, indent=1, ensure_ascii=False, default=Blob.as_text).encode() + b"\n"
    with contextlib.suppress(ValueError):
        if existing and _same_but_for_rounding(json.loads(existing), json.loads(text)):
            return existing
    return text


def _same_but_for_rounding(old: Any, new: Any, room: Tolerance = _LAST_DIGITS) -> bool:
    if isinstance(old, dict) and isinstance(new, dict) and old.keys() == new.keys():
        if list(new) == ["array"]:
            return alike(unpack(old), unpack(new), room)
        return all(
            _same_but_for_rounding(old[key], new[key], _OF_A_MISTAKE if key == "failures" else room)
            for key in new
        )
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return all(_same_but_for_rounding(*pair, room) for pair in zip(old, new, strict=True))
    return alike(old, new, room) if isinstance(new, float) else bool(old == new)
