"""Checks as pytest tests: the plugin that runs them, and the verdict on an answer.

These names are what an assignment's own files import.
"""

import gradelab.checks.quiz as quiz
from gradelab.checks.answers import mistake, right_answer
from gradelab.checks.assertions import assert_close

__all__ = ["assert_close", "mistake", "quiz", "right_answer"]
