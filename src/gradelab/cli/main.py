"""The `gradelab` command."""

import atexit
import contextlib
import gc
import io
import logging
import signal
import sys
from collections.abc import Iterator
from typing import Annotated

import typer

from gradelab import __version__
from gradelab.cli import (
    adopting,
    attempts,
    authoring,
    copying,
    explain,
    marking,
    people,
    returning,
    setup,
    status,
    teaching,
)
from gradelab.errors import GradelabError
from gradelab.notices import debugging

app = typer.Typer(
    help="Build, check and grade notebook assignments. Run it in the course's folder.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    setup.init,
    adopting.update,
    people.roster,
    authoring.new,
    authoring.build,
    authoring.verify,
    teaching.release,
    authoring.bundle,
    teaching.collect,
    attempts.attempts,
    teaching.grade,
    explain.explain,
    marking.mark,
    copying.similar,
    returning.feedback,
    returning.report,
    returning.export,
    status.status,
    setup.doctor,
    setup.demo,
):
    app.command()(command)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"gradelab {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", help="Print the version.", callback=_show_version, is_eager=True),
    ] = False,
    debug: Annotated[
        bool, typer.Option("--debug", help="With any command: keep tracebacks, the workers' too.")
    ] = False,
) -> None:
    """`main` takes --debug out before this, since it may stand after the command's name."""


@contextlib.contextmanager
def _showing_tracebacks() -> Iterator[None]:
    handler = logging.StreamHandler()
    debugging.addHandler(handler)
    debugging.setLevel(logging.DEBUG)
    try:
        yield
    finally:
        debugging.removeHandler(handler)
        debugging.setLevel(logging.NOTSET)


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


def _make_nbgrader_quick_to_import() -> None:
    # It makes a great many objects, and collecting them costs almost a second.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    # jsonschema does without this optional checker of IRIs, which no notebook's schema asks for.
    # Building its grammar takes as long as all the other imports together.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]


def main(arguments: list[str] | None = None) -> None:
    _make_nbgrader_quick_to_import()
    for stream in (sys.stdout, sys.stderr):
        # On Windows a pipe or a file gets a code page that lacks most of the world's names.
        if sys.platform == "win32" and isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors=stream.errors)
    given = sys.argv[1:] if arguments is None else arguments
    end = given.index("--") if "--" in given else len(given)
    rest = [argument for argument in given[:end] if argument != "--debug"] + given[end:]
    with _showing_tracebacks() if rest != given else contextlib.nullcontext():
        _run(rest)


def _run(arguments: list[str]) -> None:
    try:
        with _ending_in_good_order():
            app(arguments)
    except GradelabError as error:
        debugging.debug("The command failed:", exc_info=error)
        print(error, file=sys.stderr)
        sys.exit(error.exit_status)
    except OSError as error:
        debugging.debug("The command failed:", exc_info=error)
        print(f"{error.filename or 'Failed'}: {error.strerror or error}.", file=sys.stderr)
        sys.exit(1)
