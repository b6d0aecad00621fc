"""Have workers look more closely at a class's wrong answers, each distinct one once."""

import contextlib
from collections.abc import Collection, Iterable, Iterator, Mapping
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

from gradelab import __version__
from gradelab.course.submissions import read_submission
from gradelab.errors import GradelabError
from gradelab.folders import digest
from gradelab.grading.pool import Pool, cores
from gradelab.model.insight import Insight
from gradelab.model.results import CellScore, Result
from gradelab.notebooks.code import Program
from gradelab.notices import notices
from gradelab.runner.confined.means import UnusableHost
from gradelab.teaching.assignment import LoadedAssignment

if TYPE_CHECKING:
    from gradelab.grading.closer_look import LookCloser

Insights = dict[str, Insight]
"""By exercise."""


@dataclass
class _Kept:
    made_with: str
    """A digest of all but the answers that the insights depend on."""
    insights: dict[str, Insight] = field(default_factory=dict)
    """By the digest of an answer."""


def for_students(assignment: LoadedAssignment, results: Iterable[Result]) -> dict[str, Insights]:
    line_hints = assignment.course.has_line_hints(assignment.name)
    return CloserLook(assignment, "closer_look", line_hints, also_catalogued=False).at(results)


def for_instructor(assignment: LoadedAssignment, results: Iterable[Result]) -> dict[str, Insights]:
    return CloserLook(assignment, "explained", line_hints=True, also_catalogued=True).at(results)


@contextlib.contextmanager
def workers(assignment: LoadedAssignment, at_most: int) -> Iterator[Pool]:
    with contextlib.closing(Pool(assignment.spec, min(cores(), at_most))) as pool:
        yield pool


def files_behind(assignment: LoadedAssignment, result: Result) -> dict[str, bytes]:
    submission = read_submission(assignment.course, assignment.spec, result.student)
    if not assignment.holds(result, submission):
        raise GradelabError("the submission has changed since it was graded")
    return submission.files


@dataclass
class CloserLook:
    assignment: LoadedAssignment
    cache: str
    line_hints: bool
    also_catalogued: bool

    def at(self, results: Iterable[Result]) -> dict[str, Insights]:
        """By student. What cannot be looked at is left out, with a notice."""
        wrong = [(result, found) for result in results if (found := self._wrong_answers(result))]
        if not wrong:
            return {}
        kept = self._kept()
        seen, to_run = set(kept.insights), []
        # Those with the most wrong answers first, since each run looks at all of one student's.
        for result, answers in sorted(wrong, key=lambda each: -len(each[1])):
            if new := {name: answer for name, answer in answers.items() if answer not in seen}:
                seen.update(new.values())
                to_run.append((result, new))
        if to_run:
            try:
                self._look(to_run, kept.insights)
            except GradelabError as error:
                notices.warning(f"No closer look at the wrong answers: {error}")
            finally:
                with contextlib.suppress(OSError):  # The course may be read-only.
                    self.assignment.store.cache(self.cache, kept)
        return {
            result.student: {n: kept.insights[a] for n, a in answers.items() if a in kept.insights}
            for result, answers in wrong
        }

    def _kept(self) -> _Kept:
        made_with = f"{__version__} {self.line_hints} {self.assignment.digest}"
        kept = self.assignment.store.cached(self.cache, _Kept)
        return kept if kept and kept.made_with == made_with else _Kept(made_with)

    def _look(
        self, to_run: list[tuple[Result, dict[str, str]]], insights: dict[str, Insight]
    ) -> None:
        failed = []
        with workers(self.assignment, len(to_run)) as pool:
            looks: list[Future[Insights]] = [
                pool.run(partial(self._task, result, answers)) for result, answers in to_run
            ]
            for (result, answers), look in zip(to_run, looks, strict=True):
                if isinstance(refusal := look.exception(), UnusableHost):
                    raise refusal
                if look.exception():
                    failed.append(result.student)
                    continue
                found = look.result()
                insights |= {answer: found.get(name, Insight()) for name, answer in answers.items()}
        if failed:
            notices.warning(
                f"The closer look failed for {', '.join(map(ascii, failed))}, which costs only "
                "its hints. --debug shows why."
            )

    def _task(self, result: Result, exercises: Collection[str]) -> "LookCloser":
        from gradelab.grading.closer_look import LookCloser  # It brings pytest and NumPy.

        files = files_behind(self.assignment, result)
        return LookCloser(files, self.line_hints, self.also_catalogued, frozenset(exercises))

    def _wrong_answers(self, result: Result) -> dict[str, str]:
        """A digest of each, by exercise."""
        wrong = [cell for cell in result.cell_scores if cell.calls_for_a_closer_look]
        if not wrong:
            return {}
        cells = self.assignment.store.answers(result) or {}
        programs = {
            notebook: Program(cell.source for cell in own if cell.kind == "code")
            for notebook, own in cells.items()
        }
        return {cell.name: _digest(cell, result, programs) for cell in wrong}


def _digest(cell: CellScore, result: Result, programs: Mapping[str, Program]) -> str:
    """The same where the code, all of the student's that it uses, and how it failed are."""
    program = programs.get(cell.notebook, Program([]))
    if cell.name in program.bindings and not result.modules:
        code = [program.source_of(name) for name in program.reach(cell.name)]
    else:
        code = [result.inputs["submission"]]
    failure = [cell.name, cell.signature, cell.score, sorted(cell.failed_checks), cell.hint]
    return digest({"": ascii([code, failure]).encode()})
