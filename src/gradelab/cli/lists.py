"""Long lists, summed up so that the rare line is not lost among the common ones."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from gradelab.cli.common import printable

if TYPE_CHECKING:
    from gradelab.model.grades import StudentGrade

ShowAll = Annotated[bool, typer.Option("--all", help="Print long lists whole.")]
_MOST_NAMES = 8
_MOST_LINES = 8
_Remark = tuple[Hashable, str, str]


def some_names(names: Sequence[str], show_all: bool) -> str:
    separator = "; " if any("," in name for name in names) else ", "
    if show_all or len(names) <= _MOST_NAMES:
        return separator.join(names)
    shown = _MOST_NAMES // 2
    return f"{separator.join(names[:shown])} and {len(names) - shown} more; --all lists them"


def some_lines(lines: Iterable[tuple[Hashable, str]], show_all: bool) -> list[str]:
    """The first few of each kind, and a count of the rest. Each line comes after its kind."""
    kinds = defaultdict(list)
    for kind, line in lines:
        kinds[kind].append(printable(line))
    found = []
    for alike in kinds.values():
        if show_all or len(alike) <= _MOST_LINES:
            found += alike
        else:
            shown = _MOST_LINES // 2
            found += [*alike[:shown], f"... and {len(alike) - shown} more; --all lists them."]
    return found


def aligned(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(printable("  ".join(map(str.ljust, row, widths))).rstrip() for row in rows)


def by_cause(heading: str, remarks: Iterable[_Remark], show_all: bool) -> list[str]:
    """A remark is a kind, a cause and a student. Students with the same cause share a line."""
    students = defaultdict(list)
    for kind, cause, student in remarks:
        students[kind, cause].append(student)
    lines = (
        (kind, f"{heading}, {cause} ({some_names(names, show_all)})")
        for (kind, cause), names in students.items()
    )
    return some_lines(lines, show_all)


def print_by_cause(heading: str, remarks: Iterable[_Remark], show_all: bool) -> None:
    for line in by_cause(heading, remarks, show_all):
        print(line)


def print_grades(heading: str, grades: Iterable["StudentGrade"], show_all: bool) -> None:
    remarks = ((g.status, f"{g.status}: {g.reason}", g.student) for g in grades)
    print_by_cause(heading, remarks, show_all)
