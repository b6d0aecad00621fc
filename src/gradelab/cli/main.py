"""The `gradelab` command."""

import atexit
import gc
import sys

import typer

from gradelab.cli import authoring, returning, setup, teaching
from gradelab.errors import GradelabError

app = typer.Typer(
    help="Build, check and grade notebook assignments. Run it in the course's folder.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    *(setup.init, authoring.new, authoring.build, authoring.verify, teaching.release),
    *(authoring.bundle, teaching.collect, teaching.grade, returning.feedback, returning.report),
    *(returning.export, setup.doctor, setup.demo),
):
    app.command()(command)


def main(arguments: list[str] | None = None) -> None:
    # Importing nbgrader makes a great many objects, and collecting them costs almost a second.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    try:
        app(arguments)
    except GradelabError as error:
        print(error, file=sys.stderr)
        sys.exit(error.exit_status)
    except OSError as error:
        print(f"{error.filename or 'Failed'}: {error.strerror or error}.", file=sys.stderr)
        sys.exit(1)
