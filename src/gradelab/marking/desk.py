"""All that a marker can see and do in one assignment. Each action is one transaction."""

import contextlib
import threading
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from sqlalchemy import text

from gradelab.course.layout import Course
from gradelab.errors import GradelabError
from gradelab.gradebook.changes import Action, ActionKind, Changes, Marker
from gradelab.gradebook.entries import Entries
from gradelab.gradebook.facts import StoredRubric
from gradelab.gradebook.rubrics import CellMarks
from gradelab.gradebook.sessions import Sessions
from gradelab.grading.spec import GradingSpec
from gradelab.marking import actions, rubric_edits
from gradelab.marking.actions import action_of
from gradelab.marking.claims import Claims, open_claims
from gradelab.marking.history import Event, Replaced, events_of_rubrics, events_of_student
from gradelab.marking.labels import Labels
from gradelab.marking.marks import Change, Conflict, Mark, mark_of
from gradelab.marking.paper import Paper
from gradelab.marking.questions import Question
from gradelab.marking.queue import Answer, AnswerSummary, Progress, Queue
from gradelab.model.grades import CellKey
from gradelab.model.rubrics import Rubric, RubricItem, Scoring
from gradelab.teaching.grades import refuse_if_ungraded


class Desk:
    """May be shared by threads. Other processes, and formgrader, may be at work too."""

    def __init__(self, course: Course, assignment: str) -> None:
        refuse_if_ungraded(course, assignment)
        self.course, self.assignment = course, assignment
        self.label = Labels(course, assignment)
        self.sessions = Sessions(course)
        self._lock = threading.RLock()
        self._paper: Paper | None = None
        self._students: dict[str, str] = {}

    def close(self) -> None:
        self.sessions.close()

    @property
    def spec(self) -> GradingSpec:
        return self._today().spec

    def questions(self) -> list[Question]:
        return list(self._today().questions.values())

    def question(self, key: CellKey) -> Question:
        paper = self._today()
        return paper.questions[paper.cell(key).key]

    def student(self, label: str) -> str:
        if student := self.students_by_label([label]).get(label):
            return student
        raise GradelabError(f"No student has the label {label} in {self.assignment}.")

    def students_by_label(self, labels: Collection[str]) -> dict[str, str]:
        """Those that are known."""
        if any(label not in self._students for label in labels):
            with self.sessions.reading() as db:
                known = [*db.scalars(text("SELECT id FROM student"))]
            known += self.course.students(self.assignment)
            self._students = {self.label(student): student for student in known}
        return {label: self._students[label] for label in labels if label in self._students}

    def progress(self, key: CellKey, readable: Collection[str] | None = None) -> Progress:
        """Without `readable`, the students whose work could be read, it reads every result."""
        if readable is None:
            with self.queue(key) as queue:
                readable = queue.work.readable
        with self._reading(key) as marks:
            return Progress.of(marks.entries.states(), readable)

    def next_answer(self, key: CellKey, marker: Marker, after: str = "") -> Answer | None:
        """Claims the next unmarked one that nobody else holds."""
        with self.queue(key) as queue, open_claims(self.course, self.assignment) as claims:
            return queue.next_answer(claims, marker, after)

    def answer(
        self, key: CellKey, label: str, marker: Marker | None = None, *, claim: bool = True
    ) -> Answer:
        """With a marker, it is claimed if it is free and `claim` is set."""
        student = self.student(label)
        with self.queue(key) as queue, open_claims(self.course, self.assignment) as claims:
            # Only changes to the claims that were opened are stored, and none to a copy.
            return queue.answer(student, claims if claim else Claims(claims.held), marker)

    def neighbour(
        self, key: CellKey, label: str, step: int, marker: Marker | None = None
    ) -> Answer | None:
        student = self.student(label)
        with self.queue(key) as queue, open_claims(self.course, self.assignment) as claims:
            return queue.neighbour(student, step, claims, marker)

    def answers(self, key: CellKey) -> list[AnswerSummary]:
        with self.queue(key) as queue, open_claims(self.course, self.assignment) as claims:
            return queue.summaries(claims)

    def release(self, marker: Marker) -> None:
        with open_claims(self.course, self.assignment) as claims:
            claims.release(marker)

    def marks(self, key: CellKey, students: Collection[str]) -> dict[str, Mark]:
        """By student, for any graded cell."""
        with self._reading(key) as marks:
            entries = marks.entries.read(list(students))
        return {student: mark_of(self.label(student), e) for student, e in entries.items()}

    def save(
        self,
        key: CellKey,
        seen: Mapping[str, str],
        change: Change,
        marker: Marker,
        reason: str = "",
    ) -> dict[str, Mark]:
        """`seen` are versions by label. It is all of them or none. Returns the marks by label."""
        return self._save(key, seen, change, action_of(ActionKind.MARK, marker, reason))

    def override(
        self, key: CellKey, seen: Mapping[str, str], score: float, marker: Marker, reason: str
    ) -> dict[str, Mark]:
        if not reason.strip():
            raise GradelabError("An override needs a reason, which goes into the history.")
        action = action_of(ActionKind.OVERRIDE, marker, reason)
        return self._save(key, seen, Change(score=score), action)

    def undo(self, marker: Marker) -> actions.Undone | None:
        """An action that cannot be undone is passed over the next time."""
        with self.writing() as (changes, marks_of):
            if not (last := changes.last_to_undo(marker)):
                return None
            changes.pass_over(last)
            try:
                with changes.all_or_nothing():
                    return actions.undo(changes, last, marks_of, self.label)
            except GradelabError as error:
                refusal = Conflict(str(error))
        raise refusal

    def history(self, student: str) -> list[Event]:
        """Oldest first."""
        cells = self._today().cells.values()
        with self.sessions.reading() as db:
            found = {cell: Entries(db, self.assignment, cell).read([student]) for cell in cells}
            today = {cell: entries[student] for cell, entries in found.items() if entries}
            return events_of_student(Changes(db, self.assignment).of_student(student), today)

    def rubric_history(self) -> list[Event]:
        self._today()  # It follows the source's mark schemes, which adds to the history.
        with self.sessions.reading() as db:
            return events_of_rubrics(Changes(db, self.assignment).of_rubrics())

    def replaced(self) -> list[Replaced]:
        cells = self._today().cells.values()
        with self.sessions.reading() as db:
            return [
                Replaced(cell.key, student, *change)
                for cell in cells
                for student, change in Entries(db, self.assignment, cell).replaced().items()
            ]

    def rubric(self, key: CellKey) -> Rubric:
        with self._reading(key) as marks:
            return marks.rubric

    def uses(self, key: CellKey) -> dict[int, int]:
        """How many students have each item."""
        with self._reading(key) as marks:
            return rubric_edits.uses(marks)

    def add_item(
        self, key: CellKey, text: str, points: float, marker: Marker, extra: bool = False
    ) -> Rubric:
        return self._edit(key, marker, lambda r: rubric_edits.with_item(r, text, points, extra))

    def edit_item(
        self,
        key: CellKey,
        seen: RubricItem,
        text: str,
        points: float,
        marker: Marker,
        extra: bool = False,
    ) -> Rubric:
        wanted = rubric_edits.checked_item(seen.id, text, points, extra)
        return self._edit(key, marker, lambda r: rubric_edits.with_edit(r, seen, wanted))

    def delete_item(self, key: CellKey, seen: RubricItem, marker: Marker) -> Rubric:
        return self._edit(key, marker, lambda r: rubric_edits.with_edit(r, seen, None))

    def move_item(self, key: CellKey, item: int, position: int, marker: Marker) -> Rubric:
        return self._edit(key, marker, lambda r: rubric_edits.with_move(r, item, position))

    def set_scoring(self, key: CellKey, scoring: Scoring, marker: Marker) -> Rubric:
        return self._edit(
            key, marker, lambda r: replace(r, rubric=replace(r.rubric, scoring=scoring))
        )

    @contextlib.contextmanager
    def queue(self, key: CellKey) -> Iterator[Queue]:
        with self._lock:
            paper = self._today()
            if not (cell := paper.cell(key)).manual:
                raise GradelabError(
                    f"{key[1]} is scored by its checks, and has no written answers."
                )
            paper.answers.refresh()
            with self.sessions.reading() as db:
                yield Queue(self.course, self.assignment, db, cell, paper.answers, self.label)

    @contextlib.contextmanager
    def writing(self) -> Iterator[tuple[Changes, Callable[[CellKey], CellMarks]]]:
        paper = self._today()
        with self.sessions.writing() as db:
            yield Changes(db, self.assignment), partial(self._marks_of, paper, db)

    @contextlib.contextmanager
    def _reading(self, key: CellKey) -> Iterator[CellMarks]:
        paper = self._today()
        with self.sessions.reading() as db:
            yield self._marks_of(paper, db, key)

    def _marks_of(self, paper: Paper, db: Any, key: CellKey) -> CellMarks:
        return CellMarks(db, self.assignment, paper.cell(key))

    def _today(self) -> Paper:
        with self._lock:
            if not self._paper or self._paper.is_outdated():
                paper = Paper(self.course, self.assignment)
                paper.enter_attempts(self.sessions)
                paper.follow_schemes(self.sessions)
                self._paper = paper
            return self._paper

    def _save(
        self, key: CellKey, seen: Mapping[str, str], change: Change, action: Action
    ) -> dict[str, Mark]:
        versions = {self.student(label): version for label, version in seen.items()}
        with self.writing() as (_, marks_of):
            saved = actions.save(marks_of(key), versions, change, action, self.label)
        return {self.label(s): mark_of(self.label(s), entry) for s, entry in saved.items()}

    def _edit(
        self, key: CellKey, marker: Marker, edit: Callable[[StoredRubric], StoredRubric]
    ) -> Rubric:
        with self.writing() as (_, marks_of):
            marks = marks_of(key)
            marks.write_rubric(action_of(ActionKind.RUBRIC, marker), edit(marks.stored))
        return marks.rubric
