"""Give each member of a group a copy of the rows of its work, for nbgrader to read.

The copies are made anew whenever the gradebook is written. A mark that someone has entered on one
moves to the original first.
"""

import contextlib
import shutil
import uuid
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from sqlalchemy import delete, insert, select

from gradelab.course.layout import Course
from gradelab.gradebook.fact_table import Facts
from gradelab.gradebook.facts import Columns, Share, filled_in, row_name
from gradelab.gradebook.joined_marks import Held, take_changes, take_marks
from gradelab.gradebook.removed import set_aside
from gradelab.gradebook.tables import (
    BaseCell,
    Comment,
    Grade,
    Notebook,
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
    before = withdraw_shares(course, db, assignment)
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
    course: Course, db: Any, assignment: Any, members: Collection[str] | None = None
) -> dict[str, str]:
    """Those of these members, or all. Returns whose rows each had."""
    facts = Facts(db, assignment.name, Share)
    if not (shares := facts.read(members)):
        return {}
    copies, cells = _rows(db, assignment, shares), _cell_names(db)
    for member, rows in copies.items():
        if (entered := _by_hand(rows, cells)) != shares[member].copied:
            _move_marks(course, db, assignment, member, shares[member], entered)
    for table in reversed(_TABLES):
        ids = [row["id"] for rows in copies.values() for row in rows[table]]
        for start in range(0, len(ids), 10_000):
            db.execute(delete(table.__table__).where(table.id.in_(ids[start : start + 10_000])))
    for member in shares:
        facts.forget(member)
    return {member: share.owner for member, share in shares.items()}


def _move_marks(
    course: Course, db: Any, assignment: Any, member: str, share: Share, entered: dict[str, Columns]
) -> None:
    for owner in (share.owner, course.people.resolve(share.owner, assignment.name)):
        if (original := Held.read(db, assignment, owner)).row and original.marking:
            take_changes(original, share.copied, entered, member)
            original.write_facts(db, assignment.name, owner)
            db.flush()
            return
    notices.warning(f"The work of {share.owner} is gone, and with it {member}'s {entered}.")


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


def _cell_names(db: Any) -> dict[str, tuple[str, str]]:
    """By its id: the name of its notebook, and its own."""
    cells = BaseCell.__table__.c
    query = select(cells.id, Notebook.name, cells.name).where(cells.notebook_id == Notebook.id)
    return {id_: (notebook, cell) for id_, notebook, cell in db.execute(query)}


def _by_hand(rows: _Rows, cells: Mapping[str, tuple[str, str]]) -> dict[str, Columns]:
    return filled_in(
        (row_name(table.__tablename__, *cells[row["cell_id"]]), row)
        for table in (Grade, Comment)
        for row in rows[table]
        if row["cell_id"] in cells
    )
