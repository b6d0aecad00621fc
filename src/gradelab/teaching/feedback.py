"""Write each student's feedback pages, and hand them back."""

import shutil
import tempfile
from collections.abc import Sequence
from mimetypes import guess_type
from pathlib import Path, PurePosixPath

from gradelab.course.files import read_folder, replace_folder
from gradelab.course.submissions import read_submission
from gradelab.folders import write_files
from gradelab.model.grades import StudentGrade
from gradelab.model.states import GradingState
from gradelab.notebooks.attachments import PICTURE_TYPES
from gradelab.notebooks.cells import Cell
from gradelab.notices import notices
from gradelab.platforms.uploads import feedback_zip, participant
from gradelab.reports.feedback import feedback_page
from gradelab.teaching import closer_look
from gradelab.teaching.assignment import LoadedAssignment
from gradelab.teaching.feedback_route import FeedbackRoute
from gradelab.teaching.grades import with_todays_hints
from gradelab.teaching.pages_written import note_pages


def has_page(grade: StudentGrade) -> bool:
    return grade.has_scores or grade.grading is GradingState.UNREADABLE


def ready_for_pages(assignment: LoadedAssignment, grades: list[StudentGrade]) -> list[StudentGrade]:
    """With today's hints. The pages quote the answers, so work whose answers are lost is stale."""
    ready = with_todays_hints(assignment, grades)
    for grade in ready:
        if grade.has_scores and _answers(assignment, grade) is None:
            grade.grading = GradingState.STALE
            grade.reason = f"Its answers are lost. Run: gradelab grade {assignment.name} --force"
    return ready


def write_feedback(assignment: LoadedAssignment, grades: Sequence[StudentGrade]) -> None:
    """Each folder is laid out so that nbgrader's own Release Feedback delivers it."""
    route = FeedbackRoute(assignment.course, assignment.spec)
    results = {_owner(g): g.result for g in grades if g.has_scores and g.result}
    insights = closer_look.for_students(assignment, results.values())
    for grade in grades:
        folder = _folder(assignment, grade)
        if has_page(grade):
            pages = _pages(assignment, grade, insights.get(_owner(grade), {}))
            pages = _under_students_names(pages, grade, route.notebooks(grade.student)) | pages
            files = {f"{name}.html": page for name, page in pages.items()}
            replace_folder(folder, files | route.address(grade.student))
        elif grade.grading is not GradingState.MISSING or assignment.store.result(grade.student):
            shutil.rmtree(folder, ignore_errors=True)  # Its score no longer holds.
    note_pages(assignment.course, assignment.name, filter(has_page, grades))


def return_feedback(assignment: LoadedAssignment, grades: Sequence[StudentGrade]) -> int:
    """Put the pages in the exchange, for those who submitted through it. Returns how many."""
    route = FeedbackRoute(assignment.course, assignment.spec)
    downloaded = assignment.store.history.persons()
    paged = list(filter(has_page, grades))
    reached = {
        g.student for g in paged if route.leads_to(g.student, downloaded=g.student in downloaded)
    }
    if others := [g.student for g in paged if _owner(g) in reached and g.student not in reached]:
        folder = assignment.course.path("feedback", assignment.name, "<student>")
        notices.warning(
            "The exchange gives a page only to someone who handed in. Members of groups can submit "
            "the assignment as it was released, which replaces nothing; then collect, and run this "
            f"again. Or send them theirs, from {folder}: {', '.join(others)}"
        )
    return route.release(
        (grade.student, read_folder(_folder(assignment, grade), []))
        for grade in paged
        if grade.student in reached
    )


def zipped_feedback(assignment: LoadedAssignment, grades: Sequence[StudentGrade]) -> bytes:
    known, roster = assignment.store.history.persons(), assignment.course.people
    for student in (g.student for g in grades if has_page(g) and g.student not in known):
        earlier = [a.person for a in assignment.store.history.attempts(student) if a.person]
        if person := earlier[-1] if earlier else participant(roster, student, assignment.name):
            known[student] = person
    names = sorted(f"{template.name}.html" for template in assignment.spec.templates)
    return feedback_zip(
        (g.student, known.get(g.student), name, (_folder(assignment, g) / name).read_bytes())
        for g in filter(has_page, grades)
        for name in names
    )


def _answers(assignment: LoadedAssignment, grade: StudentGrade) -> dict[str, list[Cell]] | None:
    if grade.has_scores and grade.result and grade.result.status is GradingState.GRADED:
        return assignment.store.answers(grade.result)
    return {}


def _pages(
    assignment: LoadedAssignment, grade: StudentGrade, insights: closer_look.Insights
) -> dict[str, bytes]:
    spec, cells = assignment.spec, _answers(assignment, grade) or {}
    own = spec.own_files(read_submission(assignment.course, spec, _owner(grade)).files)
    with tempfile.TemporaryDirectory() as name:
        folder, files = Path(name), spec.given_files | own
        write_files(folder, {n: c for n, c in files.items() if guess_type(n)[0] in PICTURE_TYPES})
        return {
            template.name: feedback_page(
                template, grade, cells.get(template.name, []), insights, folder
            )
            for template in spec.templates
        }


def _under_students_names(
    pages: dict[str, bytes], grade: StudentGrade, notebooks: Sequence[Path]
) -> dict[str, bytes]:
    """The student's nbgrader asks for a page by the name of each notebook that they handed in."""
    graded_as = grade.result.files if grade.result else {}
    renamed = {PurePosixPath(file).stem: name for name, file in graded_as.items() if file}
    asked = [path.stem for path in notebooks]
    found = {stem: pages[renamed[stem]] for stem in asked if stem in renamed}
    # A page whose notebook is unreadable, or lay in a zip, goes under any name that is left.
    spare = [stem for stem in asked if stem not in found and stem not in pages]
    waiting = [name for name in pages if name not in (*asked, *map(renamed.get, found))]
    return found | {stem: pages[name] for stem, name in zip(spare, waiting, strict=False)}


def _owner(grade: StudentGrade) -> str:
    """Who handed it in."""
    return grade.result.student if grade.result else grade.student


def _folder(assignment: LoadedAssignment, grade: StudentGrade) -> Path:
    return assignment.course.path("feedback", assignment.name, grade.student)
