"""Which work in submitted/ counts, and who gets its grade."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from fnmatch import fnmatchcase

from gradelab.course.layout import Course
from gradelab.course.roster import PEOPLE_FILE, People
from gradelab.course.submissions import timestamp_of
from gradelab.errors import GradelabError, did_you_mean
from gradelab.gradebook.attempts import Origin
from gradelab.gradebook.history import History


@dataclass(frozen=True)
class _Handin:
    student: str
    chosen: bool
    time: datetime | None
    serial: int
    collected: datetime
    digest: str
    untouched: bool = False


def credited(course: Course, assignment: str) -> dict[str, tuple[str, ...]]:
    """By the student who handed it in: all who get its grade. A group has one entry."""
    people, students = course.people, course.students(assignment)
    check_group_tables(course, people)
    for student in students:
        if (one := people.resolve(student, assignment)) != student:
            raise GradelabError(
                f"{PEOPLE_FILE} says that {student} is {one}, but their work on {assignment} is "
                f"still stored as {student}'s. To merge it, run: gradelab roster"
            )
    history, outdone = History(course, assignment), set[str]()
    for rivals in _rivals(people, assignment, students):
        counts = whose_counts(history, rivals)
        outdone.update(student for student in rivals if student != counts)
    return {s: people.group_of(s, assignment) for s in students if s not in outdone}


def whose_counts(history: History, rivals: Sequence[str]) -> str:
    """Of members of one group, who all have work in submitted/."""
    return _latest([_handin(history, student) for student in rivals])[0]


def group_notices(course: Course, assignment: str) -> list[str]:
    """Where a person may have to correct a group, or to choose its work."""
    people, students = course.people, course.students(assignment)
    history, notices = History(course, assignment), []
    for rivals in _rivals(people, assignment, students):
        counts, is_sure = _latest([_handin(history, student) for student in rivals])
        if not is_sure:
            notices.append(
                f"{' and '.join(rivals)} each handed in for their group, and nothing says who was "
                f"last. The work of {counts} counts. See: gradelab attempts {assignment} {counts}"
            )
    known = {*people.students, *students}
    notices += [
        f"{PEOPLE_FILE}: {member}, of the group {name}, is not in the class."
        + did_you_mean(member, known)
        for name, members in people.groups(assignment).items()
        for member in members
        if people.students and member not in known
    ]
    return notices


def check_group_tables(course: Course, people: People) -> None:
    """A misspelt name would leave the partners without a grade."""
    known = course.assignment_folders() if people.group_tables else []
    for key in people.group_tables:
        if not any(name == key or fnmatchcase(name, key) for name in known):
            raise GradelabError(
                f"{PEOPLE_FILE} has groups for {key}, which is no assignment."
                + did_you_mean(key, known)
            )


def _rivals(people: People, assignment: str, students: Sequence[str]) -> list[list[str]]:
    """For each group in which several have handed in, those members."""
    handed_in = set(students)
    found = (sorted(handed_in.intersection(group)) for group in people.groups(assignment).values())
    return [rivals for rivals in found if len(rivals) > 1]


def _handin(history: History, student: str) -> _Handin:
    time = history.clock.instant_or_none(timestamp_of(history.submitted(student)))
    if not (attempt := history.counting(student)):
        return _Handin(student, False, time, 0, datetime.min, digest=student)
    # Neither a repair by hand nor a second download makes the work any newer.
    same = (
        a
        for a in history.attempts(student)
        if a.number == attempt.repairs or a.digest == attempt.digest
    )
    first = next(same, attempt)
    collected = datetime.min if first.origin is Origin.FOUND else first.collected
    chosen = history.standing(student).chosen
    return _Handin(
        student, chosen, time, attempt.serial, collected, attempt.digest, attempt.untouched
    )


def _latest(handins: list[_Handin]) -> tuple[str, bool]:
    """Whose counts, and whether that is more than a guess."""
    handins = [each for each in handins if each.chosen] or handins
    handins = [each for each in handins if not each.untouched] or handins
    handins = sorted(handins, key=lambda each: each.collected)  # On a tie, nothing changes hands.
    if all(each.time for each in handins):
        return max(handins, key=lambda each: each.time or datetime.min).student, True
    if all(each.serial for each in handins):
        return max(handins, key=lambda each: each.serial).student, True
    if len({each.digest for each in handins}) == 1:
        return handins[0].student, True
    return handins[-1].student, False
