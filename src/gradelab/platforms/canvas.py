"""Turn what Canvas's API says of an assignment into hand-ins, with their times and groups."""

import contextlib
import os
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import msgspec

from gradelab.archive import Refused, Room
from gradelab.errors import GradelabError, WrongCall
from gradelab.model.credentials import CANVAS_TOKEN
from gradelab.platforms.canvas_address import Address
from gradelab.platforms.downloads import ROOM, Download, LabelledFile, assemble
from gradelab.platforms.filenames import Label
from gradelab.platforms.people import CANVAS, Person
from gradelab.platforms.rosters import Entry

if TYPE_CHECKING:
    from gradelab.platforms.canvas_api import Connection

_AT_ONCE = 4
"""Canvas charges a token for each request that is under way."""


@dataclass
class _File:
    id: int
    display_name: str
    url: str | None = None
    size: int | None = None


@dataclass
class _Attempt:
    submitted_at: Annotated[datetime, msgspec.Meta(tz=True)] | None = None
    submission_type: str | None = None
    late: bool | None = None
    attachments: list[_File] | None = None
    body: str | None = None
    url: str | None = None

    @property
    def files(self) -> list[_File]:
        """For a link, Canvas attaches a picture of its page."""
        return [] if self.submission_type == "online_url" else self.attachments or []


@dataclass
class _User:
    name: str = ""
    sortable_name: str = ""
    login_id: str | None = None
    sis_user_id: str | None = None
    email: str | None = None


@dataclass
class _Group:
    id: int | None = None
    name: str | None = None


@dataclass(kw_only=True)
class _Submission(_Attempt):
    user_id: int
    user: _User = field(default_factory=_User)
    group: _Group | None = None
    submission_history: list[_Attempt | None] | None = None

    @property
    def attempts(self) -> list[_Attempt]:
        """From the earliest. The history repeats an attempt each time that it is graded."""
        versions = [*(self.submission_history or ()), self]
        by_time = {each.submitted_at: each for each in versions if each and each.submitted_at}
        return [by_time[time] for time in sorted(by_time)]

    def person(self, file: _File | None = None) -> Person:
        """Re-Upload Submissions wants the names of the bulk download."""
        name = re.sub(r"[\W\d_]", "", self.user.sortable_name.lower()) or "student"
        prefix = f"{name}_{self.user_id}_{file.id}_" if file else ""
        return Person(CANVAS, str(self.user_id), self.user.name, prefix)


def fetch(address: Address, scratch: Path, room: Room = ROOM) -> tuple[Download, list[Entry]]:
    """Every attempt, and who is in the class."""
    with contextlib.closing(_connect(address)) as connection:
        try:
            submissions = msgspec.convert(connection.submissions(), list[_Submission], strict=False)
            files = {f.id: f for s in submissions for attempt in s.attempts for f in attempt.files}
            room.check([file.size or 0 for file in files.values()])
        except msgspec.ValidationError as error:
            raise GradelabError(f"Canvas's answer is not as expected: {error}.") from None
        except Refused as cause:
            raise GradelabError(f"{address} was refused, because {cause}.") from None
        failures = _download(connection, list(files.values()), scratch, room)
    unplaced: list[str] = []
    students = [list(_labelled(each, failures, scratch, unplaced)) for each in submissions]
    download = assemble(CANVAS, filter(None, students), unplaced, room, scratch)
    download.is_whole = all(
        files or not each.attempts for each, files in zip(submissions, students, strict=True)
    )
    return download, _class_list(submissions)


def _connect(address: Address) -> "Connection":
    token = os.environ.get(CANVAS_TOKEN, "").strip()
    if not re.fullmatch(r"[!-~]+", token):
        problem = "holds spaces or other letters than a token has" if token else "is not set"
        raise WrongCall(
            f"{CANVAS_TOKEN} {problem}. Make an access token in Canvas, under Account, Settings, "
            "and put it in that variable of the environment."
        )
    try:
        from gradelab.platforms.canvas_api import Connection
    except ModuleNotFoundError as error:
        raise WrongCall("--canvas needs gradelab's canvas extra: pip install canvasapi") from error
    return Connection(address, token)


def _download(
    connection: "Connection", files: Sequence[_File], scratch: Path, room: Room
) -> dict[int, str]:
    """For each file that cannot be had, why."""

    def failure(file: _File) -> str:
        try:
            connection.download(file.url or "", scratch / str(file.id), file.size, room.mb / 2)
        except Refused as cause:
            return str(cause)
        return ""

    with ThreadPoolExecutor(_AT_ONCE) as pool:
        return {f.id: why for f, why in zip(files, pool.map(failure, files), strict=True) if why}


def _labelled(
    submission: _Submission, failures: Mapping[int, str], scratch: Path, unplaced: list[str]
) -> Iterator[LabelledFile]:
    student = f"canvas_{submission.user_id}"
    for age, attempt in enumerate(reversed(submission.attempts)):
        assert attempt.submitted_at
        time, late = attempt.submitted_at.astimezone(UTC), bool(attempt.late)
        if missing := [file for file in attempt.files if file.id in failures]:
            unplaced += [f"{student}/{file.display_name}: {failures[file.id]}" for file in missing]
            if age == 0:
                return  # Older work must not be graded in its place.
            continue
        for file in attempt.files:
            # The name that the bulk download gives it.
            name = re.sub(r'[\0/\\:*?"<>|]+', "_", file.display_name)
            label = Label(submission.person(file), name, time, late, serial=file.id)
            yield LabelledFile(f"{student}/{name}", label, scratch / str(file.id))
        if not attempt.files:
            name = "link.html" if attempt.url else "text.html"
            path = scratch / f"{student}_{age}"
            path.write_text(attempt.url or attempt.body or "", "utf-8", errors="replace")
            yield LabelledFile(
                f"{student}/{name}", Label(submission.person(), name, time, late), path
            )


def _class_list(submissions: Sequence[_Submission]) -> list[Entry]:
    groups = {s.group.id: s.group.name or "Group" for s in submissions if s.group and s.group.id}
    counts = Counter(groups.values())
    names = {id_: f"{name} ({id_})" if counts[name] > 1 else name for id_, name in groups.items()}
    return [
        Entry(
            each.user.name,
            each.user.login_id or "",
            each.user.email or "",
            each.user.sis_user_id or "",
            each.person(),
            names.get(each.group.id or 0, "") if each.group else "",
        )
        for each in submissions
    ]
