"""Join results with what people have entered. This takes no lock, and writes no grade."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Self

from gradelab.course.layout import Course
from gradelab.gradebook.collected import collected_until
from gradelab.gradebook.facts import AppliedDeadline
from gradelab.gradebook.history import History
from gradelab.gradebook.marked_attempts import markings_of
from gradelab.gradebook.penalties import Delay, LateRules
from gradelab.gradebook.snapshot import Entered, Snapshot, read_snapshot, read_snapshots, roster_of
from gradelab.gradebook.standing_marks import entered_with_returned, scored
from gradelab.gradebook.store import Store
from gradelab.gradebook.timetable import Balance, Timetable
from gradelab.gradebook.updates import GradebookUpdate
from gradelab.grading.spec import GradingSpec
from gradelab.model.grades import StudentGrade
from gradelab.model.states import GradingState, Lateness
from gradelab.notices import notices


class Reading:
    """One look at the course, which reads each thing once."""

    def __init__(self, course: Course, snapshots: Mapping[str, Snapshot] | None = None) -> None:
        self.course, self.people = course, course.people
        self._snapshots = dict(snapshots or {})
        self.timetable = Timetable(course, self.snapshot)
        self._collected: dict[str, dict[str, datetime]] = {}

    @classmethod
    def of_term(cls, course: Course, names: Sequence[str] = (), *, keep_copy: bool = True) -> Self:
        """Of these assignments or all. A course in which nothing is graded needs no gradebook."""
        names = names or course.assignments()
        is_begun = any(Store(course, name).was_graded for name in names)
        if names and (is_begun or not course.db_file or course.db_file.exists()):
            return cls(course, read_snapshots(course, names, keep_copy=keep_copy))
        empty = Snapshot(None, {}, roster_of(course, []), {}, AppliedDeadline(), {}, {})
        return cls(course, dict.fromkeys(course.assignments(), empty))

    def snapshot(self, assignment: str) -> Snapshot:
        if assignment not in self._snapshots:
            self._snapshots[assignment] = read_snapshot(self.course, assignment)
        return self._snapshots[assignment]

    def join(
        self, spec: GradingSpec, updates: Sequence[GradebookUpdate], *, penalise: bool = True
    ) -> list[StudentGrade]:
        """The grades that these updates will give, one for each member of a group.

        Comes after `add_handins`. Penalties can take a late plugin, which imports nbgrader.
        """
        name = spec.assignment
        snapshot, rules = self.snapshot(name), self.timetable.rules(name)
        if notice := rules.disagreement():
            notices.warning(notice)
        entered = entered_with_returned(snapshot)
        delays = self.timetable.judge(name, updates, entered)
        balances = self.timetable.balances(name, delays)
        markings = markings_of(self.course, name, updates, snapshot.markings)
        grades = []
        for update in updates:
            owner = update.result.student
            members = self.people.group_of(owner, name)
            if marked := snapshot.marked_copies.intersection(members):
                cause = f"Marks entered for {min(marked)} are not their group's yet."
                grades += [self.stale(name, member, cause) for member in members]
                continue
            work = entered.get(owner) or Entered()
            shared, earned = scored(spec, update.result, work, markings[owner])
            shared.submitted = update.submitted
            shared.name = update.person.name if update.person else ""
            for member in members:
                grade = shared if member == owner else replace(shared, student=member, name="")
                grade = self._introduced(name, grade)
                grades.append(grade)
                if grade.has_scores:
                    _add_lateness(grade, rules, delays[member], balances[member])
                if grade.has_scores and penalise:
                    for notebook, score in earned.items():
                        lost = rules.penalty(member, score, grade.seconds_late, grade.slip_days)
                        grade.penalties[notebook] = lost
        return grades

    def missing(self, assignment: str, student: str) -> StudentGrade:
        grade = StudentGrade(student, GradingState.MISSING, "Nothing was handed in.")
        return self._introduced(assignment, grade)

    def stale(
        self, assignment: str, student: str, cause: str = "Not graded as it is now."
    ) -> StudentGrade:
        reason = f"{cause} Run: gradelab grade {assignment}"
        return self._introduced(assignment, StudentGrade(student, GradingState.STALE, reason))

    def last_free_moments(
        self, assignment: str, grades: Sequence[StudentGrade]
    ) -> dict[str, datetime]:
        """Until when each could hand in with no penalty. It lacks those who have no due date."""
        rules = self.timetable.rules(assignment)
        balances = self.timetable.balances(assignment, [grade.student for grade in grades])
        moments = {}
        for grade in grades:
            if due := grade.due or rules.deadline.extensions.get(grade.student):
                days = rules.most_slip_days(max(balances[grade.student].possible))
                slack = timedelta(days, minutes=rules.deadline.grace_minutes)
                # An extension with no end may be written as 9999-12-31.
                moments[grade.student] = min(due, datetime.max - slack) + slack
        return moments

    def collected_before(self, assignment: str, moment: datetime) -> str | None:
        """A route whose work was last collected before then."""
        if assignment not in self._collected:
            self._collected[assignment] = collected_until(History(self.course, assignment))
        return next((r for r, until in self._collected[assignment].items() if until < moment), None)

    def _introduced(self, assignment: str, grade: StudentGrade) -> StudentGrade:
        """A copy, with what holds for this student whatever they handed in."""
        snapshot, rules = self.snapshot(assignment), self.timetable.rules(assignment)
        student = grade.student
        entered = snapshot.entered.get(student)
        return replace(
            grade,
            name=self.people.name(student) or snapshot.names.get(student, grade.name),
            due=rules.own_due(student, entered.extension if entered else None),
            excused=student in rules.deadline.excused,
            penalties={},
        )


def _add_lateness(grade: StudentGrade, rules: LateRules, delay: Delay, balance: Balance) -> None:
    after = balance.after(rules, delay)
    grade.seconds_late, grade.slip_days = delay.seconds, balance.left - after.left
    if rules.deadline.has_slip_days:
        grade.slip_days_left = after.known
    if delay.problem:
        grade.lateness, grade.reason = Lateness.UNDATED, delay.problem
    elif not delay.seconds:
        grade.lateness = Lateness.ON_TIME
    elif len({rules.slip_days_to_spend(delay.seconds, left) for left in balance.possible}) == 1:
        grade.lateness = Lateness.LATE
    else:
        grade.lateness = Lateness.UNDATED
        grade.reason = (
            f"It is late, and the slip days left for it depend on when {balance.undated} was "
            f"handed in, which is not known. See: gradelab export {balance.undated}"
        )
