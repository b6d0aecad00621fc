"""Failures that are the grading machine's, and must never be stored as a student's."""

from gradelab.errors import GradelabError


class MachineFault(GradelabError):
    """The submission is graded again next time."""
