"""All that the gradebook holds about one cell of each student's work, read and written as one."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import bindparam, text

from gradelab.gradebook.fact_table import Facts
from gradelab.gradebook.facts import GivenMarks, Marking, Share
from gradelab.grading.spec import GradingSpec
from gradelab.model.grades import CellKey
from gradelab.model.rubrics import Given, MarkState

_CELL_IDS = """
    SELECT c.id FROM base_cell c JOIN notebook n ON c.notebook_id = n.id
    JOIN assignment a ON n.assignment_id = a.id
    WHERE a.name = :assignment AND n.name = :notebook AND c.name = :cell
"""
_ROWS = f"""
    SELECT s.student_id AS student, t.id, {{columns}} FROM {{table}} t
    JOIN submitted_notebook w ON t.notebook_id = w.id
    JOIN submitted_assignment s ON w.assignment_id = s.id
    WHERE t.cell_id IN ({_CELL_IDS})
"""
# By way of the notebooks, so that the database goes to these rows and passes no others.
_OF_STUDENTS = """
    AND t.notebook_id IN (
        SELECT k.id FROM assignment a JOIN notebook n ON n.assignment_id = a.id
        JOIN submitted_assignment h ON h.assignment_id = a.id
        JOIN submitted_notebook k ON k.notebook_id = n.id AND k.assignment_id = h.id
        WHERE a.name = :assignment AND n.name = :notebook AND h.student_id IN :students
    )
"""
_GRADES = _ROWS.format(
    table="grade", columns="auto_score, manual_score, extra_credit, needs_manual_grade"
)
_COMMENTS = _ROWS.format(table="comment", columns="manual_comment")
_WRITE_GRADE = """
    UPDATE grade SET manual_score = :score, extra_credit = :extra, needs_manual_grade = :waiting
    WHERE id = :id
"""
_WRITE_COMMENT = "UPDATE comment SET manual_comment = :comment WHERE id = :id"


@dataclass(frozen=True)
class GradedCell:
    key: CellKey
    points: float
    manual: bool
    commented: str
    """The cell that takes its comment. nbgrader keeps them on answers, and not on tests."""


def graded_cells(spec: GradingSpec) -> dict[CellKey, GradedCell]:
    found = {}
    for template in spec.templates:
        answer, defining = "", dict[str, str]()
        for cell in template.cells:
            if cell.is_answer or cell.is_task or cell.module or (cell.is_test and not answer):
                answer = cell.grade_id
                defining[answer] = answer
            if cell.is_graded:
                key, commented = (template.name, cell.grade_id), defining.get(cell.exercise, answer)
                found[key] = GradedCell(key, cell.points, not cell.is_test, commented)
    return found


@dataclass(frozen=True)
class Entry:
    attempt: str
    """The digest of the work that it is about."""
    auto_score: float | None = None
    waiting: bool = False
    """A person has to give the mark, or to confirm it for this attempt."""
    given: Given = field(default_factory=Given)
    comment: str = ""


class Entries:
    def __init__(self, db: Any, assignment: str, cell: GradedCell) -> None:
        self._db, self._assignment, self.cell = db, assignment, cell
        self._given = Facts(db, assignment, GivenMarks)
        self._markings = Facts(db, assignment, Marking)

    def states(self, students: Collection[str] | None = None) -> dict[str, MarkState]:
        """By student. Quicker than reading the entries."""
        rows = self._grades(students)
        doubtful = [
            s for s, r in rows.items() if r.needs_manual_grade and r.manual_score is not None
        ]
        markings = self._markings.read(doubtful)
        return {
            student: MarkState.of(row.manual_score, _is_waiting(row, markings.get(student)))
            for student, row in rows.items()
        }

    def read(self, students: Collection[str] | None = None) -> dict[str, Entry]:
        notebook, cell = self.cell.key
        markings, kept = self._markings.read(students), self._given.read(students)
        comments, entries = self._comments(students), {}
        for student, row in self._grades(students).items():
            marks, marking = kept.get(student) or GivenMarks(), markings.get(student)
            given = marks.given.get(notebook, {}).get(cell, Given())
            apart = marks.comments.get(notebook, {}).get(self.cell.commented)
            entries[student] = Entry(
                attempt=marking.digest if marking else "",
                auto_score=row.auto_score,
                waiting=_is_waiting(row, marking),
                given=given.beside(row.manual_score, row.extra_credit),
                comment=(comments[student].manual_comment if student in comments else apart) or "",
            )
        return entries

    def replaced(self) -> dict[str, tuple[Given, float | None]]:
        """What a marker gave, and the score that something else has since put in its place."""
        notebook, cell = self.cell.key
        rows = self._grades(None)
        return {
            student: (given, rows[student].manual_score)
            for student, marks in self._given.read().items()
            if (given := marks.given.get(notebook, {}).get(cell)) and given.score is not None
            if student in rows and rows[student].manual_score != given.score
        }

    def write(self, entries: Mapping[str, Entry]) -> None:
        if not entries:
            return
        notebook, cell = self.cell.key
        students, grade_rows, comment_rows = list(entries), [], []
        grades, comments = self._grades(students), self._comments(students)
        kept = self._given.read(students)
        for student, entry in entries.items():
            marks = kept.setdefault(student, GivenMarks())
            marks.given.setdefault(notebook, {})[cell] = given = entry.given
            numbers = {"score": given.score, "extra": given.extra_credit}
            grade_rows.append({"id": grades[student].id, "waiting": entry.waiting, **numbers})
            if student in comments:
                comment_rows.append({"id": comments[student].id, "comment": entry.comment or None})
            else:
                marks.comments.setdefault(notebook, {})[self.cell.commented] = entry.comment
        self._db.execute(text(_WRITE_GRADE), grade_rows)
        if comment_rows:
            self._db.execute(text(_WRITE_COMMENT), comment_rows)
        self._given.write_all(kept)

    def _grades(self, students: Collection[str] | None) -> dict[str, Any]:
        """Without the copies that a group's members have, on which a mark would be lost."""
        copies = Facts(self._db, self._assignment, Share).read(students)
        rows = self._rows(_GRADES, self.cell.key[1], students)
        return {student: row for student, row in rows.items() if student not in copies}

    def _comments(self, students: Collection[str] | None) -> dict[str, Any]:
        return self._rows(_COMMENTS, self.cell.commented, students)

    def _rows(self, sql: str, cell: str, students: Collection[str] | None) -> dict[str, Any]:
        query = text(sql)
        if students is not None:
            wanted: Any = bindparam("students", list(students), expanding=True)
            query = text(sql + _OF_STUDENTS).bindparams(wanted)
        names = {"assignment": self._assignment, "notebook": self.cell.key[0], "cell": cell}
        return {row.student: row for row in self._db.execute(query, names)}


def _is_waiting(row: Any, marking: Marking | None) -> bool:
    """nbgrader's own API leaves the flag on when it is given a score."""
    is_in_doubt = row.manual_score is None or bool(marking and marking.to_recheck)
    return bool(row.needs_manual_grade) and is_in_doubt
