"""The gradebook's table of students, as people.toml has them."""

from typing import Any

from sqlalchemy import select

from gradelab.course.layout import Course
from gradelab.gradebook.tables import Student, SubmittedAssignment


def write_students(course: Course, db: Any) -> None:
    """What was entered in formgrader stays. The row of another id goes once its work has."""
    if not (people := course.people).students:
        return
    rows = {row.id: row for row in db.scalars(select(Student))}
    for student, known in people.students.items():
        if student not in rows and not known.dropped:
            db.add(rows.setdefault(student, Student(id=student)))
        if row := rows.get(student):
            if known.name and not row.first_name:
                row.last_name = known.name
            row.email = row.email or next((each for each in known.ids if "@" in each), None)
    at_work = set(db.scalars(select(SubmittedAssignment.student_id)))
    owners = {
        id_.rpartition("/")[2]: s for s, known in people.students.items() for id_ in known.ids
    }
    for old in rows.keys() - at_work - people.students.keys():
        if new := people.find(old) or owners.get(old):
            if new not in rows:
                db.add(rows.setdefault(new, Student(id=new)))
            _take_details(rows[new], rows[old])
            db.delete(rows[old])
    db.flush()


def _take_details(row: Any, old: Any) -> None:
    if not row.first_name and (old.first_name or not row.last_name):
        row.first_name, row.last_name = old.first_name, old.last_name
    row.email = row.email or old.email
    if not (old.lms_user_id or "").startswith("Moodle:"):  # It held for one assignment.
        row.lms_user_id = row.lms_user_id or old.lms_user_id
