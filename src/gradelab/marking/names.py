"""Students go by labels, unless the marker asks for names."""

import re
from dataclasses import dataclass
from functools import cached_property

from gradelab.course.layout import Course
from gradelab.course.roster import People
from gradelab.marking.labels import Labels
from gradelab.notebooks.read import read_notebook

_HIDDEN = "[name]"
_LONG_ENOUGH_INSIDE_A_WORD = 4
_WORD, _ALONE = re.compile(r"\w\w+"), r"(?<![^\W_])(?:{})(?![^\W_])"
# Such as `b2` and `1000`, which an answer may well hold for another reason.
_TOO_PLAIN = re.compile(r".{0,2}|\d{0,4}")


@dataclass(frozen=True)
class Names:
    course: Course
    assignment: str
    shown: bool

    @cached_property
    def label(self) -> Labels:
        return Labels(self.course, self.assignment)

    def of(self, student: str, name: str = "") -> str:
        if not self.shown:
            return self.label(student)
        return f"{name} ({student})" if name else student

    def within(self, text: str, student: str, name: str = "") -> str:
        """For a file's name, and for the grader's words, which quote such names."""
        if self.shown:
            return text
        ids, words = self._known_as(student, name)
        pieces = ids | words
        inside = {piece for piece in pieces if len(piece) >= _LONG_ENOUGH_INSIDE_A_WORD}
        # Platforms run a name together, as in lovelaceada_1234_work.ipynb.
        any_piece = _any_of(pieces)
        patterns = [f"(?:{any_piece}){{2,}}", _any_of(inside), _ALONE.format(any_piece)]
        return re.sub("|".join(patterns), _HIDDEN, text, flags=re.IGNORECASE)

    def unsigned(self, text: str, student: str, name: str = "") -> str:
        """For what a student typed, of which no word that bears on the mark may be lost.

        So an id, or one word of a name, stays if the lesson has it too: Adam is an optimizer.
        """
        if self.shown:
            return text
        folded = text.casefold()
        ids, words = (
            {piece for piece in pieces if piece.casefold() in folded}
            for pieces in self._known_as(student, name)
        )
        if not ids and not words:
            return text
        ids = {each for each in ids if not _TOO_PLAIN.fullmatch(each)}
        ids, alone = ({p for p in pieces if not self._is_taught(p)} for pieces in (ids, words))
        word = f"(?i:{_any_of(words)})"
        patterns = [
            rf"{word}(?:[ ,._-]{{0,2}}{word})+",
            f"(?i:{_any_of(ids)})",
            _any_of({form for each in alone for form in (each.title(), each.upper())}),
        ]
        return re.sub(_ALONE.format("|".join(patterns)), _HIDDEN, text)

    def _known_as(self, student: str, name: str) -> tuple[set[str], set[str]]:
        """The ids of the student and their partners, and the words of their names."""
        people = self._people
        team = people.group_of(student, self.assignment)
        ids = {each for member in team for each in people.ids(member, self.assignment)}
        return ids, set(_WORD.findall(" ".join([name, *map(people.name, team)])))

    def _is_taught(self, word: str) -> bool:
        return word.casefold() in self._lesson

    @cached_property
    def _lesson(self) -> set[str]:
        paths = self.course.notebooks(self.assignment)
        cells = (cell for path in paths for cell in read_notebook(path.name, path.read_bytes()))
        return {word for cell in cells for word in _WORD.findall(cell.source.casefold())}

    @cached_property
    def _people(self) -> People:
        return self.course.people


def _any_of(pieces: set[str]) -> str:
    """The longest first. With none, it matches nothing."""
    return "|".join(map(re.escape, sorted(pieces, key=len, reverse=True))) or "(?!)"
