"""gradelab's classes for the gradebook, held against nbgrader's own."""

import sqlite3
from contextlib import closing
from itertools import product

import pytest
from nbgrader import api
from sqlalchemy.dialects import mysql, postgresql, sqlite

from gradelab.course.layout import Course
from gradelab.gradebook import tables
from gradelab.gradebook.database import open_gradebook
from tests.helpers.commands import command, configure, run, submit
from tests.helpers.notebooks import cell, notebook_of
from tests.helpers.watching import imported_by


def described(metadata, dialect):
    return {
        (table.name, column.name): (
            column.type.compile(dialect),
            column.type.python_type,
            column.nullable,
            column.primary_key,
            [key.target_fullname for key in column.foreign_keys],
            column.default and (column.default.is_callable or [column.default.arg]),
        )
        for table in metadata.tables.values()
        for column in table.columns
    }


@pytest.mark.parametrize("database", [sqlite, postgresql, mysql])
def test_every_column_is_nbgraders(database):
    dialect = database.dialect()
    assert described(tables.Row.metadata, dialect) == described(api.Base.metadata, dialect)


def test_cells_are_told_apart_as_in_nbgrader():
    assert set(tables.BaseCell.__mapper__.polymorphic_map) == set(
        api.BaseCell.__mapper__.polymorphic_map
    )


def answer(value):
    return notebook_of(
        cell(f"x = {value}", "x", solution=True), cell("assert x == 1", "test_x", points=2)
    )


@pytest.fixture
def root(tmp_path):
    (tmp_path / "source" / "hw").mkdir(parents=True)
    (tmp_path / "source" / "hw" / "hw.ipynb").write_bytes(answer(1))
    submit(tmp_path, "s1", {"hw.ipynb": answer(0)}, "hw")
    command(tmp_path, "grade", "hw")
    return tmp_path


def nbgraders(root):
    return api.Gradebook(f"sqlite:///{root}/gradebook.db")


def test_a_resubmission_reaches_nbgraders_gradebook_without_importing_it(root):
    submit(root, "s1", {"hw.ipynb": answer(1)}, "hw")
    imported = imported_by(root, "gradelab", "grade", "hw")
    assert "sqlalchemy" in imported
    assert imported.isdisjoint({"nbgrader", "nbformat"})
    with nbgraders(root) as gradebook:
        submission = gradebook.find_submission("hw", "s1")
        assert (submission.score, submission.max_score) == (2, 2)


def test_a_notebooks_score_is_nbgraders(root):
    course = Course.open(root)
    for marks in product((None, 2), (None, 0, 0.5), (None, 0.25)):
        with nbgraders(root) as gradebook:
            grade = gradebook.find_grade("test_x", "hw", "hw", "s1")
            grade.auto_score, grade.manual_score, grade.extra_credit = marks
            gradebook.db.commit()
            row, expected = grade.notebook.id, grade.notebook.score
        with open_gradebook(course) as gradebook:
            assert gradebook.db.get(tables.SubmittedNotebook, row).score == expected


def test_nbgrader_adds_a_course_that_the_gradebook_lacks(root):
    configure(root, "c.CourseDirectory.course_id = 'renamed'")
    with open_gradebook(Course.open(root)) as gradebook:
        assert gradebook.db.get(tables.CourseRow, "renamed")


@pytest.mark.slow
def test_a_new_gradebook_is_the_one_that_nbgrader_would_make(root, tmp_path_factory):
    def made(folder):
        with closing(sqlite3.connect(folder / "gradebook.db")) as database:
            schema = database.execute(
                "SELECT sql FROM sqlite_master WHERE name NOT LIKE '%gradelab%'"
            )
            return {"".join(sql.split()) for (sql,) in schema if sql}, [
                *database.execute("SELECT * FROM alembic_version")
            ]

    run(stock := tmp_path_factory.mktemp("stock"), "nbgrader", "db", "student", "list")
    assert made(root) == made(stock)
