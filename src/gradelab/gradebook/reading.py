"""Join results with what people have entered. The gradebook may be behind the results."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from gradelab.course.layout import Course
from gradelab.gradebook.deadlines import Deadline
from gradelab.gradebook.facts import Marking, RemovedSubmission, row_name
from gradelab.gradebook.history import History
from gradelab.gradebook.marked_attempts import markings_of
from gradelab.gradebook.penalties import LateRules
from gradelab.gradebook.snapshot import Entered, Mark, Snapshot
from gradelab.gradebook.updates import GradebookUpdate, add_handins, judge_dates
from gradelab.grading.spec import GradingSpec
from gradelab.model.feedback import in_words
from gradelab.model.grades import CellKey, StudentGrade
from gradelab.model.results import CellScore, Result
from gradelab.model.states import GradingState, Lateness, MarkingState, Outcome
from gradelab.notices import notices


def join(
    course: Course, spec: GradingSpec, updates: Sequence[GradebookUpdate], snapshot: Snapshot
) -> list[StudentGrade]:
    """The grades that the gradebook will hold once it has been given these updates."""
    name = spec.assignment
    history, deadline = History(course, name), Deadline.load(course, name)
    rules = LateRules(course, name, deadline, snapshot.due, snapshot.applied)
    if notice := rules.disagreement():
        notices.warning(notice)
    add_handins(history, updates)
    judge_dates(history, deadline, rules.due, updates)
    markings = markings_of(course, name, updates, snapshot.markings)
    grades = []
    for update in updates:
        result, student = update.result, update.result.student
        entered, marking = snapshot.entered.get(student) or Entered(), markings[student]
        if student in snapshot.removed:
            entered = _returned(snapshot.removed[student], entered)
        if marking.digest != result.inputs["submission"]:
            entered = _for_other_work(spec, result, marking, entered)
            marking = replace(marking, to_recheck=True)
        grade = _graded(spec, result, entered)
        grade.name = snapshot.names.get(student, update.person.name if update.person else "")
        grade.submitted = update.submitted
        if grade.has_scores:
            earned = _add_scores(grade, entered, marking.to_recheck)
            _add_lateness(grade, earned, update, entered, rules)
            has_claim = update.timestamp or update.time_doubted
            if update.date_problem and rules.due and (has_claim or deadline.percent_per_day):
                grade.lateness, grade.reason = Lateness.UNDATED, update.date_problem
        grades.append(grade)
    return grades


def _returned(removed: RemovedSubmission, since: Entered) -> Entered:
    """For work that was taken out of submitted/, and is back."""
    marks: dict[CellKey, Mark] = {}
    comments: dict[CellKey, str] = {}
    for notebook, kept in removed.notebooks.items():
        marks |= {(notebook, cell): Mark(**columns) for cell, columns in kept.grades.items()}
        comments |= {(notebook, cell): c["manual_comment"] for cell, c in kept.comments.items()}
    return Entered(
        since.submitted or removed.timestamp,
        since.extension or timedelta(seconds=removed.extension or 0),
        marks | since.marks,
        comments | since.comments,
    )


def _for_other_work(
    spec: GradingSpec, result: Result, marking: Marking, entered: Entered
) -> Entered:
    """Marks wait to be confirmed, except those that were once given to this very attempt."""
    earlier = marking.earlier.get(result.inputs["submission"], {})
    marks, comments = {}, dict(entered.comments)
    for key in spec.titles:
        mark = entered.marks.get(key, Mark())
        waiting = replace(mark, auto_score=None, needs_manual_grade=True)
        marks[key] = replace(waiting, **earlier.get(row_name("grade", *key), {}))
    for template in spec.templates:
        for key in ((template.name, cell.grade_id) for cell in template.cells):
            if columns := earlier.get(row_name("comment", *key)):
                comments[key] = columns["manual_comment"]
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
    """Returns each notebook's score as nbgrader adds it up, with the marks that are waiting."""
    assert grade.result
    earned: dict[str, float] = defaultdict(float)
    for cell in grade.result.cell_scores:
        key = cell.notebook, cell.cell
        score, waiting, step = cell.score or 0.0, cell.score is None, "Mark it"
        if mark := entered.marks.get(key):
            if mark.manual_score is not None:
                score, waiting = mark.manual_score, mark.needs_manual_grade and to_recheck
                step = "It was handed in again: confirm its mark"
            elif mark.auto_score == cell.score:
                waiting = mark.needs_manual_grade
            score += mark.extra_credit or 0
        earned[cell.notebook] += score
        grade.scores[key] = None if waiting else score
        if waiting:
            grade.marking = MarkingState.UNMARKED
            grade.reason = f"{cell.cell} is waiting. {step} in formgrader."
    grade.comments = {key: comment for key, comment in entered.comments.items() if comment}
    return earned


def _add_lateness(
    grade: StudentGrade,
    earned: dict[str, float],
    update: GradebookUpdate,
    entered: Entered,
    rules: LateRules,
) -> None:
    # As in nbgrader, a time entered in the gradebook stands where the files give none.
    submitted = update.submitted if update.timestamp else entered.submitted
    late = rules.seconds_late(submitted, rules.extension(grade.student, entered.extension))
    grade.penalties = {n: rules.penalty(grade.student, score, late) for n, score in earned.items()}
    if late:
        grade.lateness = Lateness.LATE
