"""Which work in submitted/ counts, and who gets its grade."""

from gradelab.course.layout import Course


def credited(course: Course, assignment: str) -> dict[str, tuple[str, ...]]:
    """By the student who handed it in: all who get its grade. A group has one entry."""
    people, handed_in = course.people, course.students(assignment)
    return {
        student: group
        for student in handed_in
        for group in [people.group_of(student, assignment)]
        if student == next(member for member in group if member == student or member in handed_in)
    }
