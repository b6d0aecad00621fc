"""A course's gradebook, read and written behind gradelab's back."""

import sqlite3
from contextlib import closing

_GRADES = """
    FROM grade JOIN base_cell ON cell_id = base_cell.id
    JOIN submitted_notebook ON grade.notebook_id = submitted_notebook.id
    JOIN submitted_assignment ON submitted_notebook.assignment_id = submitted_assignment.id
"""


def query(root, statement, *values):
    with closing(sqlite3.connect(root / "gradebook.db")) as database, database:
        return database.execute(statement, values).fetchall()


def stored(root, column="auto_score"):
    """A column of the gradebook's grades, by student and then by cell."""
    found = {}
    for student, cell, value in query(root, f"SELECT student_id, name, {column} {_GRADES}"):
        found.setdefault(student, {})[cell] = value
    return found


def mark_by_hand(root, student, cell, score, extra=None, comment=None):
    """What formgrader does."""
    found = f"SELECT grade.id {_GRADES} WHERE student_id = ? AND name = ?"
    [(grade_id,)] = query(root, found, student, cell)
    change = "manual_score = ?, extra_credit = ?, needs_manual_grade = 0"
    query(root, f"UPDATE grade SET {change} WHERE id = ?", score, extra, grade_id)
    if comment:
        [_] = query(
            root,
            """UPDATE comment SET manual_comment = ?
            WHERE notebook_id = (SELECT notebook_id FROM grade WHERE id = ?)
            AND cell_id IN (SELECT id FROM base_cell WHERE name = ?) RETURNING id""",
            comment,
            grade_id,
            cell,
        )
