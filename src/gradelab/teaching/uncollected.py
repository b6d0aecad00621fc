"""Find work that lies in the exchange, and that no collect has taken yet."""

from collections.abc import Sequence

from gradelab.course.inbound import InboundFolder, inbound_folders
from gradelab.course.layout import Course
from gradelab.course.submissions import TIMESTAMP_FILE, timestamp_in
from gradelab.gradebook.history import History
from gradelab.gradebook.updates import GradebookUpdate


def uncollected(course: Course, assignment: str, known: Sequence[GradebookUpdate] = ()) -> set[str]:
    """Those who will get its grade. The attempts of `known` need not be read again."""
    people, history = course.people, History(course, assignment)
    try:
        waiting = inbound_folders(
            course.exchange / course.settings.course_id / "inbound", assignment
        )
    except OSError:
        return set()  # The course does without nbgrader's own exchange.
    taken = {update.attempt.source for update in known if update.attempt}
    excluded, found = course.excluded, set[str]()
    for claimed, folders in waiting.items():
        student, newest = people.resolve(claimed, assignment), folders[-1]
        if newest.path.name in taken or student in excluded:
            continue
        if newest.is_plain and not _is_kept(history, student, newest):
            found.update(people.group_of(student, assignment))
    return found


def _is_kept(history: History, student: str, folder: InboundFolder) -> bool:
    """Plain nbgrader's collect keeps no name, so the time has to tell."""
    attempts = history.attempts(student)
    if any(attempt.source == folder.path.name for attempt in attempts):
        return True
    times = [attempt.timestamp for attempt in attempts]
    times.append(timestamp_in({TIMESTAMP_FILE: history.submitted(student) / TIMESTAMP_FILE}))
    return any(history.clock.agree(folder.time, time) for time in times)
