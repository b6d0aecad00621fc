"""The kinds of question that pytest checks can stand behind, told from a reference's definition."""

import ast
from enum import StrEnum, auto

from gradelab.notebooks.quizzes import is_quiz


class Question(StrEnum):
    FUNCTION = auto()
    CLASS = auto()
    VARIABLE = auto()
    QUIZ = auto()

    @classmethod
    def of(cls, definition: ast.stmt | None) -> "Question":
        if isinstance(definition, ast.ClassDef):
            return cls.CLASS
        if definition is None or isinstance(definition, ast.FunctionDef | ast.ImportFrom):
            return cls.FUNCTION
        if isinstance(getattr(definition, "value", None), ast.Lambda):
            return cls.FUNCTION
        return cls.QUIZ if is_quiz(definition) else cls.VARIABLE

    @property
    def is_a_value(self) -> bool:
        """Then checks read it, and do not call it."""
        return self in (Question.VARIABLE, Question.QUIZ)
