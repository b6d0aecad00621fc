"""Every attempt at an assignment, kept whole, and the one in submitted/, which counts.

    <student>/3/attempt.json, files/, originals/    written once, by one rename
    <student>/standing.json                         which is in submitted/, and which was chosen
    .switch.json                                    a change of submitted/ that is under way

Whoever writes holds the assignment's lock.
"""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from gradelab.course.files import copy_files, digest_on_disk, list_files, replacing, write_file
from gradelab.course.layout import Course
from gradelab.course.stored import Damaged, read_record, records_folder, write_stored
from gradelab.course.submissions import TIMESTAMP_FILE, timestamp_in
from gradelab.course.timestamps import Clock
from gradelab.gradebook import from_0_1
from gradelab.gradebook.attempts import Attempt, Origin, latest, now
from gradelab.gradebook.deadlines import Deadline
from gradelab.platforms.people import Person

_PLAIN_UTC = re.compile(rb"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d(\.\d+)? UTC\s*")


@dataclass(frozen=True)
class Standing:
    placed: int | None = None
    """The attempt that was last put in submitted/."""
    chosen: bool = False
    """Whether a person chose it, so that it stays."""
    time_accepted: bool = False


def clock_of(course: Course, deadline: Deadline) -> Clock:
    settings = course.settings
    return Clock(settings.timestamp_format, settings.exchange_timezone, deadline.timezone)


class History:
    def __init__(self, course: Course, assignment: str) -> None:
        self.course, self.assignment = course, assignment
        self.folder = records_folder(course) / "attempts" / assignment
        self._read: dict[str, dict[int, Attempt]] = defaultdict(dict)
        """An attempt never changes once it is kept."""
        self._switch = self.folder / ".switch.json"

    @cached_property
    def clock(self) -> Clock:
        return clock_of(self.course, Deadline.load(self.course, self.assignment))

    @cached_property
    def _handins_of_0_1(self) -> dict[str, Attempt]:
        return from_0_1.handins(self.course, self.assignment)

    def students(self) -> list[str]:
        kept = [path.name for path in self.folder.glob("[!.]*/")]
        return sorted({*kept, *self.course.students(self.assignment)})

    def submitted(self, student: str) -> Path:
        return self.course.path("submitted", self.assignment, student)

    def files(self, student: str, number: int) -> Path:
        return self.folder / student / str(number) / "files"

    def attempts(self, student: str) -> list[Attempt]:
        folder = self.folder / student
        numbers = map(int, filter(str.isdecimal, os.listdir(folder))) if folder.is_dir() else ()
        return [self._attempt(student, number) for number in sorted(numbers)]

    def standing(self, student: str) -> Standing:
        path, remedy = self.folder / student / "standing.json", "delete it and collect again"
        return read_record(path, Standing, remedy) or Standing()

    def counting(self, student: str) -> Attempt | None:
        """What is known of the work in submitted/, without reading that work."""
        if placed := self.standing(student).placed:
            return self._attempt(student, placed)
        if student in self._handins_of_0_1:
            return self._handins_of_0_1[student]
        attempts = self.attempts(student)
        return latest(attempts) if attempts else None

    def counting_for(self, students: Iterable[str]) -> dict[str, Attempt | None]:
        """`counting` for a class, without looking for records that are not there."""
        kept = set(os.listdir(self.folder)) if self.folder.exists() else set()
        return {s: self.counting(s) if s in kept else self._handins_of_0_1.get(s) for s in students}

    def persons(self) -> dict[str, Person]:
        """Who a platform says that each student is, where the work that counts came from one."""
        counting = self.counting_for(self.students())
        return {student: a.person for student, a in counting.items() if a and a.person}

    def add(
        self,
        student: str,
        attempt: Attempt,
        files: Mapping[str, Path],
        originals: Mapping[str, Path] | None = None,
    ) -> Attempt:
        attempt = _described(attempt, files, self.attempts(student))
        with replacing(self.files(student, attempt.number).parent) as draft:
            copy_files(files, draft / "files")
            if originals:
                copy_files(originals, draft / "originals")
            write_stored(draft / "attempt.json", attempt)
        return attempt

    def in_submitted(self, student: str) -> Attempt | None:
        """The attempt that lies there. If it is not kept yet, it has the next free number."""
        if not self.submitted(student).is_dir():
            return None
        files, attempts = list_files(self.submitted(student)), self.attempts(student)
        found = _described(Attempt(Origin.FOUND), files, attempts)
        placed = self.standing(student).placed
        candidates = [self._attempt(student, placed)] if placed else attempts[::-1]
        # After a kill, it can be a repair that was kept, but not yet noted as placed.
        for attempt in [*candidates, *(a for a in attempts[-1:] if a.origin == Origin.FOUND)]:
            if self._same(attempt, found):
                return attempt
        found = replace(found, time=self.clock.instant_or_none(found.timestamp))
        base = candidates[0] if placed else self._origin_of(student, found, attempts)
        if base is None:
            return found
        own = {name: getattr(found, name) for name in ("number", "digest", "timestamp")}
        repair = replace(base, **own, origin=Origin.FOUND, repairs=base.original or None)
        repair = replace(repair, untouched=False)
        if not base.platform and base.time and found.time:
            repair = replace(repair, time=max(base.time, found.time))
        if not self.clock.agree(base.timestamp, found.timestamp):
            repair = replace(repair, doubt=None)  # A person has written the time.
        return replace(repair, collected=now())

    def keep_submitted(self, student: str) -> Attempt | None:
        """Keep what lies in submitted/. A repair takes the place of what it repairs."""
        if attempt := self.in_submitted(student):
            if not self.files(student, attempt.number).exists():
                attempt = self.add(student, attempt, list_files(self.submitted(student)))
            if (standing := self.standing(student)).placed != attempt.number:
                self.note(student, replace(standing, placed=attempt.number))
        return attempt

    def note(self, student: str, standing: Standing) -> None:
        write_stored(self.folder / student / "standing.json", standing)

    def place(self, student: str, attempt: Attempt, *, chosen: bool) -> None:
        """Make it count. `keep_submitted` comes first."""
        self.check_kept(student, attempt)
        standing = Standing(attempt.number, chosen)
        if (before := self.standing(student)).placed == attempt.number:
            standing = replace(before, chosen=chosen)
        self._swap(student, standing)

    def check_kept(self, student: str, attempt: Attempt) -> None:
        kept = list_files(self.files(student, attempt.number))
        if _described(attempt, kept, []).digest != attempt.digest:
            raise Damaged(
                f"{self.files(student, attempt.number)} has changed since it was kept. "
                "Restore it from a backup; repairs belong in submitted/."
            )

    def forget(self, student: str) -> None:
        """Once their attempts have moved to another id."""
        self._read.pop(student, None)

    def being_switched(self) -> str | None:
        """The student whose folder in submitted/ is being replaced, or was when a run died."""
        switch = self._read_switch()
        return switch[0] if switch else None

    def _read_switch(self) -> tuple[str, Standing] | None:
        return read_record(self._switch, tuple[str, Standing], "delete it and collect again")

    def finish_interrupted(self) -> None:
        if switch := self._read_switch():
            student, standing = switch
            found = self.in_submitted(student)
            if found and not any(self._same(found, kept) for kept in self.attempts(student)):
                self.keep_submitted(student)
            self._swap(student, standing)

    def _swap(self, student: str, standing: Standing) -> None:
        assert standing.placed
        with replacing(self.submitted(student)) as draft:
            copy_files(list_files(self.files(student, standing.placed)), draft)
            self._respell_timestamp(draft)
            write_stored(self._switch, (student, standing))
        self.note(student, standing)
        self._switch.unlink()

    def _respell_timestamp(self, folder: Path) -> None:
        """Formgrader takes a separate -0500 for 500 seconds, and most abbreviations for UTC."""
        path = folder / TIMESTAMP_FILE
        time = self.clock.instant_or_none(timestamp_in({TIMESTAMP_FILE: path}))
        # Another exchange's collect compares later attempts with this text.
        if not time or not self.course.settings.collects_with_gradelab:
            return
        if not _PLAIN_UTC.fullmatch(path.read_bytes()):
            write_file(path, f"{time} UTC".encode())

    def _attempt(self, student: str, number: int) -> Attempt:
        if known := self._read[student].get(number):
            return known
        folder = self.files(student, number).parent
        remedy = f"move {folder.parent} elsewhere and collect again"
        if attempt := read_record(folder / "attempt.json", Attempt, remedy):
            self._read[student][number] = attempt
            return attempt
        raise Damaged(
            f"{folder / 'attempt.json'} is missing. Restore it from a backup, or {remedy}."
        )

    def _same(self, first: Attempt, second: Attempt) -> bool:
        return first.digest == second.digest and self.clock.agree(first.timestamp, second.timestamp)

    def _origin_of(self, student: str, found: Attempt, attempts: list[Attempt]) -> Attempt | None:
        """For work that was collected before records were kept, and may have been repaired."""
        if handin := self._handins_of_0_1.get(student):
            return next((a for a in attempts if a.identity == handin.identity), handin)
        alike = (a for a in attempts if found.time and not a.platform and a.time == found.time)
        return next(alike, None)


def _described(attempt: Attempt, files: Mapping[str, Path], earlier: list[Attempt]) -> Attempt:
    """nbgrader's timestamp is left out of the digest, since one time has many spellings."""
    work = {name: path for name, path in files.items() if name != TIMESTAMP_FILE}
    return replace(
        attempt,
        number=max((each.number for each in earlier), default=0) + 1,
        digest=digest_on_disk(work),
        timestamp=timestamp_in(files),
    )
