"""Commands for running an assignment: release, collect and grade."""

import contextlib
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated

import typer

from gradelab.cli.common import Assignment, DryRun, NoSandbox, finish, near, open_course
from gradelab.cli.lists import ShowAll, some_lines
from gradelab.errors import WrongCall
from gradelab.model.credentials import CANVAS_TOKEN
from gradelab.reports.numbers import counted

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
    sheet: Annotated[
        Path | None,
        typer.Option(help="Moodle's grading worksheet, for the times.", show_default=False),
    ] = None,
    canvas: Annotated[
        str | None,
        typer.Option(
            metavar="URL",
            help=f"Fetch from this assignment's page on Canvas, with the token in {CANVAS_TOKEN}.",
            show_default=False,
        ),
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Take a download that looks like another assignment's.")
    ] = False,
    show_all: ShowAll = False,
) -> None:
    """Keep every attempt, from the exchange or a platform, and put the latest in submitted/."""
    course = open_course()
    name = course.assignment(assignment)
    if canvas is not None and (download or sheet):
        raise WrongCall("--canvas fetches the work itself. Give either that or a download.")
    if sheet and not download:
        raise WrongCall("--sheet dates a download from Moodle. Give that zip or folder too.")
    for path in filter(None, (download, sheet)):
        if not path.exists():
            raise WrongCall(f"There is no {path}. Give the file or folder that you downloaded.")
    from gradelab.teaching.collect import Collected, collect_canvas, collect_download

    if canvas is not None:
        got = collect_canvas(course, name, canvas, force=force)
    elif download:
        got = collect_download(course, name, download, sheet, force=force)
    else:
        from gradelab.teaching import exchange

        got = Collected("The exchange", [], exchange.collect(course, name), [])
    intake = got.intake
    print(
        f"{got.platform}: {counted(intake.students, 'student')}, {intake.changed} new or changed."
    )
    notices = sorted(intake.notices, key=lambda notice: notice.needs_attention)
    lines: list[tuple[object, str]] = [("the class", line) for line in got.of_the_class]
    lines += [(notice.event, notice.text) for notice in notices]
    lines += [("unplaced", f"Not placed: {file}") for file in got.unplaced]
    for line in some_lines(lines, show_all):
        print(line)
    count = len(course.students(name))
    step = f"Next: gradelab grade {name}" if count else f"Students run: nbgrader submit {name}"
    print(f"{counted(count, 'submission')} of {name}. {step}")
    is_in_doubt = any(notice.needs_attention for notice in notices)
    finish(got.unplaced or got.of_the_class or is_in_doubt or not count)


def grade(
    assignment: Assignment,
    student: Students = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the results as JSON.")] = False,
    dry_run: DryRun = False,
    force: Annotated[
        bool, typer.Option("--force", help="Also grade what has not changed.")
    ] = False,
    scheduler: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Grade on this Dask cluster.", show_default=False)
    ] = "",
    no_sandbox: NoSandbox = False,
    show_all: ShowAll = False,
) -> None:
    """Grade every submission that is new, or whose checks or references have changed."""
    course = open_course(no_sandbox)
    name = course.assignment(assignment)
    from gradelab.cli import results
    from gradelab.teaching.grade import grade_assignment

    run = grade_assignment(
        course, name, student or [], force=force, dry_run=dry_run, scheduler=scheduler, progress=bar
    )
    print(results.as_json(run) if as_json else results.as_text(run, show_all) + "\n")
    print(results.summary(run, dry_run, show_all), file=sys.stderr if as_json else sys.stdout)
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
