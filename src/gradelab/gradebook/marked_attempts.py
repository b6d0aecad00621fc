"""Find which attempt each student's marks were given to."""

from collections.abc import Mapping, Sequence

from gradelab.course.layout import Course
from gradelab.errors import GradelabError
from gradelab.gradebook import from_0_1
from gradelab.gradebook.attempts import Origin
from gradelab.gradebook.facts import Marking
from gradelab.gradebook.history import History
from gradelab.gradebook.updates import GradebookUpdate


def markings_of(
    course: Course,
    assignment: str,
    updates: Sequence[GradebookUpdate],
    known: Mapping[str, Marking],
) -> dict[str, Marking]:
    """`known` are those in the gradebook's table of facts."""
    history, markings = History(course, assignment), dict(known)
    if unknown := [update for update in updates if update.result.student not in known]:
        first = from_0_1.markings(course, assignment)
        for update in unknown:
            student = update.result.student
            markings[student] = first.get(student) or _under_plain_nbgrader(history, update)
    for update in updates:
        student = update.result.student
        if markings[student].has_record and not update.has_record and not history.attempts(student):
            raise GradelabError(
                f"{history.folder / student} is gone, and with it who was late. Restore it from a "
                f"backup, or collect {assignment} again. To do without: "
                f"gradelab attempts {assignment} {student} --latest"
            )
    return markings


def _under_plain_nbgrader(history: History, update: GradebookUpdate) -> Marking:
    """Any marks were given to what lay in submitted/ before gradelab first collected."""
    if counting := update.attempt:
        found = [a for a in history.attempts(update.result.student) if a.origin is Origin.FOUND]
        if found and found[0].digest != counting.digest:
            return Marking("")
    return Marking(update.result.inputs["submission"])
