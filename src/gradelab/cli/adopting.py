"""Keeping up with the course that this one was adopted from."""

from typing import Annotated

import typer

from gradelab.cli.common import DryRun, finish, open_course, printable
from gradelab.reports.numbers import counted


def update(
    source: Annotated[
        str,
        typer.Option(
            "--from", metavar="COURSE", help="Where the source is, if it moved.", show_default=False
        ),
    ] = "",
    dry_run: DryRun = False,
) -> None:
    """Bring in the fixes of the course that this one was started from. Your edits stay."""
    course = open_course()
    from gradelab.authoring.adopting.update import CONFLICTS, Outcome, plan_update

    planned = plan_update(course, source)
    if not dry_run:
        planned.apply()
    for change in sorted(planned.changes, key=lambda change: change.needs_attention):
        outcome = change.outcome.name.lower().replace("_", " ")
        print(printable(f"{outcome:10} {change.name}{f': {change.why}' if change.why else ''}"))
    conflicts = sum(change.outcome == Outcome.CONFLICT for change in planned.changes)
    if not planned.changes:
        print(f"Up to date with {planned.adoption.address}.")
    elif dry_run:
        print("Nothing was written. To do this, leave out --dry-run.")
    else:
        if conflicts:
            print(
                f"{counted(conflicts, 'conflict')}, in which your version stands. {CONFLICTS}/ has "
                "the source's: move a file over yours to take it, or delete it to keep yours."
            )
        print("Next: gradelab verify, then gradelab build")
    finish(any(change.needs_attention for change in planned.changes))
