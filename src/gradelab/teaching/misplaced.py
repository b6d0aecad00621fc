"""Find work that was filed under one student, from an account that turns out to be another's."""

from gradelab.course.roster import People
from gradelab.gradebook.attempts import Attempt
from gradelab.gradebook.history import History
from gradelab.platforms.people import student_id


def misplaced(history: History) -> tuple[dict[str, str], list[str]]:
    """To whom each student's work belongs whole, and a notice where only some of it does."""
    people, name = history.course.people, history.assignment
    moves, doubts = {}, []
    for student in (each for each in history.students() if each in people.students):
        owners = {a: _owner(people, name, a) or student for a in history.attempts(student)}
        if len(others := set(owners.values())) == 1 and student not in others:
            moves[student] = others.pop()
        elif (counts := history.counting(student)) and owners.get(counts, student) != student:
            doubts.append(
                f"Attempt {counts.number} of {student} at {name} counts, but is the work of "
                f"{owners[counts]}. Collect that download again, and choose another for {student}: "
                f"gradelab attempts {name} {student}"
            )
    # Two whose work was swapped would be merged, and not swapped back.
    swapped = sorted(student for student, owner in moves.items() if owner in moves)
    for student in swapped:
        owner = moves.pop(student)
        doubts.append(
            f"{student} has the work of {owner} on {name}. Collect that download again, "
            f"and choose their own: gradelab attempts {name} {student}"
        )
    return moves, doubts


def _owner(people: People, assignment: str, attempt: Attempt) -> str | None:
    return people.find(student_id(attempt.person), assignment) if attempt.person else None
