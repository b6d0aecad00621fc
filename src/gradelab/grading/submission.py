"""A worker's trusted equipment for one assignment, and the grading of one submission with it."""

import contextlib
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from gradelab.errors import AuthoringErrors, Unreadable
from gradelab.folders import write_files
from gradelab.grading.assert_cells import score_assert_cells
from gradelab.grading.autograded import autograded_notebook
from gradelab.grading.handed_in import HandedIn, find_work
from gradelab.grading.manual_cells import score_manual_cells
from gradelab.grading.spec import GradingSpec
from gradelab.model.feedback import Note
from gradelab.model.results import CellScore, Graded, Result
from gradelab.model.states import GradingState
from gradelab.notebooks.choose import Choice
from gradelab.notebooks.code import imported
from gradelab.notebooks.modules import Modules
from gradelab.notebooks.rebuilt import RebuiltNotebook
from gradelab.runner.arrangements import better_arrangement
from gradelab.runner.confined.means import cannot_confine
from gradelab.runner.executed import ExecutedNotebook
from gradelab.runner.process import PlainProcess, Process
from gradelab.runner.run_notebook import run_notebook
from gradelab.runner.session import Session

if TYPE_CHECKING:
    from gradelab.checks.verdict import Verdict
    from gradelab.grading.assignment_code import AssignmentCode
    from gradelab.grading.policy import MarkingRules
    from gradelab.runner.confined.client import WarmServer

# np.unique and np.median import numpy.ma, which takes 25 ms.
_ALWAYS_WARM = ("numpy", "numpy.ma", "numpy.random", "gradelab.student")


@dataclass(frozen=True)
class NotebookRun:
    """One arrangement of a notebook, run and scored."""

    executed: ExecutedNotebook
    cell_scores: list[CellScore]
    verdicts: "dict[str, Verdict]"
    scratch: Path | None
    """The files that it left."""

    @property
    def points_lost(self) -> float:
        return sum(
            cell_score.max_score - (cell_score.score or 0)
            for cell_score in self.cell_scores
            if not cell_score.manual
        )


class SubmissionGrader:
    def __init__(self, spec: GradingSpec, folder: Path, code: "AssignmentCode | None") -> None:
        """`code` is None for an assignment without pytest checks."""
        self.spec, self._folder, self._code = spec, folder, code
        self._cleanup = contextlib.ExitStack()

    def close(self) -> None:
        self._cleanup.close()

    def warm_up(self) -> None:
        """Do now what the first submission would wait for. It needs no templates."""
        self._server.fork({}, _ALWAYS_WARM).close()

    @cached_property
    def _libraries(self) -> set[str]:
        spec = self.spec
        lesson = [s for t in spec.templates for s in t.cells if s.kind == "code"]
        own = {name.partition("/")[0].removesuffix(".py") for name in spec.support}
        names = imported([*(cell.source for cell in lesson), *spec.module_stubs.values()])
        return {name for name in names if name.partition(".")[0] not in own}

    @cached_property
    def _server(self) -> "WarmServer":
        from gradelab.runner.confined.client import WarmServer
        from gradelab.runner.confined.trial import require_confinement

        spec, private = self.spec, [*self.spec.private, str(self._folder)]
        server = WarmServer(
            spec.limits, confined=spec.sandbox, private=private, readable=spec.readable
        )
        self._cleanup.callback(server.close)
        if spec.sandbox:
            require_confinement(server)
        return server

    @cached_property
    def rules(self) -> "MarkingRules":
        from gradelab.grading.key import LiveKey
        from gradelab.grading.policy import MarkingRules

        assert self._code
        key, exercises = LiveKey(self._code), self.spec.exercises
        # Checks can be run only once the files agree.
        for source in (self._code, key):
            if errors := list(source.authoring_errors(exercises)):
                raise AuthoringErrors(errors)
        return MarkingRules(key, exercises, self.spec.limits)

    def grade(self, student: str, files: Mapping[str, bytes]) -> Graded:
        graded = Graded(Result(student, GradingState.GRADED))
        try:
            work = find_work(self.spec, files)
        except Unreadable as error:
            note = Note.UNREADABLE.filled(cause=error.cause)
            return Graded(Result(student, GradingState.UNREADABLE, [note]))
        graded.result.notes += [
            Note.NOT_HANDED_IN.filled(file=name)
            for name in self.spec.students_own
            if name not in work.files
        ]
        graded.result.modules = dict(Modules.of(self.spec.templates, work.files).texts)
        graded.result.notes += [*work.modules.review_flags, *work.modules.notes]
        graded.result.review_flags += work.modules.review_flags
        for choice, run in self._runs(work):
            self._record(choice, run, graded)
        return graded

    def verdicts(self, files: Mapping[str, bytes]) -> "dict[str, Verdict]":
        """Those that `grade` would score. Their code can be run again until the next submission."""
        return {name: verdict for run in self.runs(files) for name, verdict in run.verdicts.items()}

    def runs(self, files: Mapping[str, bytes]) -> list[NotebookRun]:
        """One for each notebook, as in `grade`."""
        return [run for _, run in self._runs(find_work(self.spec, files))]

    def _runs(self, work: HandedIn) -> Iterator[tuple[Choice, NotebookRun]]:
        if sys.platform == "linux":
            self._server.drop_scratches()
        modules = Modules.of(self.spec.templates, work.files)
        # With stubs for modules that cannot be imported, the rest of the notebook still runs.
        stubs = {path: stub.encode() for path, stub in modules.stand_ins.items()}
        folder, run = self.spec.given_files | work.files | stubs, None
        scores: list[CellScore] = []
        for choice in work.choices:
            choice.notebook.modules = modules
            run_one = partial(
                self._run,
                files=folder,
                earlier=run,
                scores_so_far=scores,
                quiz_answers={},
            )
            run = better_arrangement(choice, run_one)
            scores += run.cell_scores
            yield choice, run

    def _run(
        self,
        notebook: RebuiltNotebook,
        files: Mapping[str, bytes],
        earlier: NotebookRun | None,
        scores_so_far: list[CellScore],
        quiz_answers: "dict[str, Verdict]",
    ) -> NotebookRun:
        with self._session(notebook, files, earlier.scratch if earlier else None) as session:
            # An earlier notebook may have left its hidden tests in a file.
            session.may_know_secrets = earlier is not None
            executed = ExecutedNotebook(notebook)
            if notebook.is_handed_in:
                executed = run_notebook(session, notebook)
            cell_scores = score_assert_cells(executed) + score_manual_cells(notebook)
            verdicts = {}
            if notebook.template.exercises:
                from gradelab.grading.exercises import judge_exercises, score_exercises

                rules = self.rules
                verdicts = judge_exercises(session, executed, rules, quiz_answers, scores_so_far)
                cell_scores += score_exercises(notebook.template, verdicts)
                if notebook.template is not self.spec.templates[-1]:
                    session.stand_after(len(executed.runs))  # The next one needs all its files.
        scratch = self._server.keep_scratch() if sys.platform == "linux" else None
        return NotebookRun(executed, cell_scores, verdicts, scratch)

    def _record(self, choice: Choice, run: NotebookRun, graded: Graded) -> None:
        executed, cell_scores, result = run.executed, run.cell_scores, graded.result
        notebook = executed.notebook
        name = notebook.template.name
        order = [template_cell.grade_id for template_cell in notebook.template.cells]
        notes = [*choice.review_flags, *choice.notes, *notebook.notes, *executed.notes]
        result.cell_scores += sorted(
            cell_scores, key=lambda cell_score: order.index(cell_score.cell)
        )
        result.notes += notes
        result.review_flags += choice.review_flags
        result.files[name] = choice.file
        answers = (
            cell
            for cell in notebook.cells
            if cell.is_answer and not (cell.attempted or cell.answered_nearby)
        )
        result.unanswered += [[name, cell.grade_id] for cell in answers]
        graded.notebooks[name] = autograded_notebook(executed, cell_scores, notes, self.spec.limits)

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
                raise cannot_confine("this is not Linux")
            else:
                folder = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=self._folder)))
                write_files(folder, files)
                launch = partial(PlainProcess, folder, self.spec.limits)
            yield stack.enter_context(contextlib.closing(Session(launch, self.spec.limits)))

    def _to_warm(self, notebook: RebuiltNotebook) -> set[str]:
        """The lesson's own libraries that this notebook wants. The server is never told a name
        that a student chose, and a library that only demo cells use does not slow every fork."""
        code = [*notebook.code, *notebook.modules.texts.values()]
        wanted = {name.partition(".")[0] for name in imported(code)}
        return {*_ALWAYS_WARM, *(n for n in self._libraries if n.partition(".")[0] in wanted)}
