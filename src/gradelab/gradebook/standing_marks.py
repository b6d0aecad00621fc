"""What the marks given by hand are worth now. The gradebook may be behind the results."""

from collections import defaultdict
from dataclasses import replace
from datetime import timedelta

from gradelab.gradebook.coming_back import OtherWork, takes_back
from gradelab.gradebook.facts import Marking, RemovedSubmission
from gradelab.gradebook.snapshot import Entered, Mark, Snapshot
from gradelab.grading.spec import GradingSpec
from gradelab.model.feedback import in_words
from gradelab.model.grades import StudentGrade
from gradelab.model.results import CellScore, Result
from gradelab.model.rubrics import Given
from gradelab.model.states import GradingState, MarkingState, Outcome

# Scripts read the exported table, whose notes have said this since 0.1.
_TO_MARK = " Mark it in formgrader."
_TO_CONFIRM = " It was handed in again: confirm its mark in formgrader."


def without_formgrader(reason: str) -> str:
    """For a screen that goes on to say where to mark."""
    confirm = " It was handed in again: confirm its mark."
    return reason.replace(_TO_MARK, "").replace(_TO_CONFIRM, confirm)


def entered_with_returned(snapshot: Snapshot) -> dict[str, Entered]:
    """By student, with what was set aside for work that was taken out of submitted/."""
    return snapshot.entered | {
        student: _returned(removed, snapshot.entered.get(student) or Entered())
        for student, removed in snapshot.removed.items()
    }


def scored(
    spec: GradingSpec, result: Result, entered: Entered, marking: Marking
) -> tuple[StudentGrade, dict[str, float]]:
    """The grade without lateness, and each notebook's score as nbgrader adds it up."""
    digest = result.inputs["submission"]
    is_other_work = marking.digest != digest
    if is_other_work:
        entered = _for_other_work(spec, OtherWork(marking, digest), entered)
    grade = _graded(spec, result, entered)
    if not grade.has_scores:
        return grade, {}
    return grade, _add_scores(grade, entered, marking.to_recheck or is_other_work)


def _returned(removed: RemovedSubmission, since: Entered) -> Entered:
    marks, comments = dict(since.marks), dict(since.comments)
    for notebook, kept in removed.notebooks.items():
        for cell, columns in kept.grades.items():
            if takes_back(marks.get((notebook, cell), Mark())):
                marks[notebook, cell] = Mark(**columns)
        for cell, columns in kept.comments.items():
            comments.setdefault((notebook, cell), columns["manual_comment"])
    return Entered(
        since.submitted or removed.timestamp,
        since.extension or timedelta(seconds=removed.extension or 0),
        marks,
        comments,
        since.given,
    )


def _for_other_work(spec: GradingSpec, other: OtherWork, entered: Entered) -> Entered:
    marks = {
        key: replace(entered.marks.get(key, Mark()), **other.grade(*key)) for key in spec.titles
    }
    comments = dict(entered.comments)
    for template in spec.templates:
        for cell in template.cells:
            if columns := other.comment(template.name, cell.grade_id):
                comments[template.name, cell.grade_id] = columns["manual_comment"]
    return replace(entered, marks=marks, comments=comments)


def _graded(spec: GradingSpec, result: Result, entered: Entered) -> StudentGrade:
    """Unreadable work, such as a scan, has a score once a person has marked every cell of it."""
    if result.status is GradingState.GRADED:
        return StudentGrade(result.student, result.status, result=result)
    marks = [entered.marks.get(key, Mark()) for key in spec.titles]
    is_marked = marks and all(
        m.manual_score is not None and not m.needs_manual_grade for m in marks
    )
    if result.status is not GradingState.UNREADABLE or not is_marked:
        return StudentGrade(result.student, result.status, in_words(result.notes), result)
    points = {(t.name, c.grade_id): c.points for t in spec.templates for c in t.cells}
    cells = [
        CellScore(*key, title, points[key], None, Outcome.TO_MARK, manual=True)
        for key, title in spec.titles.items()
    ]
    result = replace(result, cell_scores=cells)
    return StudentGrade(result.student, GradingState.GRADED, result=result)


def _add_scores(grade: StudentGrade, entered: Entered, to_recheck: bool) -> dict[str, float]:
    """Returns each notebook's score, with the marks that are waiting."""
    assert grade.result
    earned: dict[str, float] = defaultdict(float)
    for cell in grade.result.cell_scores:
        key = cell.notebook, cell.cell
        score, waiting, step = cell.score or 0.0, cell.score is None, _TO_MARK
        if mark := entered.marks.get(key):
            if mark.manual_score is not None:
                score, waiting = mark.manual_score, mark.needs_manual_grade and to_recheck
                step = _TO_CONFIRM
            elif mark.auto_score == cell.score:
                waiting = mark.needs_manual_grade
            score += mark.extra_credit or 0
            if not waiting:
                given = entered.given.get(key, Given())
                grade.given[key] = given.beside(mark.manual_score, mark.extra_credit)
        earned[cell.notebook] += score
        grade.scores[key] = None if waiting else score
        if waiting:
            grade.marking = MarkingState.UNMARKED
            grade.reason = f"{cell.cell} is waiting.{step}"
    grade.comments = {key: comment for key, comment in entered.comments.items() if comment}
    return earned
