"""Grade what has changed, store each result as it comes, and enter them in the gradebook."""

import contextlib
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from functools import partial
from typing import TYPE_CHECKING

from gradelab.course.layout import Course
from gradelab.course.quizzes import has_pytest_checks
from gradelab.course.specs import empty_spec, load_spec
from gradelab.course.submissions import Submission, read_submission
from gradelab.errors import GradelabError, WrongCall, did_you_mean
from gradelab.gradebook.credits import credited, group_notices
from gradelab.gradebook.deadlines import Deadline
from gradelab.gradebook.store import Store
from gradelab.gradebook.sync import sync
from gradelab.gradebook.updates import GradebookUpdate
from gradelab.grading.pool import Pool, cores
from gradelab.grading.standby import Standby
from gradelab.model.feedback import Wording
from gradelab.model.results import Graded, Result
from gradelab.model.states import GradingState
from gradelab.notices import debugging
from gradelab.teaching.assignment import LoadedAssignment
from gradelab.teaching.grading_run import GradingRun, Move
from gradelab.teaching.writer_imports import WriterImports

if TYPE_CHECKING:
    from gradelab.grading.cluster import Cluster

_QUEUED_PER_WORKER = 3

Progress = Callable[[int], contextlib.AbstractContextManager[Callable[[], object]]]
"""Given the number of students, yields what to call after each."""


class AssignmentGrader:
    """Grades one assignment. Its workers start with the first submission that needs them."""

    def __init__(
        self,
        course: Course,
        assignment: str,
        *,
        dry_run: bool = False,
        scheduler: str = "",
        expected: int = 0,
        standby: Standby | None = None,
    ) -> None:
        """Workers for `expected` submissions start at once if there is a wait that they can use.

        With `standby`, they are taken from there, and go back there after a run that ends well.
        """
        self._standby = standby
        self.course, self._dry_run, self._scheduler = course, dry_run, scheduler
        self._pool: Pool | Cluster | None = None
        self._writer = WriterImports()
        try:
            warm_up = partial(self._warm_up, assignment, expected)
            spec = load_spec(course, assignment, remember=not dry_run, before_generating=warm_up)
            self.assignment = LoadedAssignment(course, spec, dry_run=dry_run)
        except BaseException:
            self.close()
            raise
        self.spec, self.store = spec, self.assignment.store
        if isinstance(self._pool, Pool):
            self._pool.use(self.spec)

    def _warm_up(self, assignment: str, expected: int) -> None:
        # A worker with checks starts inside pytest, and so needs its whole spec.
        is_possible = sys.platform == "linux" and not self._scheduler
        if expected and is_possible and not has_pytest_checks(self.course, assignment):
            spec = empty_spec(self.course, assignment, has_checks=False)
            self._pool = Pool(spec, min(cores(), expected))
            self._pool.warm_up()

    def close(self) -> None:
        if self._pool:
            self._pool.close()

    def grade(
        self,
        students: Sequence[str],
        *,
        force: bool = False,
        advance: Callable[[], object] = lambda: None,
    ) -> GradingRun:
        run = GradingRun(self.spec)
        # First, so that an error in the file shows before the wait.
        deadline = Deadline.load(self.course, self.spec.assignment)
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
        for student in run.failures.keys() & run.updates.keys():
            run.failures[student].partners = run.updates[student].partners
        run.updates = {s: run.failures.get(s) or run.updates[s] for s in students}
        name, people = self.spec.assignment, self.course.people
        members = {member for student in students for member in people.group_of(student, name)}
        run.missing = sorted(set(roster) - members)
        run.notices = deadline.unknown_students([*roster, *people.students, *members])
        run.notices += group_notices(self.course, name)
        if self._standby and isinstance(self._pool, Pool):
            self._standby.give_back(self._pool)
            self._pool = None
        return run

    def _enter(self, run: GradingRun) -> list[str]:
        """Returns the roster."""
        updates = [run.updates[student] for student in sorted(run.updates)]
        self._writer.wait()
        return sync(self.course, self.spec, updates, dry_run=self._dry_run).roster

    def _outdated(
        self, students: Sequence[str], force: bool, run: GradingRun, advance: Callable[[], object]
    ) -> Iterator[Submission]:
        for student in students:
            submission = read_submission(self.course, self.spec, student)
            stored = self.assignment.result(student)
            if stored and self.assignment.holds(stored, submission):
                run.updates[student] = GradebookUpdate(stored, submission.timestamp)
            if force or not stored or not self.assignment.is_up_to_date(stored, submission):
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
                    student = submission.student
                    yield (
                        submission,
                        Graded.of_failure(student, error) if error else future.result(),
                    )

        try:
            for submission in submissions:
                if submission.refusal:
                    state, notes = GradingState.UNREADABLE, [submission.refusal]
                    refused = Result(submission.student, state, notes)
                    yield submission, Graded(refused)
                    continue
                pool = self._pool = self._pool or self._start(submission.student, at_most)
                pending[pool.submit(submission.student, submission.files)] = submission
                yield from finished(room=pool.size * _QUEUED_PER_WORKER)
            yield from finished(room=0)
        except GradelabError:
            yield from (
                (s, f.result()) for f, s in pending.items() if f.done() and not f.exception()
            )
            raise

    def _start(self, first: str, at_most: int) -> "Pool | Cluster":
        if self._scheduler:
            try:
                from gradelab.grading.cluster import Cluster
            except ImportError as error:
                raise GradelabError(
                    "--scheduler needs Dask: install gradelab's `cluster` extra."
                ) from error
            return Cluster(self.spec, self._scheduler)
        if not self._dry_run:
            self._writer.start()
        if self._standby:
            return self._standby.take(self.spec, first)
        return Pool(self.spec, min(cores(), at_most))

    def _keep(self, submission: Submission, graded: Graded, run: GradingRun) -> None:
        result, before = graded.result, self.assignment.result(submission.student)
        self.assignment.stamp(result, submission)
        update = GradebookUpdate(result, submission.timestamp)
        run.regraded += 1
        if graded.traceback:
            debugging.debug("Grading %s failed:\n%s", result.student, graded.traceback)
        if before and before.version != result.version:
            run.earlier_versions.add(before.version)
        if before and _outlasts(before, result):
            result.notes.append(Wording.LAST_RESULT_STANDS.filled())
            run.failures[result.student] = update
            return
        if before and (before.score != result.score or Move(before, result).cells):
            run.moves.append(Move(before, result))
        if not self._dry_run:
            self.store.save(self.spec, submission, graded)
        run.updates[result.student] = update


def _outlasts(before: Result, result: Result) -> bool:
    """A failure of the grader takes away no score that still holds."""
    failed = GradingState.GRADER_ERROR
    return (
        result.status is failed and before.status is not failed and before.inputs == result.inputs
    )


def nothing_submitted(assignment: str) -> GradelabError:
    return GradelabError(
        f"Nothing is submitted for {assignment}. Run: gradelab collect {assignment}"
    )


def grade_assignment(
    course: Course,
    assignment: str,
    wanted: Sequence[str] = (),
    *,
    force: bool = False,
    dry_run: bool = False,
    scheduler: str = "",
    progress: Progress = lambda total: contextlib.nullcontext(lambda: None),
) -> GradingRun:
    """Grade the wanted students, or else everyone who has handed in."""
    store = Store(course, assignment)
    store.finish_interrupted(merge=not dry_run)
    if not (groups := credited(course, assignment)):
        if store.was_graded and not dry_run:
            AssignmentGrader(course, assignment).grade([])  # The last one has been removed.
        raise nothing_submitted(assignment)
    owners = {member: owner for owner, members in groups.items() for member in members}
    people = course.people
    wanted = [student for typed in wanted for student in people.named(typed, assignment)]
    if unknown := next((student for student in wanted if student not in owners), None):
        hint = did_you_mean(unknown, owners) or f" Run: gradelab collect {assignment}"
        raise WrongCall(f"{unknown} has no submission for {assignment}.{hint}")
    students = list(dict.fromkeys(owners[student] for student in wanted) or groups)
    grader = AssignmentGrader(
        course, assignment, dry_run=dry_run, scheduler=scheduler, expected=len(students)
    )
    with contextlib.closing(grader), progress(len(students)) as advance:
        run = grader.grade(students, force=force, advance=advance)
    if wanted:
        run.missing = []
    return run
