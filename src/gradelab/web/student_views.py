"""The pages about one student: their marks, why their code failed, and their files."""

from pathlib import Path, PurePosixPath
from urllib.parse import quote

from gradelab.marking.student_page import grade_of, student_page
from gradelab.marking.work import WorkFile, preview, work_files
from gradelab.model.grades import StudentGrade
from gradelab.teaching.attempts import listed
from gradelab.web.rendering import fragment, page, prose_for
from gradelab.web.visit import NotFound, Reply, Visit


def student(visit: Visit) -> Reply:
    desk = visit.site.desk_if_graded(visit.name)
    found = student_page(visit.assignment, desk, visit.student, visit.owner)
    return page(visit, "student.html", page=found, prose=prose_for(visit, visit.owner))


def explanation(visit: Visit) -> Reply:
    grade = grade_of(visit.assignment, visit.student)
    found = visit.site.explanations(visit.assignment, grade.result) if grade.result else {}
    if not (wanted := found.get(visit.fields.get("title", ""))):
        raise NotFound(f"This is not graded as it is now. Run: gradelab grade {visit.name}")
    html = fragment(visit, "explanation.html", explanation=wanted, grade=grade)
    return Reply.json({"html": html})


def work(visit: Visit) -> Reply:
    grade = grade_of(visit.assignment, visit.student)
    folder = _folder(visit)
    files = _files(visit, grade, folder)
    shown = _chosen(visit, files) if files else None
    return page(
        visit,
        "work.html",
        grade=grade,
        attempt=visit.fields.get("attempt", ""),
        files=files,
        shown=shown,
        preview=preview(shown) if shown else None,
        prose=prose_for(visit, folder=shown.path.parent if shown else None),
    )


def file(visit: Visit) -> Reply:
    """Only ever to be saved: opened here, a page or an SVG could act as the marker."""
    grade = grade_of(visit.assignment, visit.student)
    chosen = _chosen(visit, _files(visit, grade, _folder(visit)))
    name = visit.names.within(PurePosixPath(chosen.name).name, grade.student, grade.name)
    headers = {
        "Content-Type": "application/octet-stream",
        "Content-Disposition": f"attachment; filename*=utf-8''{quote(name, '', errors='replace')}",
        "Content-Security-Policy": "default-src 'none'; sandbox",
    }
    return Reply(chosen.path, headers=headers)


def _folder(visit: Visit) -> Path:
    store = visit.assignment.store
    if not (number := visit.fields.get("attempt")):
        return store.history.submitted(visit.owner)
    for each in listed(store, [visit.student]):
        if str(each.attempt.number) == number:
            return each.folder
    raise NotFound("There is no such attempt.")


def _files(visit: Visit, grade: StudentGrade, folder: Path) -> list[WorkFile]:
    graded = grade.result.files if grade.result else {}
    first = graded.get(visit.fields.get("notebook", ""))
    return work_files(visit.assignment.spec, folder, [first] if first else graded.values())


def _chosen(visit: Visit, files: list[WorkFile]) -> WorkFile:
    """The one that the address names, or else the first."""
    for each in files:
        if visit.fields.get("file") in (each.id, None):
            return each
    raise NotFound("There is no such file in this work.")
