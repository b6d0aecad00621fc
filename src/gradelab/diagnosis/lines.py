"""Have the student's process search for the faulty line, and decide what is sure enough to show."""

from typing import Any

from gradelab.checks.calls import Call, CheckRun
from gradelab.checks.clues import Clues
from gradelab.checks.exercise_run import ExerciseRun
from gradelab.checks.suite import Suite
from gradelab.checks.verdict import Verdict
from gradelab.diagnosis.probing import as_call
from gradelab.model.feedback import Clue, Wording
from gradelab.model.insight import Insight, Suspect
from gradelab.runner.callers import Caller
from gradelab.runner.guard import GraderLink
from gradelab.runner.messages import FindSuspects
from gradelab.runner.objects import split_keywords
from gradelab.values.packing import has_handle

_MOST_SHOWN = 2


def find_suspects(
    verdict: Verdict, suite: Suite, clues: Clues, caller: Caller, insight: Insight
) -> None:
    run, exercise = verdict.run, verdict.exercise
    assert run
    source = verdict.code.program.text_around(exercise)
    pairs = _calls_to_try(run)
    mistakes = run.key.mistakes(exercise)
    extras = [call for probe in clues.probes if (call := as_call(probe, run))] if pairs else []
    cases = [_case(call, run, is_public=not check.check.hidden) for check, call in pairs]
    cases += [_case(call, run, is_public=True) | {"is_extra": True} for call in extras]

    def passes_checks() -> bool:
        again = suite.start(exercise, caller, run.key)
        suite.run(again, lambda check: check == run.failed[0].check)
        return not again.failed and not suite.run(again, until_failure=True).failed

    def show(lines: list[Any]) -> None:
        texts = dict(enumerate(source.split("\n"), start=1))
        known = dict.fromkeys(line for line in lines if type(line) is int and line in texts)
        insight.suspects = [Suspect(line, texts[line]) for line in sorted([*known][:_MOST_SHOWN])]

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
    match caller(FindSuspects(exercise, packed, list(brief)), link).value:
        case {
            "repairs": list(repairs),
            "known": list(known),
            "improving": list(improving),
            "doubted": list(doubted),
            "guesses": list(guesses),
        }:
            hidden = [(line, mistakes[n]) for line, n in _pairs(known) if 0 <= n < len(mistakes)]
            # An edit below a crash can only dodge it, in a loop's later rounds.
            lines = [line for line in _mending(_pairs(repairs)) if not crash or line <= crash[0]]
            if not lines and len({mistake.name for _, mistake in hidden}) == 1:
                insight.mistake = hidden[0][1].name
                hint = Wording.KNOWN_MISTAKE.filled(hint=hidden[0][1].hint)
                insight.clues.insert(0, Clue.HIDDEN_MISTAKE.filled(hint=hint))
            # With no edit to go by, speak only where the right values have narrowed it down.
            is_narrow = crash or len(guesses) <= _MOST_SHOWN
            guesses = guesses if clues.right_values and is_narrow else []
            if lines:
                # An edit can make up, at a sound line, for a fault elsewhere.
                is_sound = not crash and not any(line in doubted for line in lines)
                show([*_in_order_of(doubted, lines), *(guesses if is_sound else ())])
            elif hidden:
                # There is a second slip, most likely where the values first go astray.
                second = crash or (doubted[:1] if clues.right_values else [])
                show([*_in_order_of(doubted, [line for line, _ in hidden]), *second])
            else:
                show([*crash, *(improving or guesses)])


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


def _pairs(items: list[Any]) -> list[tuple[int, int]]:
    return [(i[0], i[1]) for i in items if isinstance(i, list) and list(map(type, i)) == [int, int]]


def _mending(repairs: list[tuple[int, int]]) -> list[int]:
    """The lines that mend the most cases."""
    most = max((cases for _, cases in repairs), default=0)
    return [line for line, cases in repairs if cases == most]


def _in_order_of(doubted: list[Any], lines: list[int]) -> list[int]:
    """Those where the values first go astray come first."""
    return sorted(lines, key=lambda line: doubted.index(line) if line in doubted else len(doubted))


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
