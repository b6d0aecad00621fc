"""Bring the gradebook up to date. If it already is, SQLAlchemy is not even imported."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

from gradelab.course.layout import Course
from gradelab.folders import digest
from gradelab.gradebook.connections import file_stamp
from gradelab.gradebook.credits import credited
from gradelab.gradebook.deadlines import Deadline
from gradelab.gradebook.glance import keep_glance
from gradelab.gradebook.store import Store
from gradelab.gradebook.timetable import other_times
from gradelab.gradebook.updates import GradebookUpdate, add_handins, judge_dates
from gradelab.grading.spec import GradingSpec

_CACHE = "sync"


@dataclass
class SyncState:
    """What the gradebook held after it was last written. Only a cache."""

    roster: list[str] = field(default_factory=list)
    """The students from whom work is expected."""
    due: datetime | None = None
    stamp: str = ""


def sync(
    course: Course, spec: GradingSpec, updates: Sequence[GradebookUpdate], *, dry_run: bool = False
) -> SyncState:
    """Whoever writes holds the assignment's lock."""
    store, deadline = Store(course, spec.assignment), Deadline.load(course, spec.assignment)
    add_handins(store.history, updates)
    state = store.cached(_CACHE, SyncState) or SyncState()
    wanted = _wanted(course, spec.assignment, updates, deadline)
    if not dry_run and not (state.stamp and state.stamp == _stamp(course, wanted)):
        from gradelab.gradebook.scores import write_scores

        store.note_graded()
        store.forget_outdone()
        roster, due = write_scores(course, spec, updates, deadline)
        state = SyncState(roster, due, _stamp(course, wanted))
        store.cache(_CACHE, state)
        keep_glance(course, spec.assignment, updates)
    judge_dates(store.history, deadline, deadline.due or state.due, updates)
    return state


def _wanted(
    course: Course, assignment: str, updates: Sequence[GradebookUpdate], deadline: Deadline
) -> bytes:
    results = [
        [r.student, r.inputs, r.wording, r.status, [cell.score for cell in r.cell_scores]]
        for r in (update.result for update in updates)
    ]
    handins = [[u.timestamp, u.submitted, u.person, u.has_record] for u in updates]
    settings = [deadline, course.config.AssignLatePenalties, course.config.LateSubmissionPlugin]
    people = [credited(course, assignment), course.people.students]
    facts = [course.students(assignment), people, results, handins, settings]
    if deadline.has_slip_days:
        facts.append(other_times(course, assignment))
    return json.dumps(facts, default=str).encode()


def _stamp(course: Course, wanted: bytes) -> str:
    """Empty for a database server, whose changes cannot be seen from here."""
    if not course.db_file or not course.db_file.exists():
        return ""
    return digest({file_stamp(course.db_file): wanted})
