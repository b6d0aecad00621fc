"""Collect from a learning platform: its download, or Canvas's API."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import groupby
from pathlib import Path
from zoneinfo import ZoneInfo

from gradelab.course.files import digest_on_disk
from gradelab.course.layout import Course
from gradelab.course.roster import PEOPLE_FILE
from gradelab.course.stored import make_private
from gradelab.course.submissions import TIMESTAMP_FILE
from gradelab.course.timestamps import spelt, zone_named
from gradelab.errors import GradelabError, WrongCall
from gradelab.gradebook.attempts import Attempt, Origin, now
from gradelab.gradebook.collected import collecting
from gradelab.gradebook.deadlines import Deadline
from gradelab.gradebook.rules_file import DEADLINES_FILE
from gradelab.gradebook.store import Store
from gradelab.platforms.canvas_address import Address
from gradelab.platforms.downloads import Download, Handin, read_download
from gradelab.platforms.people import MOODLE
from gradelab.platforms.rosters import Entry
from gradelab.platforms.worksheet import Worksheet
from gradelab.teaching.enrolment import Change
from gradelab.teaching.intake import Arrival, Event, Intake
from gradelab.teaching.roster import learn, recognise_names
from gradelab.teaching.wrong_download import refuse_another_assignments


@dataclass
class Collected:
    platform: str
    unplaced: list[str]
    intake: Intake
    of_the_class: list[str]
    """What is in doubt about who is who."""


@dataclass(frozen=True)
class _Source:
    name: str
    made: datetime


def collect_download(
    course: Course, assignment: str, path: Path, sheet: Path | None = None, *, force: bool = False
) -> Collected:
    worksheet = Worksheet.read(sheet.read_bytes()) if sheet else None
    with _scratch(course, assignment) as scratch:
        download = read_download(path, scratch)
        entries = [
            Entry(h.person.name, h.login, person=h.person) for h in download.handins if h.login
        ]
        if worksheet:
            download, entries = _dated(download, worksheet), worksheet.entries
        if not force:
            refuse_another_assignments(course, assignment, path, download.handins)
        made = datetime.fromtimestamp(path.stat().st_mtime, UTC).replace(tzinfo=None)
        source = _Source(path.name, min(made, now()))
        return _take(course, assignment, download, list(dict.fromkeys(entries)), source, scratch)


def collect_canvas(course: Course, assignment: str, url: str, *, force: bool = False) -> Collected:
    from gradelab.platforms.canvas import fetch

    address = Address.parse(url)
    source = _Source(str(address), now())
    with _scratch(course, assignment) as scratch:
        download, entries = fetch(address, scratch)
        if not force:
            refuse_another_assignments(course, assignment, source.name, download.handins)
        return _take(course, assignment, download, entries, source, scratch)


@contextlib.contextmanager
def _scratch(course: Course, assignment: str) -> Iterator[Path]:
    from filelock import FileLock

    make_private((folder := course.state(assignment)).parent)
    folder.mkdir(exist_ok=True)
    store = Store(course, assignment)
    # Not the assignment's lock, which merging two students' work takes meanwhile.
    with FileLock(folder / "download.lock"), store.scratch("download") as scratch:
        yield scratch


def _dated(download: Download, worksheet: Worksheet) -> Download:
    if download.platform != MOODLE:
        raise WrongCall(f"--sheet dates Moodle's work, and this download is {download.platform}'s.")
    handins = list(worksheet.dated(download.handins))
    if not any(handin.submitted for handin in handins):
        raise GradelabError(
            "The worksheet dates nobody in the download. Take both from the same assignment."
        )
    left_out = worksheet.left_out(handins)
    handins.sort(key=lambda handin: handin.student)
    unplaced = [*download.unplaced, *left_out]
    return Download(MOODLE, handins, unplaced, is_dated=True, is_whole=not left_out)


def _take(
    course: Course,
    assignment: str,
    download: Download,
    entries: Sequence[Entry],
    source: _Source,
    scratch: Path,
) -> Collected:
    deadline = Deadline.load(course, assignment)
    zone = zone_named(deadline.timezone)
    has_local_times = any(h.submitted and not h.submitted.tzinfo for h in download.handins)
    if not zone and deadline.due and has_local_times:
        raise GradelabError(f"The download's times have no zone. Set timezone in {DEADLINES_FILE}.")
    doubts, by_name = _learn(course, assignment, entries, download)
    store, until = Store(course, assignment), source.made if download.is_whole else datetime.min
    with store.locked(), collecting(store.history, download.platform, until):
        intake = Intake(store.history)
        by_name += recognise_names(store, intake, [handin.person for handin in download.handins])
        _tell_of_names(intake, by_name)
        for student, group in groupby(download.handins, key=lambda handin: handin.student):
            handins = list(group)
            if download.is_dated:
                handins = [_if_believable(intake, student, handin) for handin in handins]
            intake.take(student, (_arrival(h, source.name, zone, scratch) for h in handins))
    return Collected(download.platform, download.unplaced, intake, doubts)


def _learn(
    course: Course, assignment: str, entries: Sequence[Entry], download: Download
) -> tuple[list[str], list[str]]:
    """The doubts about who is who, and those whose work is theirs by their name alone."""
    if not entries:
        return [], []
    enrolment = learn(course, assignment, entries)
    people = enrolment.people
    at_work = {people.resolve(handin.student, assignment) for handin in download.handins}
    return enrolment.doubts, [s for s in enrolment.changes[Change.BY_NAME] if s in at_work]


def _tell_of_names(intake: Intake, students: Sequence[str]) -> None:
    for student in students:
        intake.tell(Event.BY_NAME, student, f"Recognised by name alone: {student}")
    if students:
        intake.tell(
            Event.NAME_IS_NO_PROOF,
            "",
            f"No id says who these are, so the work of a namesake whom {PEOPLE_FILE} lacks would "
            "be graded as theirs. Before you grade, read the latest class list: "
            "gradelab roster FILE",
        )


def _if_believable(intake: Intake, student: str, handin: Handin) -> Handin:
    """An old worksheet would put newer work on time."""
    student = intake.people.resolve(student, intake.history.assignment)
    kept = [a for a in intake.history.attempts(student) if a.origin == Origin.DOWNLOAD]
    digests = {a.digest for a in kept if a.time and a.time == handin.submitted}
    if handin.submitted and (not digests or digest_on_disk(handin.files) in digests):
        return handin
    problem = "gives new work the time of the old" if handin.submitted else "has no time"
    text = f"{student}: the worksheet {problem}. Download it again, together with the work."
    intake.tell(Event.TIME_DOUBTED, student, text)
    return replace(handin, submitted=None)


def _arrival(handin: Handin, source: str, zone: ZoneInfo | None, scratch: Path) -> Arrival:
    files = dict(handin.files)
    if given := handin.submitted:
        # Without a zone yet, a later collect corrects this.
        time = given.replace(tzinfo=given.tzinfo or zone or UTC).astimezone(UTC)
        files[TIMESTAMP_FILE] = scratch / f"time-{time:%Y%m%d%H%M%S}"
        files[TIMESTAMP_FILE].write_text(spelt(time), encoding="utf-8")
    attempt = Attempt(
        Origin.DOWNLOAD,
        source,
        identity=digest_on_disk(files),
        person=handin.person,
        late=handin.late,
        time=given and given.replace(tzinfo=None),
        serial=handin.serial,
        modified=handin.modified,
    )
    return Arrival(attempt, files, handin.originals)
