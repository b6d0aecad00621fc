"""Bring people.toml up to date, and then all that is stored."""

import contextlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from filelock import FileLock

from gradelab.course.files import write_file
from gradelab.course.layout import Course
from gradelab.course.roster import PEOPLE_FILE, People, parse_people, people_text
from gradelab.course.stored import make_private
from gradelab.errors import GradelabError, WrongCall
from gradelab.gradebook.credits import check_group_tables, group_notices
from gradelab.gradebook.history import History
from gradelab.gradebook.snapshot import read_snapshots
from gradelab.gradebook.store import Store
from gradelab.platforms.identities import identities
from gradelab.platforms.people import MOODLE, Person, name_key, student_id
from gradelab.platforms.rosters import ClassList, Entry
from gradelab.teaching.by_name import recognise
from gradelab.teaching.enrolment import Change, Enrolment
from gradelab.teaching.intake import Event, Intake
from gradelab.teaching.misplaced import misplaced

_Stored = dict[str, dict[str, Person | None]]
"""By assignment, the ids that have work or marks, and who a platform said that they are."""


@dataclass(frozen=True)
class Options:
    """How a class list is to be taken."""

    assignment: str = ""
    """Whose participant numbers a Moodle worksheet holds."""
    groups_for: Sequence[str] = ()
    drop: bool = False
    by_name: bool = False


@dataclass
class Enrolled:
    people: People
    changes: dict[Change, list[str]]
    doubts: list[str]
    merged: dict[tuple[str, str], dict[str, bool]]
    """By an old id and the one id, and then by assignment: whether both ids have work on it."""
    strangers: list[str]
    """They have work, and are nobody of the class."""


def enrol(
    course: Course, listed: ClassList | None, how: Options, *, dry_run: bool = False
) -> Enrolled:
    """With no list, only what is stored is brought into line with people.toml."""
    if how.groups_for and not (listed and listed.has_groups):
        raise WrongCall("--groups needs a file with a column Group or group_name.")
    stored = _stored(course)
    with _editing(course, _ids(stored), dry_run=dry_run) as enrolment:
        if listed:
            assignment = _assignment_of(listed.entries, stored, how.assignment)
            students = _take(enrolment, listed.entries, assignment, how.groups_for, how.by_name)
            if how.drop and enrolment.doubts:
                raise GradelabError(
                    f"Nobody was dropped, and nothing changed. {enrolment.doubts[0]}"
                )
            enrolment.note_attendance(students, drop=how.drop)
            if how.groups_for:  # A list of groups need not hold the class.
                enrolment.changes.pop(Change.ABSENT, None)
        for name, persons in stored.items():
            _recognise(enrolment, name, persons)
        check_group_tables(course, people := enrolment.people)
        for name in stored:
            people.groups(name)  # Refuses a student whose ids are in two groups.
    merged: dict[tuple[str, str], dict[str, bool]] = defaultdict(dict)
    strangers = set()
    for name, ids in stored.items():
        for each in ids:
            if (student := people.find(each, name)) is None:
                strangers.add(each)
            elif student != each:
                merged[each, student][name] = student in ids
    if not dry_run:
        moved = _give_back(course, stored, enrolment)
        _merge(course, stored)
        _update_gradebook(course, {*moved, *(name for names in merged.values() for name in names)})
        enrolment.doubts += [n for name in stored for n in group_notices(course, name)]
    doubts = list(dict.fromkeys(enrolment.doubts))
    return Enrolled(people, enrolment.changes, doubts, merged, sorted(strangers - course.excluded))


def learn(course: Course, assignment: str, entries: Sequence[Entry]) -> Enrolment:
    """From what a platform says while collecting. Comes before the assignment's lock is taken."""
    stored = _stored(course)
    with _editing(course, _ids(stored)) as enrolment:
        has_groups = any(entry.group for entry in entries)
        _assignment_of(entries, stored, assignment)
        _take(enrolment, entries, assignment, [assignment] if has_groups else [], by_name=False)
    _give_back(course, [assignment], enrolment)
    _merge(course, stored)
    return enrolment


def recognise_names(store: Store, intake: Intake, persons: Collection[Person]) -> list[str]:
    """For the lock's holder, before the intake takes any of a download. Returns whom it found."""
    history = store.history
    if not history.course.people.students:
        return []
    with _editing(history.course) as enrolment:
        _recognise(enrolment, history.assignment, _persons(history), persons)
    store.merge_strays()
    for doubt in enrolment.doubts:
        intake.tell(Event.NAMESAKE, "", doubt)
    return enrolment.changes[Change.BY_NAME]


def _recognise(
    enrolment: Enrolment,
    assignment: str,
    stored: dict[str, Person | None],
    new: Collection[Person] = (),
) -> None:
    people = enrolment.people
    at_work = {people.resolve(each, assignment) for each in stored}
    recognise(enrolment, assignment, [*filter(None, stored.values()), *new], at_work)


@contextlib.contextmanager
def _editing(
    course: Course, stored: Collection[str] = (), *, dry_run: bool = False
) -> Iterator[Enrolment]:
    if not dry_run:
        make_private(course.state(""))
    with contextlib.nullcontext() if dry_run else FileLock(course.state("people.lock")):
        before = parse_people(text := people_text(course.root))
        yield (enrolment := Enrolment(before, stored))
        after = enrolment.people
        if not dry_run and after.differs_from(before):
            from gradelab.course.roster_file import rewritten

            parse_people(text := rewritten(text, before, after))
            write_file((course.root / PEOPLE_FILE).resolve(), text.encode())


def _take(
    enrolment: Enrolment,
    entries: Sequence[Entry],
    assignment: str,
    groups_for: Sequence[str],
    by_name: bool,
) -> set[str]:
    found = enrolment.take(identities(entries, assignment), by_name=by_name)
    for name in groups_for:
        enrolment.set_groups(name, ((s, g) for i, s in found.items() for g in i.groups))
    return set(found.values())


def _assignment_of(entries: Sequence[Entry], stored: _Stored, given: str) -> str:
    """A Moodle worksheet does not say. Empty where the work that is collected does not either."""
    listed = [e.person for e in entries if e.person and e.person.platform == MOODLE]
    ids, names = set(map(student_id, listed)), {name_key(person.name) for person in listed}
    collected = {name: list(filter(None, persons.values())) for name, persons in stored.items()}
    fitting = [name for name in stored if ids.intersection(map(student_id, collected[name]))]
    if not given:
        return fitting[0] if len(fitting) == 1 else ""
    same_names = [
        p for p in collected.get(given, []) if p.platform == MOODLE and name_key(p.name) in names
    ]
    if given not in fitting and len(same_names) > 1:
        raise GradelabError(
            f"This worksheet is not that of {given}: Moodle numbers the students anew for each "
            f"assignment, and the download has another number for {same_names[0].name}."
        )
    return given


def _stored(course: Course) -> _Stored:
    names = course.assignment_folders()
    stored = {name: _persons(History(course, name)) for name in names}
    if names and _has_gradebook(course):
        for name, snapshot in read_snapshots(course, names, keep_copy=False).items():
            stored[name] = dict.fromkeys([*snapshot.entered, *snapshot.removed]) | stored[name]
    return stored


def _persons(history: History) -> dict[str, Person | None]:
    return dict.fromkeys(history.students()) | history.persons()


def _ids(stored: _Stored) -> set[str]:
    return {each for ids in stored.values() for each in ids}


def _has_gradebook(course: Course) -> bool:
    return not course.db_file or course.db_file.exists()


def _give_back(course: Course, assignments: Iterable[str], enrolment: Enrolment) -> list[str]:
    """Work that was taken for a namesake's. Returns the assignments in which some has moved."""
    moved = []
    for name in assignments:
        store = Store(course, name)
        moves, doubts = misplaced(store.history)
        enrolment.doubts += doubts
        if moves:
            with store.locked():
                store.move(moves)
            moved.append(name)
        enrolment.doubts += [
            f"What {old} had for {name} is the work of {new}, and has moved there with its marks."
            for old, new in moves.items()
        ]
    return moved


def _merge(course: Course, stored: _Stored) -> None:
    people = course.people
    for name, ids in stored.items():
        if any(people.resolve(each, name) != each for each in ids):
            store = Store(course, name)
            only_in_gradebook = ids.keys() - store.history.students()
            with store.locked():  # Taking it merges all that has a folder.
                store.merge_strays(only_in_gradebook)


def _update_gradebook(course: Course, merged: Collection[str]) -> None:
    if not _has_gradebook(course):
        return
    from gradelab.gradebook.database import open_gradebook
    from gradelab.gradebook.students import write_students
    from gradelab.teaching.assignment import LoadedAssignment
    from gradelab.teaching.grades import update_gradebook

    with open_gradebook(course) as gradebook:
        write_students(course, gradebook.db)
    people = course.people
    for name in course.assignments():
        if (name in merged or people.groups(name)) and Store(course, name).has_results:
            update_gradebook(LoadedAssignment.for_grading(course, name))
