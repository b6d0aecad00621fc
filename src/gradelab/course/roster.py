"""people.toml: who is in the class, under which ids, and in which groups."""

import functools
import tomllib
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping
from fnmatch import fnmatchcase
from pathlib import Path

import msgspec

from gradelab.errors import GradelabError

PEOPLE_FILE = "people.toml"

Groups = dict[str, tuple[str, ...]]
"""The members of each group, by its name."""


class Student(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    name: str = ""
    ids: tuple[str, ...] = ()
    """Their other ids. One that holds for a single assignment is written `assignment/id`."""
    dropped: bool = False


class People:
    """Empty for a course with no such file, where every id stands for itself."""

    def __init__(self, students: Mapping[str, Student], groups: Mapping[str, Groups]) -> None:
        self.students = dict(students)
        self.group_tables = dict(groups)
        """As the file has them: by an assignment's name, or by a pattern such as `ps*`."""
        self._owners: dict[str, str] = {}
        self._groups: dict[str, Groups] = {}
        self._partners: dict[str, dict[str, tuple[str, ...]]] = {}
        for student, known in students.items():
            _check_folder_name(student)
            for each in (student, *known.ids):
                if (owner := self._owners.setdefault(id_key(each), student)) != student:
                    raise GradelabError(
                        f"{PEOPLE_FILE} gives the id {each} to both {owner} and {student}. "
                        "If they are one student, keep one line with all the ids."
                    )

    def differs_from(self, other: "People") -> bool:
        return (self.students, self.group_tables) != (other.students, other.group_tables)

    def find(self, any_id: str, assignment: str = "") -> str | None:
        """The student of the class who has this id."""
        owner = self._owners.get(id_key(f"{assignment}/{any_id}")) if assignment else None
        return owner or self._owners.get(id_key(any_id))

    def resolve(self, any_id: str, assignment: str = "") -> str:
        """The one id under which all is stored. An id that nobody has stands for itself."""
        return self.find(any_id, assignment) or any_id

    def ids(self, student: str, assignment: str = "") -> tuple[str, ...]:
        """The ids that hold for this assignment or for all, their own first."""
        others = self.students.get(student, Student()).ids
        others = tuple(each.removeprefix(f"{assignment}/") for each in others)
        return (student, *(each for each in others if "/" not in each))

    def name(self, student: str) -> str:
        return self.students.get(student, Student()).name

    def expected(self, others: Iterable[str] = ()) -> list[str]:
        """Those from whom work is expected: the class and these others, less those who dropped."""
        everyone = {*self.students, *map(self.resolve, others)}
        return sorted(s for s in everyone if not self.students.get(s, Student()).dropped)

    def groups(self, assignment: str) -> Groups:
        if assignment not in self._groups:
            self._groups[assignment] = self._resolved_groups(assignment)
        return self._groups[assignment]

    def group_of(self, student: str, assignment: str) -> tuple[str, ...]:
        """The members of the student's group, or else the student alone."""
        if assignment not in self._partners:
            groups = self.groups(assignment).values()
            self._partners[assignment] = {each: group for group in groups for each in group}
        return self._partners[assignment].get(student, (student,))

    def named(self, name: str, assignment: str) -> tuple[str, ...]:
        """The student who has this id, or the members of the group that has this name."""
        if student := self.find(name, assignment):
            return (student,)
        if members := self.groups(assignment).get(name):
            return members
        if not name.isdecimal():
            return (name,)
        # A platform shows 1000 for canvas_1000.
        ids = ((s, each) for s in self.students for each in self.ids(s, assignment))
        owners = {student for student, each in ids if each.endswith(f"_{name}")}
        return (owners.pop(),) if len(owners) == 1 else (name,)

    def _resolved_groups(self, assignment: str) -> Groups:
        fitting = (key for key in self.group_tables if fnmatchcase(assignment, key))
        key = assignment if assignment in self.group_tables else next(fitting, "")
        groups = {
            name: tuple(dict.fromkeys(self.resolve(member, assignment) for member in members))
            for name, members in self.group_tables.get(key, {}).items()
        }
        for student, count in Counter(s for members in groups.values() for s in members).items():
            _check_folder_name(student)
            if count > 1:
                both = " and ".join(name for name, members in groups.items() if student in members)
                raise GradelabError(
                    f"{PEOPLE_FILE} puts {student} in several groups for {assignment}: {both}."
                )
        return groups


class _File(msgspec.Struct, forbid_unknown_fields=True):
    students: dict[str, object] = {}
    groups: dict[str, object] = {}


def id_key(any_id: str) -> str:
    """Platforms and spreadsheets change the case of a login, and macOS the form of an accent."""
    return unicodedata.normalize("NFC", any_id.strip()).casefold()


def is_folder_name(text: str) -> bool:
    is_plain = text.isprintable() and text == text.strip() and not set(text) & set("/\\")
    return is_plain and 0 < len(text.encode()) <= 128 and not text.startswith(".")


def _check_folder_name(student: str) -> None:
    if not is_folder_name(student):
        raise GradelabError(f"{PEOPLE_FILE}: {student!r} cannot be the name of a student's folder.")


def people_text(root: Path) -> str:
    try:
        return (root / PEOPLE_FILE).read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        return ""
    except UnicodeError as error:
        raise GradelabError(f"{PEOPLE_FILE} is not UTF-8. Save it as that.") from error


@functools.lru_cache(maxsize=2)
def parse_people(text: str) -> People:
    try:
        file = msgspec.convert(tomllib.loads(text), _File)
    except ValueError as error:
        raise GradelabError(f"{PEOPLE_FILE}: {error}.") from error
    students, groups = {}, {}
    try:
        example = '"ada.b" = { name = "Ada B", ids = ["canvas_1000", "0042"], dropped = false }'
        for key, value in file.students.items():
            students[key] = msgspec.convert(value, Student)
        example = '"Pair 1" = ["ada", "ben"], under a line [groups.ps01]'
        for key, value in file.groups.items():
            groups[key] = msgspec.convert(value, Groups)
    except msgspec.ValidationError as error:
        raise GradelabError(f"{PEOPLE_FILE}, at {key}: {error}. Write it like {example}") from error
    return People(students, groups)
