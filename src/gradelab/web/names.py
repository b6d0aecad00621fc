"""Students go by labels, unless the marker asks for names."""

import re
from dataclasses import dataclass

from gradelab.course.roster import People
from gradelab.marking.labels import Labels

_HIDDEN = "[name]"
_LONG_ENOUGH_INSIDE_A_WORD = 4


@dataclass(frozen=True)
class Names:
    assignment: str
    label: Labels
    people: People
    shown: bool

    def of(self, student: str, name: str = "") -> str:
        if not self.shown:
            return self.label(student)
        return f"{name} ({student})" if name else student

    def within(self, text: str, student: str, name: str = "") -> str:
        """For a file's name, and for the grader's words, which quote such names."""
        if self.shown:
            return text
        team = self.people.group_of(student, self.assignment)
        full_names = " ".join([name, *map(self.people.name, team)])
        pieces = sorted({*team, *re.findall(r"\w\w+", full_names)}, key=len, reverse=True)
        # Platforms run a name together, as in lovelaceada_1234_work.ipynb.
        patterns = [
            re.escape(piece)
            if len(piece) >= _LONG_ENOUGH_INSIDE_A_WORD
            else rf"(?<![^\W_]){re.escape(piece)}(?![^\W_])"
            for piece in pieces
        ]
        any_piece = "|".join(patterns)
        glued = "|".join(map(re.escape, pieces))
        return re.sub(f"(?i)(?:{glued}){{2,}}|{any_piece}", _HIDDEN, text)
