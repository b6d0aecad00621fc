"""Checks as pytest tests: the plugin that runs them, and the verdict on an answer.

These names are what an assignment's own files import.
"""

import gradelab.checks.quiz as quiz
from gradelab.checks.answers import mistake, right_answer
from gradelab.checks.assertions import assert_close
from gradelab.values.freedoms import any_column_order, any_row_order, ignoring_index

__all__ = [
    "any_column_order",
    "any_row_order",
    "assert_close",
    "ignoring_index",
    "mistake",
    "quiz",
    "right_answer",
]
