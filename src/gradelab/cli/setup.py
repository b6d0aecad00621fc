"""Commands for a first look: init, doctor and demo."""

import contextlib
import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gradelab.cli.common import NoSandbox, finish, open_course
from gradelab.cli.teaching import bar
from gradelab.errors import WrongCall

if TYPE_CHECKING:
    from gradelab.course.layout import Course


def _course_if_any() -> "Course | None":
    with contextlib.suppress(WrongCall):
        return open_course()
    return None


def init(
    directory: Annotated[Path, typer.Argument(help="A new or empty folder.")],
    assignments: Annotated[
        list[str] | None,
        typer.Argument(
            help="With --from: those to take, in your order; all if left out.", show_default=False
        ),
    ] = None,
    source: Annotated[
        str | None,
        typer.Option(
            "--from", metavar="COURSE", help="A course's folder or git URL.", show_default=False
        ),
    ] = None,
    give_away: Annotated[
        bool,
        typer.Option("--give-away", help="Accept an order that hands out a later lesson's answer."),
    ] = False,
) -> None:
    """Start a course, with a small example assignment or with another course's lessons."""
    if source is not None:
        from gradelab.authoring.adopting.start import adopt

        lessons = adopt(directory, source, assignments or [], give_away=give_away)
        print(f"Started a course in {directory} with {', '.join(lessons)}.")
        print("Next, in that folder: gradelab verify, then gradelab build")
        return
    if assignments or give_away:
        raise WrongCall("Name the course to take assignments from: --from COURSE")
    from gradelab.authoring.scaffold import EXAMPLE, add_assignment, start_course

    add_assignment(start_course(directory), EXAMPLE)
    print(f"Started a course in {directory}. Next, in that folder: gradelab build {EXAMPLE}")


def doctor(
    restore: Annotated[
        bool, typer.Option("--restore", help="Replace a lost gradebook by its newest copy.")
    ] = False,
) -> None:
    """Say what this machine can enforce, and check the exchange, gradebook and kernel."""
    from gradelab.teaching.doctor import Health, examine, restore_gradebook

    if restore:
        print(restore_gradebook(open_course()))
        return
    course = _course_if_any()
    findings = list(examine(course))
    for name, health, details in findings:
        print(f"{name:10} {health:7} {details}")
    if not course:
        print("There is no course here, so only the machine was checked.")
    finish(any(health is Health.PROBLEM for _, health, _ in findings))


def demo(
    assignment: Annotated[
        str | None, typer.Argument(help="The assignment to try.", show_default=False)
    ] = None,
    no_sandbox: NoSandbox = False,
) -> None:
    """Take a simulated class of 30 through the whole loop, in a scratch course."""
    real = open_course() if assignment else _course_if_any()
    name = real.assignment(assignment) if real and assignment else None
    from gradelab.cli import results
    from gradelab.demo import scratch as simulation
    from gradelab.teaching.assignment import LoadedAssignment
    from gradelab.teaching.exchange import collect
    from gradelab.teaching.feedback import return_feedback, write_feedback
    from gradelab.teaching.grade import grade_assignment
    from gradelab.teaching.grades import read_grades
    from gradelab.teaching.report import write_report

    course, name = simulation.scratch_course(real, name)
    if no_sandbox:
        course = course.without_sandbox()
    print(f"Releasing {name} to a simulated class, who fetch it and submit ...", flush=True)
    students = simulation.teach(course, name)
    collect(course, name)
    run = grade_assignment(course, name, progress=bar)
    print(f"\n{results.as_table(run)}\n\n{results.summary(run, dry_run=False)}\n")
    loaded = LoadedAssignment.for_feedback(course, name)
    grades = read_grades(loaded)
    write_feedback(loaded, grades)
    return_feedback(loaded, grades)
    for student in students:
        simulation.as_student(course, student, "fetch_feedback", name)
    example = next(student for student in students if student.endswith("wrong"))
    page = next(course.path("feedback", name, example).glob("*.html"))
    print(f"One student's feedback  {page.as_uri()}")
    print(f"The class report        {write_report(loaded, grades).as_uri()}")
    print(f"The scratch course      {course.root}")
    folder = shlex.quote(str(course.root))
    print(f"\nTo mark its written answers, run: cd {folder} && gradelab mark {name}")
    finish(run.needs_attention)
