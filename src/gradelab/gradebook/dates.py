"""Whether the time at which work was handed in is known well enough to give it a total."""

from datetime import datetime

from gradelab.course.timestamps import Clock, spelt
from gradelab.gradebook.attempts import Attempt, Doubt
from gradelab.gradebook.deadlines import Deadline
from gradelab.gradebook.rules_file import DEADLINES_FILE
from gradelab.platforms.people import MOODLE

_DOUBTS = {
    Doubt.NO_TIMESTAMP: "Its exchange folder has no timestamp.txt, and was written at {appeared}.",
    Doubt.CONTRADICTED: (
        "Its timestamp.txt says {claimed}, but its exchange folder is named for {named}, and was "
        "written at {appeared}."
    ),
    Doubt.BACKDATED: "It claims {claimed}, but its exchange folder was written at {appeared}.",
}


def describe_doubt(attempt: Attempt) -> str:
    assert attempt.doubt
    named, appeared = (spelt(time) if time else "" for time in (attempt.time, attempt.appeared))
    return _DOUBTS[attempt.doubt].format(claimed=attempt.timestamp, named=named, appeared=appeared)


def doubt_matters(
    attempt: Attempt, timestamp: str, clock: Clock, deadline: Deadline, due: datetime
) -> bool:
    """Not once a person has corrected timestamp.txt, nor if each possible time costs the same."""
    if not attempt.doubt or not clock.agree(timestamp, attempt.timestamp):
        return False
    times = [attempt.time, attempt.appeared, clock.instant_or_none(timestamp) or due]
    delays = [(time - due).total_seconds() for time in times if time]
    if deadline.percent_per_day and not deadline.plugin_digest:
        return len(set(map(deadline.cost_of, delays))) > 1
    return max(delays) > 0


def missing_time(attempt: Attempt, deadline: Deadline, due: datetime | None) -> str:
    """For a platform's hand-in that has no timestamp.txt: the problem, if it is one."""
    if attempt.late:
        return (
            "The platform marked this late, but gave no time. For a penalty, write the time in "
            f"timestamp.txt; for none, grant an extension in {DEADLINES_FILE}."
        )
    if attempt.platform == MOODLE and due and deadline.percent_per_day:
        return (
            "Moodle's download does not say who was late. Collect it again with --sheet "
            "WORKSHEET.csv, write the time in timestamp.txt, or set percent_per_day = 0 in "
            f"{DEADLINES_FILE} and leave lateness to Moodle."
        )
    return ""
