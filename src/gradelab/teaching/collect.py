"""Collect a learning platform's download."""

from dataclasses import dataclass
from datetime import UTC
from itertools import groupby
from pathlib import Path
from zoneinfo import ZoneInfo

from gradelab.course.files import digest_on_disk
from gradelab.course.layout import Course
from gradelab.course.submissions import TIMESTAMP_FILE
from gradelab.course.timestamps import spelt, zone_named
from gradelab.errors import GradelabError
from gradelab.gradebook.attempts import Attempt, Origin
from gradelab.gradebook.deadlines import DEADLINES_FILE, Deadline
from gradelab.gradebook.store import Store
from gradelab.platforms.downloads import Handin, Person, read_download
from gradelab.teaching.intake import Arrival, Intake
from gradelab.teaching.wrong_download import refuse_another_assignments


@dataclass
class Collected:
    platform: str
    unplaced: list[str]
    intake: Intake


def people(store: Store) -> dict[str, Person]:
    counting = store.history.counting_for(store.history.students())
    return {student: a.person for student, a in counting.items() if a and a.person}


def collect_download(
    course: Course, assignment: str, path: Path, *, force: bool = False
) -> Collected:
    deadline = Deadline.load(course, assignment)
    zone = zone_named(deadline.timezone)
    store = Store(course, assignment)
    with store.locked(), store.scratch() as scratch:
        download = read_download(path, scratch)
        if not zone and deadline.due and any(handin.submitted for handin in download.handins):
            raise GradelabError(
                f"The download's times have no zone. Set timezone in {DEADLINES_FILE}."
            )
        if not force:
            refuse_another_assignments(course, assignment, path, download.handins)
        intake = Intake(store.history)
        for student, handins in groupby(download.handins, key=lambda handin: handin.student):
            intake.take(student, (_arrival(h, path.name, zone, scratch) for h in handins))
    return Collected(download.platform, download.unplaced, intake)


def _arrival(handin: Handin, source: str, zone: ZoneInfo | None, scratch: Path) -> Arrival:
    files = dict(handin.files)
    if handin.submitted:
        # Without a zone yet, a later collect corrects this.
        time = handin.submitted.replace(tzinfo=zone or UTC).astimezone(UTC)
        files[TIMESTAMP_FILE] = scratch / f"{time:%Y%m%d%H%M%S}"
        files[TIMESTAMP_FILE].write_text(spelt(time), encoding="utf-8")
    attempt = Attempt(
        Origin.DOWNLOAD,
        source,
        identity=digest_on_disk(files),
        person=handin.person,
        late=handin.late,
        time=handin.submitted,
        serial=handin.serial,
        modified=handin.modified,
    )
    return Arrival(attempt, files, handin.originals)
