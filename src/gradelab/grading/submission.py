"""A worker's trusted equipment for one assignment, and the grading of one submission with it."""

import contextlib
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from gradelab.errors import GradelabError, Unreadable
from gradelab.folders import write_files
from gradelab.grading.autograded import autograded_notebook
from gradelab.grading.plain_cells import mark_plain_cells
from gradelab.grading.spec import GradingSpec
from gradelab.model.results import Graded, Result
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
        for choice in choices:
            self._grade_notebook(choice, self.spec.support | own, graded)
        return graded

    def _grade_notebook(self, choice: Choice, files: Mapping[str, bytes], graded: Graded) -> None:
        notebook, result = choice.notebook, graded.result
        name = notebook.template.name
        follows = bool(graded.notebooks)
        with self._session(notebook, files, follows) as session:
            # An earlier notebook may have left its hidden tests in a file.
            loaded = (
                load(session, notebook, secrets_seen=follows)
                if choice.file
                else ExecutedNotebook(notebook)
            )
            marks = list(mark_plain_cells(loaded, handed_in=bool(choice.file)))
            if notebook.template.exercises:
                from gradelab.grading.exercises import mark_exercises

                marks += mark_exercises(session, loaded, self.key)
        order = [slot.cell.grade_id for slot in notebook.template.slots]
        notes = [*choice.doubts, *notebook.notes, *loaded.notes]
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
        self, notebook: RebuiltNotebook, files: Mapping[str, bytes], follows: bool
    ) -> Iterator[Session]:
        with contextlib.ExitStack() as stack:
            launch: Callable[[], Process]
            if sys.platform == "linux":
                # As in nbgrader, a notebook finds the files that the one before it wrote.
                earlier = self._server.last_scratch() if follows else None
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
