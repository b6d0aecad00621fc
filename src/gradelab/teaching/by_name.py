"""Find the students of a download whose ids no class list has: Moodle's and Brightspace's."""

from collections import Counter, defaultdict
from collections.abc import Collection

from gradelab.course.roster import PEOPLE_FILE
from gradelab.platforms.identities import names_differ, platforms_of
from gradelab.platforms.people import KNOWN_BY_NAME, MOODLE, Person, name_key, student_id
from gradelab.teaching.enrolment import Change, Enrolment


def recognise(
    enrolment: Enrolment, assignment: str, persons: Collection[Person], at_work: Collection[str]
) -> None:
    """A name is believed only if one student of the class has it, and one of these.

    Nor is it for those `at_work`, who have handed in already, or for one who has left: a namesake
    whom the class list lacks would take their place.
    """
    people = enrolment.people
    accounts = {student_id(p): p for p in persons if p.platform in KNOWN_BY_NAME}
    groups = {name_key(name): members for name, members in people.groups(assignment).items()}
    named, numbered = defaultdict(list), {}
    for student, known in people.students.items():
        named[name_key(known.name)].append(student)
        if own := platforms_of(known.ids).get(assignment):
            numbered[own.rpartition("_")[2]] = student
    uses = Counter(name_key(person.name) for person in accounts.values())
    for account, person in accounts.items():
        name, scoped = name_key(person.name), f"{assignment}/{account}"
        if people.find(account, assignment):
            continue
        if members := [each for each in groups.get(name, ()) if each in people.students]:
            enrolment.add_id(members[0], scoped)
            continue
        if person.platform == MOODLE:
            new, same_number = scoped, numbered.get(person.id)
        else:
            new, same_number = account, people.find(person.id)
        if same_number and not names_differ(people.name(same_number), person.name):
            enrolment.add_id(same_number, new)
        elif name and (alike := named[name]):
            has_one = platforms_of(people.students[alike[0]].ids).keys() & platforms_of([new])
            if len(alike) > 1 or uses[name] > 1 or has_one:
                doubt = f"Several students are called {person.name}"
            elif alike[0] in at_work:
                doubt = f"Someone called {person.name} has handed in already"
            elif people.students[alike[0]].dropped:
                doubt = f"Someone called {person.name} has left the class"
            else:
                enrolment.add_id(alike[0], new)
                enrolment.changes[Change.BY_NAME].append(alike[0])
                continue
            enrolment.doubts.append(f"{doubt}, so {_left_alone(person, assignment, new, alike)}")


def _left_alone(person: Person, assignment: str, new: str, alike: list[str]) -> str:
    step = f'Add "{new}" to the right student\'s ids in {PEOPLE_FILE}'
    if person.platform == MOODLE:
        step += f", or run: gradelab roster WORKSHEET --assignment {assignment}"
    return (
        f"the work of {student_id(person)} stays under that id. It may be that of "
        f"{' or '.join(alike)}. {step}"
    )
