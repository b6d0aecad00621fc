"""Give each member of a group a copy of the rows of its work, for nbgrader to read.

The copies are made anew whenever the gradebook is written. gradelab reads no mark from them.
"""

import contextlib
import shutil
import uuid
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from sqlalchemy import delete, insert, select

from gradelab.course.layout import Course
from gradelab.gradebook.fact_table import Facts
from gradelab.gradebook.facts import Share
from gradelab.gradebook.joined_marks import Held, take_marks
from gradelab.gradebook.removed import set_aside
from gradelab.gradebook.tables import (
    BaseCell,
    Comment,
    Grade,
    Student,
    SubmittedAssignment,
    SubmittedNotebook,
)
from gradelab.notices import notices

_Rows = dict[Any, list[dict[str, Any]]]
"""One student's, by table, from the submission down to its grades and comments."""
_TABLES = (SubmittedAssignment, SubmittedNotebook, Grade, Comment)
_PARENTS = {SubmittedNotebook: "assignment_id", Grade: "notebook_id", Comment: "notebook_id"}


@contextlib.contextmanager
def sharing(
    course: Course, db: Any, assignment: Any, groups: Mapping[str, Collection[str]]
) -> Iterator[None]:
    """Around the writing of scores, which then meets only the work that counts."""
    owners = {member: owner for owner in groups for member in groups[owner] if member != owner}
    before = withdraw_shares(db, assignment)
    if owners:
        own = select(SubmittedAssignment).filter_by(assignment_id=assignment.id)
        for submission in db.scalars(own.where(SubmittedAssignment.student_id.in_(owners))).all():
            set_aside(db, submission)
        db.flush()
    yield
    _take_partners_marks(db, assignment, {m: o for m, o in owners.items() if before.get(m) != o})
    _copy_rows(db, assignment, owners)
    people = course.people
    for member, owner in before.items():
        partners = groups.get(owners.get(member, member), ())
        if people.resolve(owner, assignment.name) not in partners:
            shutil.rmtree(course.path("feedback", assignment.name, member), ignore_errors=True)
            notices.warning(f"{member} no longer gets the grade of {owner} for {assignment.name}.")


def withdraw_shares(
    db: Any, assignment: Any, members: Collection[str] | None = None
) -> dict[str, str]:
    """Those of these members, or all. Returns whose rows each had."""
    facts = Facts(db, assignment.name, Share)
    if not (shares := facts.read(members)):
        return {}
    copies, cells = _rows(db, assignment, shares), _cell_names(db)
    for member, rows in copies.items():
        share = shares[member]
        if lost := sorted(set(_by_hand(rows, cells)).difference(share.by_hand)):
            notices.warning(
                f"The group of {member} is marked once, as {share.owner}. Enter there what was "
                f"entered for {member}: {'; '.join(lost)}"
            )
    for table in reversed(_TABLES):
        ids = [row["id"] for rows in copies.values() for row in rows[table]]
        for start in range(0, len(ids), 10_000):
            db.execute(delete(table.__table__).where(table.id.in_(ids[start : start + 10_000])))
    for member in shares:
        facts.forget(member)
    return {member: share.owner for member, share in shares.items()}


def _take_partners_marks(db: Any, assignment: Any, owners: Mapping[str, str]) -> None:
    """A group that was marked on one member's work is not marked afresh on another's."""
    db.expire_all()
    for member, owner in owners.items():
        if (theirs := Held.read(db, assignment, member)).by_hand:
            ours = Held.read(db, assignment, owner)
            take_marks(ours, theirs)
            ours.write_facts(db, assignment.name, owner)
            db.flush()


def _copy_rows(db: Any, assignment: Any, owners: Mapping[str, str]) -> None:
    if not owners:
        return
    originals, cells = _rows(db, assignment, set(owners.values())), _cell_names(db)
    owners = {member: owner for member, owner in owners.items() if owner in originals}
    if unknown := owners.keys() - set(db.scalars(select(Student.id))):
        db.execute(insert(Student.__table__), [{"id": member} for member in unknown])
    for table in _TABLES:
        rows = [
            _copy(table, row, m) for m, owner in owners.items() for row in originals[owner][table]
        ]
        if rows:
            db.execute(insert(table.__table__), rows)
    shares = {m: Share(owner, _by_hand(originals[owner], cells)) for m, owner in owners.items()}
    Facts(db, assignment.name, Share).write_all(shares)


def _copy(table: Any, row: dict[str, Any], member: str) -> dict[str, Any]:
    """Its id is the same each time, or the gradebook's copies would seem to have lost marks."""

    def own(column: str) -> dict[str, str]:
        return {column: uuid.uuid5(uuid.NAMESPACE_OID, f"{member} {row[column]}").hex}

    return row | own("id") | (own(_PARENTS[table]) if table in _PARENTS else {"student_id": member})


def _rows(db: Any, assignment: Any, students: Collection[str]) -> dict[str, _Rows]:
    work, found = SubmittedAssignment, dict[str, _Rows]()
    for table in _TABLES:
        query = select(table.__table__, work.student_id.label("whose"))
        if table in (Grade, Comment):
            query = query.where(table.notebook_id == SubmittedNotebook.id)
        if table is not work:
            query = query.where(SubmittedNotebook.assignment_id == work.id)
        query = query.where(work.assignment_id == assignment.id, work.student_id.in_(students))
        for row in map(dict, db.execute(query).mappings()):
            found.setdefault(row.pop("whose"), {t: [] for t in _TABLES})[table].append(row)
    return found


def _cell_names(db: Any) -> dict[str, str]:
    return {cell.id: cell.name for cell in db.execute(select(BaseCell.__table__))}


def _by_hand(rows: _Rows, cells: Mapping[str, str]) -> list[str]:
    return [
        f"{cells.get(row['cell_id'])}, {column.replace('_', ' ')} {row[column]}"
        for row in (*rows[Grade], *rows[Comment])
        for column in ("manual_score", "extra_credit", "manual_comment")
        if row.get(column) not in (None, "")
    ]
