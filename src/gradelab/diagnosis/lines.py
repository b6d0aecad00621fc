"""Have the student's process search for the faulty line."""

from typing import Any

from gradelab.checks.calls import Call, CheckRun
from gradelab.checks.clues import Clues
from gradelab.checks.exercise_run import ExerciseRun
from gradelab.checks.suite import Suite
from gradelab.checks.verdict import Verdict
from gradelab.diagnosis.diagnose import is_catalogued
from gradelab.diagnosis.probing import as_call
from gradelab.diagnosis.report import MOST_SHOWN, Report
from gradelab.model.feedback import Clue, Wording
from gradelab.model.insight import Insight, Suspect
from gradelab.runner.callers import Caller
from gradelab.runner.guard import GraderLink
from gradelab.runner.messages import FindSuspects
from gradelab.runner.objects import split_keywords
from gradelab.values.packing import has_handle


def find_suspects(
    verdict: Verdict, suite: Suite, clues: Clues, caller: Caller, insight: Insight
) -> None:
    run, exercise = verdict.run, verdict.exercise
    assert run
    source = verdict.code.program.text_around(exercise)
    pairs = _calls_to_try(run)
    mistakes = run.key.mistakes(exercise)
    probes = [*clues.probes, *clues.variants] if pairs else []
    extras = [call for probe in probes if (call := as_call(probe, run))]
    cases = [_case(call, run, is_public=not check.check.hidden) for check, call in pairs]
    cases += [_case(call, run, is_public=True) | {"is_extra": True} for call in extras]

    def passes_checks() -> bool:
        again = suite.start(exercise, caller, run.key)
        suite.run(again, lambda check: check == run.failed[0].check)
        return not again.failed and not suite.run(again, until_failure=True).failed

    def show(lines: list[int]) -> None:
        texts = dict(enumerate(source.split("\n"), start=1))
        known = dict.fromkeys(line for line in lines if line in texts)
        insight.suspects = [Suspect(line, texts[line]) for line in sorted([*known][:MOST_SHOWN])]

    crash = _crashing(verdict, source)
    show(crash)  # It stands even if the search is stopped.
    results = [[_result_of(mistake.failures, *pair) for pair in pairs] for mistake in mistakes]
    link = GraderLink(_no_objects)
    brief = {
        "source": source,
        "cases": cases,
        "passes_checks": passes_checks,
        "right_values": clues.right_values.split(),
        "mistakes": results,
        "crash": crash[0] if crash else 0,
        "exercises": suite.exercises,
    }
    packed = list(map(link.packer.pack, brief.values()))
    reply = caller(FindSuspects(exercise, packed, list(brief)), link)
    if report := Report.read(reply.value):
        hidden = {line: mistakes[n] for line, n in report.known.items() if 0 <= n < len(mistakes)}
        names = {mistake.name for mistake in hidden.values()}
        # One known mistake is often a single edit away from another.
        if len(names) == 1 and not report.mending(crash) and not is_catalogued(verdict):
            mistake = next(iter(hidden.values()))
            insight.mistake, hint = mistake.name, Wording.KNOWN_MISTAKE.filled(hint=mistake.hint)
            insight.clues.insert(0, Clue.HIDDEN_MISTAKE.filled(hint=hint))
        show(report.lines_to_show(crash, has_right_values=bool(clues.right_values)))


def _calls_to_try(run: ExerciseRun) -> list[tuple[CheckRun, Call]]:
    """One that fails, then the public ones. None if the checks use objects or other functions."""
    failing = max(run.failed, key=lambda c: (not c.check.hidden, len(str(c.calls[-1:]))))
    public = [
        (check, call) for check in run.checks if not check.check.hidden for call in check.calls
    ]
    first = [(failing, call) for call in failing.calls if call.function == run.exercise][-1:]
    pairs = [*first, *(pair for pair in public if first and pair[1] is not first[0][1])]
    return [
        (check, call)
        for check, call in pairs
        if call.function == run.exercise and not has_handle(call.packed)
        if call is pairs[0][1] or not (call.reply.error and not check.error)
    ]


def _case(call: Call, run: ExerciseRun, *, is_public: bool) -> dict[str, Any]:
    arguments, keywords = split_keywords(call.arguments, call.request.keywords)
    case = {"arguments": arguments, "keywords": keywords, "must_keep": not run.rules.in_place}
    if not is_public or not call.is_comparison or call.compares_arguments:
        return case
    return case | {"expected": call.expected, "up_to": call.up_to, **vars(call.tolerance)}


def _result_of(failures: dict[str, Any], check: CheckRun, call: Call) -> Any:
    """What a known mistake returns for this public call. None where that is not known."""
    replies, position = failures.get(check.check.id), list(map(id, check.calls)).index(id(call))
    if check.check.hidden or call.up_to:
        return None
    if replies is None:
        return call.expected
    return replies[position].value if position < len(replies) else None


def _no_objects(*_: object) -> None:
    raise LookupError("the search hands over no objects")


def _crashing(verdict: Verdict, source: str) -> list[int]:
    lines = source.split("\n")
    for error in verdict.run.errors if verdict.run else ():
        place = verdict.code.locate(error.file, error.line)
        if (
            place
            and 0 < error.line <= len(lines)
            and lines[error.line - 1].strip()[:100] in str(place)
        ):
            return [error.line]
    return []
