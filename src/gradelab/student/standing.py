"""Where an exercise stands, and what to say of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path

from gradelab.checks.clues import read_clues
from gradelab.checks.recording import Recording
from gradelab.checks.suite import Suite
from gradelab.checks.verdict import Verdict
from gradelab.diagnosis.diagnose import diagnose, own_fault
from gradelab.diagnosis.investigate import investigate
from gradelab.diagnosis.problem import describe_problem
from gradelab.model.feedback import Feedback, Wording
from gradelab.model.feedback.message import WordingTable
from gradelab.model.insight import Insight
from gradelab.model.states import Outcome
from gradelab.notebooks.questions import Question
from gradelab.student.policy import with_their_helpers


class Progress(StrEnum):
    DONE = "done"
    RECORDED = "answer recorded"
    """For a quiz or a secret value, since only grading says whether it is right."""
    NOT_YET = "not yet"
    NOT_STARTED = "not started"


@dataclass(frozen=True)
class Standing:
    exercise: str
    state: Progress
    count: str = ""
    lines: list[tuple[str, str]] = field(default_factory=list)
    hint: str = ""
    wording: WordingTable | None = None
    """Of the hint."""
    insight: Insight = field(default_factory=Insight)

    @property
    def done(self) -> bool:
        return self.state in (Progress.DONE, Progress.RECORDED)


def standing_of(exercise: str, verdicts: Mapping[str, Verdict], recording: Recording) -> Standing:
    verdict = verdicts[exercise]
    is_quiz = verdict.run and verdict.run.key.facts(exercise).kind is Question.QUIZ
    if verdict.passed:
        figures = ", ".join(f"{each.name} {each.value:.4g}" for each in verdict.measurements)
        state = Progress.RECORDED if is_quiz or _is_unjudged(verdict, recording) else Progress.DONE
        return Standing(exercise, state, f"({figures})" if figures else "")
    if is_quiz and verdict.failed and isinstance(verdict.failed[0].failure, AssertionError):
        return Standing(
            exercise, Progress.NOT_YET, hint=f"Not recorded: {verdict.failed[0].failure}"
        )
    if verdict.outcome is Outcome.NOT_ATTEMPTED and not verdict.reason:
        return Standing(exercise, Progress.NOT_STARTED)
    feedback = _hint(verdict, verdicts, recording)
    hint, wording = (str(feedback), feedback.wording) if feedback else ("", None)
    if not verdict.run or not verdict.failed:
        return Standing(exercise, Progress.NOT_YET, hint=hint, wording=wording)
    count = f"({len(verdict.checks) - len(verdict.failed)} of {len(verdict.checks)} checks)"
    lines = describe_problem(verdict.run.foremost, verdict.code)
    return Standing(exercise, Progress.NOT_YET, count, lines, hint, wording)


def _is_unjudged(verdict: Verdict, recording: Recording) -> bool:
    """A variable whose public checks look only at its form."""
    is_compared = any(
        run.references_used or run.measurements or any(call.is_comparison for call in run.calls)
        for run in verdict.checks
    )
    is_variable = recording.facts(verdict.exercise).kind is Question.VARIABLE
    return is_variable and recording.hidden_checks(verdict.exercise) > 0 and not is_compared


def _hint(
    verdict: Verdict, verdicts: Mapping[str, Verdict], recording: Recording
) -> Feedback | None:
    exercise, code = verdict.exercise, verdict.code
    if failure := code.failure_to_define(exercise, with_message=True):
        return failure
    earlier = list(verdicts)[: list(verdicts).index(exercise)]
    for name in with_their_helpers([exercise], recording, code.program):
        if name in earlier and not verdicts[name].passed:
            if own := own_fault(verdict):
                return Wording.ALSO_WAITS_FOR.filled(hint=own, other=name)
            return Wording.WAITS_FOR.filled(other=name)
    diagnosis = diagnose(verdict)
    is_shown_above = verdict.run and verdict.failed and verdict.run.foremost.error
    if not diagnosis or (diagnosis.feedback.wording is Wording.RAISED and is_shown_above):
        return None
    return diagnosis.feedback


def explained(standings: Sequence[Standing], every_problem: bool) -> list[Standing]:
    """Those that are shown with their details."""
    problems = [standing for standing in standings if standing.state is Progress.NOT_YET]
    return problems if every_problem else problems[:1]


def looked_into(
    standing: Standing, verdicts: Mapping[str, Verdict], suite: Suite, folder: Path
) -> Standing:
    """With what a closer look finds, unless the cause is known or lies elsewhere."""
    verdict = verdicts[standing.exercise]
    if verdict.reason or standing.wording in (Wording.WAITS_FOR, Wording.ALSO_WAITS_FOR):
        return standing
    clues = read_clues(folder, standing.exercise)
    is_catalogued = standing.wording is Wording.KNOWN_MISTAKE
    insight = investigate(verdict, suite, clues, with_lines=not is_catalogued)
    is_outdone = standing.wording is Wording.UNEXPLAINED and (insight.suspects or insight.clues)
    return replace(standing, insight=insight, hint="" if is_outdone else standing.hint)
