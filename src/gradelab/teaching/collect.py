"""Put a learning platform's download into submitted/."""

from dataclasses import asdict, dataclass, field
from datetime import UTC
from pathlib import Path

from gradelab.course.files import replace_folder
from gradelab.course.layout import Course
from gradelab.course.submissions import SECRET_FILE, TIMESTAMP_FILE
from gradelab.course.timestamps import zone_named
from gradelab.errors import GradelabError
from gradelab.folders import digest
from gradelab.gradebook.deadlines import DEADLINES_FILE, Deadline
from gradelab.gradebook.store import Store
from gradelab.platforms.downloads import Person, read_download


@dataclass
class Collected:
    platform: str
    unplaced: list[str]
    students: int
    changed: int = 0
    late: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)
    """Students whose collected work is newer than this download's."""


def people(store: Store) -> dict[str, Person]:
    return {student: Person(**entry["person"]) for student, entry in store.read("people").items()}


def collect_download(course: Course, assignment: str, path: Path) -> Collected:
    download = read_download(path)
    deadline = Deadline.load(course, assignment)
    zone = zone_named(deadline.timezone)
    if not zone and deadline.due and any(handin.submitted for handin in download.handins):
        raise GradelabError(f"The download's times have no zone. Set timezone in {DEADLINES_FILE}.")
    collected = Collected(download.platform, download.unplaced, len(download.handins))
    store = Store(course, assignment)
    with store.locked():
        known = store.read("people")
        for handin in download.handins:
            files = {
                n: c for n, c in handin.files.items() if n not in (TIMESTAMP_FILE, SECRET_FILE)
            }
            local_time = handin.submitted.isoformat() if handin.submitted else ""
            if handin.submitted:
                # Without a zone yet, a later collect corrects this.
                time = handin.submitted.replace(tzinfo=zone or UTC).astimezone(UTC)
                files[TIMESTAMP_FILE] = f"{time:%Y-%m-%d %H:%M:%S} UTC".encode()
            before = known.get(handin.student, {})
            folder = course.path("submitted", assignment, handin.student)
            if local_time and before.get("time", "") > local_time:
                collected.kept.append(handin.student)
                continue
            # Compared with the last download, so that a repair made in submitted/ stays.
            if before.get("files") != digest(files) or not folder.exists():
                replace_folder(folder, files)
                collected.changed += 1
            entry = {"person": asdict(handin.person), "late": handin.late, "time": local_time}
            known[handin.student] = entry | {"files": digest(files)}
            collected.late += [handin.student] * handin.late
        store.write("people", known)
    return collected
