"""Take a closer look at a wrong answer, by running it again."""

import contextlib
from dataclasses import replace

from gradelab.checks.clues import Clues
from gradelab.checks.suite import Suite
from gradelab.checks.verdict import Verdict
from gradelab.diagnosis.lines import find_suspects
from gradelab.diagnosis.probing import probe, right_parts, shapes_at_crash
from gradelab.model.insight import Insight
from gradelab.model.limits import Stopped


def investigate(verdict: Verdict, suite: Suite, clues: Clues, *, with_lines: bool) -> Insight:
    """What comes back holds nothing of a hidden input or of a reference."""
    run, insight = verdict.run, Insight()
    if not run or not verdict.terms or verdict.passed or run.stopped:
        return insight
    if any(check.check.hidden for check in run.started):
        verdict.code.forget()
    insight.clues += right_parts(run)
    # The search is ours, so the rules for the student's own calls do not hold for it.
    terms = replace(verdict.terms, forbidden=[], loops=True)
    with contextlib.suppress(Stopped), verdict.code.calling(terms, verdict.lenders) as caller:
        insight.clues += shapes_at_crash(run, suite, caller)
        insight.clues += probe(run, clues.probes, caller)
        if with_lines and clues.line_hints:
            find_suspects(verdict, suite, clues, caller, insight)
    return insight
