"""Grade what has changed, store each result as it comes, and enter them in the gradebook."""

import contextlib
import importlib
import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from gradelab.course.layout import Course
from gradelab.course.specs import fingerprint, load_spec
from gradelab.course.submissions import Submission, read_submission
from gradelab.errors import GradelabError, WrongCall, did_you_mean
from gradelab.gradebook.deadlines import Deadline
from gradelab.gradebook.store import Store
from gradelab.gradebook.sync import GradebookUpdate, enter
from gradelab.grading.pool import Pool, cores
from gradelab.grading.spec import GradingSpec
from gradelab.model.feedback import Wording
from gradelab.model.results import Graded, Result
from gradelab.model.states import GradingState
from gradelab.runner.confined.support import landlock_version

if TYPE_CHECKING:
    from gradelab.grading.cluster import Cluster

_QUEUED_PER_WORKER = 3


@dataclass(frozen=True)
class Move:
    """A score that a regrade changed."""

    before: Result
    after: Result

    @property
    def causes(self) -> list[str]:
        was = self.before.inputs
        return [name for name, value in self.after.inputs.items() if was.get(name) != value]


@dataclass
class Run:
    spec: GradingSpec
    updates: dict[str, GradebookUpdate] = field(default_factory=dict)
    failures: dict[str, GradebookUpdate] = field(default_factory=dict)
    """Regrades that failed where the stored result still holds, and is what the gradebook gets."""
    regraded: int = 0
    moves: list[Move] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


class AssignmentGrader:
    """Grades one assignment. Its workers start with the first submission that needs them."""

    def __init__(
        self, course: Course, assignment: str, *, dry_run: bool = False, scheduler: str = ""
    ) -> None:
        self.course, self.store = course, Store(course, assignment)
        self.spec = load_spec(course, assignment, remember=not dry_run)
        self._inputs = fingerprint(self.spec)
        self._dry_run, self._scheduler = dry_run, scheduler
        self._pool: Pool | Cluster | None = None

    def inputs(self, submission: Submission) -> dict[str, str]:
        return {"submission": submission.digest} | self._inputs

    def close(self) -> None:
        if self._pool:
            self._pool.close()

    def grade(
        self,
        students: Sequence[str],
        *,
        force: bool = False,
        advance: Callable[[], object] = lambda: None,
    ) -> Run:
        run = Run(self.spec)
        deadline = Deadline.load(
            self.course, self.spec.assignment
        )  # A mistake shows before the wait.
        with contextlib.nullcontext() if self._dry_run else self.store.locked():
            outdated = self._outdated(students, force, run, advance)
            try:
                for submission, graded in self._graded(outdated, len(students)):
                    self._keep(submission, graded, run)
                    advance()
            except GradelabError:
                if run.regraded:
                    self._enter(run)
                raise
            roster = self._enter(run)
        run.updates = {s: run.failures.get(s) or run.updates[s] for s in students}
        run.missing = sorted(set(roster) - set(students))
        run.notices = deadline.unknown_students([*roster, *students])
        return run

    def _enter(self, run: Run) -> list[str]:
        """Returns the roster."""
        updates = [run.updates[student] for student in sorted(run.updates)]
        return enter(self.course, self.spec, updates, dry_run=self._dry_run).roster

    def _outdated(
        self, students: Sequence[str], force: bool, run: Run, advance: Callable[[], object]
    ) -> Iterator[Submission]:
        for student in students:
            submission = read_submission(self.course, self.spec, student)
            stored = self.store.result(student)
            if stored and stored.inputs == self.inputs(submission):
                run.updates[student] = GradebookUpdate(stored, submission.timestamp)
            if force or not self.store.is_current(stored, self.inputs(submission)):
                yield submission
            else:
                advance()

    def _graded(
        self, submissions: Iterable[Submission], at_most: int
    ) -> Iterator[tuple[Submission, Graded]]:
        """Only a few submissions are in memory at a time, however large the class."""
        pending: dict[Future[Graded], Submission] = {}

        def finished(room: int) -> Iterator[tuple[Submission, Graded]]:
            while len(pending) > room:
                for future in wait(pending, return_when=FIRST_COMPLETED).done:
                    submission, error = pending[future], future.exception()
                    if isinstance(error, GradelabError):
                        raise error  # The pool is lost, which says nothing of this student.
                    del pending[future]
                    failure = (
                        Graded(Result.of_failure(submission.student, error)) if error else None
                    )
                    yield submission, failure or future.result()

        try:
            for submission in submissions:
                if submission.refusal:
                    refused = Result(
                        submission.student,
                        GradingState.UNREADABLE,
                        [Wording.VERBATIM.filled(text=submission.refusal)],
                    )
                    yield submission, Graded(refused)
                    continue
                pool = self._pool = self._pool or self._start(at_most)
                pending[pool.submit(submission.student, submission.files)] = submission
                yield from finished(room=pool.size * _QUEUED_PER_WORKER)
            yield from finished(room=0)
        except GradelabError:
            yield from (
                (s, f.result()) for f, s in pending.items() if f.done() and not f.exception()
            )
            raise

    def _start(self, at_most: int) -> "Pool | Cluster":
        if self._scheduler:
            try:
                from gradelab.grading.cluster import Cluster
            except ImportError as error:
                raise GradelabError(
                    "--scheduler needs Dask: install gradelab's `cluster` extra."
                ) from error
            return Cluster(self.spec, self._scheduler)
        if self.spec.sandbox:
            landlock_version()
        if not self._dry_run and "nbgrader" not in sys.modules:
            _import_nbgrader_meanwhile()
        return Pool(self.spec, min(cores(), at_most))

    def _keep(self, submission: Submission, graded: Graded, run: Run) -> None:
        result = graded.result
        result.inputs = self.inputs(submission)
        before = self.store.result(result.student)
        update = GradebookUpdate(result, submission.timestamp)
        run.regraded += 1
        if result.status is GradingState.GRADER_ERROR and self.store.is_current(
            before, result.inputs
        ):
            result.notes.append(Wording.LAST_RESULT_STANDS.filled())
            run.failures[result.student] = update
            return
        if before and before.score != result.score:
            run.moves.append(Move(before, result))
        if not self._dry_run:
            self.store.save(self.spec, submission, graded)
        run.updates[result.student] = update


def _import_nbgrader_meanwhile() -> None:
    # The import holds the interpreter's lock; short turns let other threads feed the workers.
    sys.setswitchinterval(0.0002)
    threading.Thread(target=importlib.import_module, args=["gradelab.gradebook.scores"]).start()


def students_to_grade(course: Course, assignment: str, wanted: Sequence[str]) -> list[str]:
    Store(course, assignment).finish_interrupted()
    students = course.students(assignment)
    if not students:
        raise GradelabError(
            f"Nothing is submitted for {assignment}. Run: gradelab collect {assignment}"
        )
    for student in wanted:
        if student not in students:
            hint = did_you_mean(student, students) or f" Run: gradelab collect {assignment}"
            raise WrongCall(f"{student} has no submission for {assignment}.{hint}")
    return list(dict.fromkeys(wanted)) or students
