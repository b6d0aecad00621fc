"""The command that says who is in the class."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gradelab.cli.common import DryRun, finish, open_course, printable
from gradelab.cli.lists import ShowAll, some_lines, some_names
from gradelab.errors import WrongCall
from gradelab.reports.numbers import counted

if TYPE_CHECKING:
    from gradelab.teaching.roster import Enrolled

_MOST_MB = 20


def roster(
    file: Annotated[
        Path | None,
        typer.Argument(
            help="A platform's grade sheet, or a CSV with a column id, login or email. "
            "Leave it out after editing people.toml.",
            show_default=False,
        ),
    ] = None,
    groups: Annotated[
        list[str] | None,
        typer.Option(
            metavar="ASSIGNMENT",
            help="Take this assignment's groups from the column Group. May be repeated.",
            show_default=False,
        ),
    ] = None,
    assignment: Annotated[
        str,
        typer.Option(
            metavar="NAME", help="The assignment of a Moodle worksheet.", show_default=False
        ),
    ] = "",
    drop: Annotated[
        bool, typer.Option("--drop", help="Whoever is not in the file has left the class.")
    ] = False,
    by_name: Annotated[
        bool,
        typer.Option("--by-name", help="Where no id is shared, believe a name that is unique."),
    ] = False,
    dry_run: DryRun = False,
    show_all: ShowAll = False,
) -> None:
    """Give each student one id, and merge what is stored under their others."""
    course = open_course()
    from gradelab.course.roster import PEOPLE_FILE
    from gradelab.platforms.rosters import read_roster
    from gradelab.teaching.roster import Options, enrol

    if not file and (drop or not (course.root / PEOPLE_FILE).exists()):
        raise WrongCall("Give a platform's grade sheet or a class list: gradelab roster FILE")
    if file and not file.is_file():
        raise WrongCall(f"There is no file {file}. Give the CSV that you downloaded.")
    if file and file.stat().st_size > _MOST_MB * 2**20:
        raise WrongCall(f"{file} has more than {_MOST_MB} MB, so it is no class list.")
    listed = read_roster(file.read_bytes()) if file else None
    grouped = [course.assignment(name) for name in groups or ()]
    options = Options(assignment and course.assignment(assignment), grouped, drop, by_name)
    done = enrol(course, listed, options, dry_run=dry_run)
    _print_changes(done, show_all)
    for name in course.assignments():
        if found := done.people.groups(name):
            members = counted(sum(map(len, found.values())), "student")
            print(f"{name}: {members} in {counted(len(found), 'group')}.")
    if listed and not grouped and any(entry.group for entry in listed.entries):
        print("The file's groups were not taken. If they hand in together: --groups ASSIGNMENT")
    for line in some_lines((("doubt", doubt) for doubt in done.doubts), show_all):
        print(line)
    ending = "A dry run: nothing was written." if dry_run else f"See {PEOPLE_FILE}."
    print(f"{counted(len(done.people.expected()), 'student')} in the class. {ending}")
    finish(done.doubts)


def _print_changes(done: "Enrolled", show_all: bool) -> None:
    from gradelab.teaching.enrolment import Change

    headings = {
        Change.ADDED: "New",
        Change.NEW_IDS: "Given more ids",
        Change.BY_NAME: "Recognised by name",
        Change.BACK: "Back in the class",
        Change.DROPPED: "Dropped, with their work kept",
        Change.ABSENT: "Not in this file, and kept (if they have left, add --drop)",
    }
    lists = {heading: done.changes.get(change, []) for change, heading in headings.items()}
    lists["Not in the class, but with work (add each id to its student's line)"] = done.strangers
    for heading, students in lists.items():
        if students:
            print(printable(f"{heading}: {some_names(list(dict.fromkeys(students)), show_all)}"))
    merges = []
    for (old, new), assignments in sorted(done.merged.items()):
        twice = [name for name, both in assignments.items() if both]
        remark = f" Both have work on {', '.join(twice)}." if twice else ""
        merges.append(
            (bool(twice), f"Merged: {old} into {new} ({', '.join(assignments)}).{remark}")
        )
    for line in some_lines(merges, show_all):
        print(line)
