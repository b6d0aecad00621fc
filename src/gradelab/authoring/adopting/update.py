"""Bring the source's changes into an adopted course. A local edit always stands."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from itertools import permutations
from pathlib import Path, PurePosixPath

from gradelab.authoring.adopting.giveaways import Giveaway, giveaways
from gradelab.authoring.adopting.merging import as_plain_lines, fault_in, merge
from gradelab.authoring.adopting.origin import lasting_address, opened
from gradelab.authoring.adopting.record import Adoption, read_adoption, write_adoption
from gradelab.authoring.adopting.selection import own_folders
from gradelab.authoring.adopting.start import offered
from gradelab.authoring.order import in_teaching_order
from gradelab.course.config_files import CONFIG_FILE
from gradelab.course.files import read_folder, write_file
from gradelab.course.layout import Course
from gradelab.notices import notices

_Files = Mapping[str, bytes]
CONFLICTS = "update-conflicts"
"""Holds the source's side of each conflict, until the instructor takes it or deletes it."""


class Outcome(Enum):
    ADDED = auto()
    UPDATED = auto()
    MERGED = auto()
    REMOVED = auto()
    CONFLICT = auto()
    HELD_BACK = auto()


@dataclass(frozen=True)
class Change:
    name: str
    outcome: Outcome
    why: str = ""
    writes: Mapping[str, bytes | None] = field(default_factory=dict)
    """None removes a file."""

    @property
    def needs_attention(self) -> bool:
        return self.outcome in (Outcome.CONFLICT, Outcome.HELD_BACK)


@dataclass(frozen=True)
class Update:
    root: Path
    adoption: Adoption
    changes: list[Change]
    next_base: dict[str, bytes]

    def apply(self) -> None:
        for change in self.changes:
            for name, content in change.writes.items():
                _put(self.root / name, content)
        # Last, so that an update that is cut short can be run again.
        write_adoption(self.root, self.adoption, self.next_base)


def plan_update(course: Course, address: str = "") -> Update:
    """Nothing is written."""
    adoption, base = read_adoption(course.root)
    address = address or adoption.address
    with opened(address) as source:
        lessons = [name for name in in_teaching_order(course) if name in adoption.seeds]
        withdrawn = [name for name in lessons if not source.notebooks(name)]
        lessons = [name for name in lessons if name not in withdrawn]
        new = offered(source, {name: adoption.seeds[name] for name in lessons}, had=base)
        early = giveaways(source, lessons)
    for lesson in withdrawn:
        notices.warning(f"The source no longer has {lesson}. Yours stays as it is.")
        new.pop(CONFIG_FILE, None)  # It would drop that lesson's settings.
    folders = tuple(folder for lesson in lessons for folder in own_folders(lesson))
    # A helper that the source no longer needs may serve the course's own lessons by now.
    new = {name: content for name, content in base.items() if not name.startswith(folders)} | new
    held = _unsettled(course.root) | _giving_away(course, early, base, new)
    changes = [Change(name, Outcome.HELD_BACK, why) for name, why in held.items()]
    changes += _changes(course.root, base, _but_for(held, new, base))
    waiting = {change.name for change in changes if change.outcome == Outcome.HELD_BACK}
    adoption = replace(adoption, address=lasting_address(address))
    return Update(course.root, adoption, changes, _but_for(waiting, new, base))


def _but_for(names: Container[str], new: _Files, base: _Files) -> dict[str, bytes]:
    """These keep their base, so that a later update offers their changes again."""
    kept = {name: content for name, content in base.items() if name in names}
    return {name: content for name, content in new.items() if name not in names} | kept


def _unsettled(root: Path) -> dict[str, str]:
    names = read_folder(root / CONFLICTS, []) if (root / CONFLICTS).is_dir() else {}
    return {n: f"its conflict is open until {CONFLICTS}/{n} is moved or deleted" for n in names}


def _giving_away(
    course: Course, early: Iterable[Giveaway], base: _Files, new: _Files
) -> dict[str, str]:
    """The source's changes suit its own order, which need not be this course's."""
    return {
        name: f"it would give away {each.answer}, an answer of {each.lesson}. Change the order, "
        f'or add "{each.listed_as}" to c.Gradelab.given_away'
        for each in early
        if each.listed_as not in course.settings.given_away
        for name in _differing(base, new)
        if name.startswith((*own_folders(each.by), f"solutions/{each.by}.py"))
    }


def _differing(base: _Files, new: _Files) -> list[str]:
    return sorted(name for name in {*base, *new} if base.get(name) != new.get(name))


def _changes(root: Path, base: _Files, new: _Files) -> Iterator[Change]:
    renamed = _renamed_notebooks(root, base, new)
    for name in _differing(base, new):
        if before := renamed.get(name):
            yield from _moved(before, name, base[before], (root / before).read_bytes(), new[name])
        elif name not in renamed.values():
            local = (root / name).read_bytes() if (root / name).is_file() else None
            if change := _change(name, base.get(name), local, new.get(name)):
                yield change


def _renamed_notebooks(root: Path, base: _Files, new: _Files) -> dict[str, str]:
    """The old name by the new one. Kept side by side, the two would both be graded."""
    by_folder = defaultdict(list)
    for name in base.keys() ^ new.keys():
        if name.endswith(".ipynb"):
            by_folder[PurePosixPath(name).parent].append(name)
    return {
        name: before
        for names in by_folder.values()
        if len(names) == 2
        for before, name in permutations(names)
        if before in base and (root / before).is_file()
        if name in new and not (root / name).exists() and not fault_in(name, new[name])
    }


def _moved(before: str, name: str, base: bytes, local: bytes, new: bytes) -> Iterator[Change]:
    change = _change(name, base, local, new) or Change(name, Outcome.MERGED)
    yield replace(change, writes={name: local, **change.writes})
    yield Change(before, Outcome.REMOVED, f"it is now {name}", {before: None})


def _change(name: str, base: bytes | None, local: bytes | None, new: bytes | None) -> Change | None:
    if _alike(local, new):
        return None
    if new is None:
        if _alike(local, base):
            return Change(name, Outcome.REMOVED, writes={name: None})
        return Change(name, Outcome.CONFLICT, "the source removed it, and you changed it")
    if (fault := fault_in(name, new)) and not (base and fault_in(name, base)):
        return Change(name, Outcome.HELD_BACK, f"the source's version {fault}")
    if _alike(local, base):
        return Change(name, Outcome.ADDED if local is None else Outcome.UPDATED, writes={name: new})
    theirs = f"{CONFLICTS}/{name}"
    if local is None or base is None:
        why = "you removed it, and the source changed it" if base else "both of you added it"
        return Change(name, Outcome.CONFLICT, why, {theirs: new})
    merged = merge(name, base, local, new)
    writes = {name: merged.content} if merged.content != local else {}
    if not merged.conflicts:
        return Change(name, Outcome.MERGED, writes=writes) if writes else None
    writes[theirs] = merge(name, base, new, local).content
    return Change(name, Outcome.CONFLICT, f"both changed {', '.join(merged.conflicts)}", writes)


def _alike(first: bytes | None, second: bytes | None) -> bool:
    if first is None or second is None:
        return first is second
    return as_plain_lines(first) == as_plain_lines(second)


def _put(path: Path, content: bytes | None) -> None:
    if content is None:
        path.unlink(missing_ok=True)
    else:
        write_file(path, content)
