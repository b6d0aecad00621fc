"""Date a Moodle download, which has no times, from the assignment's grading worksheet."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from gradelab.archive import Refused
from gradelab.errors import GradelabError
from gradelab.platforms.downloads import Handin
from gradelab.platforms.filenames import english_time
from gradelab.platforms.grid import Row, decode
from gradelab.platforms.layouts import find_columns, read_sheet
from gradelab.platforms.people import MOODLE, Person, moodle_upload_prefix, student_id, words
from gradelab.platforms.rosters import Entry, read_roster

_IN_ENGLISH = (
    "Set your language in Moodle to English, download the grading worksheet again, and use it "
    "without saving it in between."
)


@dataclass(frozen=True)
class Worksheet:
    entries: list[Entry]
    times: dict[str, datetime]
    """By participant, to the minute, in the zone of whoever downloaded it."""

    @classmethod
    def read(cls, content: bytes) -> "Worksheet":
        sheet = read_sheet(decode(content)[1], expect_moodle=True)
        if sheet.platform != MOODLE:
            raise GradelabError(f"This is a {sheet.platform} sheet. Only Moodle's gives times.")
        if not (columns := find_columns(sheet.header, "lastmodifiedsubmission")):
            raise GradelabError(f'The sheet has no "Last modified (submission)". {_IN_ENGLISH}')
        times: dict[str, datetime] = {}
        for row in sheet.students:
            participant = re.sub(r"^\D+", "", row.get(sheet.id))
            if (time := _time(row, columns[0])) and times.setdefault(participant, time) != time:
                raise GradelabError(f"Line {row.line} gives {row.get(sheet.id)} a second time.")
        return cls(read_roster(content).entries, times)

    def dated(self, handins: Sequence[Handin]) -> Iterator[Handin]:
        people = [(entry.person, entry) for entry in self.entries if entry.person]
        by_id = {person.id: person for person, _ in people}
        by_group = {
            _squeezed(entry.group): person
            for person, entry in sorted(people, key=lambda each: -int(each[0].id))
            if entry.group and person.id in self.times
        }
        for handin in handins:
            # A group's folder has the group's name and number, which may be a participant's too.
            if member := by_group.get(_squeezed(handin.person.name)):
                member = replace(member, upload_prefix=moodle_upload_prefix(member.name, member.id))
                handin = replace(handin, person=member, student=student_id(member))
            elif not _is_the_same(handin.person, by_id.get(handin.person.id)):
                yield handin
                continue
            yield replace(handin, submitted=self.times.get(handin.person.id))

    def left_out(self, dated: Sequence[Handin]) -> list[str]:
        """A line for each who has handed in, and has no work among these, nor has their group."""
        numbers = {handin.person.id for handin in dated}
        people = [(entry.person, entry.group) for entry in self.entries if entry.person]
        groups = {group for person, group in people if group and person.id in numbers}
        return [
            f"{student_id(person)}: the worksheet has a time, but the download has no work"
            for person, group in people
            if person.id in self.times and person.id not in numbers and group not in groups
        ]


def _squeezed(name: str) -> str:
    """Moodle drops from a folder's name what a file system might not take."""
    return "".join(words(name))


def _is_the_same(in_download: Person, in_sheet: Person | None) -> bool:
    """With blind marking, one of the two has no name."""
    if in_sheet is None:
        return False
    ours, theirs = (set(words(person.name)) for person in (in_download, in_sheet))
    return not theirs or ours <= {"participant"} or bool(ours & theirs)


def _time(row: Row, column: int) -> datetime | None:
    if (text := row.get(column)) in ("", "-"):
        return None
    try:
        return english_time(text)
    except Refused as cause:
        raise GradelabError(f"Line {row.line} of the sheet: {cause}. {_IN_ENGLISH}") from cause
