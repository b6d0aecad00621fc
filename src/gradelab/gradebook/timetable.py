"""Who was how late across the term, and the slip days that this has cost them.

Slip days are spent in the order of the due dates. They follow the times in submitted/ alone, so
it makes no difference what has been graded or marked, or in which order.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Protocol

from gradelab.course.layout import Course
from gradelab.course.submissions import timestamp_of
from gradelab.gradebook.credits import credited
from gradelab.gradebook.deadlines import Deadline
from gradelab.gradebook.facts import AppliedDeadline
from gradelab.gradebook.history import History
from gradelab.gradebook.penalties import Delay, LateRules
from gradelab.gradebook.snapshot import Entered
from gradelab.gradebook.updates import GradebookUpdate, add_handins, judge_dates
from gradelab.model.results import Result
from gradelab.model.states import GradingState


class EnteredTimes(Protocol):
    """What the gradebook says of one assignment's times."""

    due: datetime | None
    applied: AppliedDeadline
    entered: dict[str, Entered]


@dataclass(frozen=True)
class Balance:
    """A student's slip days at some point of the term."""

    left: int
    """If every time is as it is written."""
    possible: frozenset[int]
    """Several, after work whose time is not known."""
    undated: str = ""
    """The first assignment with such work."""

    @property
    def known(self) -> int | None:
        return self.left if len(self.possible) == 1 else None

    def after(self, rules: LateRules, delay: Delay) -> "Balance":
        if self.possible == {0} or not (delay.seconds or delay.problem):
            return self

        def rest(left: int) -> int:
            return left - rules.slip_days_to_spend(delay.seconds, left)

        if not delay.problem or not rules.lateness_costs:
            return Balance(rest(self.left), frozenset(map(rest, self.possible)), self.undated)
        possible = {n - d for n in self.possible for d in range(rules.most_slip_days(n) + 1)}
        return Balance(rest(self.left), frozenset(possible), self.undated or rules.assignment)


class Timetable:
    """Reads each thing once, so make a new one for each look at the course."""

    def __init__(self, course: Course, in_gradebook: Callable[[str], EnteredTimes]) -> None:
        self._course, self._in_gradebook = course, in_gradebook
        self._rules: dict[str, LateRules] = {}
        self._delays: dict[str, dict[str, Delay]] = {}

    def rules(self, assignment: str) -> LateRules:
        if assignment not in self._rules:
            self.use(assignment, Deadline.load(self._course, assignment))
        return self._rules[assignment]

    def use(self, assignment: str, deadline: Deadline) -> None:
        """For a deadline that has been loaded already."""
        times = self._in_gradebook(assignment)
        rules = LateRules(self._course, assignment, deadline, times.due, times.applied)
        self._rules[assignment] = rules

    @cached_property
    def order(self) -> list[str]:
        """The assignments by due date and then by name. Those without one come last."""
        return sorted(self._course.assignments(), key=lambda a: self.rules(a).due or datetime.max)

    def later_than(self, assignment: str) -> list[str]:
        """Those whose penalties can change with this one's times."""
        if not self.rules(assignment).deadline.has_slip_days:
            return []
        return self.order[self.order.index(assignment) + 1 :]

    def judge(
        self,
        assignment: str,
        updates: Sequence[GradebookUpdate],
        entered: Mapping[str, Entered] | None = None,
    ) -> dict[str, Delay]:
        """The delays of all who get a grade for this work. Comes after `add_handins`."""
        rules, people = self.rules(assignment), self._course.people
        judge_dates(History(self._course, assignment), rules.deadline, rules.due, updates)
        entered = entered or self._in_gradebook(assignment).entered
        delays = {
            member: rules.judged_delay(member, update, entered)
            for update in updates
            for member in people.group_of(update.result.student, assignment)
        }
        self._delays.setdefault(assignment, {}).update(delays)
        return delays

    def balances(self, assignment: str, students: Collection[str]) -> dict[str, Balance]:
        """What these students have left for this assignment."""
        deadline = self.rules(assignment).deadline
        given = {student: deadline.slip_days_of(student) for student in students}
        balances = {student: Balance(days, frozenset([days])) for student, days in given.items()}
        if not deadline.has_slip_days:
            return balances
        for earlier in self.order[: self.order.index(assignment)]:
            rules, delays = self.rules(earlier), self.delays(earlier, students)
            balances = {s: balance.after(rules, delays[s]) for s, balance in balances.items()}
        return balances

    def delays(self, assignment: str, students: Collection[str]) -> Mapping[str, Delay]:
        """Has at least these students, whether or not their work is graded."""
        known = self._delays.setdefault(assignment, {})
        if unknown := set(students).difference(known):
            known.update(dict.fromkeys(unknown, Delay()))
            if self.rules(assignment).due:
                groups = credited(self._course, assignment).items()
                owners = [owner for owner, group in groups if not unknown.isdisjoint(group)]
                self.judge(assignment, _handins(self._course, assignment, owners))
        return known


def other_times(course: Course, assignment: str) -> list[object]:
    """All outside the gradebook that can change the slip days left for this assignment."""
    found: list[object] = []
    for other in course.assignments():
        if other != assignment:
            groups = credited(course, other)
            times = [timestamp_of(course.path("submitted", other, owner)) for owner in groups]
            found.append([Deadline.load(course, other), groups, times])
    return found


def _handins(course: Course, assignment: str, students: Sequence[str]) -> list[GradebookUpdate]:
    """When the work in submitted/ came, without reading that work."""
    times = {s: timestamp_of(course.path("submitted", assignment, s)) for s in students}
    updates = [GradebookUpdate(Result(s, GradingState.STALE), time) for s, time in times.items()]
    add_handins(History(course, assignment), updates)
    return updates
