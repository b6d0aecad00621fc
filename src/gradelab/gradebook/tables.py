"""The gradebook's tables, as far as gradelab writes to them. nbgrader alone makes them.

Its own classes bring the whole of Jupyter with them, which takes longer to import than a class
takes to grade. A test holds every column here equal to nbgrader's.
"""

from collections.abc import Mapping
from datetime import datetime, timedelta
from secrets import token_hex
from typing import Annotated, ClassVar

from sqlalchemy import Enum, Float, ForeignKey, String, Table, Text, func, select
from sqlalchemy.orm import DeclarativeBase, Mapped, column_property, mapped_column, relationship

_KINDS = ("code", "markdown")


def new_uuid() -> str:
    return token_hex(16)  # Like nbgrader's `uuid4().hex`, in a fifth of the time.


_Id = Annotated[str, mapped_column(String(32), primary_key=True, default=new_uuid)]


class Row(DeclarativeBase):
    __table__: ClassVar[Table]
    type_annotation_map: ClassVar = {str: String(128), float: Float}

    def set_columns(self, columns: Mapping[str, object]) -> None:
        for column, value in columns.items():
            setattr(self, column, value)


class CourseRow(Row):
    __tablename__ = "course"
    id: Mapped[str] = mapped_column(primary_key=True)


class Assignment(Row):
    __tablename__ = "assignment"
    id: Mapped[_Id]
    name: Mapped[str]
    duedate: Mapped[datetime | None]
    course_id: Mapped[str] = mapped_column(ForeignKey("course.id"))
    notebooks: Mapped[list["Notebook"]] = relationship(
        back_populates="assignment", order_by="Notebook.name"
    )


class Notebook(Row):
    __tablename__ = "notebook"
    id: Mapped[_Id]
    name: Mapped[str]
    assignment_id: Mapped[str | None] = mapped_column(ForeignKey("assignment.id"))
    kernelspec: Mapped[str | None] = mapped_column(String(1024))
    assignment: Mapped[Assignment] = relationship(back_populates="notebooks")
    cells: Mapped[list["BaseCell"]] = relationship(back_populates="notebook")
    source_cells: Mapped[list["SourceCell"]] = relationship(back_populates="notebook")
    submissions: Mapped[list["SubmittedNotebook"]] = relationship(back_populates="notebook")

    @property
    def grade_cells(self) -> list["GradeCell"]:
        return [cell for cell in self.cells if isinstance(cell, GradeCell)]

    @property
    def solution_cells(self) -> list["SolutionCell"]:
        return [cell for cell in self.cells if isinstance(cell, SolutionCell)]

    @property
    def task_cells(self) -> list["TaskCell"]:
        return [cell for cell in self.cells if isinstance(cell, TaskCell)]


class BaseCell(Row):
    __tablename__ = "base_cell"
    __mapper_args__ = {"polymorphic_identity": "BaseCell", "polymorphic_on": "type"}  # noqa: RUF012
    id: Mapped[_Id]
    name: Mapped[str]
    notebook_id: Mapped[str] = mapped_column(ForeignKey("notebook.id"))
    type: Mapped[str | None] = mapped_column(String(50))
    notebook: Mapped[Notebook] = relationship(back_populates="cells")
    grades: Mapped[list["Grade"]] = relationship(back_populates="cell")
    comments: Mapped[list["Comment"]] = relationship(back_populates="cell")


class _WithPoints:
    max_score: Mapped[float]
    cell_type: Mapped[str] = mapped_column(
        Enum(*_KINDS, name="grade_cell_type", validate_strings=True)
    )


class GradeCell(BaseCell, _WithPoints):
    __tablename__ = "grade_cells"
    __mapper_args__ = {"polymorphic_identity": "GradeCell"}  # noqa: RUF012
    id: Mapped[str] = mapped_column(ForeignKey("base_cell.id"), primary_key=True)


class TaskCell(BaseCell, _WithPoints):
    __tablename__ = "task_cells"
    __mapper_args__ = {"polymorphic_identity": "TaskCell"}  # noqa: RUF012
    id: Mapped[str] = mapped_column(ForeignKey("base_cell.id"), primary_key=True)


class SolutionCell(BaseCell):
    __tablename__ = "solution_cells"
    __mapper_args__ = {"polymorphic_identity": "SolutionCell"}  # noqa: RUF012
    id: Mapped[str] = mapped_column(ForeignKey("base_cell.id"), primary_key=True)


class SourceCell(Row):
    __tablename__ = "source_cell"
    id: Mapped[_Id]
    name: Mapped[str]
    cell_type: Mapped[str] = mapped_column(
        Enum(*_KINDS, name="source_cell_type", validate_strings=True)
    )
    locked: Mapped[bool] = mapped_column(default=False)
    source: Mapped[str | None] = mapped_column(Text)
    checksum: Mapped[str | None]
    notebook_id: Mapped[str | None] = mapped_column(ForeignKey("notebook.id"))
    notebook: Mapped[Notebook] = relationship(back_populates="source_cells")


class Student(Row):
    __tablename__ = "student"
    id: Mapped[str] = mapped_column(primary_key=True)
    first_name: Mapped[str | None]
    last_name: Mapped[str | None]
    email: Mapped[str | None]
    lms_user_id: Mapped[str | None]
    submissions: Mapped[list["SubmittedAssignment"]] = relationship(back_populates="student")


class SubmittedAssignment(Row):
    __tablename__ = "submitted_assignment"
    id: Mapped[_Id]
    assignment_id: Mapped[str] = mapped_column(ForeignKey("assignment.id"), nullable=True)
    student_id: Mapped[str] = mapped_column(ForeignKey("student.id"), nullable=True)
    timestamp: Mapped[datetime | None]
    extension: Mapped[timedelta | None]
    assignment: Mapped[Assignment] = relationship()
    student: Mapped[Student] = relationship(back_populates="submissions")
    notebooks: Mapped[list["SubmittedNotebook"]] = relationship(back_populates="assignment")

    @property
    def name(self) -> str:
        return self.assignment.name


class _OfACell:
    id: Mapped[_Id]
    notebook_id: Mapped[str | None] = mapped_column(ForeignKey("submitted_notebook.id"))
    cell_id: Mapped[str | None] = mapped_column(ForeignKey("base_cell.id"))


class Grade(Row, _OfACell):
    __tablename__ = "grade"
    auto_score: Mapped[float | None]
    manual_score: Mapped[float | None]
    extra_credit: Mapped[float | None]
    needs_manual_grade: Mapped[bool] = mapped_column(default=True)
    notebook: Mapped["SubmittedNotebook"] = relationship(back_populates="grades")
    cell: Mapped[BaseCell] = relationship(back_populates="grades")

    @property
    def name(self) -> str:
        return self.cell.name


class Comment(Row, _OfACell):
    __tablename__ = "comment"
    auto_comment: Mapped[str | None] = mapped_column(Text)
    manual_comment: Mapped[str | None] = mapped_column(Text)
    notebook: Mapped["SubmittedNotebook"] = relationship(back_populates="comments")
    cell: Mapped[BaseCell] = relationship(back_populates="comments")

    @property
    def name(self) -> str:
        return self.cell.name


# Null, and so left out of a sum, for a cell that has extra credit but no score yet.
_EARNED = func.coalesce(Grade.manual_score, Grade.auto_score) + func.coalesce(
    Grade.extra_credit, 0.0
)


class SubmittedNotebook(Row):
    __tablename__ = "submitted_notebook"
    id: Mapped[str] = mapped_column(String(32), primary_key=True, default=new_uuid)
    assignment_id: Mapped[str | None] = mapped_column(ForeignKey("submitted_assignment.id"))
    notebook_id: Mapped[str | None] = mapped_column(ForeignKey("notebook.id"))
    flagged: Mapped[bool | None] = mapped_column(default=False)
    late_submission_penalty: Mapped[float | None] = mapped_column(Float(0))
    assignment: Mapped[SubmittedAssignment] = relationship(back_populates="notebooks")
    notebook: Mapped[Notebook] = relationship(back_populates="submissions")
    grades: Mapped[list[Grade]] = relationship(back_populates="notebook")
    comments: Mapped[list[Comment]] = relationship(back_populates="notebook")
    score: Mapped[float] = column_property(
        select(func.coalesce(func.sum(_EARNED), 0.0))
        .where(Grade.notebook_id == id)
        .correlate_except(Grade)
        .scalar_subquery(),
        deferred=True,
    )

    @property
    def name(self) -> str:
        return self.notebook.name
