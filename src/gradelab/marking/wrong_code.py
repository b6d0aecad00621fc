"""The wrong answers to one exercise, in groups that behave alike."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from gradelab.marking.marks import Mark
from gradelab.model.grades import CellKey, StudentGrade
from gradelab.model.rubrics import MarkState
from gradelab.reports.answer_code import code_of
from gradelab.reports.topics import Kind, WrongAnswer, topics
from gradelab.teaching.assignment import LoadedAssignment

_SAMPLED, _VERSIONS_SHOWN = 60, 6


@dataclass(frozen=True)
class Group:
    answers: list[WrongAnswer]
    """They all have the same automatic score, so that one mark is fair to all."""

    @property
    def example(self) -> WrongAnswer:
        return self.answers[0]

    @property
    def students(self) -> list[str]:
        return [answer.result.student for answer in self.answers]

    @property
    def results_compared(self) -> bool:
        """An assert cell tells only where an answer fails, and not what it gave."""
        return self.example.kind is not Kind.FAILING


@dataclass(frozen=True)
class ByHand:
    """What a person has said of a wrong answer."""

    score: float | None = None
    comment: str = ""

    @classmethod
    def of(cls, mark: Mark) -> "ByHand":
        return cls(mark.score if mark.state is MarkState.MARKED else None, mark.comment)

    def __bool__(self) -> bool:
        return self != ByHand()


def groups_by_cell(grades: Iterable[StudentGrade]) -> dict[CellKey, list[Group]]:
    """The largest first."""
    answers: dict[CellKey, list[WrongAnswer]] = defaultdict(list)
    results = {g.result.student: g.result for g in grades if g.has_scores and g.result}
    for result in results.values():  # The members of a team share one.
        for cell in result.automatic:
            answers[cell.notebook, cell.cell].append(WrongAnswer(result, cell.name, cell))
    return {key: _groups(of_cell) for key, of_cell in answers.items()}


def _groups(answers: list[WrongAnswer]) -> list[Group]:
    alike = defaultdict(list)
    for number, topic in enumerate(topics(answers, parameters={})):
        for answer in topic.answers:
            failure = answer.hint if answer.kind is Kind.FAILING else ""
            alike[number, answer.cell_score.score, failure].append(answer)
    return sorted(map(Group, alike.values()), key=lambda group: -len(group.answers))


def versions(assignment: LoadedAssignment, group: Group) -> list[tuple[str, str]]:
    """A student and their code, for a few whose code differs. The example is the first."""
    first_with: dict[str, str] = {}
    for answer in group.answers[:_SAMPLED]:
        code = code_of(answer, assignment.spec.templates, assignment.store.answers)
        first_with.setdefault(code, answer.result.student)
        if len(first_with) == _VERSIONS_SHOWN:
            break
    return [(student, code) for code, student in first_with.items()]


def usually_said(students: Sequence[str], marks: Mapping[str, Mark]) -> ByHand:
    """What most of a group have been given. The others' marks are their own."""
    said = Counter(ByHand.of(marks[student]) for student in students if student in marks)
    return max(said, key=lambda each: (said[each], not each), default=ByHand())


def marked_apart(students: Sequence[str], marks: Mapping[str, Mark]) -> list[str]:
    usual = usually_said(students, marks)
    return [s for s in students if s in marks and ByHand.of(marks[s]) not in (usual, ByHand())]
