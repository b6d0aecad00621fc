"""Results with their dates, on their way into the gradebook."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from gradelab.course.layout import Course
from gradelab.course.timestamps import instant
from gradelab.folders import digest
from gradelab.gradebook.deadlines import DEADLINES_FILE, Deadline
from gradelab.gradebook.store import Store
from gradelab.grading.spec import GradingSpec
from gradelab.model.results import Result
from gradelab.platforms.people import MOODLE


@dataclass
class GradebookUpdate:
    result: Result
    timestamp: str = ""
    submitted: datetime | None = None
    date_problem: str = ""
    person: dict[str, str] = field(default_factory=dict)
    """Who the learning platform says this is."""
    resubmitted: bool = False


@dataclass
class SyncState:
    """What the gradebook held after it was last written."""

    roster: list[str] = field(default_factory=list)
    to_recheck: list[str] = field(default_factory=list)
    """Students who handed in again after a person had marked their work."""
    submissions: dict[str, str] = field(default_factory=dict)
    stamp: str = ""


def date_entries(course: Course, assignment: str, entries: Sequence[GradebookUpdate]) -> Deadline:
    deadline = Deadline.load(course, assignment)
    zones = [deadline.timezone, course.setting("Exchange", "timezone", "")]
    people = Store(course, assignment).read("people")
    for entry in entries:
        student = entry.result.student
        handin = people.get(student, {})
        entry.person = handin.get("person", {})
        try:
            entry.submitted = instant(entry.timestamp, zones) if entry.timestamp else None
        except ValueError as error:
            entry.date_problem = f"timestamp.txt cannot be read: {error}."
        if entry.timestamp or student in deadline.extensions:
            continue
        if handin.get("late"):
            entry.date_problem = (
                "The platform marked this late, but gave no time. For a penalty, write the time in "
                f"timestamp.txt; for none, grant an extension in {DEADLINES_FILE}."
            )
        elif entry.person.get("platform") == MOODLE and deadline.due and deadline.percent_per_day:
            entry.date_problem = (
                "Moodle's download does not say who was late. Write the time in timestamp.txt, or "
                f"set percent_per_day = 0 in {DEADLINES_FILE} and leave lateness to Moodle."
            )
    return deadline


def enter(course: Course, spec: GradingSpec, entries: Sequence[GradebookUpdate]) -> SyncState:
    """Bring the gradebook up to date. If it already is, nbgrader is not even imported."""
    store = Store(course, spec.assignment)
    deadline = date_entries(course, spec.assignment, entries)
    register = SyncState(**store.read("register"))
    facts = [
        [e.result.inputs, e.result.status, e.result.score, e.submitted, e.person] for e in entries
    ]
    settings = [deadline, course.config.AssignLatePenalties, course.config.LateSubmissionPlugin]
    students = [entry.result.student for entry in entries]
    wanted = {"": json.dumps([students, facts, settings], default=str).encode()}
    if register.stamp and register.stamp == _stamp(course, wanted):
        return register
    from gradelab.gradebook.scores import record_scores

    for entry in entries:
        now = entry.result.inputs["submission"]
        entry.resubmitted = register.submissions.get(entry.result.student, now) != now
        register.submissions[entry.result.student] = now
    register.roster = record_scores(course, spec, entries, deadline)
    again = [entry.result.student for entry in entries if entry.resubmitted]
    register.to_recheck = sorted({*register.to_recheck, *again})
    register.stamp = _stamp(course, wanted)
    store.write("register", vars(register))
    return register


def _stamp(course: Course, wanted: Mapping[str, bytes]) -> str:
    """Empty for a database server, whose changes cannot be seen from here."""
    if not course.db_file or not course.db_file.exists():
        return ""
    with course.db_file.open("rb") as database:
        header = database.read(100)  # Holds SQLite's own count of transactions.
    return digest({**wanted, str(course.db_file.stat().st_mtime_ns): header})
