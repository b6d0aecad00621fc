"""Noticing copying."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gradelab.cli.common import Assignment, Output, near, open_course, printable
from gradelab.cli.lists import ShowAll, some_names
from gradelab.reports.numbers import counted

if TYPE_CHECKING:
    from gradelab.similarity.findings import Findings

_MOST_ROWS = 30


def similar(
    assignment: Assignment,
    earlier: Annotated[
        list[Path] | None,
        typer.Option(help="An earlier term's folder. May be repeated.", show_default=False),
    ] = None,
    output: Output = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the pairs as JSON.")] = False,
    show_all: ShowAll = False,
) -> None:
    """List the submissions that are unusually alike, and write a page with the evidence."""
    from gradelab.reports.similar import pairs_as_data
    from gradelab.teaching.assignment import LoadedAssignment
    from gradelab.teaching.similar import find_similar, write_page

    course = open_course()
    loaded = LoadedAssignment.for_feedback(course, course.assignment(assignment))
    findings = find_similar(loaded, earlier or ())
    page = write_page(loaded, findings, output)
    if as_json:
        print(json.dumps(pairs_as_data(findings)))
    lines = [] if as_json else list(_table(findings, show_all))
    lines += [*_summary(findings, show_all), f"Wrote {near(page)}"]
    print("\n".join(map(printable, lines)), file=sys.stderr if as_json else sys.stdout)


def _table(findings: "Findings", show_all: bool) -> Iterator[str]:
    from gradelab.reports.similar import in_brief

    shown = findings.rings if show_all else findings.rings[:_MOST_ROWS]
    for ring in shown:
        students = some_names([work.student for work in ring.members], show_all)
        yield f"{ring.links[0].score:.2f}  {students}  ({in_brief(ring.links[0])})"
    if more := len(findings.rings) - len(shown):
        yield f"... and {more} more; --all lists them."


def _summary(findings: "Findings", show_all: bool) -> Iterator[str]:
    compared = f"Compared {counted(findings.compared, 'submission')}"
    if findings.earlier:
        compared += f", {findings.earlier} of them from earlier terms"
    if findings.blank:
        compared += f", and left out {findings.blank} with no answers"
    yield f"{compared}."
    if findings.unreadable:
        students = some_names(list(findings.unreadable), show_all)
        yield f"Could not read {students}. The page says why."
    pairs = sum(len(ring.members) == 2 for ring in findings.rings)
    if findings.rings:
        found = f"{counted(pairs, 'pair')} and {counted(len(findings.rings) - pairs, 'ring')}"
        yield f"{found} to look at. Likeness does not say how it came about; no mark has changed."
    else:
        yield "None are more alike than chance explains."
