"""Read the whole term: each student's assignments, and their total."""

from dataclasses import dataclass

from gradelab.course.layout import Course
from gradelab.errors import GradelabError
from gradelab.gradebook.reading import Reading
from gradelab.gradebook.rules_file import DEADLINES_FILE
from gradelab.gradebook.weights import Weights
from gradelab.model.term import TermGrade
from gradelab.teaching.assignment import LoadedAssignment
from gradelab.teaching.doubles import Doubles
from gradelab.teaching.grades import read_grades
from gradelab.teaching.term_entries import Entries, TermAssignment


@dataclass
class Term:
    assignments: list[TermAssignment]
    """In the order of their due dates."""
    weights: Weights
    grades: list[TermGrade]
    notices: list[str]


def read_term(course: Course) -> Term:
    if not course.assignments():
        raise GradelabError("The course has no assignment yet. Run: gradelab new NAME")
    weights, reading = Weights.load(course), Reading.of_term(course)
    assignments = [_read(reading, name) for name in reading.timetable.order]
    snapshot = reading.snapshot(assignments[0].name)
    names = {
        s: grade.name for each in assignments for s, grade in each.grades.items() if grade.name
    }
    everyone = sorted({*snapshot.roster, *(s for each in assignments for s in each.grades)})
    # Who has left the course keeps the grades that they earned, but has no term.
    left = {student for student, known in reading.people.students.items() if known.dropped}
    if not (students := [student for student in everyone if student not in left]):
        raise GradelabError("The course has no students yet. Run: gradelab roster FILE")
    doubles = Doubles(reading.people)
    for each in assignments:
        doubles.add(each.name, set(each.handed_in) - left, each.persons)
    columns = {each.name: Entries(reading, each, doubles).of(students) for each in assignments}
    grades = []
    for student in students:
        entries = {name: column[student] for name, column in columns.items()}
        name = reading.people.name(student) or names.get(student) or snapshot.names.get(student, "")
        grades.append(TermGrade(student, name, entries, weights.add_up(entries)))
    return Term(assignments, weights, grades, _notices(reading, [*everyone, *left]))


def _read(reading: Reading, name: str) -> TermAssignment:
    if not reading.course.students(name):
        return TermAssignment(name)
    loaded = LoadedAssignment.for_reading(reading.course, name)
    grades = {grade.student: grade for grade in read_grades(loaded, reading=reading)}
    return TermAssignment(name, loaded.spec.points, grades, loaded.store.history.persons())


def _notices(reading: Reading, students: list[str]) -> list[str]:
    all_rules = [reading.timetable.rules(name) for name in reading.timetable.order]
    notices = [line for rules in all_rules for line in rules.deadline.unknown_students(students)]
    if all_rules[0].deadline.has_slip_days and not any(r.lateness_costs for r in all_rules):
        notices.append(
            f"{DEADLINES_FILE} gives slip days, but lateness costs nothing, so none is spent. "
            "Set percent_per_day."
        )
    return list(dict.fromkeys(notices))
