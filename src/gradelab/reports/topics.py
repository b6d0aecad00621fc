"""Gather a class's wrong answers by what went wrong in them."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cached_property

from gradelab.model.feedback import Feedback, Wording
from gradelab.model.results import CellScore, Result
from gradelab.model.states import Outcome

_TO_TEACH = 3
_SHARE_OF_A_SMALL_CLASS = 0.2
# The general diagnoses that mean the same in any exercise. The rest are symptoms.
_HABITS = (
    Wording.NO_RETURN,
    Wording.ARGUMENT_CHANGED,
    Wording.PYTHON_LOOP,
    Wording.FORBIDDEN_LIBRARY,
    Wording.LOOP_MISTAKE,
)


class Kind(StrEnum):
    CATALOGUED = auto()
    HABIT = auto()
    ALIKE = auto()
    """Answers to one exercise that gave the same wrong results."""
    FAILING = auto()
    """Answers of which we know only that they fail one test cell."""


@dataclass(frozen=True)
class WrongAnswer:
    result: Result
    exercise: str
    """As tables call it."""
    cell_score: CellScore
    member: str = ""
    """Who gets its grade, where each member of a group counts."""

    @property
    def student(self) -> str:
        return self.member or self.result.student

    @property
    def diagnosis(self) -> Feedback | None:
        return next(iter(self.cell_score.feedback), None)

    @property
    def kind(self) -> Kind:
        wording = self.diagnosis.wording if self.diagnosis and self.cell_score.mistake else None
        if wording is Wording.VERBATIM:  # gradelab 0.1 stored only the words and the name.
            name = str(self.cell_score.mistake).upper()
            wording = Wording.__members__.get(name, Wording.KNOWN_MISTAKE)
        if wording is Wording.KNOWN_MISTAKE:
            return Kind.CATALOGUED
        if wording in _HABITS:
            return Kind.HABIT
        return Kind.ALIKE if self.cell_score.signature else Kind.FAILING

    @cached_property
    def hint(self) -> str:
        if not self.diagnosis or self.diagnosis.wording is Wording.UNEXPLAINED:
            return ""
        return str(self.diagnosis)


@dataclass(frozen=True)
class Topic:
    answers: list[WrongAnswer]

    @property
    def example(self) -> WrongAnswer:
        return self.answers[0]

    @property
    def is_named(self) -> bool:
        return self.example.kind in (Kind.CATALOGUED, Kind.HABIT)

    @cached_property
    def students(self) -> list[str]:
        return sorted({answer.student for answer in self.answers})

    @cached_property
    def points_lost(self) -> float:
        return sum(a.cell_score.max_score - (a.cell_score.score or 0) for a in self.answers)

    @property
    def exercises(self) -> list[tuple[str, int]]:
        """Each with its number of students."""
        return Counter(answer.exercise for answer in self.answers).most_common()

    @property
    def hints(self) -> list[str]:
        """A general one quotes a student's own code, so the commonest stands for them all."""
        counts = Counter(answer.hint for answer in self.answers if answer.hint)
        most = None if self.example.kind is Kind.CATALOGUED else 1
        return [hint for hint, _ in counts.most_common(most)]


def topics(answers: Iterable[WrongAnswer], parameters: Mapping[str, list[str]]) -> list[Topic]:
    """Those of the most students first. `parameters` are each exercise's."""
    groups: dict[Hashable, list[WrongAnswer]] = defaultdict(list)
    for answer in answers:
        cell_score, kind = answer.cell_score, answer.kind
        if cell_score.outcome in (Outcome.PASSED, Outcome.NOT_ATTEMPTED):
            continue
        if kind in (Kind.CATALOGUED, Kind.HABIT):
            groups[kind, cell_score.mistake].append(answer)
        else:
            groups[kind, answer.exercise, cell_score.signature, cell_score.outcome].append(answer)
    found = [Topic(part) for group in groups.values() for part in _related(group, parameters)]
    return sorted(found, key=lambda topic: (-len(topic.students), -topic.points_lost))


def _related(
    answers: list[WrongAnswer], parameters: Mapping[str, list[str]]
) -> list[list[WrongAnswer]]:
    """One name may cover two mistakes: those that share no hint and whose exercises no argument."""
    if answers[0].kind is not Kind.CATALOGUED:
        return [answers]

    def traits(answer: WrongAnswer) -> set[Hashable]:
        own = parameters.get(answer.cell_score.name)
        # With no arguments it is a question, where each hint is for another wrong choice.
        return {answer.hint, *([(answer.exercise,), *own] if own else [])}

    families: list[set[Hashable]] = []
    for own in dict.fromkeys(frozenset(traits(answer)) for answer in answers):
        joined = set(own).union(*(family for family in families if family & own))
        families = [*(family for family in families if not family & own), joined]
    return [[answer for answer in answers if answer.hint in family] for family in families]


def to_teach_again(ranked: Sequence[Topic], class_size: int) -> list[Topic]:
    """One student's slip is no matter for the class, unless the class is tiny."""
    fewest = min(2, _SHARE_OF_A_SMALL_CLASS * class_size)
    return [topic for topic in ranked if len(topic.students) >= fewest][:_TO_TEACH]
