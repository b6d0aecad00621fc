"""Bring one assignment's work under a student's one id.

people.toml says what is to be done, and every step here can be taken twice. The folders under the
old id go last, so whatever a kill interrupts is found again by the next command that writes.
"""

import contextlib
import shutil
import uuid
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from gradelab.course.files import list_files
from gradelab.course.layout import Course
from gradelab.course.roster import PEOPLE_FILE
from gradelab.course.stored import records_folder
from gradelab.errors import GradelabError
from gradelab.gradebook.attempts import Attempt, Order, Origin, latest
from gradelab.gradebook.history import History, Standing
from gradelab.notices import notices

MoveResult = Callable[[str, str, bool], None]
"""Given the old id, the new one, and whether a result under the new one gives way."""


@dataclass(frozen=True)
class _Merge:
    old: str
    new: str
    counts: Attempt | None
    """Under its new number. None if neither id has work in submitted/."""
    standing: Standing
    old_counts: bool
    outdone: Attempt | None


def strays(history: History, others: Iterable[str] = ()) -> dict[str, str]:
    """The one id of each whose work is stored under another."""
    people = history.course.people
    stored = sorted({*history.students(), *others}) if people.students else []
    resolved = {each: people.resolve(each, history.assignment) for each in stored}
    return {old: new for old, new in resolved.items() if old != new}


def merge_ids(history: History, pairs: dict[str, str], move_result: MoveResult) -> None:
    """For the holder of the assignment's lock."""
    course = history.course
    while pairs:
        # A student may have three ids, and each merge builds on the one before.
        one_each = {new: old for old, new in reversed(pairs.items())}
        merges = [_prepared(history, old, new) for new, old in one_each.items()]
        if not course.db_file or course.db_file.exists() or _had_a_gradebook(course):
            from gradelab.gradebook.merged_rows import merge_rows

            merge_rows(course, history.assignment, [(m.old, m.new, m.old_counts) for m in merges])
        for merge in merges:
            _finish(course, history, merge, move_result)
        pairs = {old: new for old, new in pairs.items() if one_each[new] != old}


def _had_a_gradebook(course: Course) -> bool:
    """Then opening it stops the merge until it is restored, with the marks under the old ids."""
    return (records_folder(course) / "copies").exists()


def _prepared(history: History, old: str, new: str) -> _Merge:
    """Keeps all of both under the new id, and takes nothing away."""
    for folder in (history.submitted, history.folder.joinpath):
        if folder(old).exists() and folder(new).exists() and folder(old).samefile(folder(new)):
            raise GradelabError(
                f"{folder(old)} and {folder(new)} are one folder. Delete the link, or name the "
                f"student {old} in {PEOPLE_FILE}."
            )
    theirs, ours = history.keep_submitted(old), history.keep_submitted(new)
    copies = _copy_attempts(history, old, new)
    sides = {ours: history.standing(new)} if ours else {}
    if theirs := theirs and copies[theirs.number]:
        sides[theirs] = history.standing(old)
    if not sides:
        return _Merge(old, new, None, Standing(), False, None)
    rivals = [attempt for attempt in sides if sides[attempt].chosen] or list(sides)
    numbers = {number for attempt in rivals for number in (attempt.number, attempt.repairs)}
    counts = latest([attempt for attempt in history.attempts(new) if attempt.number in numbers])
    outdone = next((attempt for attempt in sides if attempt != counts), None)
    standing = replace(sides[counts], placed=counts.number)
    return _Merge(old, new, counts, standing, counts == theirs, outdone)


def _copy_attempts(history: History, old: str, new: str) -> dict[int, Attempt]:
    """The copies, by their old numbers."""
    copies: dict[int, Attempt] = {}
    for attempt in history.attempts(old):
        original = copies.get(attempt.repairs or 0)
        wanted = replace(attempt, number=0, repairs=original.number if original else None)
        if attempt.origin is Origin.EXCHANGE and not attempt.source:
            wanted = replace(wanted, source=old)
        copy = next((a for a in history.attempts(new) if replace(a, number=0) == wanted), None)
        if not copy:
            history.check_kept(old, attempt)
            files = history.files(old, attempt.number)
            originals = files.with_name("originals")
            others = list_files(originals) if originals.exists() else {}
            copy = history.add(new, wanted, list_files(files), others)
        copies[attempt.number] = copy
    return copies


def _finish(course: Course, history: History, merge: _Merge, move_result: MoveResult) -> None:
    old, new, name = merge.old, merge.new, history.assignment
    if merge.counts and merge.old_counts:
        history.place(new, merge.counts, chosen=merge.standing.chosen)
        history.note(new, merge.standing)
    aside = records_folder(course) / "merged" / name / new
    for step in ("autograded", "feedback"):
        theirs, ours = course.path(step, name, old), course.path(step, name, new)
        if theirs.exists():
            if ours.exists():
                outdone = ours if merge.old_counts else theirs
                _move(outdone, aside / f"{step}-{uuid.uuid4().hex[:8]}")
            if theirs.exists():
                _move(theirs, ours)
        _remove_empty_folders(course, theirs, old)
    move_result(old, new, merge.old_counts)
    _remove(history.submitted(old))
    _remove_empty_folders(course, history.submitted(old), old)
    _remove(history.folder / old)
    history.forget(old)
    if merge.counts and merge.outdone and merge.counts.digest != merge.outdone.digest:
        is_sure = merge.standing.chosen or merge.outdone.relative_to(merge.counts) != Order.UNKNOWN
        doubt = "" if is_sure else ", though nothing says which is newer"
        notices.warning(
            f"{new} had work on {name} as {old} too. Both are kept with their marks, and attempt "
            f"{merge.counts.number} counts{doubt}. "
            f"For the other: gradelab attempts {name} {new} --choose {merge.outdone.number}"
        )


def _move(folder: Path, to: Path) -> None:
    to.parent.mkdir(parents=True, exist_ok=True)
    shutil.move(folder, to)


def _remove(folder: Path) -> None:
    """By one rename, since half a folder would pass for a repair."""
    gone = folder.with_name(f".{folder.name}.gone")
    shutil.rmtree(gone, ignore_errors=True)
    if folder.is_symlink():
        folder.unlink()
    elif folder.exists():
        shutil.rmtree(folder.rename(gone))


def _remove_empty_folders(course: Course, path: Path, student: str) -> None:
    parent = path.parent
    if parent.name == student and parent != course.root:
        with contextlib.suppress(OSError):
            parent.rmdir()
