"""Where each page lies, below the server's base URL. No address holds a student's name."""

import re
from enum import StrEnum
from string import Formatter
from urllib.parse import quote, urlencode

_ASSIGNMENT = "gradelab/a/{assignment}"
_QUESTION = _ASSIGNMENT + "/q/{notebook}/{cell}"
_STUDENT = _ASSIGNMENT + "/s/{label}"


class Address(StrEnum):
    OVERVIEW = "gradelab"
    STATIC = "gradelab/static/{file}"
    MARKER = "gradelab/marker"
    NAMES = "gradelab/names"

    ASSIGNMENT = _ASSIGNMENT
    CARD = _ASSIGNMENT + "/card"
    STUDENTS = _ASSIGNMENT + "/students"
    SHEET = _ASSIGNMENT + "/sheet"
    UNDO = _ASSIGNMENT + "/undo"
    LEAVE = _ASSIGNMENT + "/leave"

    QUESTION = _QUESTION
    ANSWERS = _QUESTION + "/answers"
    WRONG_CODE = _QUESTION + "/code"
    OPEN = _QUESTION + "/open"
    STANDING = _QUESTION + "/standing"
    SAVE = _QUESTION + "/save"
    OVERRIDE = _QUESTION + "/override"
    ITEM = _QUESTION + "/item"
    USES = _QUESTION + "/uses"
    SCORING = _QUESTION + "/scoring"

    STUDENT = _STUDENT
    EXPLANATION = _STUDENT + "/explanation"
    WORK = _STUDENT + "/work"
    FILE = _STUDENT + "/file"

    @property
    def pattern(self) -> str:
        return re.sub(r"\{(\w+)\}", r"(?P<\1>[^/]+)", self)

    def filled(self, **parts: object) -> str:
        """Parts that the path has no place for go into the query, unless they are empty."""
        places = {name for _, name, _, _ in Formatter().parse(self) if name}
        path = self.format_map({name: quote(str(parts[name]), safe="") for name in places})
        query = urlencode({n: value for n, value in parts.items() if n not in places and value})
        return f"{path}?{query}" if query else path
