"""Notice where one student may stand in the term under two ids, each missing the other's work."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from gradelab.course.roster import People
from gradelab.platforms.people import BLACKBOARD, MOODLE, Person


class Doubles:
    """Ids of one kind are different people. So are two that handed in the same assignment."""

    def __init__(self, people: People) -> None:
        self._people = people
        self._kinds: dict[str, str] = {}
        self._work: dict[str, set[str]] = defaultdict(set)
        self._by_kind: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))

    def add(self, assignment: str, students: Iterable[str], persons: Mapping[str, Person]) -> None:
        """These students have work for this assignment."""
        for student in students:
            kind = self._kind(student, persons.get(student), assignment)
            self._kinds[student] = kind = kind or self._kinds.get(student, "")
            self._work[student].add(assignment)
            self._by_kind[assignment][kind].append(student)

    def other_id(self, student: str, assignment: str) -> str | None:
        """One that may be theirs, and has work for an assignment that they seem to have missed."""
        candidates = (
            other
            for kind, others in self._by_kind[assignment].items()
            if kind != self._kinds.get(student, "")
            for other in others
        )
        return next((c for c in candidates if self._work[student].isdisjoint(self._work[c])), None)

    def _kind(self, student: str, person: Person | None, assignment: str) -> str:
        """Empty for a login, and for the ids of the class list."""
        if known_as := self._people.find(student, assignment):
            return "" if known_as == student else "not merged yet"
        if not person or person.platform == BLACKBOARD:
            return ""
        # Moodle numbers its students anew for each assignment.
        return f"{MOODLE} {assignment}" if person.platform == MOODLE else person.platform
