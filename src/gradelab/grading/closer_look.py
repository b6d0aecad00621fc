"""Look more closely at a submission's wrong answers. This is for feedback, after grading."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

from gradelab.checks.clues import Clues
from gradelab.checks.verdict import Verdict
from gradelab.diagnosis.diagnose import is_catalogued
from gradelab.diagnosis.investigate import investigate
from gradelab.grading.clues import make_clues
from gradelab.grading.policy import MarkingRules, own_time_limited
from gradelab.grading.submission import SubmissionGrader
from gradelab.model.insight import Insight
from gradelab.model.limits import Stopped


@dataclass(frozen=True)
class LookCloser:
    files: Mapping[str, bytes]
    line_hints: bool
    also_catalogued: bool = False
    """Whether to look for the line of a known mistake too, which its hint makes needless."""
    only: frozenset[str] | None = None
    """The exercises to look at, if not all."""

    def run(self, grader: SubmissionGrader) -> dict[str, Insight]:
        """For each exercise that did not pass."""
        wrong = (v for v in grader.verdicts(self.files).values() if v.run and not v.passed)
        wanted = (v for v in wrong if self.only is None or v.exercise in self.only)
        return {verdict.exercise: self.insight(verdict, grader.rules) for verdict in wanted}

    def insight(self, verdict: Verdict, rules: MarkingRules) -> Insight:
        clues = _clues(rules, verdict.exercise, self.line_hints)
        with_lines = self.also_catalogued or not is_catalogued(verdict)
        try:
            with own_time_limited(rules.limits):
                return investigate(verdict, rules.key.code.suite, clues, with_lines=with_lines)
        except Stopped:
            return Insight()
        finally:
            verdict.code.forget()


@cache
def _clues(rules: MarkingRules, exercise: str, line_hints: bool) -> Clues:
    return make_clues(rules, exercise, line_hints)
