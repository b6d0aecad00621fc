"""Grade ps04, and read its grades, in this process."""

from contextlib import closing

from gradelab.course.layout import Course
from gradelab.teaching.assignment import LoadedAssignment
from gradelab.teaching.grade import AssignmentGrader
from gradelab.teaching.grades import read_grades
from tests.helpers.frozen_course import PS04


def regrade(root, **options):
    course = Course.open(root)
    with closing(AssignmentGrader(course, PS04, **options)) as grader:
        return grader.grade(course.students(PS04))


def records(root):
    return {
        record.student: record
        for record in read_grades(LoadedAssignment.for_reading(Course.open(root), PS04))
    }
