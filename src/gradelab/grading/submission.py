"""A worker's trusted equipment for one assignment, and the grading of one submission with it."""

import contextlib
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from gradelab.errors import GradelabError, Unreadable
from gradelab.folders import write_files
from gradelab.grading.autograded import autograded_notebook
from gradelab.grading.plain_cells import mark_plain_cells
from gradelab.grading.spec import GradingSpec
from gradelab.model.results import CellScore, Graded, Result
from gradelab.notebooks.as_written import as_written
from gradelab.notebooks.choose import Choice, choose
from gradelab.notebooks.code import imported
from gradelab.notebooks.repair import RebuiltNotebook
from gradelab.runner.load import ExecutedNotebook, load
from gradelab.runner.process import PlainProcess, Process
from gradelab.runner.session import Session

if TYPE_CHECKING:
    from gradelab.grading.key import LiveKey
    from gradelab.runner.confined.client import WarmServer

_ALWAYS_WARM = ("numpy", "numpy.random", "gradelab.student")


@dataclass(frozen=True)
class NotebookRun:
    """One arrangement of a notebook, run and scored."""

    loaded: ExecutedNotebook
    marks: list[CellScore]
    scratch: Path | None
    """The files that it left."""

    @property
    def score(self) -> float:
        return round(sum(mark.score or 0 for mark in self.marks), 6)

    @property
    def loses_marks(self) -> bool:
        return any(not mark.manual and mark.score != mark.max_score for mark in self.marks)


class SubmissionGrader:
    def __init__(self, spec: GradingSpec, folder: Path) -> None:
        self.spec, self._folder = spec, folder
        self._cleanup = contextlib.ExitStack()
        lesson = [s.cell for t in spec.templates for s in t.slots if s.cell.kind == "code"]
        own = {name.partition("/")[0].removesuffix(".py") for name in spec.support}
        names = imported(cell.source for cell in lesson)
        self._libraries = {name for name in names if name.partition(".")[0] not in own}

    def close(self) -> None:
        self._cleanup.close()

    @cached_property
    def _server(self) -> "WarmServer":
        from gradelab.runner.confined.client import WarmServer

        spec, private = self.spec, [*self.spec.private, str(self._folder)]
        server = WarmServer(
            spec.limits, confined=spec.sandbox, private=private, readable=spec.readable
        )
        self._cleanup.callback(server.close)
        return server

    @cached_property
    def key(self) -> "LiveKey":
        # Imported here so that a course of assert cells does not wait for pytest.
        from gradelab.grading.key import AssignmentCode, LiveKey

        write_files(self._folder, self.spec.secrets)
        key = LiveKey(AssignmentCode(self._folder, self.spec.assignment))
        for slip in key.authored.slips(self.spec.exercises):
            raise GradelabError(slip)
        for exercise in self.spec.exercises:
            key.prove(exercise)
        return key

    def grade(self, student: str, files: Mapping[str, bytes]) -> Graded:
        graded = Graded(Result(student, "graded"))
        own, limits = self.spec.own_files(files), self.spec.limits
        try:
            candidates = {n: c for n, c in own.items() if n not in self.spec.students_own}
            choices = choose(self.spec.templates, candidates, limits.cells, limits.code_mb)
        except Unreadable as error:
            return Graded(Result(student, "unreadable", notes=[f"{error}."]))
        graded.result.notes += [
            f"{name} was not handed in." for name in self.spec.students_own if name not in own
        ]
        if sys.platform == "linux":
            self._server.drop_scratches()
        folder, earlier = self.spec.given_files | own, None
        for choice in choices:
            # An earlier notebook may have left its hidden tests in a file.
            run = partial(
                self._run, files=folder, earlier=earlier, secrets_seen=bool(graded.notebooks)
            )
            best = run(choice.notebook, handed_in=bool(choice.file))
            if choice.file and best.loses_marks:
                # A repair must never cost marks. One whole run counts, not the better of each
                # cell, or a student could enter two guesses at every question.
                plain = as_written(choice.notebook, choice.cells)
                if plain.steps != choice.notebook.steps or best.loaded.went_past_a_failure:
                    best = max(best, run(plain, handed_in=True), key=lambda each: each.score)
            self._record(choice, best, graded)
            earlier = best.scratch
        return graded

    def _run(
        self,
        notebook: RebuiltNotebook,
        *,
        files: Mapping[str, bytes],
        earlier: Path | None,
        secrets_seen: bool,
        handed_in: bool,
    ) -> NotebookRun:
        with self._session(notebook, files, earlier) as session:
            loaded = (
                load(session, notebook, secrets_seen) if handed_in else ExecutedNotebook(notebook)
            )
            marks = list(mark_plain_cells(loaded, handed_in))
            if notebook.template.exercises:
                from gradelab.grading.exercises import mark_exercises

                marks += mark_exercises(session, loaded, self.key)
        scratch = self._server.keep_scratch() if sys.platform == "linux" else None
        return NotebookRun(loaded, marks, scratch)

    def _record(self, choice: Choice, run: NotebookRun, graded: Graded) -> None:
        loaded, marks, result = run.loaded, run.marks, graded.result
        notebook = loaded.notebook
        name = notebook.template.name
        order = [slot.cell.grade_id for slot in notebook.template.slots]
        notes = [*choice.doubts, *choice.notes, *notebook.notes, *loaded.notes]
        result.marks += sorted(marks, key=lambda mark: order.index(mark.cell))
        result.notes += notes
        result.doubts += choice.doubts
        result.files[name] = choice.file
        answers = (
            part
            for part in notebook.parts
            if part.cell.is_answer and not (part.attempted or part.answered_nearby)
        )
        result.unanswered += [[name, part.cell.grade_id] for part in answers]
        graded.notebooks[name] = autograded_notebook(loaded, marks, notes, self.spec.limits)

    @contextlib.contextmanager
    def _session(
        self, notebook: RebuiltNotebook, files: Mapping[str, bytes], earlier: Path | None
    ) -> Iterator[Session]:
        with contextlib.ExitStack() as stack:
            launch: Callable[[], Process]
            if sys.platform == "linux":
                # As in nbgrader, a notebook finds the files that the one before it wrote.
                launch = partial(self._server.fork, files, self._to_warm(notebook), earlier)
            elif self.spec.sandbox:
                raise GradelabError("student code can be confined only on Linux")
            else:
                folder = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=self._folder)))
                write_files(folder, files)
                launch = partial(PlainProcess, folder, self.spec.limits)
            yield stack.enter_context(contextlib.closing(Session(launch, self.spec.limits)))

    def _to_warm(self, notebook: RebuiltNotebook) -> set[str]:
        """The lesson's own libraries that this notebook wants. The server is never told a name
        that a student chose, and a library that only demo cells use does not slow every fork."""
        wanted = {name.partition(".")[0] for name in imported(notebook.code)}
        return {*_ALWAYS_WARM, *(n for n in self._libraries if n.partition(".")[0] in wanted)}
