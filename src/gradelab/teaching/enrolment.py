"""Work out what a class list or a download adds to people.toml. This writes nothing."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from enum import Enum, auto
from itertools import chain

from msgspec.structs import replace

from gradelab.course.roster import PEOPLE_FILE, People, Student, id_key, is_folder_name
from gradelab.errors import GradelabError
from gradelab.platforms.identities import Identity, kinds_of, names_differ, platforms_of
from gradelab.platforms.people import CANVAS, name_key, words


class Change(Enum):
    ADDED = auto()
    NEW_IDS = auto()
    BY_NAME = auto()
    BACK = auto()
    DROPPED = auto()
    ABSENT = auto()


class Enrolment:
    def __init__(self, people: People, stored: Collection[str] = ()) -> None:
        """`stored` are the ids under which the course has work or gradebook rows."""
        self.students, self.group_tables = dict(people.students), dict(people.group_tables)
        self.changes: dict[Change, list[str]] = defaultdict(list)
        self.doubts: list[str] = []
        self._stored = {id_key(each): each for each in sorted(stored)}
        self._owners = {id_key(e): s for s, known in self.students.items() for e in (s, *known.ids)}

    @property
    def people(self) -> People:
        return People(self.students, self.group_tables)

    def take(self, listed: Sequence[Identity], *, by_name: bool = False) -> dict[Identity, str]:
        """Returns who each is. One who may be a namesake is left out."""
        self._check_zeros(listed)
        self._take_back_numbers(listed)
        found = {i: student for i in listed if (student := self._known(i))}
        taken: dict[str, Identity] = {}
        for identity in found:
            found[identity] = student = self._owners[id_key(found[identity])]
            if (first := taken.setdefault(student, identity)) is not identity:
                raise GradelabError(
                    f"{first.place} and {identity.place} each have an id that {PEOPLE_FILE} gives "
                    f"to {student}. Correct the list, or take the other's id out of that line."
                )
        unlisted, unknown = defaultdict(list), defaultdict(list)
        for student in (s for s in self.students if s not in taken):
            unlisted[name_key(self.students[student].name)].append(student)
        for identity in (i for i in listed if i not in found):
            unknown[name_key(identity.entry.name)].append(identity)
        for identity, student in found.items():
            self._add_ids(student, identity)
        for name, namesakes in unknown.items():
            for identity in namesakes:
                alike = [s for s in unlisted[name] if name and self._may_be(s, identity)]
                is_alone = len(namesakes) == 1
                if student := self._admit(identity, alike, is_alone, by_name):
                    found[identity] = student
        self._doubt_names()
        return found

    def add_id(self, student: str, new: str) -> None:
        if id_key(new) not in self._owners:
            known = self.students[student]
            self.students[student] = replace(known, ids=(*known.ids, new))
            self._owners[id_key(new)] = student

    def note_attendance(self, listed: Collection[str], *, drop: bool) -> None:
        for student, known in self.students.items():
            if student in listed and known.dropped:
                self.changes[Change.BACK].append(student)
                self.students[student] = replace(known, dropped=False)
            elif student not in listed and not known.dropped:
                self.changes[Change.DROPPED if drop else Change.ABSENT].append(student)
                self.students[student] = replace(known, dropped=drop)

    def set_groups(self, assignment: str, memberships: Iterable[tuple[str, str]]) -> None:
        """Each is a student and a group's name, or none. Anyone else stays in their group."""
        memberships, before = list(dict.fromkeys(memberships)), self.people.groups(assignment)
        moved = {student for student, _ in memberships}
        groups = {name: [s for s in members if s not in moved] for name, members in before.items()}
        for student, name in memberships:
            if name:
                groups.setdefault(name, []).append(student)
        after = {name: tuple(sorted(members)) for name, members in groups.items() if members}
        if after != {name: tuple(sorted(members)) for name, members in before.items()}:
            self.group_tables[assignment] = after
            self.people.groups(assignment)  # Refuses a student who is in two.

    def _take_back_numbers(self, listed: Sequence[Identity]) -> None:
        """A worksheet can show that a participant, taken by name for one student, is another."""
        lasting = {i: [each for each in i.ids if "/" not in each] for i in listed}
        in_list = set(self._owners_of(each for ids in lasting.values() for each in ids))
        for identity, ids in lasting.items():
            number = next((each for each in identity.sure if "/" in each), "")
            holder = self._owners.get(id_key(number))
            if not holder or not ids or holder in self._owners_of(ids):
                continue
            known = self.students[holder]
            if holder in in_list or kinds_of(self._ids(holder), known.name) & kinds_of(ids, ""):
                kept = tuple(each for each in known.ids if id_key(each) != id_key(number))
                self.students[holder] = replace(known, ids=kept)
                del self._owners[id_key(number)]

    def _known(self, identity: Identity) -> str | None:
        """A row that has the ids of two lines joins them."""
        owners = self._owners_of(identity.sure)
        if not owners:
            owners = [s for s in self._owners_of(identity.likely) if self._fits(s, identity)][:1]
        for student in owners:
            name, ids = self.students[student].name, self._ids(student)
            shared = set(map(id_key, ids)).intersection(map(id_key, identity.sure))
            if len(shared) == 1 and names_differ(name, identity.entry.name):
                raise GradelabError(
                    f"{identity.place} has the id {shared.pop()}, which {PEOPLE_FILE} gives to "
                    f"{name}. If they are one student, correct the name there; if not, the id."
                )
        # The line that has a login goes on.
        owners.sort(
            key=lambda s: (id_key(s) != id_key(identity.entry.login), bool(platforms_of([s])))
        )
        for other in owners[1:]:
            self._join(owners[0], other, identity)
        return owners[0] if owners else None

    def _owners_of(self, ids: Iterable[str]) -> list[str]:
        return list(dict.fromkeys(filter(None, (self._owners.get(id_key(each)) for each in ids))))

    def _ids(self, student: str) -> tuple[str, ...]:
        return (student, *self.students[student].ids)

    def _fits(self, student: str, identity: Identity) -> bool:
        """A mailbox or a number is not believed against a name or a platform's id."""
        is_other = names_differ(self.students[student].name, identity.entry.name)
        return not is_other and not _clash(self._ids(student), identity.sure)

    def _may_be(self, student: str, identity: Identity) -> bool:
        name = identity.entry.name
        return not kinds_of(self._ids(student), name) & kinds_of(identity.ids, name)

    def _join(self, student: str, other: str, identity: Identity) -> None:
        ours, theirs = self.students[student], self.students[other]
        if names_differ(ours.name, theirs.name) or _clash(self._ids(student), self._ids(other)):
            raise GradelabError(
                f"{identity.place} has ids of both {student} and {other}, who seem to be two "
                f"students. Correct the list, or else join their lines in {PEOPLE_FILE}."
            )
        ids = self._ids(other)
        del self.students[other]
        self.students[student] = replace(ours, name=ours.name or theirs.name, ids=ours.ids + ids)
        self._owners |= dict.fromkeys(map(id_key, ids), student)
        self.changes[Change.NEW_IDS].append(student)

    def _admit(
        self, identity: Identity, alike: Sequence[str], is_alone: bool, by_name: bool
    ) -> str | None:
        has_only_a_name = all("/" in each for each in identity.ids)
        if is_alone and len(alike) == 1 and (by_name or has_only_a_name):
            self._add_ids(alike[0], identity, Change.BY_NAME)
            return alike[0]
        if alike or (not is_alone and not identity.ids):
            self.doubts.append(_namesake(identity, alike, is_alone))
            return None
        student = self._first_id(identity)
        self.students[student], self._owners[id_key(student)] = Student(), student
        self._add_ids(student, identity, Change.ADDED)
        return student

    def _doubt_names(self) -> None:
        """A newcomer's work may have been taken for that of the only one who had their name."""
        added, named = set(self.changes[Change.ADDED]), defaultdict(list)
        for student in (s for s in self.students if s not in added):
            named[name_key(self.students[student].name)].append(student)
        for new in sorted(added):
            name, own = self.students[new].name, platforms_of(self._ids(new))
            for old in named[name_key(name)] if name else ():
                accounts = platforms_of(self.students[old].ids).items()
                if ids := [e for place, e in accounts if place not in (*own, CANVAS.lower())]:
                    self.doubts.append(
                        f"{new} has the name of {old}, to whom a name alone may have given "
                        f"{', '.join(ids)}. Move any id that is {new}'s to that line of "
                        f"{PEOPLE_FILE} and run gradelab roster: the work moves with it."
                    )

    def _first_id(self, identity: Identity) -> str:
        """Where possible, the one that the exchange knows."""
        entry = identity.entry
        wanted = list(filter(None, [entry.login, *identity.likely, entry.email]))
        stored = [self._stored[id_key(each)] for each in wanted if id_key(each) in self._stored]
        plain: Iterable[str] = [each for each in identity.sure if "/" not in each]
        if not identity.likely and not plain:
            # Moodle's own numbers hold for one assignment, so none can be a student's id.
            name = "_".join(words(entry.name))[:40] or "student"
            plain = chain([name], (f"{name}-{n}" for n in range(2, len(self.students) + 2)))
        for each in chain(stored, wanted, plain):
            if is_folder_name(each) and id_key(each) not in self._owners:
                return each
        raise GradelabError(f"{identity.place} has no id of their own that can name a folder.")

    def _add_ids(self, student: str, identity: Identity, change: Change = Change.NEW_IDS) -> None:
        before = self.students[student]
        self.students[student] = replace(before, name=before.name or identity.entry.name)
        numbers = {each.lstrip("0") for each in self._ids(student) if each.isdecimal()}
        for each in identity.ids:
            if each not in numbers:  # Or else it is one of theirs, less its zeros.
                self.add_id(student, each)
        if change is Change.ADDED or self.students[student].ids != before.ids:
            self.changes[change].append(student)

    def _check_zeros(self, listed: Sequence[Identity]) -> None:
        in_list = {each for identity in listed for each in identity.ids}
        known = (e for e in (*self._owners, *self._stored) if e.isdecimal() and e not in in_list)
        twins = {each.lstrip("0"): each for each in known}
        for identity in listed:
            if self._owners_of(identity.sure):
                continue
            for each in identity.ids:
                if each.isdecimal() and (twin := twins.get(each.lstrip("0"))):
                    raise GradelabError(
                        f"{identity.place} has the id {each}, and the course knows {twin}: a "
                        "spreadsheet may have dropped the zeros. Download the list again and use "
                        f"it without saving it in between, or add {each} to {PEOPLE_FILE} by hand."
                    )


def _clash(ours: Collection[str], theirs: Collection[str]) -> bool:
    """Whether they have different accounts on one platform."""
    other = platforms_of(theirs)
    return any(other.get(place, own) != own for place, own in platforms_of(ours).items())


def _namesake(identity: Identity, alike: Sequence[str], is_alone: bool) -> str:
    if not identity.ids:
        return (
            f"Left out: {identity.place} shares the name with another student, and the worksheet "
            "has no addresses. Say whose numbers it holds: add --assignment NAME."
        )
    option = ", or use gradelab roster --by-name" if is_alone and len(alike) == 1 else ""
    return (
        f"Left out: {identity.place} has the name of {' and '.join(alike)}, but no id in common. "
        f'For the same student, add "{identity.ids[0]}" to their ids in {PEOPLE_FILE}{option}. '
        "For another, add a line there with that id."
    )
