"""An assignment's questions and mark schemes as the source has them now."""

from gradelab.course.layout import Course
from gradelab.course.specs import load_spec
from gradelab.errors import GradelabError
from gradelab.gradebook.changes import Action, ActionKind
from gradelab.gradebook.entries import GradedCell, graded_cells
from gradelab.gradebook.fact_table import Facts
from gradelab.gradebook.facts import Marking, StoredRubric
from gradelab.gradebook.rubrics import CellMarks, read_rubrics
from gradelab.gradebook.sessions import Sessions
from gradelab.marking.answers import ClassAnswers
from gradelab.marking.labels import Labels
from gradelab.marking.questions import Question, read_questions
from gradelab.marking.rubric_edits import has_followed, uses, with_scheme
from gradelab.model.grades import CellKey
from gradelab.notices import notices
from gradelab.teaching.assignment import LoadedAssignment
from gradelab.teaching.grades import update_gradebook


class Paper:
    def __init__(self, course: Course, assignment: str) -> None:
        self._course, self._assignment = course, assignment
        self._stamp = self._source_stamp()
        self.spec = spec = load_spec(course, assignment, remember=False)
        self.cells = graded_cells(spec)
        self.questions = read_questions(course, spec)
        self.answers = ClassAnswers(course, spec, Labels(course, assignment))

    def is_outdated(self) -> bool:
        return self._stamp != self._source_stamp()

    def cell(self, key: CellKey) -> GradedCell:
        if cell := self.cells.get(key):
            return cell
        raise GradelabError(f"{key[0]}.ipynb has no graded cell {key[1]}.")

    def enter_attempts(self, sessions: Sessions) -> None:
        """A gradebook of 0.1, or a new one, does not yet say which attempts its rows are about."""
        with sessions.reading() as db:
            is_entered = Facts(db, self._assignment, Marking).exist()
        if not is_entered:
            update_gradebook(LoadedAssignment.for_grading(self._course, self._assignment))

    def follow_schemes(self, sessions: Sessions) -> None:
        """Bring the gradebook's rubrics into line with what has changed in the source."""
        with sessions.reading() as db:
            rubrics = read_rubrics(db, self._assignment)
        behind = [
            q for q in self.questions.values() if not has_followed(rubrics.of(*q.key), q.scheme)
        ]
        if not behind:
            return
        action = Action(ActionKind.FOLLOWED, reason="From the mark scheme in the source.")
        with sessions.writing() as db:
            for question in behind:
                marks = CellMarks(db, self._assignment, self.cells[question.key])
                old, used = marks.stored, uses(marks)
                new = with_scheme(old, question.scheme, used)
                marks.write_rubric(action, new)
                _tell_of_moves(question, old, new, used)

    def _source_stamp(self) -> list[object]:
        states = ((path, path.stat()) for path in self._course.notebooks(self._assignment))
        return [(path, state.st_mtime_ns, state.st_size) for path, state in states]


def _tell_of_moves(
    question: Question, old: StoredRubric, new: StoredRubric, used: dict[int, int]
) -> None:
    gone = {item.id for item in old.from_source} - {item.id for item in new.from_source}
    for item in old.rubric.items:
        if item.id not in used:
            continue
        what = f'The item "{item.text}" of {question.title}'
        who = f"the {used[item.id]} who have it"
        if item not in new.rubric.items:
            notices.warning(f"{what} has changed in the source, and so for {who}.")
        elif item.id in gone:
            notices.warning(
                f"{what} is gone from the source, but stays for {who}. Delete it when you mark."
            )
