"""Marking by hand."""

import contextlib
import getpass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gradelab.cli.common import finish, open_course, printable
from gradelab.errors import GradelabError, WrongCall
from gradelab.reports.numbers import counted

if TYPE_CHECKING:
    from gradelab.marking.desk import Desk

_LOOPBACK = "127.0.0.1"


def mark(
    assignment: Annotated[
        str | None, typer.Argument(help="The assignment to open.", show_default=False)
    ] = None,
    export: Annotated[
        Path | None, typer.Option(metavar="CSV", help="Write the answers to a sheet instead.")
    ] = None,
    question: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="With --export: only this question.")
    ] = None,
    names: Annotated[bool, typer.Option("--names", help="With --export: show names.")] = False,
    filled: Annotated[
        Path | None,
        typer.Option("--import", metavar="CSV", help="Enter the marks of a filled sheet instead."),
    ] = None,
    marker: Annotated[
        str | None, typer.Option(metavar="NAME", help="With --import: who filled it in.")
    ] = None,
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="The port to serve on.")
    ] = None,
    ip: Annotated[str, typer.Option(help="The address to listen on.")] = _LOOPBACK,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Only print the address.")
    ] = False,
) -> None:
    """Mark written answers one question at a time, in the browser or through a sheet."""
    if export and filled:
        raise WrongCall("Give --export or --import, not both.")
    if ((question or names) and not export) or (marker and not filled):
        raise WrongCall("--question and --names go with --export, and --marker with --import.")
    course = open_course()
    name = course.assignment(assignment) if assignment else None
    if not export and not filled:
        from gradelab.web.server import serve

        serve(course, name, port=port, ip=ip, open_browser=not no_browser)
        return
    if not name:
        raise WrongCall("A sheet is about one assignment. Name it: gradelab mark ASSIGNMENT ...")
    from gradelab.marking.desk import Desk

    with contextlib.closing(Desk(course, name)) as desk:
        if export:
            _export(desk, export, question or [], names)
        if filled:
            _import(desk, filled, marker or getpass.getuser())


def _export(desk: "Desk", path: Path, wanted: list[str], names: bool) -> None:
    from gradelab.course.files import write_file
    from gradelab.marking.sheet_out import answers_sheet

    if path.exists():
        raise GradelabError(f"{path} exists, and may hold marks. Move it, or choose another name.")
    keys = {each.title: each.key for each in desk.questions() if each.manual}
    if unknown := next((title for title in wanted if title not in keys), None):
        raise WrongCall(f"{unknown} is not marked by hand. These are: {', '.join(keys) or 'none'}.")
    write_file(path, answers_sheet(desk, [keys[title] for title in dict.fromkeys(wanted)], names))
    print(
        f"Wrote {path}, which also holds the model answers. Fill in items or mark, and comment. "
        f"Then run: gradelab mark {desk.assignment} --import {path}"
    )


def _import(desk: "Desk", path: Path, marker: str) -> None:
    from gradelab.gradebook.changes import Marker
    from gradelab.marking.sheet_in import read_marks

    entered = read_marks(desk, path.read_bytes(), Marker(marker), path.name)
    print(f"Entered {counted(entered.saved, 'answer')}; {entered.unchanged} unchanged.")
    if entered.problems:
        print("Not entered:", *(f"  {printable(each)}" for each in entered.problems), sep="\n")
        print(
            "Mend those lines and import it again. Settle conflicts on the page, or in a new sheet."
        )
    finish(entered.problems)
