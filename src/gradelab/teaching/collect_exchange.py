"""Collect every folder that students have put in the exchange."""

import contextlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

from gradelab.course.files import Ignored, digest_on_disk, list_files
from gradelab.course.inbound import InboundFolder, Owners, account_name, inbound_folders
from gradelab.course.submissions import timestamp_in
from gradelab.course.timestamps import Clock
from gradelab.gradebook.attempts import Attempt, Doubt, Origin, now
from gradelab.gradebook.collected import EXCHANGE, collecting
from gradelab.teaching.intake import Arrival, Event, Intake

# For a slow copy, and for clocks that differ.
_SLACK = timedelta(minutes=15)


def collect_inbound(
    intake: Intake, inbound: Path, ignored: Ignored, *, only: str, check_owner: bool
) -> None:
    """`only` is a student's id, or a pattern as in nbgrader."""
    owners, began = Owners(inbound) if check_owner else None, now()
    assignment, people = intake.history.assignment, intake.people
    # Together, so that nobody takes a student's place by claiming an id that they have not used.
    by_student: dict[str, list[InboundFolder]] = defaultdict(list)
    for claimed, folders in inbound_folders(inbound, assignment).items():
        by_student[people.resolve(claimed, assignment)] += folders
    if not by_student:
        return
    wanted = people.named(only, assignment)
    with collecting(intake.history, EXCHANGE, began):
        for student, folders in by_student.items():
            folders.sort(key=lambda folder: folder.status.st_ctime_ns)
            if student in wanted or any(Path(folder.student).match(only) for folder in folders):
                genuine = [f for f in folders if _is_acceptable(intake, f, folders, owners)]
                with _told(intake, student):
                    intake.take(student, _arrivals(intake, genuine, ignored))


def collect_staged(intake: Intake, staged: Path) -> None:
    """What another kind of exchange has fetched into <student>/<assignment> folders."""
    for folder in sorted(staged.glob("*/*/")):
        if folder.name == intake.history.assignment:
            student, files = folder.parent.name, _plain_files(folder, lambda folder, names: ())
            time = intake.history.clock.instant_or_none(timestamp_in(files))
            attempt = Attempt(Origin.EXCHANGE, student, identity=digest_on_disk(files), time=time)
            intake.take(student, [Arrival(attempt, files)])


@contextlib.contextmanager
def _told(intake: Intake, student: str) -> Iterator[None]:
    """One folder that cannot be copied must not hold up the class."""
    try:
        yield
    except (OSError, RecursionError) as error:
        _skip(intake, student, str(error))


def _skip(intake: Intake, student: str, cause: str) -> None:
    intake.tell(Event.NOT_COLLECTED, student, f"The work of {student} was not collected: {cause}")


def _is_acceptable(
    intake: Intake, folder: InboundFolder, same_id: list[InboundFolder], owners: Owners | None
) -> bool:
    student, uid = folder.student, folder.status.st_uid
    if not folder.is_plain:
        _skip(intake, student, f"{folder.path.name} is a link or a file, not a folder.")
        return False
    if owners and not owners.is_genuine(folder, same_id):
        intake.tell(
            Event.NOT_COLLECTED,
            student,
            f"Skipped {folder.path}: it claims to be from {student}, but is owned by "
            f"{account_name(uid) or f'uid {uid}'}. Delete it; or, if ids are not account names "
            "here, set c.ExchangeCollect.check_owner = False.",
        )
        return False
    if owners and folder is same_id[-1] and (owner := account_name(uid)) != student:
        text = f"The work of {student} was handed in by the account {owner or uid}."
        intake.tell(Event.OTHER_ACCOUNT, student, text)
    return True


def _arrivals(intake: Intake, folders: list[InboundFolder], ignored: Ignored) -> Iterator[Arrival]:
    for folder in folders:
        arrival = None
        with _told(intake, folder.student):
            files = _plain_files(folder.path, ignored)
            attempt = Attempt(
                Origin.EXCHANGE,
                folder.path.name,
                identity=f"{digest_on_disk(files)} {folder.time}",
                appeared=folder.appeared(files.values()),
            )
            arrival = Arrival(_dated(attempt, folder, files, intake.history.clock), files)
        if arrival:
            yield arrival


def _plain_files(folder: Path, ignored: Ignored) -> dict[str, Path]:
    """A student's link would be followed with the instructor's rights."""
    return {n: path for n, path in list_files(folder, ignored).items() if not path.is_symlink()}


def _dated(
    attempt: Attempt, folder: InboundFolder, files: dict[str, Path], clock: Clock
) -> Attempt:
    assert attempt.appeared
    text = timestamp_in(files)
    named, claimed = clock.instant_or_none(folder.time), clock.instant_or_none(text)
    doubt = None
    if not text:
        doubt = Doubt.NO_TIMESTAMP
    elif named and claimed and not _close(named, claimed):
        doubt = Doubt.CONTRADICTED
    elif claimed and attempt.appeared - claimed > _SLACK:
        doubt = Doubt.BACKDATED
    return replace(attempt, time=named or claimed or attempt.appeared, doubt=doubt)


def _close(first: datetime, second: datetime) -> bool:
    return abs(first - second) < timedelta(seconds=1)
