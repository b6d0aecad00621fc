"""Commands for running an assignment: release, collect and grade."""

import contextlib
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated

import typer

from gradelab.cli.common import Assignment, NoSandbox, counted, finish, near, open_course, printable
from gradelab.errors import WrongCall

Students = Annotated[
    list[str] | None,
    typer.Option("--student", help="Only this student. May be repeated.", show_default=False),
]


def release(assignment: Assignment) -> None:
    """Build an assignment and put it in the exchange, for students to fetch."""
    course = open_course()
    name = course.assignment(assignment)
    from gradelab.teaching.release import release_assignment

    for warning in release_assignment(course, name):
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
    from gradelab.teaching.grade import grade_assignment

    run = grade_assignment(
        course, name, student or [], force=force, dry_run=dry_run, scheduler=scheduler, progress=bar
    )
    print(results.as_json(run) if as_json else results.as_table(run) + "\n")
    print(results.summary(run, dry_run), file=sys.stderr if as_json else sys.stdout)
    finish(run.needs_attention)


@contextlib.contextmanager
def bar(students: int) -> Iterator[Callable[[], None]]:
    with typer.progressbar(
        length=students,
        label="Grading",
        show_pos=True,
        file=sys.stderr,
        hidden=not sys.stderr.isatty(),
    ) as shown:
        yield lambda: shown.update(1)
