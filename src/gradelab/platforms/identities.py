"""The ids that a row of a class list gives, and which of them could name one person."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from gradelab.course.roster import id_key
from gradelab.errors import GradelabError
from gradelab.platforms.people import MOODLE, name_key, student_id, words
from gradelab.platforms.rosters import Entry

_PLATFORM_ID = re.compile(r"(canvas|brightspace)_\d+")


@dataclass(frozen=True)
class Identity:
    entry: Entry
    sure: tuple[str, ...]
    """Logins, addresses and platforms' ids. Whoever has one of them is this student."""
    likely: tuple[str, ...]
    """A mailbox and a number, which another student may have as a login."""
    groups: tuple[str, ...]

    @property
    def ids(self) -> tuple[str, ...]:
        return (*self.sure, *self.likely)

    @property
    def place(self) -> str:
        """For a message."""
        who = self.entry.name or next(iter(self.ids), "A student")
        return f"{who} (line {self.entry.line})" if self.entry.line else who


def identities(entries: Sequence[Entry], assignment: str) -> list[Identity]:
    """One for each student. Moodle's numbers are left out unless the assignment is known."""
    rows = _without_repeats(entries)
    domains = Counter(_address(e).partition("@")[2] for e in rows if "@" in _address(e))
    school = domains.most_common(1)[0][0] if domains else ""
    found = [Identity(e, _sure(e, assignment), _likely(e, school), rows[e]) for e in rows]
    first: dict[str, Identity] = {}
    for identity in found:
        for each in identity.sure:
            if (other := first.setdefault(id_key(each), identity)) is not identity:
                zeros = " A spreadsheet may have dropped its zeros." if each.isdecimal() else ""
                raise GradelabError(
                    f"{other.place} and {identity.place} both have the id {each}, but differ "
                    f"otherwise.{zeros} Correct the id, or delete a line if they are one student."
                )
    uses = Counter(key for identity in found for key in set(map(id_key, identity.ids)))
    return [replace(i, likely=tuple(e for e in i.likely if uses[id_key(e)] == 1)) for i in found]


def _without_repeats(entries: Sequence[Entry]) -> dict[Entry, tuple[str, ...]]:
    """With the group of each of their rows. A student of two sections can have two."""
    alike = defaultdict(list)
    for entry in entries:
        alike[replace(entry, line=0, group="")].append(entry)
    return {rows[0]: tuple(row.group for row in rows) for rows in alike.values()}


def _sure(entry: Entry, assignment: str) -> tuple[str, ...]:
    ids = _plain(entry.login, entry.email, *entry.other_ids)
    if (person := entry.person) and person.platform != MOODLE:
        ids.append(student_id(person))
    elif person and assignment:
        ids.append(f"{assignment}/{student_id(person)}")
    if not ids and not (ids := _plain(entry.number)) and not person:
        raise GradelabError(f"Line {entry.line} has no id that can name a folder.")
    return tuple({id_key(each): each for each in ids}.values())


def _plain(*ids: str) -> list[str]:
    """In people.toml a slash ties an id to an assignment, and no folder's name holds one."""
    return [each for each in ids if each and "/" not in each]


def _address(entry: Entry) -> str:
    return (entry.login or entry.email).casefold()


def _likely(entry: Entry, school: str) -> tuple[str, ...]:
    mailbox, at, domain = _address(entry).partition("@")
    return tuple(_plain(mailbox if at and domain == school else "", entry.number))


def platforms_of(ids: Collection[str]) -> dict[str, str]:
    """Those ids of which a student has one only, by where they hold."""
    found = {match[1]: each for each in ids if (match := _PLATFORM_ID.fullmatch(each))}
    return found | {each.partition("/")[0]: each for each in ids if "/" in each}


def kinds_of(ids: Collection[str], name: str) -> set[str]:
    """Two lists can tell namesakes apart only by a kind of id that both have."""
    made_up = {each.partition("@")[0] for each in ids if "@" in each} | {"_".join(words(name))}
    kinds = set(platforms_of(ids))
    for each in set(ids) - made_up - set(platforms_of(ids).values()):
        kinds.add("address" if "@" in each else "number" if each.isdecimal() else "login")
    return kinds


def names_differ(first: str, second: str) -> bool:
    """Lists shorten and reorder a name, and people change a part of theirs."""
    ours, theirs = ({w for w in words(name) if len(w) > 1} for name in (first, second))
    is_same = name_key(first) == name_key(second) or "".join(words(first)) == "".join(words(second))
    return bool(ours and theirs) and not is_same and not ours & theirs
