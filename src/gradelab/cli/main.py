"""The `gradelab` command."""

import atexit
import contextlib
import gc
import signal
import sys
from collections.abc import Iterator

import typer

from gradelab.cli import attempts, authoring, returning, setup, teaching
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
    *(authoring.bundle, teaching.collect, attempts.attempts, teaching.grade),
    *(returning.feedback, returning.report, returning.export, setup.doctor, setup.demo),
):
    app.command()(command)


@contextlib.contextmanager
def _ending_in_good_order() -> Iterator[None]:
    """A closed terminal, or `kill`, unwinds like Ctrl-C, so that workers are told to stop."""
    wanted = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP")]
    caught = [number for number in wanted if signal.getsignal(number) == signal.SIG_DFL]  # nohup

    def end(number: int, _: object) -> None:
        for each in caught:
            signal.signal(each, signal.SIG_IGN)  # A shell and its terminal each send a SIGHUP.
        sys.exit(128 + number)

    for number in caught:
        signal.signal(number, end)
    try:
        yield
    finally:
        for number in caught:
            signal.signal(number, signal.SIG_DFL)


def main(arguments: list[str] | None = None) -> None:
    # Importing nbgrader makes a great many objects, and collecting them costs almost a second.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    try:
        with _ending_in_good_order():
            app(arguments)
    except GradelabError as error:
        print(error, file=sys.stderr)
        sys.exit(error.exit_status)
    except OSError as error:
        print(f"{error.filename or 'Failed'}: {error.strerror or error}.", file=sys.stderr)
        sys.exit(1)
