"""Commands for running an assignment: release, collect and grade."""

import contextlib
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gradelab.cli.common import Assignment, NoSandbox, counted, finish, near, open_course
from gradelab.errors import WrongCall

if TYPE_CHECKING:
    from gradelab.teaching.grade import AssignmentGrader, Run

Students = Annotated[
    list[str] | None,
    typer.Option("--student", help="Only this student. May be repeated.", show_default=False),
]


def release(assignment: Assignment) -> None:
    """Build an assignment and put it in the exchange, for students to fetch."""
    course = open_course()
    name = course.assignment(assignment)
    from gradelab.authoring.build import build
    from gradelab.authoring.handouts import check_release_folder
    from gradelab.course.quizzes import has_pytest_checks
    from gradelab.teaching.exchange import run_exchange

    # A plain nbgrader assignment is released as its instructor generated it.
    if has_pytest_checks(course, name) or not course.path("release", name).is_dir():
        build(course, name)
    check_release_folder(course, name)
    for warning in run_exchange(course, "release_assignment", name, force=True):
        print(warning, file=sys.stderr)
    print(f"Released {name} to {near(course.exchange)}. Students can fetch it now.")


def collect(
    assignment: Assignment,
    download: Annotated[
        Path | None,
        typer.Argument(
            help="A zip or folder from Canvas, Moodle, Blackboard or Brightspace.",
            show_default=False,
        ),
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Take a download that looks like another assignment's.")
    ] = False,
) -> None:
    """Keep every attempt, from the exchange or a download, and put the latest in submitted/."""
    course = open_course()
    name = course.assignment(assignment)
    from gradelab.cli.results import printable

    if download and not download.exists():
        raise WrongCall(f"There is no {download}. Give the zip or folder that you downloaded.")
    if download:
        from gradelab.teaching.collect import collect_download

        got = collect_download(course, name, download, force=force)
        source, intake, unplaced = got.platform, got.intake, got.unplaced
    else:
        from gradelab.teaching import exchange

        source, intake, unplaced = "The exchange", exchange.collect(course, name), []
    print(f"{source}: {counted(intake.students, 'student')}, {intake.changed} new or changed.")
    notes = [notice.text for notice in intake.notices if not notice.needs_attention]
    problems = [notice.text for notice in intake.notices if notice.needs_attention]
    problems += [f"Not placed: {file}" for file in unplaced]
    for line in (*notes, *problems):
        print(printable(line))
    count = len(course.students(name))
    step = f"Next: gradelab grade {name}" if count else f"Students run: nbgrader submit {name}"
    print(f"{counted(count, 'submission')} of {name}. {step}")
    finish(problems or not count)


def grade(
    assignment: Assignment,
    student: Students = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the results as JSON.")] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show what would change; write nothing.")
    ] = False,
    force: Annotated[
        bool, typer.Option("--force", help="Also grade what has not changed.")
    ] = False,
    scheduler: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Grade on this Dask cluster.", show_default=False)
    ] = "",
    no_sandbox: NoSandbox = False,
) -> None:
    """Grade every submission that is new, or whose checks or references have changed."""
    course = open_course(no_sandbox)
    name = course.assignment(assignment)
    from gradelab.cli import results
    from gradelab.gradebook.store import Store
    from gradelab.teaching.grade import AssignmentGrader, students_to_grade

    if not dry_run and not course.students(name) and Store(course, name).was_graded:
        AssignmentGrader(course, name).grade([])  # The last submission has been removed.
    students = students_to_grade(course, name, student or [])
    run = grade_with_progress(
        AssignmentGrader(course, name, dry_run=dry_run, scheduler=scheduler), students, force
    )
    run.missing = [] if student else run.missing
    print(results.as_json(run) if as_json else results.as_table(run) + "\n")
    print(results.summary(run, dry_run), file=sys.stderr if as_json else sys.stdout)
    finish(results.needs_attention(run))


def grade_with_progress(
    grader: "AssignmentGrader", students: list[str], force: bool = False
) -> "Run":
    bar = typer.progressbar(
        length=len(students),
        label="Grading",
        show_pos=True,
        file=sys.stderr,
        hidden=not sys.stderr.isatty(),
    )
    with contextlib.closing(grader), bar:
        return grader.grade(students, force=force, advance=lambda: bar.update(1))
